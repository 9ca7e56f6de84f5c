//! A tao window in which egui draws the chrome, with the web views above it.

use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Waker;
use std::time::Instant;

use anyhow::Result;
use egui::{
    Color32, CursorIcon, Event, Key, Modifiers, OutputCommand, Pos2, RawInput, Rect, Ui, Vec2,
    ViewportId,
};
use engine_glue::Stage;
use gtk::glib::Propagation;
use gtk::prelude::*;
use tao::dpi::LogicalSize;
use tao::event_loop::EventLoopWindowTarget;
use tao::platform::unix::{WindowBuilderExtUnix, WindowExtUnix};
use tao::window::{Fullscreen, Window, WindowBuilder, WindowId};

use super::accessibility::Accessibility;
use super::canvas::{Canvas, Frame};
use super::desktop::{Desktop, system_theme};
use super::input::{Input, Pressed};
use super::keyboard::{Keyboard, Shortcut, connect_shortcuts};
use super::output;
use super::page_holder::PageHolder;

/// Where the page goes, in points.
#[derive(Clone, PartialEq)]
pub struct PageLayout {
    pub rect: Rect,
    pub radius: f32,
    /// What shows around its rounded corners.
    pub surround: Color32,
    pub outline: Color32,
    /// The popups above it, each with its corner radius.
    pub holes: Vec<(Rect, f32)>,
}

pub struct Host {
    context: egui::Context,
    canvas: Canvas,
    area: gtk::GLArea,
    holder: PageHolder,
    input: Rc<Input>,
    keyboard: Rc<Keyboard>,
    accessibility: Accessibility,
    due: Arc<Due>,
    started: Instant,
    cursor: CursorIcon,
    window: Window,
}

/// When the next frame is wanted.
struct Due {
    at: Mutex<Option<Instant>>,
    waker: Waker,
}

impl Due {
    fn at(&self) -> MutexGuard<'_, Option<Instant>> {
        self.at.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn request(&self, when: Instant) {
        let mut at = self.at();
        if at.is_none_or(|due| when < due) {
            *at = Some(when);
            self.waker.wake_by_ref();
        }
    }
}

impl Host {
    pub fn new(
        event_loop: &EventLoopWindowTarget<()>,
        waker: Waker,
        shortcuts: Vec<Shortcut>,
    ) -> Result<Self> {
        let window = WindowBuilder::new()
            .with_title("Wrybill")
            .with_inner_size(LogicalSize::new(1280, 800))
            .with_min_inner_size(LogicalSize::new(480, 360))
            .with_default_vbox(false)
            .with_visible(false)
            .build(event_loop)?;
        window.gtk_window().set_icon_name(Some("wrybill"));
        let area = gtk::GLArea::builder().can_focus(true).build();
        let overlay = gtk::Overlay::builder().child(&area).build();
        overlay.set_direction(gtk::TextDirection::Ltr);
        let holder = PageHolder::new(&overlay);
        let input = Input::new(waker.clone());
        input.connect_pointer(&area);
        window.gtk_window().add(&overlay);
        overlay.show_all();
        let canvas = Canvas::new(&area, waker.clone())?;
        let keyboard = Keyboard::connect(&area, input.clone());

        let context = egui::Context::default();
        let due = Arc::new(Due {
            at: Mutex::new(Some(Instant::now())),
            waker,
        });
        let requested = due.clone();
        context.set_request_repaint_callback(move |request| {
            if let Some(when) = Instant::now().checked_add(request.delay) {
                requested.request(when);
            }
        });
        let (accessibility, started, cursor) = (
            Accessibility::new(&context),
            Instant::now(),
            CursorIcon::Default,
        );
        connect_shortcuts(window.gtk_window(), area.clone(), input.clone(), shortcuts);
        let host = Self {
            context,
            canvas,
            area,
            holder,
            input,
            keyboard,
            accessibility,
            due,
            started,
            cursor,
            window,
        };
        host.connect_changes();
        host.window.set_visible(true);
        Ok(host)
    }

