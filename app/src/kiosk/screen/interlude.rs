//! What takes the page's place for a while: the countdown, an outage, a page's dialog, the PIN pad.

use std::f32::consts::TAU;
use std::time::Duration;

use agent::text::one_line;
use agent_panel::theme::{Palette, font, space};
use agent_panel::widgets::{Icon, paint_icon, paragraph};
use egui::{Align2, Event, Key, Rect, Stroke, Ui, Vec2, vec2};
use engine_glue::Question;

use super::controls::{Fill, Legend, key, pill};
use super::{Action, region};
use crate::kiosk::pin::MOST_DIGITS;

/// Any touch ends it, so its button has nothing to do.
pub fn countdown(ui: &mut Ui, left: Duration, length: Duration) {
    ui.request_repaint_after(Duration::from_millis(50));
    centred(ui, 320.0, |ui| {
        let (palette, center) = (
            Palette::of(ui),
            ui.allocate_space(Vec2::splat(150.0)).1.center(),
        );
        let share = left.div_duration_f32(length);
        let arc = (0..=100u8).map(|step| {
            center + 66.0 * Vec2::angled(TAU * (share * f32::from(step) / 100.0 - 0.25))
        });
        let painter = ui.painter();
        painter.circle_stroke(center, 62.0, (8.0, Palette::tint(palette.accent)));
        painter.line(arc.collect(), Stroke::new(8.0, palette.accent));
        painter.text(
            center,
            Align2::CENTER_CENTER,
            left.as_secs() + 1,
            font::semibold(48.0),
            palette.text,
        );
        message(
            ui,
            "Are you still there?",
            "When the time is up, all that you did here is erased.",
        );
        pill(ui, Icon::Hand, "I’m still here", Fill::Accent);
    });
}

pub fn outage(ui: &mut Ui) {
    centred(ui, 170.0, |ui| {
        emblem(ui, Icon::CloudOff);
        message(
            ui,
            "Back in a moment",
            "The page cannot be reached. It will return by itself.",
        );
    });
}

pub fn question(ui: &mut Ui, question: &Question, out: &mut Vec<Action>) {
    let (Question::Alert(text) | Question::Confirm(text)) = question else {
        return;
    };
    centred(ui, 280.0, |ui| {
        emblem(ui, Icon::MessageCircle);
        message(ui, "The page says", &one_line(text, 300));
        if pill(ui, Icon::Check, "OK", Fill::Accent).clicked() {
            out.push(Action::Answer(true));
        }
        if matches!(question, Question::Confirm(_))
            && pill(ui, Icon::X, "Cancel", Fill::Raised).clicked()
        {
            out.push(Action::Answer(false));
        }
    });
}

#[derive(Default)]
pub struct PinPad {
    digits: String,
    pub complaint: Option<&'static str>,
}

impl PinPad {
    /// Gives false once it is dismissed.
    pub fn show(&mut self, ui: &mut Ui, out: &mut Vec<Action>) -> bool {
        const CELL: Vec2 = vec2(88.0, 64.0);
        let mut presses: Vec<char> =
            ui.input(|input| input.events.iter().filter_map(typed).collect());
        let mut dismissed = ui.input(|input| input.key_pressed(Key::Escape));
        centred(ui, 450.0, |ui| {
            let dots = "● ".repeat(self.digits.len());
            let hint = self.complaint.unwrap_or("Enter the operator’s PIN.");
            message(
                ui,
                "Leave the kiosk",
                if dots.is_empty() { hint } else { &dots },
            );
            let (_, pad) = ui.allocate_space(CELL * vec2(3.0, 4.0));
            for (place, character) in "123456789\u{8}0\n".chars().enumerate() {
                let cell = Rect::from_min_size(
                    pad.min + CELL * vec2((place % 3) as f32, (place / 3) as f32),
                    CELL,
                );
                let digit = character.to_string();
                let (legend, fill) = match character {
                    '\u{8}' => (Legend::Icon(Icon::Delete, "Backspace"), Fill::Raised),
                    '\n' => (Legend::Icon(Icon::Check, "Enter"), Fill::Accent),
                    _ => (Legend::Text(&digit), Fill::Raised),
                };
                presses.extend(key(ui, cell, legend, fill).then_some(character));
            }
            ui.add_space(space::S);
            dismissed |= pill(ui, Icon::X, "Cancel", Fill::Raised).clicked();
        });
        for character in presses {
            match character {
                '\u{8}' => drop(self.digits.pop()),
                '\n' => out.push(Action::TryPin(std::mem::take(&mut self.digits))),
                '0'..='9' if self.digits.len() < MOST_DIGITS => self.digits.push(character),
                _ => {}
            }
            ui.request_repaint();
        }
        !dismissed
    }
}

fn typed(event: &Event) -> Option<char> {
    match event {
        Event::Text(text) => text.chars().next(),
        Event::Key {
            key: Key::Enter,
            pressed: true,
            ..
        } => Some('\n'),
        Event::Key {
            key: Key::Backspace,
            pressed: true,
            ..
        } => Some('\u{8}'),
        _ => None,
    }
}

fn centred(ui: &mut Ui, height: f32, add: impl FnOnce(&mut Ui)) {
    let room = ui.max_rect();
    let column = Rect::from_center_size(room.center(), vec2(460.0, height).min(room.size()));
    region(ui, "interlude", column).vertical_centered(add);
}

fn emblem(ui: &mut Ui, icon: Icon) {
    let (accent, (_, tile)) = (Palette::of(ui).accent, ui.allocate_space(Vec2::splat(72.0)));
    ui.painter().rect_filled(tile, 22.0, Palette::tint(accent));
    paint_icon(ui.painter(), tile.center(), icon, 34.0, accent);
}

fn message(ui: &mut Ui, title: &str, text: &str) {
    let palette = Palette::of(ui);
    paragraph(ui, title, font::semibold(26.0), palette.text);
    ui.add_space(-space::XS);
    paragraph(ui, text, font::regular(16.0), palette.muted);
    ui.add_space(space::M);
}
