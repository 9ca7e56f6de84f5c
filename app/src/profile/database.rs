//! The profile's SQLite database.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rusqlite::{Connection, ErrorCode, Row};
use rusqlite_migration::{M, Migrations};

use crate::platform::create_private_file;

/// One step for each version of the format. A released step never changes.
const STEPS: &[M] = &[M::up(include_str!("format-1.sql"))];

pub fn open(path: &Path) -> Result<Connection> {
    create_private_file(path)?;
    let mut connection = Connection::open(path)?;
    let version: usize =
        connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? as usize;
    anyhow::ensure!(
        version <= STEPS.len(),
        "it was written by a newer version of Wrybill"
    );
    connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON;")?;
    Migrations::from_slice(STEPS).to_latest(&mut connection)?;
    Ok(connection)
}

pub fn is_damage(error: &anyhow::Error) -> bool {
    let code = |cause: &(dyn std::error::Error + 'static)| {
        cause.downcast_ref::<rusqlite::Error>()?.sqlite_error_code()
    };
    error
        .chain()
        .filter_map(code)
        .any(|code| matches!(code, ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
}

/// Moves a damaged database and its log to a new name, which it gives.
pub fn set_aside(path: &Path) -> std::io::Result<PathBuf> {
    let kept = path.with_extension(format!(
        "damaged-{}.sqlite",
        jiff::Timestamp::now().as_millisecond()
    ));
    std::fs::rename(path, &kept)?;
    let log = path.with_extension("sqlite-wal");
    if log.exists() {
        std::fs::rename(log, kept.with_extension("sqlite-wal"))?;
    }
    Ok(kept)
}

pub fn rows<T, All: FromIterator<T>>(
    db: &Connection,
    sql: &str,
    read: impl Fn(&Row) -> rusqlite::Result<T>,
) -> rusqlite::Result<All> {
    db.prepare(sql)?.query_map([], read)?.collect()
}

/// What was deleted would otherwise linger in the write-ahead log.
pub fn purge_log(connection: &Connection) -> rusqlite::Result<()> {
    connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")
}
