//! A page for each case, with storage that no other case has touched.

use std::path::{Path, PathBuf};
use std::{fs, io};

use agent::Limits;
use agent::browser::Browser;
use anyhow::{Context, Result};
use engine_glue::Storage;
use qa::run::{Bench, Permission, confined};
use tempfile::TempDir;
use url::Url;
use webmcp::TabId;

use crate::tabs::Remote;

pub struct Pages {
    pub url: Url,
    pub permission: Permission,
    /// With `--profile`: its site data, and the folder that gets the copies.
    pub copies: Option<(PathBuf, PathBuf)>,
    pub browser: Browser,
    pub remote: Remote,
}

pub struct OpenPage {
    pub tab: TabId,
    copy: Option<TempDir>,
}

pub struct Spare(TabId);

impl Pages {
    pub async fn open(&self, _spare: Option<Spare>) -> Result<OpenPage> {
        let copy = self.copies.as_ref().map(|(original, scratch)| {
            let copy = TempDir::new_in(scratch)?;
            copy_folder(original, &copy.path().join("data")).map(|()| copy)
        });
        let copy = copy.transpose().context("cannot copy the profile")?;
        let storage = copy.as_ref().map(|copy| Storage {
            data: copy.path().join("data"),
            cache: copy.path().join("cache"),
        });
        let url = self.url.clone();
        let tab = self
            .remote
            .run(move |tabs| tabs.open_apart(&url, storage))
            .await??;
        Ok(OpenPage { tab, copy })
    }

    pub fn bench(&self, page: &OpenPage, limits: Limits) -> Bench {
        Bench {
            browser: confined(self.browser.clone(), page.tab),
            tab: page.tab,
            permission: self.permission,
            limits,
        }
    }

    pub async fn close(&self, page: OpenPage) -> Result<Option<Spare>> {
        let tab = page.tab;
        self.remote.run(move |tabs| tabs.close(tab)).await?;
        Ok(None)
    }
}

/// Links are left out, since writing through one would change the original.
fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (kind, copy) = (entry.file_type()?, to.join(entry.file_name()));
        if kind.is_dir() {
            copy_folder(&entry.path(), &copy)?;
        } else if kind.is_file() {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}
