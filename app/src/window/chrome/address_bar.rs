//! The address bar: where the tab is, and where to go next.

use agent_panel::theme::{Palette, font, size, space};
use agent_panel::widgets::{self, Chip, Icon, IconButton};
use egui::{
    Align, Align2, EventFilter, Frame, Id, Key, Layout, Modifiers, Rect, StrokeKind, TextEdit, Ui,
    UiBuilder, pos2, vec2,
};
use engine_glue::Tab;

use super::suggestions::{self, Suggestion};
use super::text::address_parts;
use super::toolbar::button;
use super::{Scene, connection};
use crate::tabs::InternalPage;
use crate::window::{Action, Command};

const LONGEST_SHOWN: usize = 8192;

#[derive(Default)]
pub struct AddressBar {
    text: String,
    /// The user has typed, so the page's address must not overwrite the text.
    edited: bool,
    wants_focus: bool,
    suggestions: Vec<Suggestion>,
    selected: usize,
}

impl AddressBar {
    pub fn focus(&mut self) {
        self.abandon();
        self.wants_focus = true;
    }

    pub fn abandon(&mut self) {
        self.edited = false;
        self.suggestions.clear();
    }

    pub fn show(&mut self, ui: &mut Ui, rect: Rect, scene: &Scene, actions: &mut Vec<Action>) {
        let (palette, id) = (Palette::of(ui), Id::unique("address"));
        if !self.edited {
            self.text = if scene.entry.page() == Some(InternalPage::NewTab) {
                String::new()
            } else {
                // A page can make its address megabytes long.
                agent::text::shorten(&scene.entry.address(), LONGEST_SHOWN).into()
            };
        }
        if std::mem::take(&mut self.wants_focus) {
            ui.memory_mut(|memory| memory.request_focus(id));
            widgets::select_all(ui, id, &self.text);
        }
        let focused = ui.memory(|memory| memory.has_focus(id));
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

        let inner = rect.shrink2(vec2(space::XS + 1.0, 0.0));
        let ui = &mut ui.new_child(
            UiBuilder::new()
                .max_rect(inner)
                .layout(Layout::left_to_right(Align::Center)),
        );
        connection::show(ui, scene, self.edited, actions);
        // The field comes before the buttons in the tab order, so it gets what they left last time.
        let trailing = ui
            .data(|data| data.get_temp(id.with("trailing")))
            .unwrap_or(0.0);
        self.show_field(
            ui,
            id,
            (ui.available_width() - trailing).max(0.0),
            rect,
            scene,
            actions,
        );
        let buttons = &mut ui.new_child(
            UiBuilder::new()
                .id_salt("buttons")
                .max_rect(inner)
                .layout(Layout::right_to_left(Align::Center)),
        );
        if let Some(tab) = scene.entry.tab().filter(|_| !self.edited) {
            page_buttons(buttons, tab, scene, actions);
        }
        let taken = buttons.min_rect().width() + space::XS;
        if taken != trailing {
            ui.data_mut(|data| data.insert_temp(id.with("trailing"), taken));
            ui.request_repaint();
        }
        if let Some(view) = scene
            .entry
            .tab()
            .map(Tab::view)
            .filter(|view| view.is_loading())
        {
            let line = rect
                .shrink2(vec2(rect.height() / 2.0, 0.0))
                .with_min_y(rect.bottom() - 2.0);
            ui.painter().rect_filled(
                line.with_max_x(line.left() + line.width() * view.progress()),
                1.0,
                palette.accent,
            );
        }
    }

