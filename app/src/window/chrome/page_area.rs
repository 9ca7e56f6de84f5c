//! The place of the page, and what is drawn there in its stead or on top of it.

use std::time::Duration;

use agent::text::one_line;
use agent_panel::theme::{Palette, font, radius, space};
use agent_panel::widgets::{self, Button, Icon};
use egui::{Align2, Area, Frame, Id, Margin, Order, Pos2, Rect, Sense, StrokeKind, Ui, vec2};
use engine_glue::Failure;

use super::Scene;
use super::text::{address_parts, short_address};
use crate::platform::PageLayout;
use crate::window::pages::Pages;
use crate::window::{Action, Command};

const FULLSCREEN_HINT_SECONDS: f64 = 4.0;

/// Gives whether the web view belongs here.
pub fn show(ui: &mut Ui, scene: &Scene, pages: &mut Pages, actions: &mut Vec<Action>) -> bool {
    let (rect, palette) = (ui.max_rect(), Palette::of(ui));
    // With no GPU, filling what a web view covers would be half of a frame's work.
    if scene.entry.tab().is_none_or(|tab| tab.failure().is_some()) {
        ui.painter().rect(
            rect,
            radius::CARD,
            palette.panel,
            (1.0, palette.border),
            StrokeKind::Inside,
        );
    }
    ui.set_clip_rect(rect.shrink(1.0));
    if let Some(page) = scene.entry.page() {
        pages.show(ui, page, scene, actions);
        return false;
    }
    let [_, host, _] = address_parts(&scene.entry.address());
    let host = one_line(&host, 100);
    let (icon, title, text, label) = match scene.entry.tab().and_then(|tab| tab.failure()) {
        Some(Failure::Load { cause, .. }) => (
            Icon::Unplug,
            format!("{host} did not load"),
            one_line(&cause, 300),
            "Try again",
        ),
        Some(Failure::Certificate { fault, .. }) => {
            let text = format!(
                "The certificate of {host} {fault}. Someone may be posing as the site, so nothing was sent to it."
            );
            (
                Icon::ShieldAlert,
                "This connection is not safe".into(),
                text,
                "Try again",
            )
        }
        Some(Failure::Crash(how)) => (
            Icon::CircleAlert,
            "This page has stopped".into(),
            format!("Its process {how}. Reload to start it again."),
            "Reload",
        ),
        None => {
            // The page's stop in the chrome's tab order.
            let stop = ui
                .interact(rect, Id::unique("page"), Sense::focusable_noninteractive())
                .accessible_name("Page");
            actions.extend(stop.has_focus().then_some(Action::FocusPage));
            return true;
        }
    };
    let column = rect
        .shrink2(vec2(((rect.width() - 460.0) / 2.0).max(0.0), 0.0))
        .with_min_y(rect.top() + rect.height() * 0.1);
    widgets::empty_state(
        &mut ui.new_child(egui::UiBuilder::new().max_rect(column)),
        icon,
        &title,
        &text,
        |ui| {
            actions.extend(
                ui.add(Button::primary(label))
                    .clicked()
                    .then_some(Command::Reload.into()),
            );
        },
    );
    false
}

/// The target of the link under the pointer, and who has just taken the whole screen.
pub fn show_status(ui: &Ui, page: Rect, scene: &Scene) {
    let Some(facts) = scene.entry.tab().map(|tab| tab.view().facts()) else {
        return;
    };
    if let Some(link) = &facts.hovered_link {
        pill(
            ui,
            "link",
            Align2::LEFT_BOTTOM,
            page.left_bottom() + vec2(space::XS, -space::XS),
            &short_address(link),
            page.width() * 0.7,
        );
    }
    let id = Id::unique("fullscreen since");
    let now = ui.time();
    if !facts.fullscreen {
        return ui.data_mut(|data| data.remove::<f64>(id));
    }
    let left = ui.data_mut(|data| *data.get_temp_mut_or(id, now)) + FULLSCREEN_HINT_SECONDS - now;
    if left > 0.0 {
        let [_, host, _] = address_parts(&scene.entry.address());
        pill(
            ui,
            "fullscreen",
            Align2::CENTER_TOP,
            page.center_top() + vec2(0.0, space::XL),
            &format!("{host} is full screen. Press Escape to leave."),
            page.width() * 0.9,
        );
        ui.request_repaint_after(Duration::from_secs_f64(left));
    }
}

fn pill(ui: &Ui, name: &str, pivot: Align2, at: Pos2, text: &str, max_width: f32) {
    let galley = widgets::elided(ui, text, font::caption(), Palette::of(ui).text, max_width);
    let frame = Frame::menu(ui.style()).inner_margin(Margin::symmetric(10, 5));
    let rect = pivot.anchor_size(at, galley.size() + frame.total_margin().sum());
    let area = Area::new(Id::unique(name))
        .order(Order::Middle)
        .interactable(false)
        .fade_in(false)
        .constrain(false);
    area.fixed_pos(rect.min)
        .show(ui, |ui| frame.show(ui, |ui| ui.label(galley)));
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
            .map(|popup| (popup, corner.min(popup.height() / 2.0)))
            .collect()
    });
    let radius = if rect == ui.max_rect() {
        0.0
    } else {
        radius::CARD
    };
    PageLayout {
        rect,
        radius,
        surround: palette.frame,
        outline: palette.border,
        holes,
    }
}
