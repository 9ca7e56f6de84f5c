//! Adding a server by its address.

use agent::model::{Endpoint, Provider};
use egui::{Frame, Ui};

use super::failure;
use super::source::titled_row;
use crate::theme::{Palette, size, space};
use crate::widgets::{Button, Chip, Field, Icon, caption};

/// Returns whether it was clicked.
pub fn row(ui: &mut Ui, open: bool) -> bool {
    let mark = (Icon::Plus, Palette::of(ui).muted);
    titled_row(
        ui,
        mark,
        "Another server",
        "llama.cpp, LM Studio, OpenRouter…",
        open,
    )
}

pub struct CustomServer {
    provider: Provider,
    base_url: String,
    mistake: Option<String>,
}

impl Default for CustomServer {
    fn default() -> Self {
        Self {
            provider: Provider::OpenAi,
            base_url: String::new(),
            mistake: None,
        }
    }
}

impl CustomServer {
    /// Returns the endpoint once a valid one is entered.
    pub fn show(&mut self, ui: &mut Ui) -> Option<Endpoint> {
        let shown = Frame::new().inner_margin(space::S).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = space::S;
            let field = Field::new(&mut self.base_url, "Base URL").icon(Icon::Link);
            let field = ui.add(field.hint("http://localhost:8080/v1"));
            self.mistake.take_if(|_| field.changed());
            caption(ui, "It speaks the API of");
            self.protocols(ui);
            let connect = ui.add(Button::primary("Connect")).clicked() || Field::submitted(&field);
            if let Some(mistake) = &self.mistake {
                failure(ui, mistake);
            }
            connect
        });
        if !shown.inner {
            return None;
        }
        let endpoint = Endpoint::new(self.provider, Some(self.base_url.trim()));
        self.mistake = (endpoint.as_ref().err()).map(|error| format!("Cannot connect: {error}."));
        ui.request_repaint();
        endpoint.ok()
    }

    fn protocols(&mut self, ui: &mut Ui) {
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing = egui::Vec2::splat(space::XS);
            ui.spacing_mut().interact_size.y = size::CHIP;
            ui.horizontal_wrapped(|ui| {
                for provider in Provider::ALL {
                    let selected = provider == self.provider;
                    let mut chip = Chip::new(provider.label()).clickable();
                    if selected {
                        chip = chip.icon(Icon::Check).color(Palette::of(ui).accent);
                    }
                    let chip = ui.add(chip);
                    ui.accesskit_node_builder(chip.id, |node| node.set_toggled(selected.into()));
                    if chip.clicked() {
                        self.provider = provider;
                    }
                }
            });
        });
    }
}
