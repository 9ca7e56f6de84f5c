//! The profile's SQLite database.

use std::path::Path;

use anyhow::Result;
use rusqlite::Connection;
use rusqlite_migration::{M, Migrations};

use crate::platform::create_private_file;

/// One step for each version of the format. A released step never changes.
const STEPS: &[M] = &[M::up(
    "CREATE TABLE grants (
         origin TEXT NOT NULL,
         tool TEXT NOT NULL,
         definition TEXT NOT NULL,
         PRIMARY KEY (origin, tool)
     ) STRICT;
     CREATE TABLE chats (
         id INTEGER PRIMARY KEY,
         title TEXT NOT NULL,
         updated INTEGER NOT NULL,
         body TEXT NOT NULL
     ) STRICT;",
)];

pub fn open(path: &Path) -> Result<Connection> {
    create_private_file(path)?;
    let mut connection = Connection::open(path)?;
    connection.pragma_update(None, "secure_delete", true)?;
    Migrations::from_slice(STEPS).to_latest(&mut connection)?;
    Ok(connection)
}
