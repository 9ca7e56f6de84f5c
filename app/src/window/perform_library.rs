//! Carries out the user's changes to settings, history, bookmarks and stored data.

use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Result, ensure};
use engine_glue::SiteData;

use super::{Action, Clearing, LibraryAction, Shared, Window, Wish};
use crate::profile::{bookmarks, now};

/// Exports with every icon inside reach some tens of megabytes.
const LARGEST_IMPORT: u64 = 256 << 20;

impl Window {
    pub(super) fn change_library(&mut self, action: LibraryAction, shared: &mut Shared) {
        let (library, mailbox, desktop) = (
            &mut shared.library,
            self.mailbox.clone(),
            self.host.desktop(),
        );
        match action {
            LibraryAction::Set(setting, value) => library.set(setting, value),
            LibraryAction::ChooseFolder(setting) => {
                desktop.choose_folder(setting.label, move |folder| {
                    mailbox.send(LibraryAction::Set(
                        setting,
                        folder.to_string_lossy().as_ref().into(),
                    ));
                })
            }
            LibraryAction::ForgetPage(url) => library.forget_page(&url),
            LibraryAction::RenameBookmark { url, title } => library.rename_bookmark(&url, &title),
            LibraryAction::RemoveBookmark { url, folder } => {
                library.remove_bookmark(&url, Some(folder))
            }
            LibraryAction::ChooseImport => desktop.choose_file("Import bookmarks", move |path| {
                thread::spawn(move || match read_bookmarks(&path) {
                    Ok(import) => mailbox.send(LibraryAction::Import(import)),
                    Err(error) => mailbox.send(Action::Say(format!(
                        "{} was not imported: {error:#}",
                        path.display()
                    ))),
                });
            }),
            LibraryAction::Import(import) => {
                let found = import.bookmarks.len();
                let new = library.add_bookmarks(import.bookmarks);
                let counts = [
                    (found - new, "already here"),
                    (import.skipped, "left out, being no web pages"),
                ];
                let rest: String = counts
                    .iter()
                    .filter(|(count, _)| *count > 0)
                    .map(|(count, what)| format!(", {count} {what}"))
                    .collect();
                self.chrome.message = Some(format!("Bookmarks: {new} imported{rest}."));
            }
            LibraryAction::Export => self.save_file(
                "bookmarks.html",
                bookmarks::to_html(&library.bookmarks).into(),
            ),
            LibraryAction::ResetPermission { origin, permission } => {
                library.set_permission(&origin, &permission, None)
            }
            LibraryAction::Clear(clearing) => self.clear(clearing, shared),
        }
    }

    /// Asks where, writes the file, and tells the user how that went.
    pub(super) fn save_file(&self, suggested_name: &str, contents: Vec<u8>) {
        let mailbox = self.mailbox.clone();
        self.host
            .desktop()
            .choose_new_file(suggested_name, move |path: PathBuf| {
                mailbox.send(Action::Say(match std::fs::write(&path, contents) {
                    Ok(()) => format!("Saved {}.", path.display()),
                    Err(error) => format!("{} was not saved: {error}", path.display()),
                }));
            });
    }

    fn clear(&mut self, clearing: Clearing, shared: &mut Shared) {
        const DONE: &str = "The browsing data has been cleared.";
        if clearing.history {
            shared.library.forget_since(
                clearing
                    .period
                    .map_or(i64::MIN, |period| now() - period.as_secs() as i64),
            );
            shared.wishes.push(Wish::Forget);
        }
        if clearing.site_settings {
            shared.library.forget_site_settings();
        }
        let what = SiteData {
            cookies_and_storage: clearing.cookies,
            cache: clearing.cache,
        };
        let mailbox = self.mailbox.clone();
        shared.engine.clear(what, clearing.period, move |result| {
            mailbox.send(Action::Say(result.map_or_else(
                |cause| format!("Site data was not cleared: {cause}"),
                |()| DONE.into(),
            )));
        });
    }
}

fn read_bookmarks(path: &Path) -> Result<bookmarks::Import> {
    ensure!(
        std::fs::metadata(path)?.len() <= LARGEST_IMPORT,
        "it is larger than {} MiB",
        LARGEST_IMPORT >> 20
    );
    bookmarks::from_html(&std::fs::read_to_string(path)?)
}
