//! What the windows remember: read whole at the start, and written behind each change.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::task::Waker;

use anyhow::Result;
use rusqlite::{Connection, OptionalExtension};

use super::Profile;
use super::bookmarks::Bookmark;
use super::database::{self, rows};
use super::history::{History, Visit};
use super::settings::{Setting, Settings};
use super::writer::{Job, Statement, Writer};

macro_rules! statement {
    ($sql:literal $(, $value:expr)*) => { ($sql, vec![$($value.to_owned().into()),*]) };
}

/// A tab as it is kept while it is not loaded.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SavedTab {
    pub url: String,
    pub title: String,
    pub trail: Vec<u8>,
    pub shown: bool,
}

/// The tabs of each window.
pub type Session = Vec<Vec<SavedTab>>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LastRun {
    #[default]
    Never,
    Ended,
    Crashed,
}

#[derive(Default)]
pub struct Contents {
    pub history: History,
    /// Oldest first.
    pub bookmarks: Vec<Bookmark>,
    /// Whether each origin may use each permission.
    pub permissions: BTreeMap<(String, String), bool>,
    pub zooms: HashMap<String, u16>,
    /// As the last run left it.
    pub session: Session,
    pub last_run: LastRun,
}

pub struct Library {
    contents: Contents,
    settings: Settings,
    /// What the user has yet to dismiss.
    pub problems: Vec<String>,
    revision: u64,
    writer: Writer,
}

impl std::ops::Deref for Library {
    type Target = Contents;

    fn deref(&self) -> &Contents {
        &self.contents
    }
}

pub fn now() -> i64 {
    jiff::Timestamp::now().as_second()
}

impl Library {
    /// Never fails: what cannot be read is reported in `problems`, and is not written over.
    pub fn open(profile: &Profile, waker: Waker) -> Self {
        let (mut problems, folders) = (Vec::new(), profile.folders.as_ref());
        let settings = folders
            .map(|folders| Settings::read(&folders.settings()))
            .transpose()
            .unwrap_or_else(|error| {
                problems.push(format!(
                    "The default settings apply until this file is mended. {error}"
                ));
                None
            });
        let (connection, contents) = folders
            .and_then(|folders| recover(&folders.database(), &mut problems))
            .unzip();
        let writer = Writer::start(connection, folders.map(|folders| folders.settings()), waker);
        Self {
            contents: contents.unwrap_or_default(),
            settings: settings.unwrap_or_default(),
            problems,
            revision: 0,
            writer,
        }
    }

    /// Grows with every change.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn collect_problems(&mut self) {
        for problem in self.writer.problems.try_iter() {
            self.problems.retain(|known| *known != problem);
            self.problems.push(problem);
            self.revision += 1;
        }
    }

    pub fn dismiss_problem(&mut self) {
        self.problems.pop();
        self.revision += 1;
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn set(&mut self, setting: &Setting, value: toml_edit::Item) {
        self.settings.set(setting.key, value.clone());
        self.revision += 1;
        self.writer.send(Job::Setting(setting.key, value));
    }

    /// Notes a page's title, and one more visit if it has just been `entered`.
    pub fn visit(&mut self, url: &str, title: &str, entered: bool) {
        let visit = match self.history.get(url) {
            None if entered => Visit::new(url, title, 1, now()),
            Some(known) if entered => Visit::new(
                url,
                if title.is_empty() {
                    &known.title
                } else {
                    title
                },
                known.count + 1,
                now(),
            ),
            Some(known) if !title.is_empty() && known.title != title => {
                Visit::new(url, title, known.count, known.last)
            }
            _ => return,
        };
        self.write([statement!(
            "REPLACE INTO history VALUES (?, ?, ?, ?)",
            url,
            visit.title,
            visit.count,
            visit.last
        )]);
        self.contents.history.put(visit);
    }

    pub fn forget_page(&mut self, url: &str) {
        self.contents.history.retain(|visit| *visit.url != *url);
        self.write([statement!("DELETE FROM history WHERE url = ?", url)]);
    }

    pub fn forget_since(&mut self, since: i64) {
        self.contents.history.retain(|visit| visit.last < since);
        self.write([statement!(
            "DELETE FROM history WHERE last_visit >= ?",
            since
        )]);
    }

    pub fn is_bookmarked(&self, url: &str) -> bool {
        self.bookmarks.iter().any(|bookmark| bookmark.url == url)
    }

    /// Gives how many were new.
    pub fn add_bookmarks(&mut self, mut new: Vec<Bookmark>) -> usize {
        let key = |bookmark: &Bookmark| (bookmark.url.clone(), bookmark.folder.clone());
        let mut known: HashSet<_> = self.bookmarks.iter().map(key).collect();
        new.retain(|bookmark| known.insert(key(bookmark)));
        self.write(new.iter().map(|it| {
            statement!(
                "REPLACE INTO bookmarks VALUES (?, ?, ?, ?)",
                it.url,
                it.folder,
                it.title,
                it.added
            )
        }));
        let count = new.len();
        self.contents.bookmarks.extend(new);
        count
    }

    pub fn rename_bookmark(&mut self, url: &str, title: &str) {
        let bookmarks = self.contents.bookmarks.iter_mut();
        bookmarks
            .filter(|bookmark| bookmark.url == url)
            .for_each(|bookmark| bookmark.title = title.into());
        self.write([statement!(
            "UPDATE bookmarks SET title = ? WHERE url = ?",
            title,
            url
        )]);
    }

    /// From one folder, or from all.
    pub fn remove_bookmark(&mut self, url: &str, folder: Option<String>) {
        let is_meant = |it: &Bookmark| {
            it.url == url && folder.as_ref().is_none_or(|folder| it.folder == *folder)
        };
        self.contents
            .bookmarks
            .retain(|bookmark| !is_meant(bookmark));
        self.write([statement!(
            "DELETE FROM bookmarks WHERE url = ? AND folder = coalesce(?, folder)",
            url,
            folder
        )]);
    }

    /// `None` makes the site ask again.
    pub fn set_permission(&mut self, origin: &str, permission: &str, allowed: Option<bool>) {
        let key = (origin.into(), permission.into());
        if let Some(allowed) = allowed {
            self.contents.permissions.insert(key, allowed);
            self.write([statement!(
                "REPLACE INTO permissions VALUES (?, ?, ?)",
                origin,
                permission,
                allowed
            )]);
        } else {
            self.contents.permissions.remove(&key);
            self.write([statement!(
                "DELETE FROM permissions WHERE origin = ? AND permission = ?",
                origin,
                permission
            )]);
        }
    }

    pub fn set_zoom(&mut self, origin: &str, percent: u16) {
        self.contents.zooms.insert(origin.into(), percent);
        self.write([
            statement!("REPLACE INTO zooms VALUES (?, ?)", origin, percent),
            statement!("DELETE FROM zooms WHERE percent = 100"),
        ]);
    }

    pub fn forget_site_settings(&mut self) {
        self.contents.permissions.clear();
        self.contents.zooms.clear();
        self.write([
            statement!("DELETE FROM permissions"),
            statement!("DELETE FROM zooms"),
        ]);
    }

    /// `ended`: the browser is closing in good order.
    pub fn save_session(&self, session: Session, ended: bool) {
        let tabs = session.iter().zip(0_i64..).flat_map(|(tabs, window)| {
            tabs.iter().map(move |tab| {
                statement!(
                    "INSERT INTO session VALUES (?, ?, ?, ?, ?)",
                    window,
                    tab.url,
                    tab.title,
                    tab.trail,
                    tab.shown
                )
            })
        });
        let start = [
            statement!("REPLACE INTO last_run VALUES (1, ?)", ended),
            statement!("DELETE FROM session"),
        ];
        self.writer
            .send(Job::Session(start.into_iter().chain(tabs).collect()));
    }

    fn write(&mut self, statements: impl IntoIterator<Item = Statement>) {
        self.revision += 1;
        self.writer
            .send(Job::Statements(statements.into_iter().collect()));
    }
}

