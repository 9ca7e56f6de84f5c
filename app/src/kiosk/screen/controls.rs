//! Buttons for fingers. They have no hover state, which would stick after a tap.

use agent_panel::theme::{Palette, font, space};
use agent_panel::widgets::{Icon, elided, focus_ring, paint_icon};
use egui::{Color32, Rect, Response, Role, Sense, StrokeKind, Ui, WidgetInfo, pos2, vec2};

pub const TARGET: f32 = 44.0;
const ICON: f32 = 18.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Fill {
    Accent,
    Raised,
}

/// A round button with an icon.
pub fn disc(ui: &mut Ui, icon: Icon, name: &str, fill: Fill) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(TARGET, TARGET), Sense::click());
    let ink = body(ui, &response, name, fill, TARGET / 2.0);
    paint_icon(ui.painter(), rect.center(), icon, ICON, ink);
    response
}

/// A button with an icon and a label.
pub fn pill(ui: &mut Ui, icon: Icon, label: &str, fill: Fill) -> Response {
    let text = elided(ui, label, font::semibold(14.0), Color32::PLACEHOLDER, 240.0);
    let lead = space::L + ICON + space::S;
    let (rect, response) =
        ui.allocate_exact_size(vec2(lead + text.size().x + 20.0, TARGET), Sense::click());
    let ink = body(ui, &response, label, fill, TARGET / 2.0);
    paint_icon(
        ui.painter(),
        rect.left_center() + vec2(space::L + ICON / 2.0, 0.0),
        icon,
        ICON,
        ink,
    );
    ui.painter().galley(
        pos2(rect.left() + lead, rect.center().y - text.size().y / 2.0),
        text,
        ink,
    );
    response
}

#[derive(Clone, Copy)]
pub enum Legend<'a> {
    Text(&'a str),
    Icon(Icon, &'a str),
}

/// A key of a keyboard, which never takes the focus. The gap around it counts as the key.
pub fn key(ui: &Ui, cell: Rect, legend: Legend, fill: Fill) -> bool {
    let (Legend::Text(name) | Legend::Icon(_, name)) = legend;
    let id = ui.scope_id().with((cell.min.x as i32, cell.min.y as i32));
    // With dragging sensed, a finger that slips or lingers still types.
    let response = ui.interact(cell, id, Sense::CLICK | Sense::DRAG);
    let ink = body(
        ui,
        &response.clone().with_new_rect(cell.shrink(3.0)),
        name,
        fill,
        9.0,
    );
    match legend {
        Legend::Icon(icon, _) => paint_icon(ui.painter(), cell.center(), icon, ICON, ink),
        Legend::Text(text) => {
            let size = if text.chars().count() == 1 {
                19.0
            } else {
                14.0
            };
            ui.painter().text(
                cell.center(),
                egui::Align2::CENTER_CENTER,
                text,
                font::medium(size),
                ink,
            );
        }
    }
    response.clicked() || (response.drag_stopped() && response.contains_pointer())
}

/// Paints and names a button, and gives the colour for what goes on it.
pub fn body(ui: &Ui, response: &Response, name: &str, fill: Fill, radius: f32) -> Color32 {
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), name));
    let palette = Palette::of(ui);
    let (mut color, ink) = match fill {
        Fill::Accent => (palette.accent, palette.on_accent),
        Fill::Raised => (palette.raised, palette.text),
    };
    if response.is_pointer_button_down_on() {
        color = color.blend(ink.gamma_multiply(0.2));
    }
    ui.painter().rect(
        response.rect,
        radius,
        color,
        (1.0, palette.border),
        StrokeKind::Inside,
    );
    focus_ring(ui, response, radius);
    ink
}
