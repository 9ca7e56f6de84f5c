//! The sidebar: a header, one view, and below them whatever waits for the user.

use std::sync::{Arc, mpsc};

use agent::Command;
use agent::view::AgentView;
use egui::{Frame, Layout, Margin, Rect, StrokeKind, Ui, UiBuilder, UiStackInfo};
use webmcp::{FormFacts, PageSummary, TabId, Tool};

use crate::chat::{Composer, Thread};
use crate::confirm::{Confirmation, Keyboard};
use crate::header;
use crate::history::History;
use crate::settings::Settings;
use crate::theme::{Palette, radius, space};
use crate::timeline::{Timeline, TimelineView};
use crate::tools::{self, Tools};

/// What the sidebar draws.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub agent: &'a AgentView,
    pub timeline: &'a Timeline,
    /// The tab on show.
    pub tab: TabId,
    pub title: &'a str,
    /// What is worked out from it is kept for as long as it is the same `Arc`.
    pub page: &'a Arc<PageSummary>,
    pub loading: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum View {
    Chat,
    Tools,
    Timeline,
    History,
    Settings,
}

/// What the sidebar asks of the window, where a [`Command`] asks it of the agent.
#[derive(Debug)]
pub enum Errand {
    /// Points out a form tool on its page.
    Highlight(Arc<Tool>),
    /// Asks the user where to save a file, suggesting this name.
    SaveFile { name: &'static str, bytes: Vec<u8> },
    /// Describes the tab's forms. The sender is dropped if that cannot be done.
    ReadForms(TabId, mpsc::Sender<Vec<FormFacts>>),
}

/// What the user asked for during one pass.
#[derive(Default)]
pub(crate) struct Requests {
    pub commands: Vec<Command>,
    errands: Vec<Errand>,
    view: Option<View>,
}

impl Requests {
    pub fn send(&mut self, command: Command) {
        self.commands.push(command);
    }

    pub fn errand(&mut self, errand: Errand) {
        self.errands.push(errand);
    }

    pub fn open(&mut self, view: View) {
        self.view = Some(view);
    }
}

/// Holds only what is being typed and what is unfolded; the rest comes in as [`Inputs`].
#[derive(Default)]
pub struct Sidebar {
    chosen: Option<View>,
    shown: Option<View>,
    dock_height: f32,
    thread: Thread,
    composer: Composer,
    tools: Tools,
    timeline: TimelineView,
    history: History,
    settings: Settings,
    confirmation: Confirmation,
    errands: Vec<Errand>,
}

impl Sidebar {
    pub fn open(&mut self, view: View) {
        self.chosen = Some(view);
    }

    /// Opens the chat with the keyboard in its composer.
    pub fn focus_composer(&mut self) {
        self.open(View::Chat);
        self.composer.focus();
    }

    /// Opens the tools with the keyboard in their search field.
    pub fn focus_tools(&mut self) {
        self.open(View::Tools);
        self.tools.focus();
    }

    /// Until a view is chosen, it is the chat if there is a model, and otherwise the tools.
    pub fn view(&self, agent: &AgentView) -> View {
        self.chosen.unwrap_or(match agent.model {
            Some(_) => View::Chat,
            None => View::Tools,
        })
    }