fn recover(path: &Path, problems: &mut Vec<String>) -> Option<(Connection, Contents)> {
    let mut result = load(path);
    if result.as_ref().is_err_and(database::is_damage)
        && let Ok(kept) = database::set_aside(path)
    {
        problems.push(format!("The profile's database was damaged, so Wrybill began a new one. The old one is kept as {}.", kept.display()));
        result = load(path);
    }
    let report = |error| {
        problems.push(format!(
            "History, bookmarks and tabs will not be saved. {}: {error}",
            path.display()
        ))
    };
    result.map_err(report).ok()
}

fn load(path: &Path) -> Result<(Connection, Contents)> {
    let connection = database::open(path)?;
    let db = &connection;
    let tabs: Vec<(i64, SavedTab)> = rows(
        db,
        "SELECT window, url, title, trail, shown FROM session ORDER BY rowid",
        |row| {
            Ok((
                row.get(0)?,
                SavedTab {
                    url: row.get(1)?,
                    title: row.get(2)?,
                    trail: row.get(3)?,
                    shown: row.get(4)?,
                },
            ))
        },
    )?;
    let contents = Contents {
        history: rows(
            db,
            "SELECT url, title, visits, last_visit FROM history ORDER BY rowid",
            |row| {
                Ok(Visit::new(
                    row.get_ref(0)?.as_str()?,
                    row.get_ref(1)?.as_str()?,
                    row.get(2)?,
                    row.get(3)?,
                ))
            },
        )?,
        bookmarks: rows(
            db,
            "SELECT url, folder, title, added FROM bookmarks ORDER BY rowid",
            |row| {
                Ok(Bookmark {
                    url: row.get(0)?,
                    folder: row.get(1)?,
                    title: row.get(2)?,
                    added: row.get(3)?,
                })
            },
        )?,
        permissions: rows(
            db,
            "SELECT origin, permission, allowed FROM permissions",
            |row| Ok(((row.get(0)?, row.get(1)?), row.get(2)?)),
        )?,
        zooms: rows(db, "SELECT origin, percent FROM zooms", |row| {
            Ok((row.get(0)?, row.get(1)?))
        })?,
        session: tabs
            .chunk_by(|a, b| a.0 == b.0)
            .map(|window| window.iter().map(|(_, tab)| tab.clone()).collect())
            .collect(),
        last_run: match db
            .query_one("SELECT ended FROM last_run", [], |row| row.get(0))
            .optional()?
        {
            None => LastRun::Never,
            Some(true) => LastRun::Ended,
            Some(false) => LastRun::Crashed,
        },
    };
    Ok((connection, contents))
}