    fn show_field(
        &mut self,
        ui: &mut Ui,
        id: Id,
        width: f32,
        bar: Rect,
        scene: &Scene,
        actions: &mut Vec<Action>,
    ) {
        let (palette, focused) = (Palette::of(ui), ui.memory(|memory| memory.has_focus(id)));
        let count = self.suggestions.len();
        for (key, step) in [(Key::ArrowDown, 1), (Key::ArrowUp, count.saturating_sub(1))] {
            if focused && count > 0 && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key))
            {
                self.selected = (self.selected + step) % count;
                ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
            }
        }
        let at_rest = !focused && !self.edited;
        let field = TextEdit::singleline(&mut self.text)
            .id(id)
            .frame(Frame::NONE)
            .font(font::text())
            .align(Align2::LEFT_CENTER);
        let field = field.text_color(if at_rest {
            egui::Color32::TRANSPARENT
        } else {
            palette.text
        });
        let field = field.event_filter(EventFilter {
            horizontal_arrows: true,
            vertical_arrows: true,
            ..EventFilter::default()
        });
        let response = ui.add(
            field
                .hint_text("Search or enter an address")
                .desired_width(width)
                .min_size(vec2(0.0, size::CONTROL)),
        );
        let response = response.accessible_name("Address");
        if at_rest {
            paint_address(ui, response.rect, &self.text);
        }
        if response.changed() {
            (self.edited, self.selected) = (true, 0);
            self.suggestions = suggestions::for_text(&self.text, scene);
        } else if response.gained_focus() && !self.edited {
            widgets::select_all(ui, id, &self.text);
            ui.request_repaint();
        }

        let [enter, escape] = [Key::Enter, Key::Escape]
            .map(|key| response.lost_focus() && ui.input(|input| input.key_pressed(key)));
        let clicked = (!self.suggestions.is_empty())
            .then(|| suggestions::show(ui, bar, &self.suggestions, self.selected))
            .flatten();
        let chosen = clicked
            .or(self.suggestions.get(self.selected).filter(|_| enter))
            .map(|it| it.action.clone());
        let whole = || {
            if self.edited {
                self.text.clone()
            } else {
                scene.entry.address()
            }
        };
        let unchanged = enter
            .then(|| whole().parse().ok())
            .flatten()
            .filter(|_| !self.text.is_empty())
            .map(Action::Load);
        actions.extend(chosen.or(unchanged).or(escape.then_some(Action::FocusPage)));
        if !ui.memory(|memory| memory.has_focus(id)) && !ui.input(|input| input.pointer.any_down())
        {
            self.abandon();
        }
    }
}

/// The host is strong, and where room is short its end stays in view: that is who owns it.
fn paint_address(ui: &Ui, rect: Rect, address: &str) {
    let (palette, painter) = (Palette::of(ui), ui.painter().with_clip_rect(rect));
    let [scheme, host, rest] = address_parts(address);
    let width = |text: &str| {
        widgets::elided(ui, text, font::text(), palette.text, f32::INFINITY)
            .size()
            .x
    };
    if url::Url::parse(address).is_ok_and(|url| url.has_host())
        && width(&scheme) + width(&host) > rect.width()
    {
        let mark = painter.text(
            rect.left_center(),
            Align2::LEFT_CENTER,
            "…",
            font::text(),
            palette.muted,
        );
        let painter = painter.with_clip_rect(rect.with_min_x(mark.right()));
        painter.text(
            pos2(rect.right(), rect.center().y),
            Align2::RIGHT_CENTER,
            host,
            font::text(),
            palette.text,
        );
        return;
    }
    let mut room = rect;
    for (part, color) in [
        (scheme, palette.muted),
        (host, palette.text),
        (rest, palette.muted),
    ] {
        room.min.x = widgets::paint_elided(ui, room, &part, font::text(), color).right();
    }
}

/// From the right.
fn page_buttons(ui: &mut Ui, tab: &Tab, scene: &Scene, actions: &mut Vec<Action>) {
    let (accent, is_roomy) = (Palette::of(ui).accent, ui.available_width() > 360.0);
    let is_marked = scene.library.is_bookmarked(&tab.address());
    let star = IconButton::new(
        Icon::Star,
        if is_marked {
            "Remove bookmark"
        } else {
            Command::Bookmark.label()
        },
    );
    button(
        ui,
        star.small().selected(is_marked),
        Command::Bookmark,
        actions,
    );
    let mut chip = |label: String, icon, command: Command| {
        let response = ui
            .add(Chip::new(&label).icon(icon).color(accent).clickable())
            .on_hover_text(command.label());
        actions.extend(response.clicked().then_some(command.into()));
    };
    match tab.summary().tools().count() {
        0 => {}
        count if !is_roomy => chip(count.to_string(), Icon::Wrench, Command::ShowTools),
        1 => chip("1 tool".into(), Icon::Wrench, Command::ShowTools),
        count => chip(format!("{count} tools"), Icon::Wrench, Command::ShowTools),
    }
    if tab.view().zoom() != 1.0 && is_roomy {
        chip(
            format!("{:.0}%", tab.view().zoom() * 100.0),
            Icon::ZoomIn,
            Command::ZoomReset,
        );
    }
}
