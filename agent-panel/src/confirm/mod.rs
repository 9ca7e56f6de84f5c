//! The gate's question: who has the keyboard, and when an answer counts.

mod arguments;
mod card;

use std::time::Duration;

use agent::Command;
use agent::protocol::{Card, Choice};
use egui::{Event, Id, ImeEvent, Key, Ui, UiBuilder};

use self::arguments::Arguments;
use crate::sidebar::Requests;

/// How long the Allow choices ignore input after a card appears or changes.
pub const ALLOW_DELAY: Duration = Duration::from_millis(600);

#[derive(Default)]
pub struct Confirmation {
    open: Option<Open>,
    /// Text has been typed since the last Enter, Tab or click.
    typing: bool,
    /// When a pointer button last went down.
    pressed_at: f64,
    /// At the end of the last pass, the keyboard was on a choice, or on nothing.
    hears_escape: bool,
}

/// What a pass did with the keyboard.
pub enum Keyboard {
    Untouched,
    /// A new card took it.
    Taken,
    /// The last card has gone, and left it with nothing.
    Released,
}

struct Open {
    card: Card,
    arguments: Arguments,
    /// When the Allow choices start to count.
    armed_at: f64,
    last_frame: u64,
    choices: Vec<Id>,
}

impl Confirmation {
    /// Keeps keys that were meant for something else from answering. Call it before any widget.
    /// Returns whether the user began to type while the keyboard was on a choice.
    pub fn guard_keys(&mut self, ui: &Ui) -> bool {
        let mut began_typing = false;
        ui.input(|input| {
            if input.pointer.any_pressed() {
                (self.pressed_at, self.typing) = (input.time, false);
            }
            for event in &input.events {
                match event {
                    Event::Text(text)
                    | Event::Paste(text)
                    | Event::Ime(ImeEvent::Commit(text) | ImeEvent::Preedit { text, .. })
                        if !text.trim().is_empty() =>
                    {
                        (self.typing, began_typing) = (true, true);
                    }
                    Event::Key {
                        key: Key::Enter,
                        pressed: true,
                        modifiers,
                        ..
                    } if !modifiers.shift => self.typing = false,
                    Event::Key {
                        key: Key::Tab,
                        pressed: true,
                        ..
                    } => self.typing = false,
                    _ => {}
                }
            }
        });
        let Some(choice) = self.focused_choice(ui) else {
            return false;
        };
        ui.input_mut(|input| {
            let is_held = |event: &Event| {
                matches!(
                    event,
                    Event::Key {
                        key: Key::Enter | Key::Space,
                        repeat: true,
                        ..
                    }
                )
            };
            input.events.retain(|event| !is_held(event));
        });
        if began_typing {
            ui.memory_mut(|memory| memory.surrender_focus(choice));
        }
        began_typing
    }

    fn focused_choice(&self, ui: &Ui) -> Option<Id> {
        let choices = &self.open.as_ref()?.choices;
        (ui.memory(|memory| memory.focused())).filter(|id| choices.contains(id))
    }

    /// For a chat that is not the sidebar's: shows the oldest card in `room` points of height, and
    /// gives any answer.
    pub fn ask(&mut self, ui: &mut Ui, cards: &[Card], room: f32) -> Vec<Command> {
        let mut out = Requests::default();
        self.show(ui, cards, room, &mut out);
        out.commands
    }

    /// Shows the oldest card.
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        cards: &[Card],
        room: f32,
        out: &mut Requests,
    ) -> Keyboard {
        let Some(card) = cards.first() else {
            return match self.open.take() {
                Some(_) if self.hears_escape => Keyboard::Released,
                _ => Keyboard::Untouched,
            };
        };
        let (now, frame) = (ui.time(), ui.cumulative_frame_nr());
        // A card that was out of sight, as in a closed sidebar, appears anew.
        (self.open).take_if(|open| open.card != *card || frame > open.last_frame + 1);
        let is_new = self.open.is_none();
        let open = self.open.get_or_insert_with(|| Open {
            card: card.clone(),
            arguments: Arguments::new(&card.arguments),
            armed_at: now + ALLOW_DELAY.as_secs_f64(),
            last_frame: frame,
            choices: Vec::new(),
        });
        open.last_frame = frame;
        let armed = now >= open.armed_at;
        if !armed {
            ui.request_repaint_after_secs((open.armed_at - now) as f32);
        }

        let builder = UiBuilder::new().scope_id(Id::unique(("card", card.call)));
        let buttons = ui.scope_builder(builder, |ui| {
            card::show(ui, card, &mut open.arguments, cards.len(), armed, room)
        });
        let buttons = buttons.inner;
        open.choices = buttons.iter().map(|(_, button)| button.id).collect();
        let mut keyboard = Keyboard::Untouched;
        let is_mid_text = self.typing && ui.text_edit_focused();
        if let Some((_, deny)) = buttons.first().filter(|_| is_new && !is_mid_text) {
            deny.request_focus();
            ui.request_repaint();
            keyboard = Keyboard::Taken;
        }

        let counts = |choice: Choice, button: &egui::Response| {
            let pressed_early =
                button.clicked_by(egui::PointerButton::Primary) && self.pressed_at < open.armed_at;
            button.clicked() && (choice == Choice::Deny || (armed && !pressed_early))
        };
        let clicked = buttons
            .iter()
            .find(|(choice, button)| counts(*choice, button));
        let escaped = self.hears_escape && ui.input(|it| it.events.iter().any(is_escape));
        let answer = (escaped.then_some(Choice::Deny)).or(clicked.map(|(choice, _)| *choice));
        // Input from before the card was on screen answers nothing.
        if let Some(choice) = answer.filter(|_| !is_new) {
            let call = card.call;
            out.send(Command::Answer { call, choice });
        }
        self.hears_escape =
            self.focused_choice(ui).is_some() || ui.memory(|memory| memory.focused().is_none());
        keyboard
    }
}

fn is_escape(event: &Event) -> bool {
    matches!(
        event,
        Event::Key {
            key: Key::Escape,
            pressed: true,
            repeat: false,
            ..
        }
    )
}
