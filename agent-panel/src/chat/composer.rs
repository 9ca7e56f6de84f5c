//! Where the user writes, picks a model, and sends or stops.

use agent::Command;
use agent::protocol::SetupCommand;
use agent::view::{AgentView, Task};
use egui::{
    Align, Event, Frame, Id, ImeEvent, Key, KeyboardShortcut, Layout, Margin, Modifiers, Popup,
    RectAlign, ScrollArea, StrokeKind, TextEdit, Ui, UiBuilder, vec2,
};

use crate::settings::model_row;
use crate::sidebar::{Inputs, Requests, View};
use crate::theme::{Palette, font, size, space};
use crate::widgets::{Button, Chip, Icon, IconButton, card, rule};
use crate::wording;

const MAX_LINES: f32 = 8.0;
const RADIUS: f32 = 12.0;
const MODELS_IN_MENU: usize = 8;

#[derive(Default)]
pub struct Composer {
    draft: String,
    wants_focus: bool,
    /// An input method is in the middle of a word, and Enter belongs to it.
    composing: bool,
}

impl Composer {
    pub fn focus(&mut self) {
        self.wants_focus = true;
    }

    /// Gives up a request for the keyboard that has not been met yet.
    pub fn yield_focus(&mut self) {
        self.wants_focus = false;
    }

    pub fn show(&mut self, ui: &mut Ui, inputs: &Inputs, out: &mut Requests) {
        let palette = Palette::of(ui);
        let id = Id::unique("composer");
        let frame = card(ui).corner_radius(RADIUS).inner_margin(space::S);
        // Its ids must not change when a card comes or goes above it.
        let shown = ui.scope_builder(UiBuilder::new().scope_id(id.with("frame")), |ui| {
            frame.shadow(palette.card_shadow()).show(ui, |ui| {
                let entered = self.editor(ui, id, inputs.agent);
                if self.controls(ui, inputs, out) || entered {
                    self.submit(inputs, out);
                    ui.request_repaint();
                }
            })
        });
        if ui.input(|it| it.focused) && ui.memory(|memory| memory.has_focus(id)) {
            let outline = (1.0, palette.accent.gamma_multiply(0.7));
            (ui.painter()).rect_stroke(shown.response.rect, RADIUS, outline, StrokeKind::Inside);
        }
    }

    /// Returns whether Enter was pressed to send.
    fn editor(&mut self, ui: &mut Ui, id: Id, agent: &AgentView) -> bool {
        // An Enter that moved the keyboard here was meant for something else.
        let had_focus = ui.memory(|memory| memory.has_focus(id));
        let is_clicking = ui.input(|it| it.pointer.any_click() || it.pointer.any_pressed());
        if self.wants_focus {
            ui.memory_mut(|memory| memory.request_focus(id));
            // A click elsewhere takes the keyboard away again, so ask once more after it.
            self.wants_focus = is_clicking;
            ui.request_repaint();
        }
        let hint = match (agent.busy, agent.thread.is_empty()) {
            (true, _) => "Add a message for when it is done",
            (false, true) => "Ask about this page, or give it a task",
            (false, false) => "Reply",
        };
        let edit = TextEdit::multiline(&mut self.draft)
            .id(id)
            .font(font::body())
            .hint_text(hint)
            .frame(Frame::new().inner_margin(Margin::symmetric(4, 2)))
            .desired_rows(2)
            .desired_width(f32::INFINITY)
            .return_key(KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter));
        ui.spacing_mut().extra_text_line_spacing = 3.0;
        let area = ScrollArea::vertical().max_height(MAX_LINES * 20.0 + 4.0);
        let response = area.min_scrolled_height(0.0).show(ui, |ui| ui.add(edit));
        response.inner.accessible_name("Message");

        self.composing &= had_focus;
        had_focus && ui.input(|it| self.read_enter(&it.events))
    }

    fn read_enter(&mut self, events: &[Event]) -> bool {
        let (mut entered, mut composed) = (false, self.composing);
        for event in events {
            match event {
                Event::Ime(ImeEvent::Preedit { text, .. }) => self.composing = !text.is_empty(),
                Event::Ime(ImeEvent::Commit(_)) => self.composing = false,
                Event::Key {
                    key: Key::Enter,
                    pressed: true,
                    modifiers,
                    ..
                } => entered |= !modifiers.shift,
                _ => {}
            }
            composed |= self.composing;
        }
        entered && !composed
    }

    /// Returns whether Send was pressed.
    fn controls(&self, ui: &mut Ui, inputs: &Inputs, out: &mut Requests) -> bool {
        ui.spacing_mut().extra_text_line_spacing = 0.0;
        let size = vec2(ui.available_width(), size::CONTROL);
        let line = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = space::XS;
            let room = size.x - size::CONTROL - space::M;
            let title = wording::line(inputs.title, 80);
            let title = if title.is_empty() { "This tab" } else { &title };
            let tab = ui.add(Chip::new(title).icon(Icon::Globe).max_width(room / 2.0));
            let tab = tab.on_hover_text("Your message brings this tab into the chat.");
            model_picker(ui, inputs.agent, room - tab.rect.width(), out);

            ui.add_space(ui.available_width() - size::CONTROL);
            if inputs.agent.busy {
                if (ui.add(IconButton::new(Icon::Square, "Stop").primary())).clicked() {
                    out.send(Command::Stop);
                }
                return false;
            }
            let send = IconButton::new(Icon::ArrowUp, "Send").shortcut("Enter");
            let send = send.disabled_if(self.draft.trim().is_empty(), "Write a message first");
            ui.add(send.primary()).clicked()
        });
        line.inner
    }

    fn submit(&mut self, inputs: &Inputs, out: &mut Requests) {
        let text = self.draft.trim().to_owned();
        if text.is_empty() {
            return;
        }
        if inputs.agent.model.is_none() {
            return out.open(View::Settings);
        }
        let tab = inputs.tab;
        out.send(Command::Send { text, tab });
        self.draft.clear();
        self.focus();
    }
}

fn model_picker(ui: &mut Ui, agent: &AgentView, room: f32, out: &mut Requests) {
    let Some(current) = &agent.model else {
        let chip = Chip::new("Choose a model").color(Palette::of(ui).accent);
        if ui.add(chip.clickable().max_width(room)).clicked() {
            out.open(View::Settings);
        }
        return;
    };
    let chip = Chip::new(&current.name).icon(Icon::ChevronsUpDown);
    let chip = ui.add(chip.clickable().max_width(room));
    let chip = chip.accessible_name(format!("Model: {}", current.name));
    let listed = agent.setup.models.get(&current.endpoint);
    if chip.clicked() && listed.is_none() {
        let list = SetupCommand::ListModels(current.endpoint.clone());
        out.send(Command::Setup(list));
    }
    let menu = Popup::menu(&chip).align(RectAlign::TOP).gap(space::XS);
    menu.accessible_name("Models").show(|ui| {
        ui.set_width(220.0);
        ui.spacing_mut().item_spacing.y = 2.0;
        let names = match listed {
            Some(Task::Done(names)) => names.as_slice(),
            _ => &[],
        };
        let others = names.iter().filter(|name| **name != current.name);
        for name in std::iter::once(&current.name)
            .chain(others)
            .take(MODELS_IN_MENU)
        {
            if model_row(ui, name, *name == current.name) {
                let choice = current.endpoint.model(name);
                out.send(Command::Setup(SetupCommand::Choose(choice)));
                ui.close();
            }
        }
        rule(ui);
        if (ui.add(Button::plain("All models…").icon(Icon::Settings2))).clicked() {
            out.open(View::Settings);
            ui.close();
        }
    });
}
