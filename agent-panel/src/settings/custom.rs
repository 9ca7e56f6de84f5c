//! Adding a server by its address.

use agent::model::{Endpoint, Provider};
use egui::{Frame, Ui};

use super::failure;
use super::source::titled_row;
use crate::theme::{Palette, space};
use crate::widgets::{Button, Chip, Field, Icon, caption, chips};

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
        chips(ui, |ui| {
            for provider in Provider::ALL {
                let chip = Chip::new(provider.label()).selected(provider == self.provider);
                if ui.add(chip).clicked() {
                    self.provider = provider;
                }
            }
        });
    }
}
