//! The address bar: where the tab is, and where to go next.

use agent_panel::theme::{Palette, font, space};
use agent_panel::widgets::{self, Chip, Icon};
use egui::text::{CCursor, CCursorRange, LayoutJob};
use egui::{
    Align, Frame, Id, Key, Layout, Rect, StrokeKind, TextBuffer, TextEdit, TextFormat, Ui,
    UiBuilder, pos2, vec2,
};
use engine_glue::Tab;
use url::{Position, Url};

use super::Action;
use crate::address;

#[derive(Default)]
pub struct AddressBar {
    text: String,
    /// The user has typed, so the page's address must not overwrite the text.
    edited: bool,
    wants_focus: bool,
}

impl AddressBar {
    pub fn focus(&mut self) {
        self.wants_focus = true;
        self.edited = false;
    }

    pub fn show(&mut self, ui: &mut Ui, rect: Rect, tab: &Tab, actions: &mut Vec<Action>) {
        let (palette, id) = (Palette::of(ui), Id::unique("address"));
        let focused = self.wants_focus || ui.memory(|memory| memory.has_focus(id));
        let outline = if focused {
            (1.5, palette.accent)
        } else {
            (1.0, palette.border)
        };
        ui.painter().rect(
            rect,
            rect.height() / 2.0,
            palette.raised,
            outline,
            StrokeKind::Inside,
        );
        if !self.edited {
            self.text = tab.view().url();
        }
        if std::mem::take(&mut self.wants_focus) {
            ui.memory_mut(|memory| memory.request_focus(id));
            self.select_all(ui, id);
        }

        let icon = if self.edited || self.text.is_empty() {
            Icon::Search
        } else {
            Icon::Globe
        };
        widgets::paint_icon(
            ui.painter(),
            pos2(rect.left() + 17.0, rect.center().y),
            icon,
            14.0,
            palette.muted,
        );
        let inner = rect
            .shrink2(vec2(space::XS, 0.0))
            .with_min_x(rect.left() + 32.0);
        let ui = &mut ui.new_child(
            UiBuilder::new()
                .max_rect(inner)
                .layout(Layout::right_to_left(Align::Center)),
        );
        tool_count(ui, tab, actions);

        let plain = self.edited;
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _| {
            ui.fonts_mut(|fonts| fonts.layout_job(styled(text.as_str(), plain, palette)))
        };
        let field = TextEdit::singleline(&mut self.text)
            .id(id)
            .frame(Frame::NONE)
            .font(font::text())
            .align(egui::Align2::LEFT_CENTER);
        let field = field
            .hint_text("Search or enter an address")
            .layouter(&mut layouter);
        let response = ui.add(field.desired_width(ui.available_width()));
        self.edited |= response.changed();
        if response.gained_focus() && !self.edited {
            self.select_all(ui, id);
        }
        if response.lost_focus() {
            let [enter, escape] =
                [Key::Enter, Key::Escape].map(|key| ui.input(|input| input.key_pressed(key)));
            if enter && !self.text.trim().is_empty() {
                actions.push(Action::Load(address::or_search(&self.text)));
            } else if escape {
                actions.push(Action::FocusPage);
            }
            self.edited = false;
        }
        if tab.view().is_loading() {
            let line = rect
                .shrink2(vec2(rect.height() / 2.0, 0.0))
                .with_min_y(rect.bottom() - 2.0);
            ui.painter().rect_filled(
                line.with_max_x(line.left() + line.width() * tab.view().progress()),
                1.0,
                palette.accent,
            );
        }
    }

    fn select_all(&self, ui: &Ui, id: Id) {
        let mut state = TextEdit::load_state(ui, id).unwrap_or_default();
        state.cursor.set_char_range(Some(CCursorRange::two(
            CCursor::new(self.text.chars().count()),
            CCursor::new(0),
        )));
        state.store(ui, id);
    }
}

fn tool_count(ui: &mut Ui, tab: &Tab, actions: &mut Vec<Action>) {
    let count: usize = tab
        .summary()
        .frames
        .iter()
        .map(|frame| frame.tools.len())
        .sum();
    if count > 0 {
        let label = format!("{count} tool{}", if count == 1 { "" } else { "s" });
        if ui
            .add(
                Chip::new(&label)
                    .icon(Icon::Wrench)
                    .color(Palette::of(ui).accent)
                    .clickable(),
            )
            .clicked()
        {
            actions.push(Action::ShowTools);
        }
    }
}

/// The host strong, and the rest muted.
fn styled(text: &str, plain: bool, palette: &Palette) -> LayoutJob {
    let url = Url::parse(text)
        .ok()
        .filter(|url| !plain && url.has_host() && url.as_str() == text);
    let host = url.map_or(0..text.len(), |url| {
        url[..Position::BeforeHost].len()..url[..Position::AfterPort].len()
    });
    let mut job = LayoutJob::default();
    for (part, color) in [
        (&text[..host.start], palette.muted),
        (&text[host.clone()], palette.text),
        (&text[host.end..], palette.muted),
    ] {
        job.append(part, 0.0, TextFormat::simple(font::text(), color));
    }
    job
}
