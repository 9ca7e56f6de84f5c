//! The sidebar's top line, which switches between its views.

use agent::Command;
use egui::{Align, Layout, Rect, Role, Sense, StrokeKind, Ui, UiBuilder, WidgetInfo, pos2, vec2};

use crate::sidebar::{Inputs, Requests, View};
use crate::theme::{Palette, font, radius, size, space};
use crate::widgets::{Icon, IconButton, elided, focus_ring, interaction_fill};

pub const HEIGHT: f32 = 48.0;

pub fn show(ui: &mut Ui, view: View, inputs: &Inputs, out: &mut Requests) {
    let line = ui.max_rect().shrink2(vec2(space::M, 0.0));
    let builder = |rect| {
        let layout = Layout::left_to_right(Align::Center);
        UiBuilder::new().max_rect(rect).layout(layout)
    };
    switch(&mut ui.new_child(builder(line)), view, inputs, out);

    let buttons = line.with_min_x(line.right() - 3.0 * size::CONTROL + space::XS);
    let ui = &mut ui.new_child(builder(buttons));
    ui.spacing_mut().item_spacing.x = 0.0;
    if (ui.add(IconButton::new(Icon::SquarePen, "New chat"))).clicked() {
        out.send(Command::NewChat);
        out.open(View::Chat);
    }
    for (target, icon, name) in [
        (View::History, Icon::History, "Saved chats"),
        (View::Settings, Icon::Settings2, "Model and permissions"),
    ] {
        let open = view == target;
        if ui.add(IconButton::new(icon, name).selected(open)).clicked() {
            out.open(if open { View::Chat } else { target });
        }
    }
}

fn switch(ui: &mut Ui, view: View, inputs: &Inputs, out: &mut Requests) {
    let tools = match inputs.page.tools().count() {
        0_usize => None,
        count @ 1..100 => Some(count.to_string()),
        _ => Some("99+".into()),
    };
    let track = ui.painter().add(egui::Shape::Noop);
    ui.spacing_mut().item_spacing.x = 0.0;
    ui.add_space(2.0);
    let mut taken = Rect::NOTHING;
    for (target, name, badge) in [
        (View::Chat, "Chat", None),
        (View::Tools, "Tools", tools),
        (View::Timeline, "Timeline", None),
    ] {
        let response = segment(ui, name, badge.as_deref(), view == target);
        taken |= response.rect;
        if response.clicked() {
            out.open(target);
        }
    }
    let fill = Palette::of(ui).sunken;
    (ui.painter()).set(
        track,
        egui::Shape::rect_filled(taken.expand(2.0), 8.0, fill),
    );
}

fn segment(ui: &mut Ui, name: &str, badge: Option<&str>, selected: bool) -> egui::Response {
    const PADDING: f32 = 10.0;
    let palette = Palette::of(ui);
    let ink = if selected {
        palette.text
    } else {
        palette.muted
    };
    let label = elided(ui, name, font::chrome(), ink, f32::INFINITY);
    let badge = badge.map(|it| elided(ui, it, font::semibold(11.0), palette.accent, f32::INFINITY));
    let badge_width = badge.as_ref().map_or(0.0, |it| it.size().x + 5.0);
    let width = (label.size().x + badge_width + 2.0 * PADDING).round();
    let (rect, response) = ui.allocate_exact_size(vec2(width, 26.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Tab, true, selected, name));

    let painter = ui.painter();
    if selected {
        let (fill, outline) = (palette.raised, (1.0, palette.border));
        painter.rect(rect, radius::CONTROL, fill, outline, StrokeKind::Inside);
    } else {
        painter.rect_filled(rect, radius::CONTROL, interaction_fill(ui, &response));
    }
    let mut x = rect.left() + PADDING;
    for galley in std::iter::once(label).chain(badge) {
        let size = galley.size();
        painter.galley(pos2(x, rect.center().y - size.y / 2.0), galley, ink);
        x += size.x + 5.0;
    }
    focus_ring(ui, &response, radius::CONTROL);
    response
}
