//! The new-tab page: the latest bookmarks and the most visited sites.

use agent_panel::theme::{Palette, font, space};
use agent_panel::widgets::{self, Button, Icon};
use egui::{Rect, ScrollArea, Ui, Vec2, pos2};

use super::{Scene, open_on_click, paint_initial};
use crate::profile::history::Query;
use crate::profile::now;
use crate::sites;
use crate::window::Action;
use crate::window::chrome::text::{address_parts, in_visual_order};

const TILES: usize = 8;
const TILE: Vec2 = Vec2::new(120.0, 100.0);
/// Enough of the most visited pages to find `TILES` sites among them.
const CANDIDATES: usize = 200;

#[derive(Default)]
pub struct NewTab {
    /// Addresses and titles.
    tiles: Vec<(String, String)>,
    as_of: Option<u64>,
}

impl NewTab {
    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, actions: &mut Vec<Action>) {
        if scene.private {
            let text = "Its history, cookies, site data and chats are gone when you close it. Downloads and bookmarks stay, and sites still see your network address.";
            ui.add_space(ui.available_height() * 0.1);
            return widgets::empty_state(
                ui,
                Icon::VenetianMask,
                "This is a private window",
                text,
                |_| {},
            );
        }
        self.refresh(scene);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.add_space(if self.tiles.is_empty() { ui.available_height() * 0.1 } else { 0.0 });
            let text = "Search or type an address above. On sites that offer tools, the sidebar can work for you.";
            widgets::empty_state(ui, Icon::Bird, "Where to?", text, |ui| {
                self.show_tiles(ui, actions);
                let demo = Button::outlined("Try the demo shop").icon(Icon::ShoppingBag);
                actions.extend(ui.add(demo).clicked().then(|| Action::Load(sites::demo())));
            });
        });
    }

    fn refresh(&mut self, scene: &Scene) {
        let library = scene.library;
        if self.as_of.replace(library.revision()) == Some(library.revision()) {
            return;
        }
        let bookmarks = library
            .bookmarks
            .iter()
            .rev()
            .take(TILES / 2)
            .map(|it| (it.url.as_str(), &it.title));
        let visits = library
            .history
            .best(&Query::new(""), CANDIDATES, now())
            .into_iter()
            .map(|it| (&*it.url, &it.title));
        let mut hosts = std::collections::HashSet::new();
        let distinct = bookmarks
            .chain(visits)
            .filter(|(url, _)| hosts.insert(address_parts(url)[1].clone()));
        self.tiles = distinct
            .take(TILES)
            .map(|(url, title)| {
                (
                    url.into(),
                    if title.is_empty() {
                        address_parts(url)[1].clone()
                    } else {
                        title.clone()
                    },
                )
            })
            .collect();
    }

    fn show_tiles(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let palette = Palette::of(ui);
        let across = ((ui.available_width() / TILE.x) as usize).clamp(1, 4);
        for line in self.tiles.chunks(across) {
            let (_, row) = ui.allocate_space(Vec2::new(TILE.x * line.len() as f32, TILE.y));
            for (column, (url, title)) in line.iter().enumerate() {
                let rect = Rect::from_min_size(row.min + Vec2::X * TILE.x * column as f32, TILE);
                let tile = widgets::row(
                    &mut ui.new_child(egui::UiBuilder::new().id_salt(url).max_rect(rect)),
                    TILE.y,
                    title,
                );
                paint_initial(
                    ui,
                    Rect::from_center_size(
                        pos2(rect.center().x, rect.top() + 38.0),
                        Vec2::splat(48.0),
                    ),
                    url,
                );
                let name = widgets::elided(
                    ui,
                    &in_visual_order(title),
                    font::caption(),
                    palette.text,
                    TILE.x - space::L,
                );
                ui.painter().galley(
                    pos2(rect.center().x - name.size().x / 2.0, rect.top() + 72.0).round(),
                    name,
                    palette.text,
                );
                open_on_click(&tile, url, actions);
            }
        }
        ui.add_space(if self.tiles.is_empty() { 0.0 } else { space::L });
    }
}
