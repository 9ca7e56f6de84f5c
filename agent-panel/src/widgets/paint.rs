//! The strokes that every control shares.

use std::f32::consts::TAU;
use std::sync::Arc;
use std::time::Duration;

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Color32, FontId, Galley, Painter, Pos2, Rect, Response, Sense, Stroke, StrokeKind, Ui,
    Vec2, pos2,
};

use super::Icon;
use crate::theme::{Palette, font, size};

pub fn paint_icon(painter: &Painter, center: Pos2, icon: Icon, size: f32, color: Color32) {
    let glyph = char::from(icon);
    painter.text(
        center,
        Align2::CENTER_CENTER,
        glyph,
        font::icon(size),
        color,
    );
}

/// A decorative icon in the layout.
pub fn icon(ui: &mut Ui, icon: Icon, color: Color32) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(size::ICON), Sense::hover());
    paint_icon(ui.painter(), rect.center(), icon, size::ICON, color);
    response
}

/// A turning arc. It repaints for as long as it is on screen, so show it only while work goes on.
pub fn paint_spinner(ui: &Ui, center: Pos2, size: f32, color: Color32) {
    const SEGMENTS: u8 = 20;
    if !ui.is_rect_visible(Rect::from_center_size(center, Vec2::splat(size))) {
        return;
    }
    let radius = size / 2.0 - 2.0;
    let start = (ui.time() * 1.2).fract() as f32;
    let arc = (0..=SEGMENTS)
        .map(|step| start + 0.3 * f32::from(step) / f32::from(SEGMENTS))
        .map(|turns| center + radius * Vec2::angled(turns * TAU));
    let painter = ui.painter();
    painter.circle_stroke(center, radius - 0.75, (1.5, color.gamma_multiply(0.2)));
    painter.line(arc.collect(), Stroke::new(1.5, color));
    ui.request_repaint_after(Duration::from_millis(33));
}

/// A spinner in the layout.
pub fn spinner(ui: &mut Ui) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(size::ICON), Sense::hover());
    paint_spinner(ui, rect.center(), size::ICON, Palette::of(ui).accent);
    response
}

/// Rings a control that has the keyboard, and scrolls to it when the keyboard arrives.
pub fn focus_ring(ui: &Ui, response: &Response, radius: f32) {
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
    if response.has_focus() {
        let stroke = Stroke::new(2.0, Palette::of(ui).accent);
        ui.painter()
            .rect_stroke(response.rect, radius, stroke, StrokeKind::Inside);
    }
}

/// What to lay over a control: nothing at rest, and a fill that fades in on hover and press.
pub fn interaction_fill(ui: &Ui, response: &Response) -> Color32 {
    let palette = Palette::of(ui);
    if response.enabled() && response.is_pointer_button_down_on() {
        return palette.press();
    }
    let hover = ui.animate_bool(response.id.with("hover"), response.hovered());
    palette.hover().gamma_multiply(hover)
}

/// One line of text, cut with an ellipsis where it is wider than `max_width`.
pub fn elided(ui: &Ui, text: &str, font: FontId, color: Color32, max_width: f32) -> Arc<Galley> {
    // More than fills any line, and spares the shaper a title of megabytes.
    const MAX_CHARS: usize = 512;
    let line = text
        .chars()
        .take(MAX_CHARS)
        .map(|c| if c.is_control() { ' ' } else { c })
        .collect();
    let mut job = LayoutJob::simple_singleline(line, font, color);
    job.wrap = TextWrapping::truncate_at_width(max_width.max(0.0));
    ui.painter().layout_job(job)
}

/// Paints [`elided`] text at the left of `rect`, centred vertically. Returns the room it took.
pub fn paint_elided(ui: &Ui, rect: Rect, text: &str, font: FontId, color: Color32) -> Rect {
    let galley = elided(ui, text, font, color, rect.width());
    let corner = pos2(rect.left(), rect.center().y - galley.size().y / 2.0);
    let taken = Rect::from_min_size(corner, galley.size());
    ui.painter().galley(corner, galley, color);
    taken
}
