//! Turns a [`Host`]'s window into a kiosk's: it covers the screen, and all input passes through here.

use std::cell::Cell;
use std::path::Path;
use std::rc::Rc;
use std::task::Waker;

use egui::{ColorImage, Rect, pos2};
use gtk::gdk::{self, EventType, ModifierType, keys::constants as keys};
use gtk::gdk_pixbuf::Pixbuf;
use gtk::glib::translate::{IntoGlib, ToGlibPtr};
use gtk::prelude::*;

use super::Host;

pub struct Booth {
    window: gtk::Window,
    seen: Rc<Seen>,
}

struct Seen {
    touched: Cell<bool>,
    exit_wanted: Cell<bool>,
    presented: Cell<bool>,
    /// In the window's own units.
    keyboard: Cell<Rect>,
}

impl Booth {
    pub fn new(host: &Host, waker: Waker) -> Self {
        let window: gtk::Window = host
            .stage()
            .toplevel()
            .and_downcast()
            .expect("a host has a window");
        window.set_decorated(false);
        window.set_keep_above(true);
        window.fullscreen();
        // With no window manager, nobody else would place, size or focus it.
        let display = WidgetExt::display(&window);
        if let Some(screen) = display.primary_monitor().or_else(|| display.monitor(0)) {
            let area = screen.geometry();
            window.move_(area.x(), area.y());
            window.resize(area.width(), area.height());
        }
        let seen = Rc::new(Seen {
            touched: Cell::new(false),
            exit_wanted: Cell::new(false),
            presented: Cell::new(false),
            keyboard: Cell::new(Rect::NOTHING),
        });
        let (watcher, own) = (seen.clone(), window.clone());
        gdk::Event::set_handler(Some(move |event: &mut gdk::Event| {
            watcher.handle(event, &own, &waker)
        }));
        Self { window, seen }
    }

    /// Whether someone has touched, clicked, scrolled or typed since the last call.
    pub fn take_touch(&self) -> bool {
        self.seen.touched.take()
    }

    /// Whether Ctrl+Alt+Q was pressed, or the window asked to close, since the last call.
    pub fn take_exit_request(&self) -> bool {
        self.seen.exit_wanted.take()
    }

    /// Whether anything would get the keys.
    pub fn has_focus(&self) -> bool {
        self.window.focused_widget().is_some()
    }

    /// A tap in `area` leaves the focus where it is.
    pub fn set_keyboard_area(&self, area: Rect) {
        self.seen.keyboard.set(area);
    }

    /// Presses and releases a key for whatever has the focus. `\u{8}` is Backspace, and `\n` Enter.
    pub fn press(&self, character: char) {
        let key = match character {
            '\u{8}' => keys::BackSpace,
            '\n' => keys::Return,
            _ => gdk::keys::Key::from_unicode(character),
        };
        let display = WidgetExt::display(&self.window);
        let places = gdk::Keymap::for_display(&display).map(|map| map.entries_for_keyval(*key));
        let code = places.and_then(|places| places.first().map(|place| place.keycode() as u16));
        for kind in [EventType::KeyPress, EventType::KeyRelease] {
            let mut event = gdk::Event::new(kind);
            event.set_device(
                display
                    .default_seat()
                    .and_then(|seat| seat.keyboard())
                    .as_ref(),
            );
            if let Some(press) = event.downcast_mut::<gdk::EventKey>() {
                let fields: &mut gdk::ffi::GdkEventKey = press.as_mut();
                fields.window = self.window.window().to_glib_full();
                fields.keyval = key.into_glib();
                fields.hardware_keycode = code.unwrap_or_default();
            }
            event.put();
        }
    }

    /// What one visitor copied or selected is not for the next to paste.
    pub fn forget_visitor(&self) {
        GtkWindowExt::set_focus(&self.window, gtk::Widget::NONE);
        for selection in [gdk::SELECTION_CLIPBOARD, gdk::SELECTION_PRIMARY] {
            gtk::Clipboard::get(&selection).set_text("");
        }
    }
}

impl Seen {
    fn handle(&self, event: &mut gdk::Event, window: &gtk::Window, waker: &Waker) {
        let note = |flag: &Cell<bool>| {
            flag.set(true);
            waker.wake_by_ref();
        };
        let kind = event.event_type();
        if matches!(
            kind,
            EventType::ButtonPress
                | EventType::TouchBegin
                | EventType::Scroll
                | EventType::KeyPress
        ) {
            note(&self.touched);
        }
        match kind {
            EventType::Delete => return note(&self.exit_wanted),
            EventType::KeyPress => match Chord::of(event) {
                Chord::Exit => return note(&self.exit_wanted),
                Chord::Other => return,
                Chord::Editing => {}
            },
            EventType::ButtonPress => {
                if let Some(canvas) = self.keyboard_under(event) {
                    canvas.set_can_focus(false);
                    gtk::main_do_event(event);
                    return canvas.set_can_focus(true);
                }
            }
            // Only once: on Wayland, presenting a window brings another such event.
            EventType::Map
                if event.window() == window.window() && !self.presented.replace(true) =>
            {
                window.present()
            }
            _ => {}
        }
        gtk::main_do_event(event);
    }

    fn keyboard_under(&self, event: &mut gdk::Event) -> Option<gtk::GLArea> {
        let (x, y) = event.coords()?;
        let canvas = gtk::event_widget(event).and_downcast();
        canvas.filter(|_| self.keyboard.get().contains(pos2(x as f32, y as f32)))
    }
}

/// Only keys that edit text get through: GTK has shortcuts of its own, such as for its inspector.
enum Chord {
    Editing,
    Exit,
    Other,
}

impl Chord {
    fn of(event: &gdk::Event) -> Self {
        use egui::Key::*;
        let state = event.state().unwrap_or(ModifierType::empty());
        let held =
            [ModifierType::CONTROL_MASK, ModifierType::MOD1_MASK].map(|mask| state.contains(mask));
        match (held, event.downcast_ref().and_then(super::keyboard::to_key)) {
            ([false, false], _) => Self::Editing,
            (
                [true, false],
                Some(
                    A | C | V | X | Y | Z | ArrowLeft | ArrowRight | Home | End | Backspace
                    | Delete,
                ),
            ) => Self::Editing,
            ([true, true], Some(Q)) => Self::Exit,
            _ => Self::Other,
        }
    }
}

/// Reads a PNG, JPEG or SVG file at this height. It needs no display.
pub fn read_picture(file: &Path, height: i32) -> Result<ColorImage, String> {
    let picture = Pixbuf::from_file_at_scale(file, 6 * height, height, true)
        .map_err(|error| error.to_string())?;
    let picture = picture
        .add_alpha(false, 0, 0, 0)
        .map_err(|error| error.to_string())?;
    let size = [picture.width(), picture.height()].map(|side| side as usize);
    Ok(ColorImage::from_rgba_unmultiplied(
        size,
        &picture.read_pixel_bytes(),
    ))
}
