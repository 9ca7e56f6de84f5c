//! The settings file, which people may edit.

use std::io::{ErrorKind, Write};
use std::path::Path;

use agent::ModelChoice;
use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub struct Settings {
    pub model: Option<ModelChoice>,
}

impl Settings {
    pub fn read(path: &Path) -> Result<Self> {
        match std::fs::read_to_string(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::default()),
            text => {
                let text = text?;
                toml::from_str(&text).map_err(|error| {
                    let line = 1 + text[..error.span().map_or(0, |span| span.start)]
                        .matches('\n')
                        .count();
                    anyhow!("line {line}: {}", error.message())
                })
            }
        }
    }

    /// Replaces the file in one step, so that a crash leaves the old one or the new.
    pub fn write(&self, path: &Path) -> Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
        file.write_all(toml::to_string(self)?.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    }
}
