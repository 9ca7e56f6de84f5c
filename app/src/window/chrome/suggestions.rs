//! What the address bar offers for a text. Nothing typed leaves the computer before Enter.

use agent_panel::theme::{Palette, font, radius, space};
use agent_panel::widgets::{self, Icon};
use egui::{Area, Frame, Id, Order, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use url::Url;

use super::Scene;
use super::text::{in_visual_order, short_address};
use crate::address;
use crate::profile::history::{Query, haystack};
use crate::profile::now;
use crate::profile::settings::SEARCH_ENGINE;
use crate::window::{Action, TabAction};

const MOST: usize = 8;
const MOST_OF_ONE_KIND: usize = 3;
const ROW: f32 = 34.0;

pub struct Suggestion {
    icon: Icon,
    title: String,
    detail: String,
    url: String,
    pub action: Action,
}

/// The first is what Enter does.
pub fn for_text(text: &str, scene: &Scene) -> Vec<Suggestion> {
    let (library, query, text) = (scene.library, Query::new(text), text.trim());
    if text.is_empty() {
        return Vec::new();
    }
    let page = |icon, title: &str, url: &str| {
        let action = Action::Load(Url::parse(url).ok()?);
        Some(Suggestion {
            icon,
            title: title.into(),
            detail: short_address(url),
            url: url.into(),
            action,
        })
    };
    let engine = library.settings().choice(&SEARCH_ENGINE);
    let typed = address::parse(text).and_then(|url| page(Icon::ArrowRight, "Go to", url.as_str()));
    let search =
        page(Icon::Search, text, address::search(text, engine).as_str()).map(|it| Suggestion {
            detail: format!("Search with {engine}"),
            ..it
        });

    let others = scene
        .tabs
        .entries()
        .iter()
        .filter(|entry| entry.id != scene.entry.id);
    let tabs = others
        .filter(|entry| query.matches(&haystack(&entry.address(), &entry.title())))
        .map(|entry| Suggestion {
            icon: Icon::AppWindow,
            title: entry.title(),
            detail: "Switch to this tab".into(),
            url: entry.address(),
            action: Action::Tab(entry.id, TabAction::Show),
        });
    let bookmarks = library
        .bookmarks
        .iter()
        .rev()
        .filter(|it| query.matches(&haystack(&it.url, &it.title)));
    let bookmarks = bookmarks.filter_map(|it| page(Icon::Star, &it.title, &it.url));
    let visits = library
        .history
        .best(&query, MOST, now())
        .into_iter()
        .filter_map(|it| page(Icon::History, &it.title, &it.url));

    let (first, last) = if typed.is_some() {
        (typed, search)
    } else {
        (search, None)
    };
    let mut found: Vec<Suggestion> = Vec::new();
    for next in first
        .into_iter()
        .chain(tabs.take(MOST_OF_ONE_KIND))
        .chain(bookmarks.take(MOST_OF_ONE_KIND))
        .chain(visits)
    {
        if found.len() < MOST
            && (matches!(next.action, Action::Tab(..))
                || found.iter().all(|known| known.url != next.url))
        {
            found.push(next);
        }
    }
    found.extend(last);
    found
}

/// Gives the one that was clicked.
pub fn show<'a>(
    ui: &Ui,
    bar: Rect,
    suggestions: &'a [Suggestion],
    selected: usize,
) -> Option<&'a Suggestion> {
    let palette = Palette::of(ui);
    let area = Area::new(Id::unique("suggestions"))
        .order(Order::Foreground)
        .fade_in(false)
        .role(Role::ListBox);
    let list = area
        .fixed_pos(bar.left_bottom() + vec2(0.0, space::XS))
        .show(ui, |ui| {
            Frame::menu(ui.style()).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                let mut clicked = None;
                for (place, suggestion) in suggestions.iter().enumerate() {
                    let row = ui.allocate_response(vec2(bar.width() - 14.0, ROW), Sense::CLICK);
                    let name = || format!("{}, {}", suggestion.title, suggestion.detail);
                    row.widget_info(|| {
                        WidgetInfo::selected(Role::ListBoxOption, true, place == selected, name())
                    });
                    let fill = if place == selected {
                        Palette::tint(palette.accent)
                    } else {
                        widgets::interaction_fill(ui, &row)
                    };
                    ui.painter().rect_filled(row.rect, radius::CONTROL, fill);
                    widgets::paint_icon(
                        ui.painter(),
                        pos2(row.rect.left() + 14.0, row.rect.center().y),
                        suggestion.icon,
                        14.0,
                        palette.muted,
                    );
                    let text = row
                        .rect
                        .with_min_x(row.rect.left() + 30.0)
                        .with_max_x(row.rect.right() - space::S);
                    let title = text.with_max_x(text.left() + text.width() * 0.6);
                    let taken = widgets::paint_elided(
                        ui,
                        title,
                        &in_visual_order(&suggestion.title),
                        font::text(),
                        palette.text,
                    );
                    let gap = if suggestion.title.is_empty() {
                        0.0
                    } else {
                        space::S
                    };
                    widgets::paint_elided(
                        ui,
                        text.with_min_x(taken.right() + gap),
                        &suggestion.detail,
                        font::text(),
                        palette.muted,
                    );
                    clicked = clicked.or(row.clicked().then_some(suggestion));
                }
                clicked
            })
        });
    list.inner.inner
}
