//! Buttons. Add them with `ui.add(…)`, or with `ui.place(rect, …)` at a chosen spot.

use egui::{Color32, Response, Role, Sense, StrokeKind, Ui, Vec2, Widget, WidgetInfo, pos2, vec2};

use super::{Icon, elided, focus_ring, interaction_fill, paint_icon};
use crate::theme::{Palette, font, radius, size, space};

/// An icon whose name is its tooltip and its accessible name.
#[must_use = "add it to a Ui"]
pub struct IconButton<'a> {
    icon: Icon,
    name: &'a str,
    shortcut: Option<&'a str>,
    disabled: Option<&'a str>,
    selected: Option<bool>,
    primary: bool,
    side: f32,
}

impl<'a> IconButton<'a> {
    pub fn new(icon: Icon, name: &'a str) -> Self {
        Self {
            icon,
            name,
            shortcut: None,
            disabled: None,
            selected: None,
            primary: false,
            side: size::CONTROL,
        }
    }

    /// Keys to mention in the tooltip.
    pub fn shortcut(mut self, keys: &'a str) -> Self {
        self.shortcut = Some(keys);
        self
    }

    /// Disables the button while `disabled` holds, with the reason as its tooltip.
    pub fn disabled_if(mut self, disabled: bool, reason: &'a str) -> Self {
        self.disabled = disabled.then_some(reason);
        self
    }

    /// Makes it a toggle, tinted while on.
    pub fn selected(mut self, selected: bool) -> Self {
        self.selected = Some(selected);
        self
    }

    /// Round, and filled with the accent.
    pub fn primary(mut self) -> Self {
        self.primary = true;
        self
    }

    /// For tight places, such as a tab's close button.
    pub fn small(mut self) -> Self {
        self.side = 20.0;
        self
    }
}

impl Widget for IconButton<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let response = unless_disabled(ui, self.disabled, |ui| {
            let palette = Palette::of(ui);
            let (rect, response) = ui.allocate_exact_size(Vec2::splat(self.side), Sense::click());
            response.widget_info(|| WidgetInfo {
                selected: self.selected,
                ..WidgetInfo::labeled(Role::Button, ui.is_enabled(), self.name)
            });
            let (fill, ink) = if self.primary && !ui.is_enabled() {
                (palette.press(), palette.text)
            } else if self.primary {
                (palette.accent, palette.on_accent)
            } else if self.selected == Some(true) {
                (Palette::tint(palette.accent), palette.accent)
            } else if response.hovered() {
                (Color32::TRANSPARENT, palette.text)
            } else {
                (Color32::TRANSPARENT, palette.muted)
            };
            let radius = if self.primary {
                self.side / 2.0
            } else {
                radius::CONTROL
            };
            paint_body(ui, &response, radius, fill);
            let icon_size = size::ICON.min(self.side - 6.0);
            if matches!(self.icon, Icon::Square) {
                // The font has only outlines, and a stop sign is solid.
                let square = egui::Rect::from_center_size(rect.center(), Vec2::splat(10.0));
                ui.painter().rect_filled(square, 2.0, ink);
            } else {
                paint_icon(ui.painter(), rect.center(), self.icon, icon_size, ink);
            }
            response
        });
        response.on_hover_ui(|ui| {
            ui.horizontal(|ui| {
                ui.label(self.name);
                if let Some(keys) = self.shortcut {
                    ui.weak(keys);
                }
            });
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Emphasis {
    Primary,
    Neutral,
    Outlined,
    Plain,
}

/// A button with a label, which is elided if room is short.
#[must_use = "add it to a Ui"]
pub struct Button<'a> {
    label: &'a str,
    emphasis: Emphasis,
    icon: Option<Icon>,
    disabled: Option<&'a str>,
    width: Option<f32>,
}

impl<'a> Button<'a> {
    fn new(label: &'a str, emphasis: Emphasis) -> Self {
        Self {
            label,
            emphasis,
            icon: None,
            disabled: None,
            width: None,
        }
    }

    /// The one thing to do next.
    pub fn primary(label: &'a str) -> Self {
        Self::new(label, Emphasis::Primary)
    }

    /// The default answer, where the accent would read as “go ahead”.
    pub fn neutral(label: &'a str) -> Self {
        Self::new(label, Emphasis::Neutral)
    }

    pub fn outlined(label: &'a str) -> Self {
        Self::new(label, Emphasis::Outlined)
    }

    /// No fill until hovered.
    pub fn plain(label: &'a str) -> Self {
        Self::new(label, Emphasis::Plain)
    }

    pub fn icon(mut self, icon: Icon) -> Self {
        self.icon = Some(icon);
        self
    }

    /// Disables the button while `disabled` holds, with the reason as its tooltip.
    pub fn disabled_if(mut self, disabled: bool, reason: &'a str) -> Self {
        self.disabled = disabled.then_some(reason);
        self
    }

    /// An exact width, with the label centred in it.
    pub fn width(mut self, width: f32) -> Self {
        self.width = Some(width);
        self
    }
}

impl Widget for Button<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        const ICON: f32 = 14.0;
        let palette = Palette::of(ui);
        let (fill, ink, padding) = match self.emphasis {
            Emphasis::Primary => (palette.accent, palette.on_accent, space::M),
            Emphasis::Neutral => (palette.text, palette.raised, space::M),
            Emphasis::Outlined => (palette.raised, palette.text, space::M),
            Emphasis::Plain => (Color32::TRANSPARENT, palette.text, space::S),
        };
        let lead = self.icon.map_or(0.0, |_| ICON + 6.0);
        let room = self.width.unwrap_or(ui.available_width() - 2.0 * padding) - lead;
        let label = elided(ui, self.label, font::chrome(), ink, room);
        let content = lead + label.size().x;
        let width = self.width.unwrap_or(content + 2.0 * padding);

        unless_disabled(ui, self.disabled, |ui| {
            let (rect, response) = ui.allocate_exact_size(
                vec2(width, size::CONTROL.max(ui.spacing().interact_size.y)),
                Sense::click(),
            );
            response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), self.label));
            paint_body(ui, &response, radius::CONTROL, fill);
            let painter = ui.painter();
            if self.emphasis == Emphasis::Outlined {
                let outline = (1.0, palette.text.gamma_multiply(0.2));
                painter.rect_stroke(rect, radius::CONTROL, outline, StrokeKind::Inside);
            }
            let (left, middle) = (rect.center().x - content / 2.0, rect.center().y);
            if let Some(icon) = self.icon {
                paint_icon(painter, pos2(left + ICON / 2.0, middle), icon, ICON, ink);
            }
            painter.galley(pos2(left + lead, middle - label.size().y / 2.0), label, ink);
            response
        })
    }
}

fn paint_body(ui: &Ui, response: &Response, radius: f32, fill: Color32) {
    let lit = fill.blend(interaction_fill(ui, response));
    ui.painter().rect_filled(response.rect, radius, lit);
    // The ring would vanish into a strong fill, so there it stands clear of the button.
    let palette = Palette::of(ui);
    let gap = if [palette.accent, palette.text].contains(&fill) {
        3.5
    } else {
        0.0
    };
    let ringed = response.clone().with_new_rect(response.rect.expand(gap));
    focus_ring(ui, &ringed, radius + gap);
}

fn unless_disabled(
    ui: &mut Ui,
    reason: Option<&str>,
    add: impl FnOnce(&mut Ui) -> Response,
) -> Response {
    match reason {
        None => add(ui),
        Some(reason) => ui.add_enabled(false, add).on_disabled_hover_text(reason),
    }
}