    /// Fills the `ui`. Links and copied text leave through egui's own output.
    ///
    /// egui may run a frame in several passes: keep the commands of every one.
    #[must_use]
    pub fn show(&mut self, ui: &mut Ui, inputs: &Inputs) -> Vec<Command> {
        let palette = Palette::of(ui);
        let whole = ui.available_rect_before_wrap();
        ui.advance_cursor_after_rect(whole);
        ui.painter().rect_filled(whole, radius::CARD, palette.panel);

        let mut out = Requests::default();
        let view = self.view(inputs.agent);
        if self.shown.replace(view) != Some(view) {
            self.enter(view, &mut out);
        }
        if self.confirmation.guard_keys(ui) && view == View::Chat {
            self.composer.focus();
        }

        let (top, rest) = whole.split_top_bottom_at_y(whole.top() + header::HEIGHT);
        let (body, dock) = rest.split_top_bottom_at_y(rest.bottom() - self.dock_height);
        header::show(&mut region(ui, "header", top), view, inputs, &mut out);
        let body_ui = &mut region(ui, view, body);
        match view {
            View::Chat => self.thread.show(body_ui, inputs, &mut out),
            View::Tools => self.tools.show(body_ui, inputs, &mut out),
            View::Timeline => self.timeline.show(body_ui, inputs, &mut out),
            View::History => self.history.show(body_ui, inputs.agent, &mut out),
            View::Settings => self.settings.show(body_ui, inputs.agent, &mut out),
        }
        self.show_dock(ui, rest, dock, inputs, &mut out);
        let outline = (1.0, palette.border);
        ui.painter()
            .rect_stroke(whole, radius::CARD, outline, StrokeKind::Inside);

        if (out.commands.iter()).any(|it| matches!(it, Command::Send { .. } | Command::Resume)) {
            self.thread.follow();
        }
        match out.view {
            Some(View::Chat) => self.focus_composer(),
            Some(view) => self.open(view),
            None => {}
        }
        if out.view.is_some() {
            ui.request_repaint();
        }
        self.errands.append(&mut out.errands);
        out.commands
    }

    /// Call this after each frame.
    pub fn take_errands(&mut self) -> Vec<Errand> {
        std::mem::take(&mut self.errands)
    }

    fn enter(&mut self, view: View, out: &mut Requests) {
        match view {
            View::History => out.send(Command::ListChats),
            View::Settings => self.settings.enter(out),
            View::Chat | View::Tools | View::Timeline => {}
        }
    }

    /// The dock is as tall as its content, which is known only once it has been laid out.
    fn show_dock(
        &mut self,
        ui: &mut Ui,
        room: Rect,
        at: Rect,
        inputs: &Inputs,
        out: &mut Requests,
    ) {
        let view = self.view(inputs.agent);
        let mut dock = region(ui, "dock", at.with_max_y(at.top() + room.height()));
        dock.set_clip_rect(room.intersect(ui.clip_rect()));
        let content = Frame::new()
            .inner_margin(Margin {
                top: space::XS as i8,
                ..Margin::same(space::M as i8)
            })
            .show(&mut dock, |ui| {
                let beside = if view == View::Chat { 130.0 } else { 20.0 };
                let cards = &inputs.agent.cards;
                match self
                    .confirmation
                    .show(ui, cards, room.height() - beside, out)
                {
                    Keyboard::Taken => self.composer.yield_focus(),
                    Keyboard::Released if view == View::Chat => self.composer.focus(),
                    Keyboard::Released | Keyboard::Untouched => {}
                }
                if view == View::Chat {
                    self.composer.show(ui, inputs, out);
                } else if view == View::Tools && inputs.agent.model.is_none() && cards.is_empty() {
                    tools::invite_to_chat(ui, out);
                }
                ui.min_rect().height()
            });
        let height = match content.inner {
            0.0 => space::XS,
            _ => content.response.rect.height().min(room.height()),
        };
        if (height - self.dock_height).abs() > 0.1 {
            self.dock_height = height;
            ui.request_discard("the sidebar's dock changed height");
            ui.request_repaint();
        }
    }
}

/// A child that is clipped to `rect`, and whose ids depend on nothing but its name.
fn region(ui: &mut Ui, name: impl std::hash::Hash + std::fmt::Debug, rect: Rect) -> Ui {
    let builder = UiBuilder::new().scope_id(egui::Id::unique(("sidebar", name)));
    // Lists fade at their edges into the fill that is named here.
    let surface = UiStackInfo::default().with_frame(Frame::new().fill(Palette::of(ui).panel));
    let builder = builder.ui_stack_info(surface);
    let mut child = ui.new_child(builder.max_rect(rect).layout(Layout::default()));
    child.shrink_clip_rect(rect);

    child
}
