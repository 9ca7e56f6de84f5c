//! A text field in the theme's look.

use egui::text::{CCursor, CCursorRange};
use egui::{Frame, Margin, Response, StrokeKind, TextEdit, Ui, Widget, vec2};

use super::{Icon, paint_icon};
use crate::theme::{Palette, font, space};

#[must_use = "add it to a Ui"]
pub struct Field<'a> {
    text: &'a mut String,
    name: &'a str,
    hint: &'a str,
    icon: Option<Icon>,
    kind: Kind,
    invalid: bool,
}

#[derive(PartialEq)]
enum Kind {
    Line,
    Secret,
    Code,
}

impl<'a> Field<'a> {
    /// The name is also the hint, unless another is given.
    pub fn new(text: &'a mut String, name: &'a str) -> Self {
        Self {
            text,
            name,
            hint: name,
            icon: None,
            kind: Kind::Line,
            invalid: false,
        }
    }

    pub fn hint(mut self, hint: &'a str) -> Self {
        self.hint = hint;
        self
    }

    pub fn icon(mut self, icon: Icon) -> Self {
        self.icon = Some(icon);
        self
    }

    /// Masked, and never copied.
    pub fn secret(mut self) -> Self {
        self.kind = Kind::Secret;
        self
    }

    /// Several lines, in the code font.
    pub fn code(mut self) -> Self {
        self.kind = Kind::Code;
        self
    }

    /// Outlines it as holding a mistake.
    pub fn invalid(mut self, invalid: bool) -> Self {
        self.invalid = invalid;
        self
    }

    /// Whether Enter was just pressed in a one-line field.
    pub fn submitted(field: &Response) -> bool {
        field.lost_focus() && field.ctx.input(|it| it.key_pressed(egui::Key::Enter))
    }
}

impl Widget for Field<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let palette = Palette::of(ui);
        let frame = Frame::new()
            .fill(palette.sunken)
            .corner_radius(space::S)
            .inner_margin(Margin {
                left: if self.icon.is_some() { 32 } else { 10 },
                ..Margin::symmetric(10, 8)
            });
        let edit = match self.kind {
            Kind::Code => TextEdit::multiline(self.text)
                .font(font::code())
                .desired_rows(1),
            _ => TextEdit::singleline(self.text).password(self.kind == Kind::Secret),
        };
        let edit = edit.id_salt(self.name).hint_text(self.hint.to_owned());
        let response = ui.add(edit.frame(frame).desired_width(f32::INFINITY));

        let outline = match (response.has_focus(), self.invalid) {
            (true, false) => (1.5, palette.accent),
            (true, true) => (1.5, palette.error),
            (false, true) => (1.0, palette.error),
            (false, false) => (1.0, palette.border),
        };
        let painter = ui.painter();
        painter.rect_stroke(response.rect, space::S, outline, StrokeKind::Inside);
        if let Some(icon) = self.icon {
            let center = response.rect.left_center() + vec2(17.0, 0.0);
            paint_icon(painter, center, icon, 14.0, palette.muted);
        }
        if response.gained_focus() {
            response.scroll_to_me(None);
        }
        response.accessible_name(self.name)
    }
}

/// Selects the whole text of a field.
pub fn select_all(ui: &Ui, field: egui::Id, text: &str) {
    let mut state = TextEdit::load_state(ui, field).unwrap_or_default();
    let all = CCursorRange::two(CCursor::new(text.chars().count()), CCursor::new(0));
    state.cursor.set_char_range(Some(all));
    state.store(ui, field);
}
