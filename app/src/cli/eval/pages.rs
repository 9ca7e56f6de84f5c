//! A page for each case, with storage that no other case has touched.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use agent::Limits;
use agent::browser::{Browser, Request};
use anyhow::{Context, Result, ensure};
use engine_glue::{Storage, Tab};
use qa::run::{Bench, Permission, confined};
use tempfile::TempDir;
use tokio::sync::oneshot;
use tokio::time::timeout;
use url::Url;
use webmcp::TabId;

use crate::tabs::{Remote, Tabs};

/// A page that hangs as it is left is closed instead.
const WIPE_PATIENCE: Duration = Duration::from_secs(2);

pub struct Pages {
    pub url: Url,
    pub permission: Permission,
    /// With `--profile`: its site data, and the folder that gets the copies.
    pub copies: Option<(PathBuf, PathBuf)>,
    pub browser: Browser,
    pub remote: Remote,
}

pub struct Page {
    pub tab: TabId,
    /// Deleted with the page.
    copy: Option<TempDir>,
}

impl Pages {
    /// `wiped` is a page that `close` gave back.
    pub async fn open(&self, wiped: Option<Page>) -> Result<Page> {
        let url = self.url.clone();
        if let Some(page) = wiped {
            let tab = page.tab;
            let started = self
                .browser
                .ask(|reply| Request::Navigate { tab, url, reply });
            started.await.map_err(anyhow::Error::msg)?;
            return Ok(page);
        }
        let copies = self.copies.clone();
        let copy = tokio::task::spawn_blocking(|| {
            copies.map(|(original, scratch)| {
                let copy = TempDir::new_in(scratch)?;
                copy_folder(&original, &copy.path().join("data")).map(|()| copy)
            })
        });
        let copy = copy.await?.transpose().context("cannot copy the profile")?;
        let storage = copy.as_ref().map(|copy| Storage {
            data: copy.path().join("data"),
            cache: copy.path().join("cache"),
        });
        let tab = self
            .remote
            .run(move |tabs| tabs.open_apart(&url, storage))
            .await??;
        Ok(Page { tab, copy })
    }

    pub fn bench(&self, page: &Page, limits: Limits) -> Bench {
        Bench {
            browser: confined(self.browser.clone(), page.tab),
            tab: page.tab,
            permission: self.permission,
            limits,
        }
    }

    /// Starting the engine's processes takes most of a case's time. So a page that `is_sound` is
    /// wiped and given back for the next case, if the engine confirms that nothing is left in it.
    pub async fn close(&self, page: Page, is_sound: bool) -> Result<Option<Page>> {
        let tab = page.tab;
        if is_sound
            && page.copy.is_none()
            && timeout(WIPE_PATIENCE, self.wipe(tab))
                .await
                .is_ok_and(|it| it.is_ok())
        {
            return Ok(Some(page));
        }
        self.remote
            .run(move |tabs| {
                family(tabs, tab)
                    .into_iter()
                    .for_each(|tab| tabs.close(tab))
            })
            .await?;
        Ok(None)
    }

    async fn wipe(&self, tab: TabId) -> Result<()> {
        let (reply, wiped) = oneshot::channel();
        let wipe = move |tabs: &mut Tabs| {
            if let Some(tab) = tabs.get(tab).filter(|_| family(tabs, tab) == [tab]) {
                let frames = tab
                    .summary()
                    .frames
                    .iter()
                    .map(|it| it.url.clone())
                    .collect();
                tab.view().wipe(frames, |is_clean| _ = reply.send(is_clean));
            }
        };
        self.remote.run(wipe).await?;
        ensure!(wiped.await?, "something is left");
        Ok(())
    }
}

/// The tab and its popups.
fn family(tabs: &Tabs, tab: TabId) -> Vec<TabId> {
    let is_kin = |other: &&Tab| {
        tabs.get(tab)
            .is_some_and(|tab| tab.view().shares_storage_with(other.view()))
    };
    tabs.iter().filter(is_kin).map(Tab::id).collect()
}

/// Links are left out, since writing through one would change the original.
fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (kind, copy) = (entry.file_type()?, to.join(entry.file_name()));
        let copied = match kind {
            _ if kind.is_dir() => copy_folder(&entry.path(), &copy),
            _ if kind.is_file() => fs::copy(entry.path(), copy).map(drop),
            _ => Ok(()),
        };
        // A profile in use loses files while it is copied.
        if copied
            .as_ref()
            .is_err_and(|it| it.kind() != io::ErrorKind::NotFound)
        {
            return copied;
        }
    }
    Ok(())
}
