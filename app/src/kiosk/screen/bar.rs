//! The bar across the top: the brand, Back, Home and Start over.

use std::time::{Duration, Instant};

use agent::text::one_line;
use agent_panel::theme::{Palette, font, space};
use agent_panel::widgets::{self, Icon, line};
use egui::{Image, Label, RichText, Sense, Ui, vec2};

use super::controls::{Fill, disc, pill};
use super::{Action, Scene};

pub const HEIGHT: f32 = 62.0;
const REFUSAL_SHOWN: Duration = Duration::from_secs(4);
const HOLD_SECONDS: f64 = 3.0;

#[derive(Default)]
pub struct Bar {
    refused_until: Option<Instant>,
}

impl Bar {
    /// Says for a moment that a link leads outside the kiosk.
    pub fn explain_refusal(&mut self) {
        self.refused_until = Some(Instant::now() + REFUSAL_SHOWN);
    }

    pub fn show(&self, ui: &mut Ui, scene: &Scene, out: &mut Vec<Action>) {
        let corner = ui.max_rect().with_max_x(ui.max_rect().left() + 160.0);
        if is_held(ui, corner) {
            out.push(Action::AskForPin);
        }
        let buttons = |ui: &mut Ui| {
            let start_over = pill(ui, Icon::RotateCcw, "Start over", Fill::Raised);
            let home = disc(ui, Icon::House, "Home", Fill::Raised);
            let back = ui.add_enabled(scene.can_go_back, |ui: &mut Ui| {
                disc(ui, Icon::ArrowLeft, "Back", Fill::Raised)
            });
            let all = [
                (start_over, Action::StartOver),
                (home, Action::Home),
                (back, Action::Back),
            ];
            out.extend(
                all.into_iter()
                    .filter(|(button, _)| button.clicked())
                    .map(|(_, action)| action),
            );
            if scene.loading && !scene.outage {
                widgets::spinner(ui);
            }
        };
        line(ui, HEIGHT, buttons, |ui| self.brand(ui, scene));
    }

    fn brand(&self, ui: &mut Ui, scene: &Scene) {
        let palette = Palette::of(ui);
        ui.add_space(space::XS);
        if let Some(logo) = scene.logo {
            ui.add(Image::new(logo).fit_to_exact_size(vec2(160.0, 38.0)));
            ui.add_space(space::XS);
        }
        let text = match self
            .refused_until
            .and_then(|until| until.checked_duration_since(Instant::now()))
        {
            Some(left) => {
                ui.request_repaint_after(left);
                RichText::new("That page is not available here")
                    .font(font::medium(16.0))
                    .color(palette.warning)
            }
            None => {
                let name = scene.brand.name.as_deref().unwrap_or(scene.title);
                RichText::new(one_line(name, 100))
                    .font(font::semibold(19.0))
                    .color(palette.text)
            }
        };
        ui.add(Label::new(text).truncate());
    }
}

fn is_held(ui: &Ui, area: egui::Rect) -> bool {
    let response = ui.interact(area, ui.scope_id().with("hold"), Sense::DRAG);
    let since = ui.input(|input| input.pointer.press_start_time());
    since
        .filter(|_| response.is_pointer_button_down_on())
        .is_some_and(|since| {
            ui.request_repaint_after_secs(0.2);
            ui.time() - since >= HOLD_SECONDS
        })
}
