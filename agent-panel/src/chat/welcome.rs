//! What an empty chat shows.

use agent::Command;
use egui::{Ui, vec2};

use crate::sidebar::{Inputs, Requests, View};
use crate::theme::{Palette, font, space};
use crate::widgets::{Button, Icon, card, empty_state, paint_elided, paint_icon, row};
use crate::wording;

pub fn show(ui: &mut Ui, inputs: &Inputs, prompts: &[String], out: &mut Requests) {
    if inputs.agent.model.is_none() {
        let text = "Use OpenAI, Anthropic or Gemini, or a model that runs on this computer. \
                    It takes under a minute.";
        return empty_state(ui, Icon::Sparkles, "Bring any model", text, |ui| {
            if ui.add(Button::primary("Set up a model")).clicked() {
                out.open(View::Settings);
            }
        });
    }
    let text = match inputs.page.tools().count() {
        0 => "This page offers no tools, but the model can read it and fill in its forms.".into(),
        tools => format!(
            "The model can read this page and use its {}.",
            wording::count(tools, "tool")
        ),
    };
    empty_state(ui, Icon::Sparkles, "What can I do for you?", &text, |ui| {
        ui.spacing_mut().item_spacing.y = 6.0;
        for text in prompts {
            if suggestion(ui, text) {
                let (text, tab) = (text.clone(), inputs.tab);
                out.send(Command::Send { text, tab });
                out.open(View::Chat);
            }
        }
    });
}

fn suggestion(ui: &mut Ui, prompt: &str) -> bool {
    let palette = Palette::of(ui);
    let frame = card(ui).inner_margin(0).corner_radius(space::S);
    let response = frame.show(ui, |ui| row(ui, 36.0, prompt)).inner;
    let inner = response.rect.shrink2(vec2(space::M, 0.0));
    let arrow = inner.right_center() - vec2(6.0, 0.0);
    paint_icon(ui.painter(), arrow, Icon::ArrowUpRight, 14.0, palette.muted);
    let room = inner.with_max_x(inner.right() - 20.0);
    paint_elided(ui, room, prompt, font::text(), palette.text);
    response.clicked()
}
