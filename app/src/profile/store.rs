//! The agent's store, in the profile's files. A file that cannot be read is never written.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use agent::ModelChoice;
use agent::store::{ChatId, ChatSummary, Grant, Store, StoreResult};
use rusqlite::{Connection, OptionalExtension, Params, Row};

use super::database;
use super::settings::Settings;

pub struct Files {
    settings: PathBuf,
    database: PathBuf,
    connection: Mutex<Option<Connection>>,
}

impl Files {
    pub fn new(settings: PathBuf, database: PathBuf) -> Self {
        Self {
            settings,
            database,
            connection: Mutex::default(),
        }
    }

    fn with<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> StoreResult<T> {
        let mut connection = self
            .connection
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let connection = match &mut *connection {
            Some(connection) => connection,
            unopened => {
                unopened.insert(database::open(&self.database).map_err(about(&self.database))?)
            }
        };
        work(connection).map_err(about(&self.database))
    }

    fn execute(&self, sql: &str, parameters: impl Params) -> StoreResult<()> {
        self.with(|connection| connection.execute(sql, parameters).map(drop))
    }

    fn rows<T>(
        &self,
        sql: &str,
        read: impl Fn(&Row) -> rusqlite::Result<T>,
    ) -> StoreResult<Vec<T>> {
        self.with(|connection| database::rows(connection, sql, read))
    }
}

fn about<E: std::fmt::Display>(file: &Path) -> impl Fn(E) -> String {
    move |error| format!("{}: {error}", file.display())
}

impl Store for Files {
    fn model(&self) -> StoreResult<Option<ModelChoice>> {
        Ok(Settings::read(&self.settings)
            .map_err(|error| error.to_string())?
            .model())
    }

    fn set_model(&self, model: &ModelChoice) -> StoreResult<()> {
        Settings::write_model(&self.settings, model).map_err(|error| error.to_string())
    }

    fn grants(&self) -> StoreResult<Vec<Grant>> {
        self.rows(
            "SELECT origin, tool, definition FROM grants ORDER BY origin, tool",
            |row| {
                Ok(Grant {
                    origin: row.get(0)?,
                    tool: row.get(1)?,
                    definition: row.get(2)?,
                })
            },
        )
    }

    fn add_grant(&self, grant: &Grant) -> StoreResult<()> {
        self.execute(
            "REPLACE INTO grants VALUES (?, ?, ?)",
            [&grant.origin, &grant.tool, &grant.definition],
        )
    }

    fn remove_grant(&self, origin: &str, tool: &str) -> StoreResult<()> {
        self.execute(
            "DELETE FROM grants WHERE origin = ? AND tool = ?",
            [origin, tool],
        )
    }

    fn chats(&self) -> StoreResult<Vec<ChatSummary>> {
        self.rows("SELECT id, title, updated FROM chats", |row| {
            Ok(ChatSummary {
                id: ChatId(row.get(0)?),
                title: row.get(1)?,
                updated: row.get(2)?,
            })
        })
    }

    fn load_chat(&self, id: ChatId) -> StoreResult<Option<String>> {
        self.with(|connection| {
            connection
                .query_one("SELECT body FROM chats WHERE id = ?", [id.0], |row| {
                    row.get(0)
                })
                .optional()
        })
    }

    fn save_chat(&self, chat: &ChatSummary, body: &str) -> StoreResult<()> {
        self.execute(
            "REPLACE INTO chats VALUES (?, ?, ?, ?)",
            (chat.id.0, &chat.title, chat.updated, body),
        )
    }

    fn delete_chat(&self, id: ChatId) -> StoreResult<()> {
        self.execute("DELETE FROM chats WHERE id = ?", [id.0])?;
        self.with(database::purge_log)
    }
}
