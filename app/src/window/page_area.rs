//! The place of the page, and what is drawn there when the tab has none.

use agent::text::one_line;
use agent_panel::theme::{Palette, radius};
use agent_panel::widgets::{self, Button, Icon};
use egui::{Id, Order, Rect, Sense, StrokeKind, Ui};
use engine_glue::{Failure, Tab};

use super::Action;
use crate::platform::PageLayout;
use crate::sites;

/// Gives whether the web view belongs here.
pub fn show(ui: &mut Ui, tab: &Tab, actions: &mut Vec<Action>) -> bool {
    let (rect, palette) = (ui.max_rect(), Palette::of(ui));
    ui.painter().rect(
        rect,
        radius::CARD,
        palette.panel,
        (1.0, palette.border),
        StrokeKind::Inside,
    );
    let (icon, title, text, label, action) = match tab.failure() {
        Some(Failure::Load { cause, .. }) => (
            Icon::Unplug,
            "This page did not load",
            one_line(&cause, 300),
            "Try again",
            Action::Reload,
        ),
        Some(Failure::Crash(how)) => (
            Icon::CircleAlert,
            "This page has stopped",
            format!("Its process {how}."),
            "Reload",
            Action::Reload,
        ),
        None if tab.view().url().is_empty() && tab.summary().frames.is_empty() => {
            let text = "Type an address above, or see what an agent can do with a site's tools.";
            (
                Icon::Bird,
                "Where to?",
                text.into(),
                "Open the demo shop",
                Action::Load(sites::demo()),
            )
        }
        None => {
            // The page's stop in the chrome's tab order.
            if ui
                .interact(rect, Id::unique("page"), Sense::focusable_noninteractive())
                .has_focus()
            {
                actions.push(Action::FocusPage);
            }
            return true;
        }
    };
    ui.add_space((rect.height() * 0.3 - 40.0).max(0.0));
    ui.vertical_centered(|ui| {
        widgets::icon(ui, icon, palette.muted);
        ui.heading(title);
        ui.label(text);
        if ui.add(Button::primary(label)).clicked() {
            actions.push(action);
        }
    });
    false
}

/// Call this last, when the frame's popups have been drawn.
pub fn layout(ui: &Ui, rect: Rect) -> PageLayout {
    let (palette, corner) = (Palette::of(ui), ui.visuals().menu_corner_radius.average());
    let holes = ui.memory(|memory| {
        let popups = memory
            .layer_ids()
            .filter(|layer| layer.order != Order::Background && memory.areas().is_visible(layer));
        let rects = popups.filter_map(|layer| memory.area_rect(layer.id));
        rects
            .filter(|popup| popup.intersects(rect))
            .map(|popup| (popup, corner))
            .collect()
    });
    PageLayout {
        rect,
        radius: radius::CARD,
        surround: palette.frame,
        outline: palette.border,
        holes,
    }
}
