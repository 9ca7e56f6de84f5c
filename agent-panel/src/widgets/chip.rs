//! A small pill of text: a hint, a count, or a compact button.

use egui::{Color32, Response, Role, Sense, Ui, Widget, WidgetInfo, pos2, vec2};

use super::{Icon, elided, focus_ring, interaction_fill, paint_icon};
use crate::theme::{Palette, font, size, space};

#[must_use = "add it to a Ui"]
pub struct Chip<'a> {
    label: &'a str,
    icon: Option<Icon>,
    color: Option<Color32>,
    clickable: bool,
    selected: Option<bool>,
    max_width: f32,
}

impl<'a> Chip<'a> {
    pub fn new(label: &'a str) -> Self {
        Self {
            label,
            icon: None,
            color: None,
            clickable: false,
            selected: None,
            max_width: f32::INFINITY,
        }
    }

    pub fn icon(mut self, icon: Icon) -> Self {
        self.icon = Some(icon);
        self
    }

    /// The colour of the text, and faintly of the fill. Muted unless set.
    pub fn color(mut self, color: Color32) -> Self {
        self.color = Some(color);
        self
    }

    /// Makes it a button.
    pub fn clickable(mut self) -> Self {
        self.clickable = true;
        self
    }

    /// Makes it a toggle, ticked while on.
    pub fn selected(mut self, selected: bool) -> Self {
        self.selected = Some(selected);
        self.icon = selected.then_some(Icon::Check).or(self.icon);
        self.clickable()
    }

    pub fn max_width(mut self, width: f32) -> Self {
        self.max_width = width;
        self
    }
}

impl Widget for Chip<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let color = self.color.unwrap_or(match self.selected {
            Some(true) => Palette::of(ui).accent,
            _ => Palette::of(ui).muted,
        });
        let lead = space::S + self.icon.map_or(0.0, |_| size::SMALL_ICON + space::XS);
        let room = self.max_width.min(ui.max_rect().width()) - lead - space::S;
        let label = elided(ui, self.label, font::medium(12.0), color, room);
        let (sense, role) = if self.clickable {
            (Sense::click(), Role::Button)
        } else {
            (Sense::hover(), Role::Label)
        };
        let width = lead + label.size().x + space::S;
        let (rect, response) = ui.allocate_exact_size(vec2(width, size::CHIP), sense);
        response.widget_info(|| WidgetInfo {
            selected: self.selected,
            ..WidgetInfo::labeled(role, ui.is_enabled(), self.label)
        });

        let radius = size::CHIP / 2.0;
        let mut fill = Palette::tint(color);
        if self.clickable {
            fill = fill.blend(interaction_fill(ui, &response));
        }
        let painter = ui.painter();
        painter.rect_filled(rect, radius, fill);
        if let Some(icon) = self.icon {
            let center = rect.left_center() + vec2(space::S + size::SMALL_ICON / 2.0 - 1.0, 0.0);
            paint_icon(painter, center, icon, size::SMALL_ICON, color);
        }
        let corner = pos2(rect.left() + lead, rect.center().y - label.size().y / 2.0);
        painter.galley(corner, label, color);
        focus_ring(ui, &response, radius);
        response
    }
}

/// Lays out chips in as many lines as they need.
pub fn chips(ui: &mut Ui, add: impl FnOnce(&mut Ui)) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::splat(space::XS);
        ui.spacing_mut().interact_size.y = size::CHIP;
        ui.horizontal_wrapped(add);
    });
}