    fn connect_changes(&self) {
        let context = self.context.clone();
        self.area
            .connect_size_allocate(move |_, _| context.request_repaint());
        let input = self.input.clone();
        self.area.connect_has_focus_notify(move |area| {
            input.push(Event::WindowFocused(area.has_focus()))
        });
        let context = self.context.clone();
        self.area.connect_is_focus_notify(move |area| {
            if !area.is_focus() {
                context.memory_mut(egui::Memory::stop_text_input);
                egui::Popup::close_all(&context);
            }
        });
        // GTK's own traversal arrives here when the user tabs out of the page.
        let input = self.input.clone();
        self.area.connect_focus(move |area, direction| {
            let from_page = area
                .toplevel()
                .and_downcast::<gtk::Window>()
                .and_then(|window| window.focused_widget())
                .is_some();
            area.grab_focus();
            let modifiers = if direction == gtk::DirectionType::TabBackward {
                Modifiers::SHIFT
            } else {
                Modifiers::NONE
            };
            for pressed in [true, false].into_iter().filter(|_| from_page) {
                input.push(Event::Key {
                    key: Key::Tab,
                    physical_key: None,
                    pressed,
                    repeat: false,
                    modifiers,
                });
            }
            Propagation::Stop
        });
        for property in ["gtk-theme-name", "gtk-application-prefer-dark-theme"] {
            let context = self.context.clone();
            if let Some(settings) = gtk::Settings::default() {
                settings
                    .connect_notify_local(Some(property), move |_, _| context.request_repaint());
            }
        }
    }

    pub fn context(&self) -> &egui::Context {
        &self.context
    }

    pub fn stage(&self) -> Stage {
        self.holder.stage()
    }

    pub fn set_title(&self, title: &str) {
        let window = self.window.gtk_window();
        if window.title().as_deref() != Some(title) {
            window.set_title(title);
        }
    }

    pub fn id(&self) -> WindowId {
        self.window.id()
    }

    pub fn desktop(&self) -> Desktop {
        Desktop(self.window.gtk_window().clone())
    }

    /// Brings the window to the front.
    pub fn raise(&self) {
        self.window.gtk_window().present();
    }

    pub fn is_active(&self) -> bool {
        self.window.gtk_window().is_active()
    }

    pub fn set_fullscreen(&self, on: bool) {
        self.window
            .set_fullscreen(on.then_some(Fullscreen::Borderless(None)));
    }

    /// The next shortcut, once all that was typed before it has been drawn.
    pub fn take_shortcut(&self) -> Option<Pressed> {
        self.input.take_shortcut()
    }

    pub fn chrome_has_keyboard(&self) -> bool {
        self.area.is_focus()
    }

    pub fn focus_chrome(&self) {
        self.area.grab_focus();
    }

    /// Asks for one frame. egui's own `request_repaint` gives two.
    pub fn invalidate(&self) {
        self.due.request(Instant::now());
    }

    /// When `frame` should next be called, if ever.
    pub fn next_frame(&self) -> Option<Instant> {
        let due = if self.input.has_events() {
            Some(self.started)
        } else {
            *self.due.at()
        };
        due.filter(|_| !self.canvas.is_behind())
    }

    /// Runs egui and shows the result. Gives the links that were clicked.
    pub fn frame(&mut self, mut draw: impl FnMut(&mut Ui) -> Option<PageLayout>) -> Vec<String> {
        *self.due.at() = None;
        let size = Vec2::new(
            self.area.allocated_width() as f32,
            self.area.allocated_height() as f32,
        );
        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, size)),
            max_texture_side: Some(self.canvas.max_texture_side()),
            time: Some(self.started.elapsed().as_secs_f64()),
            events: self
                .accessibility
                .events()
                .chain(self.input.take_events())
                .collect(),
            focused: self.area.has_focus(),
            system_theme: Some(system_theme()),
            ..RawInput::default()
        };
        input
            .viewports
            .entry(ViewportId::ROOT)
            .or_default()
            .native_pixels_per_point = Some(self.area.scale_factor() as f32);

        let (mut layout, mut background) = (None, Color32::BLACK);
        let output = self.context.run_ui(input, |ui| {
            layout = draw(ui);
            background = agent_panel::theme::Palette::of(ui).frame;
        });
        let pixels_per_point = output.pixels_per_point;
        let primitives = self.context.tessellate(output.shapes, pixels_per_point);
        self.canvas.present(
            Frame {
                primitives,
                pixels_per_point,
                background,
            },
            output.textures_delta,
        );
        self.holder.arrange(layout, size);

        let platform = output.platform_output;
        self.keyboard
            .follow(platform.ime.filter(|_| self.area.has_focus()));
        if std::mem::replace(&mut self.cursor, platform.cursor_icon) != self.cursor {
            output::set_cursor(&self.area, self.cursor);
        }
        if let Some(tree) = platform.accesskit_update {
            self.accessibility.update(tree, &self.area);
        }
        let mut links = Vec::new();
        for command in platform.commands {
            match command {
                OutputCommand::CopyText(text) => output::copy(&text),
                OutputCommand::TextSelectionSettled(text) => output::select(&text),
                OutputCommand::OpenUrl(link) => links.push(link.url),
                OutputCommand::CopyImage(_) => {}
            }
        }
        links
    }
}
