//! The bookmarks page.

use agent_panel::widgets::{Button, Field, Icon, IconButton};
use egui::{Key, Ui, vec2};

use super::{ROW, Scene, Search, heading, open_on_click, paint_initial, two_lines};
use crate::profile::history::{Query, haystack};
use crate::tabs::InternalPage;
use crate::window::chrome::text::short_address;
use crate::window::{Action, LibraryAction};

#[derive(Default)]
pub struct BookmarksPage {
    search: Search<usize>,
    renaming: Option<Renaming>,
}

struct Renaming {
    place: usize,
    title: String,
    begun: bool,
}

impl BookmarksPage {
    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, focus: bool, actions: &mut Vec<Action>) {
        let all = &scene.library.bookmarks;
        heading(ui, InternalPage::Bookmarks, |ui| {
            let export =
                Button::outlined("Export").disabled_if(all.is_empty(), "There are no bookmarks");
            actions.extend(
                ui.add(export)
                    .clicked()
                    .then_some(LibraryAction::Export.into()),
            );
            actions.extend(
                ui.add(Button::outlined("Import"))
                    .clicked()
                    .then_some(LibraryAction::ChooseImport.into()),
            );
        });
        self.search
            .show(ui, "Search bookmarks", focus, scene, |text| {
                let query = Query::new(text);
                (0..all.len())
                    .rev()
                    .filter(|&place| {
                        query.matches(&haystack(
                            &all[place].url,
                            &(all[place].title.clone() + &all[place].folder),
                        ))
                    })
                    .collect()
            });
        let empty = (
            Icon::Star,
            "No bookmarks yet",
            "Press the star in the address bar, or import the HTML file that another browser exports.",
        );
        self.search.list(ui, empty, |ui, &place| {
            let bookmark = &all[place];
            if let Some(renaming) = self
                .renaming
                .as_mut()
                .filter(|renaming| renaming.place == place)
            {
                let field = ui.add_sized(
                    vec2(ui.available_width(), ROW),
                    Field::new(&mut renaming.title, "Name"),
                );
                if !std::mem::replace(&mut renaming.begun, true) {
                    field.request_focus();
                } else if !field.has_focus() {
                    let rename = LibraryAction::RenameBookmark {
                        url: bookmark.url.clone(),
                        title: renaming.title.clone(),
                    };
                    actions.extend(
                        (!ui.input(|input| input.key_pressed(Key::Escape)))
                            .then_some(rename.into()),
                    );
                    self.renaming = None;
                }
                return;
            }
            let address = short_address(&bookmark.url);
            let title = if bookmark.title.is_empty() {
                &address
            } else {
                &bookmark.title
            };
            let detail = bookmark.folder.replace('\n', " › ") + &address;
            let row = two_lines(
                ui,
                title,
                &detail,
                |ui, rect| paint_initial(ui, rect, &bookmark.url),
                |ui| {
                    if ui
                        .add(IconButton::new(Icon::Trash2, "Remove bookmark"))
                        .clicked()
                    {
                        actions.push(
                            LibraryAction::RemoveBookmark {
                                url: bookmark.url.clone(),
                                folder: bookmark.folder.clone(),
                            }
                            .into(),
                        );
                    }
                    if ui.add(IconButton::new(Icon::Pencil, "Rename")).clicked() {
                        self.renaming = Some(Renaming {
                            place,
                            title: bookmark.title.clone(),
                            begun: false,
                        });
                    }
                },
            );
            open_on_click(&row, &bookmark.url, actions);
        });
    }
}
