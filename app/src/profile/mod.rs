//! What the browser keeps between runs, in folders that only the user can read.

pub mod bookmarks;
mod database;
pub mod history;
mod library;
pub mod settings;
mod store;
mod writer;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use agent::store::{MemoryStore, Store};
use anyhow::{Context, Result};
use directories::ProjectDirs;
use engine_glue::Storage;

use crate::platform::create_private_folder;
pub use library::{LastRun, Library, SavedTab, now};

pub struct Profile {
    folders: Option<Folders>,
    store: Arc<dyn Store>,
}

struct Folders {
    config: PathBuf,
    data: PathBuf,
    cache: PathBuf,
}

impl Folders {
    fn settings(&self) -> PathBuf {
        self.config.join("settings.toml")
    }

    fn database(&self) -> PathBuf {
        self.data.join("wrybill.sqlite")
    }
}

impl Profile {
    /// Nothing reaches the disk.
    pub fn throwaway() -> Self {
        Self {
            folders: None,
            store: Arc::new(MemoryStore::default()),
        }
    }

    /// In the platform's usual folders.
    pub fn of_user() -> Result<Self> {
        let usual = ProjectDirs::from("", "", "wrybill")
            .context("cannot find the home folder; use --profile")?;
        Self::open(Folders {
            config: usual.config_dir().into(),
            data: usual.data_dir().into(),
            cache: usual.cache_dir().into(),
        })
    }

    pub fn in_folder(folder: &Path) -> Result<Self> {
        let folder = std::path::absolute(folder).context("the profile's folder has no name")?;
        Self::open(Folders {
            config: folder.clone(),
            cache: folder.join("cache"),
            data: folder,
        })
    }

    fn open(folders: Folders) -> Result<Self> {
        for folder in [
            &folders.config,
            &folders.data,
            &folders.cache,
            &folders.data.join("web"),
        ] {
            create_private_folder(folder)
                .with_context(|| format!("cannot create {}", folder.display()))?;
        }
        let store = store::Files::new(folders.settings(), folders.database());
        Ok(Self {
            folders: Some(folders),
            store: Arc::new(store),
        })
    }

    /// The folder that only one process with windows may use at a time.
    pub fn home(&self) -> Option<&Path> {
        self.folders.as_ref().map(|folders| folders.data.as_path())
    }

    pub fn store(&self) -> Arc<dyn Store> {
        self.store.clone()
    }

    pub fn engine_storage(&self) -> Option<Storage> {
        let folders = self.folders.as_ref()?;
        Some(Storage {
            data: folders.data.join("web"),
            cache: folders.cache.clone(),
        })
    }
}
