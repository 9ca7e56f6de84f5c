//! The bar above the page in which the browser itself speaks.

use agent_panel::theme::{Palette, radius, size, space};
use agent_panel::widgets::{self, Button, Icon, IconButton};
use egui::{Align, Frame, Layout, Margin, Ui, accesskit};

use super::Scene;
use crate::window::{Action, Command};

/// Gives the height that it took.
pub fn show(ui: &mut Ui, scene: &Scene, message: Option<&str>, actions: &mut Vec<Action>) -> f32 {
    let palette = Palette::of(ui);
    let is_asking = scene
        .states
        .get(&scene.entry.id)
        .is_some_and(|state| !state.prompts.is_empty());
    let is_hung = !is_asking
        && scene
            .entry
            .tab()
            .is_some_and(|tab| tab.view().is_hung() && tab.failure().is_none());
    let (icon, color, text) = match (message, scene.library.problems.last()) {
        _ if is_hung => (
            Icon::Hourglass,
            palette.warning,
            "This page is not responding.",
        ),
        (Some(message), _) => (Icon::Info, palette.accent, message),
        (None, Some(problem)) => (Icon::CircleAlert, palette.error, problem.as_str()),
        (None, None) => return 0.0,
    };
    let frame = Frame::new()
        .fill(Palette::tint(color))
        .corner_radius(radius::CARD)
        .inner_margin(Margin {
            left: 12,
            ..Margin::same(4)
        });
    let bar = frame.show(ui, |ui| {
        ui.allocate_ui_with_layout(
            egui::vec2(ui.available_width(), size::CONTROL),
            Layout::right_to_left(Align::TOP),
            |ui| {
                if is_hung {
                    actions.extend(
                        ui.add(Button::primary("Reload"))
                            .clicked()
                            .then_some(Command::Reload.into()),
                    );
                } else {
                    actions.extend(
                        ui.add(IconButton::new(Icon::X, "Dismiss"))
                            .clicked()
                            .then_some(Action::Dismiss),
                    );
                }
                ui.vertical(|ui| {
                    ui.take_available_width();
                    Frame::new()
                        .inner_margin(Margin::symmetric(0, 4))
                        .show(ui, |ui| widgets::notice(ui, icon, color, text));
                    ui.accesskit_node_builder(ui.unique_id(), |node| {
                        node.set_live(accesskit::Live::Polite)
                    });
                });
            },
        );
    });
    (bar.response.rect.height() + space::S).round()
}
