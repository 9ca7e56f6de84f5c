//! The surfaces and kinds of text that the sidebar's views are laid out with.

use egui::text::LayoutJob;
use egui::{
    Align, Color32, FontId, Frame, Label, Layout, Margin, Pos2, Rect, Response, Role, Sense,
    TextFormat, Ui, Vec2, WidgetInfo, vec2,
};

use super::{Icon, focus_ring, interaction_fill, paint_elided, paint_icon, paint_spinner};
use crate::theme::{Palette, font, radius, size, space};

const LINE: f32 = 19.0;

/// Wrapped text with comfortable leading.
pub fn paragraph(ui: &mut Ui, text: &str, font: FontId, color: Color32) -> Response {
    let format = TextFormat {
        line_height: Some((font.size * 1.45).round()),
        valign: Align::Center,
        ..TextFormat::simple(font, color)
    };
    ui.add(Label::new(LayoutJob::simple_format(text.into(), format)).wrap())
}

pub fn caption(ui: &mut Ui, text: &str) -> Response {
    paragraph(ui, text, font::caption(), Palette::of(ui).muted)
}

/// The title of a group of things.
pub fn section(ui: &mut Ui, title: &str) -> Response {
    paragraph(ui, title, font::semibold(13.0), Palette::of(ui).text)
}

pub fn rule(ui: &mut Ui) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 1.0));
    (ui.painter()).hline(
        rect.x_range(),
        rect.center().y,
        (1.0, Palette::of(ui).border),
    );
}

/// A raised surface.
pub fn card(ui: &Ui) -> Frame {
    let palette = Palette::of(ui);
    Frame::new()
        .fill(palette.raised)
        .stroke((1.0, palette.border))
        .corner_radius(radius::CARD)
        .inner_margin(space::M)
}

/// A sunken surface of full width, for code and data.
pub fn well(ui: &mut Ui, add: impl FnOnce(&mut Ui)) -> Rect {
    let frame = Frame::new()
        .fill(Palette::of(ui).sunken)
        .corner_radius(radius::CONTROL)
        .inner_margin(Margin::symmetric(10, 8));
    let shown = frame.show(ui, |ui| {
        ui.take_available_width();
        ui.vertical(add);
    });
    shown.response.rect
}

/// A surface of full width, faintly in the colour of what it says.
pub fn tinted(ui: &mut Ui, color: Color32, add: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().fill(Palette::tint(color));
    let frame = frame.corner_radius(space::S);
    frame.inner_margin(Margin::symmetric(10, 8)).show(ui, |ui| {
        ui.take_available_width();
        add(ui);
    });
}

/// Controls above a list, in line with its rows.
pub fn inset<R>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = Frame::new().inner_margin(Margin::symmetric(space::M as i8, 0));
    frame.show(ui, add).inner
}

/// One line of controls: `right` is added first, from the right, and `left` gets the rest.
pub fn line(ui: &mut Ui, height: f32, right: impl FnOnce(&mut Ui), left: impl FnOnce(&mut Ui)) {
    let size = vec2(ui.available_width(), height);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        ui.set_min_size(size);
        right(ui);
        ui.with_layout(Layout::left_to_right(Align::Center), left);
    });
}

/// A button of full width for the caller to paint on.
pub fn row(ui: &mut Ui, height: f32, name: &str) -> Response {
    let response = ui.allocate_response(vec2(ui.available_width(), height), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    let fill = interaction_fill(ui, &response);
    ui.painter().rect_filled(response.rect, space::S, fill);
    focus_ring(ui, &response, space::S);
    response
}

/// One of several options, with `name` for a screen reader. Returns whether it was clicked.
pub fn option_row(ui: &mut Ui, label: &str, name: &str, chosen: bool) -> bool {
    let palette = Palette::of(ui);
    let response = row(ui, size::CONTROL, name);
    let inner = response.rect.shrink2(vec2(space::S, 0.0));
    let room = inner.with_min_x(inner.left() + 20.0);
    paint_elided(ui, room, label, font::text(), palette.text);
    let (icon, color) = if chosen {
        (Icon::CircleCheck, palette.accent)
    } else {
        (Icon::Circle, palette.muted)
    };
    paint_icon(
        ui.painter(),
        inner.left_center() + vec2(7.0, 0.0),
        icon,
        14.0,
        color,
    );
    response.clicked()
}

/// Shows, and tells a screen reader, whether `row` is unfolded.
pub fn chevron(ui: &Ui, row: &Response, center: Pos2, open: bool) {
    let icon = if open {
        Icon::ChevronDown
    } else {
        Icon::ChevronRight
    };
    paint_icon(ui.painter(), center, icon, 14.0, Palette::of(ui).muted);
    ui.accesskit_node_builder(row.id, |node| node.set_expanded(open));
}

/// A sentence beside an icon, both in one colour.
pub fn notice(ui: &mut Ui, icon: Icon, color: Color32, text: &str) {
    let center = beside_mark(ui, text, color);
    paint_icon(ui.painter(), center, icon, 14.0, color);
}

/// A sentence beside a spinner.
pub fn working(ui: &mut Ui, text: &str) {
    let palette = Palette::of(ui);
    let center = beside_mark(ui, text, palette.muted);
    paint_spinner(ui, center, size::ICON, palette.accent);
}

/// Adds text with room for a mark at its left, and returns the middle of that room.
fn beside_mark(ui: &mut Ui, text: &str, color: Color32) -> Pos2 {
    let frame = Frame::new().inner_margin(Margin {
        left: 22,
        ..Margin::ZERO
    });
    let shown = frame.show(ui, |ui| paragraph(ui, text, font::text(), color));
    shown.response.rect.min + vec2(7.0, LINE / 2.0)
}

/// What a view says when it has nothing to list. `add` goes below, centred.
pub fn empty_state(ui: &mut Ui, icon: Icon, title: &str, text: &str, add: impl FnOnce(&mut Ui)) {
    let palette = Palette::of(ui);
    ui.add_space((ui.clip_rect().height() * 0.16).round());
    let frame = Frame::new().inner_margin(Margin::symmetric(space::L as i8, 0));
    frame.show(ui, |ui| {
        ui.vertical_centered(|ui| {
            let (_, tile) = ui.allocate_space(Vec2::splat(48.0));
            let painter = ui.painter();
            painter.rect_filled(tile, 14.0, Palette::tint(palette.accent));
            paint_icon(painter, tile.center(), icon, 22.0, palette.accent);
            ui.add_space(space::S);
            paragraph(ui, title, font::heading(), palette.text);
            ui.add_space(-space::XS);
            paragraph(ui, text, font::text(), palette.muted);
            ui.add_space(space::M);
            add(ui);
        });
    });
}

/// A child whose ids depend on nothing but its name.
pub fn region(ui: &mut Ui, name: &str, rect: egui::Rect) -> Ui {
    let id = egui::Id::unique(("region", name));
    ui.new_child(egui::UiBuilder::new().scope_id(id).max_rect(rect))
}
