//! The browser's own pages, and what they are laid out with.

mod bookmarks;
mod downloads;
mod history;
mod new_tab;
mod settings;

use agent_panel::theme::{Palette, font, radius, size, space};
use agent_panel::widgets::{self, Field, Icon};
use egui::{Align, Align2, Layout, Rect, Response, ScrollArea, Ui, UiBuilder, Vec2, pos2, vec2};
use url::Url;

use super::Action;
use super::chrome::Scene;
use super::chrome::text::{address_parts, in_visual_order};
use crate::tabs::InternalPage;
pub use downloads::paint_progress;
pub use settings::permission_row;

const COLUMN: f32 = 720.0;
const ROW: f32 = 52.0;

#[derive(Default)]
pub struct Pages {
    new_tab: new_tab::NewTab,
    history: history::HistoryPage,
    bookmarks: bookmarks::BookmarksPage,
    settings: settings::SettingsPage,
    search_wants_focus: bool,
}

pub fn icon(page: InternalPage) -> Icon {
    match page {
        InternalPage::NewTab => Icon::Bird,
        InternalPage::History => Icon::History,
        InternalPage::Bookmarks => Icon::Star,
        InternalPage::Downloads => Icon::Download,
        InternalPage::Settings => Icon::Settings,
    }
}

impl Pages {
    pub fn focus_search(&mut self) {
        self.search_wants_focus = true;
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        page: InternalPage,
        scene: &Scene,
        actions: &mut Vec<Action>,
    ) {
        let whole = ui.max_rect();
        let margin = ((whole.width() - COLUMN) / 2.0).max(space::L).round();
        let ui = &mut ui.new_child(
            UiBuilder::new()
                .id_salt(page.title())
                .max_rect(whole.shrink2(vec2(margin, 1.0))),
        );
        let focus = std::mem::take(&mut self.search_wants_focus);
        match page {
            InternalPage::NewTab => self.new_tab.show(ui, scene, actions),
            InternalPage::History => self.history.show(ui, scene, focus, actions),
            InternalPage::Bookmarks => self.bookmarks.show(ui, scene, focus, actions),
            InternalPage::Downloads => downloads::show(ui, scene, actions),
            InternalPage::Settings => self.settings.show(ui, scene, actions),
        }
    }
}

/// `buttons` are added from the right.
fn heading(ui: &mut Ui, page: InternalPage, buttons: impl FnOnce(&mut Ui)) {
    ui.add_space(space::XL + space::S);
    widgets::line(ui, size::ROW, buttons, |ui| {
        widgets::paragraph(
            ui,
            &page.title(),
            font::semibold(22.0),
            Palette::of(ui).text,
        );
    });
    ui.add_space(space::S);
}

/// What was found for a search, kept until the text or the library changes.
#[derive(Default)]
struct Search<Found> {
    text: String,
    found: Vec<Found>,
    as_of: Option<u64>,
}

impl<Found> Search<Found> {
    fn show(
        &mut self,
        ui: &mut Ui,
        name: &str,
        focus: bool,
        scene: &Scene,
        find: impl FnOnce(&str) -> Vec<Found>,
    ) {
        let field = ui.add(Field::new(&mut self.text, name).icon(Icon::Search));
        if focus {
            field.request_focus();
        }
        let revision = scene.library.revision();
        if self.as_of.replace(revision) != Some(revision) || field.changed() {
            self.found = find(&self.text);
        }
        ui.add_space(space::XS);
    }

    /// Draws only the rows in view.
    fn list(&self, ui: &mut Ui, empty: (Icon, &str, &str), mut row: impl FnMut(&mut Ui, &Found)) {
        if self.found.is_empty() {
            let (icon, title, text) = if self.text.is_empty() {
                empty
            } else {
                (Icon::SearchX, "Nothing matches", "Try fewer words.")
            };
            return widgets::empty_state(ui, icon, title, text, |_| {});
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            ROW,
            self.found.len(),
            |ui, rows| {
                rows.for_each(|place| drop(ui.push_id(place, |ui| row(ui, &self.found[place]))));
            },
        );
    }
}

/// Two lines of text beside a mark. `trailing` adds buttons from the right.
fn two_lines(
    ui: &mut Ui,
    title: &str,
    detail: &str,
    mark: impl FnOnce(&Ui, Rect),
    trailing: impl FnOnce(&mut Ui),
) -> Response {
    let (palette, row) = (
        Palette::of(ui),
        widgets::row(ui, ROW, &format!("{title}, {detail}")),
    );
    let inner = row.rect.shrink2(vec2(space::S, 0.0));
    mark(
        ui,
        Rect::from_center_size(
            pos2(inner.left() + 16.0, inner.center().y),
            Vec2::splat(32.0),
        ),
    );
    let buttons = &mut ui.new_child(
        UiBuilder::new()
            .max_rect(inner)
            .layout(Layout::right_to_left(Align::Center)),
    );
    trailing(buttons);
    let text = inner
        .with_min_x(inner.left() + 44.0)
        .with_max_x(inner.right() - buttons.min_rect().width() - space::S);
    let (top, bottom) = text
        .shrink2(vec2(0.0, 7.0))
        .split_top_bottom_at_fraction(0.53);
    widgets::paint_elided(
        ui,
        top,
        &in_visual_order(title),
        font::chrome(),
        palette.text,
    );
    widgets::paint_elided(ui, bottom, detail, font::caption(), palette.muted);
    row
}

/// The first letter of a site's name, on a tile.
fn paint_initial(ui: &Ui, rect: Rect, url: &str) {
    let ([_, host, _], palette) = (address_parts(url), Palette::of(ui));
    let letter = host
        .trim_start_matches("www.")
        .chars()
        .next()
        .unwrap_or('?')
        .to_ascii_uppercase();
    ui.painter().rect_filled(
        rect,
        radius::CARD * rect.width() / 40.0,
        Palette::tint(palette.accent),
    );
    ui.painter().text(
        rect.center(),
        Align2::CENTER_CENTER,
        letter,
        font::semibold(rect.width() * 0.42),
        palette.accent,
    );
}

/// Opens as a link would: here, or with the middle button or Ctrl in a tab behind.
fn open_on_click(response: &Response, url: &str, actions: &mut Vec<Action>) {
    let behind = response.middle_clicked() || response.ctx.input(|input| input.modifiers.command);
    if response.clicked() || response.middle_clicked() {
        actions.extend(Url::parse(url).map(if behind {
            Action::OpenBehind
        } else {
            Action::Load
        }));
    }
}
