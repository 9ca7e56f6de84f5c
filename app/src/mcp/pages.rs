//! The tabs as a client sees them. A page's id is its tab's, and `None` means the selected page.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use agent::browser::{Browser, Wait};
use anyhow::{Context, Result, anyhow, bail, ensure};
use engine_glue::Tab;
use tokio::sync::watch;
use tokio::time::timeout;
use url::Url;
use webmcp::{DocumentId, PageSummary, TabId};

use crate::tabs::{Remote, Tabs};

pub const BLANK: &str = "about:blank";
/// After this, a page that is still loading is taken as it is.
const LONGEST_SETTLING: Duration = Duration::from_secs(3);

pub struct Pages {
    browser: Browser,
    remote: Remote,
    selection: Selection,
}

pub struct Listed {
    pub id: TabId,
    /// The title and URL, of a page that the client may see.
    pub place: Option<(String, String)>,
    pub selected: bool,
}

pub enum Destination {
    Url(Url),
    Back,
    Forward,
    Reload { from_network: bool },
}

/// The client's own: it does not follow a person who switches tabs in the window.
#[derive(Clone)]
struct Selection(Arc<AtomicU64>);

impl Selection {
    fn get(&self) -> TabId {
        TabId(self.0.load(Ordering::Relaxed))
    }

    fn set(&self, page: TabId) {
        self.0.store(page.0, Ordering::Relaxed);
    }

    /// When the selected page has closed, the first takes its place.
    fn resolve<'a>(&self, tabs: &'a Tabs, page: Option<TabId>) -> Result<&'a Tab> {
        let tab = match page {
            Some(page) => tabs.get(page),
            None => tabs
                .get(self.get())
                .or_else(|| tabs.iter().next().inspect(|tab| self.set(tab.id()))),
        };
        tab.context("No page found. See list_pages.")
    }
}

impl Pages {
    pub fn new(browser: Browser, remote: Remote, selected: TabId) -> Self {
        Self {
            browser,
            remote,
            selection: Selection(Arc::new(selected.0.into())),
        }
    }

    pub async fn changes(&self) -> Result<watch::Receiver<()>> {
        self.remote.run(|tabs| tabs.changes()).await
    }

    pub async fn list(&self) -> Result<Vec<Listed>> {
        let selection = self.selection.clone();
        let list = move |tabs: &mut Tabs| {
            let selected = selection.resolve(tabs, None).ok().map(Tab::id);
            let describe = |tab: &Tab| Listed {
                id: tab.id(),
                place: is_readable(tab).then(|| (tab.view().title(), tab.address())),
                selected: selected == Some(tab.id()),
            };
            tabs.iter().map(describe).collect()
        };
        self.remote.run(list).await
    }

    pub async fn open(&self, url: Url, background: bool) -> Result<TabId> {
        let selection = self.selection.clone();
        let open = move |tabs: &mut Tabs| {
            let shown = tabs.shown().map(Tab::id);
            let page = tabs.open(Some(&url))?;
            selection.set(page);
            if let Some(shown) = shown.filter(|_| background) {
                tabs.show(shown);
            }
            Ok(page)
        };
        self.remote.run(open).await?
    }

    pub async fn select(&self, page: TabId, in_front: bool) -> Result<()> {
        let selection = self.selection.clone();
        self.with(Some(page), move |tabs, page| {
            selection.set(page);
            if in_front {
                tabs.show(page);
            }
            tabs.note_change();
            Ok(())
        })
        .await
    }

    pub async fn close(&self, page: TabId) -> Result<()> {
        self.with(Some(page), |tabs, page| {
            ensure!(
                tabs.iter().count() > 1,
                "The last open page cannot be closed."
            );
            tabs.close(page);
            Ok(())
        })
        .await
    }

    /// Starts the navigation. Gives the page, and the document that it must replace, if it must.
    pub async fn navigate(
        &self,
        page: Option<TabId>,
        to: Destination,
    ) -> Result<(TabId, Option<DocumentId>)> {
        self.with_tab(page, move |tab| {
            let leaves = matches!(&to, Destination::Url(url) if url.fragment().is_none());
            let before = tab.top_document().filter(|_| leaves);
            match to {
                Destination::Url(url) => tab.load(&url),
                Destination::Back if tab.view().can_go_back() => tab.go_back(),
                Destination::Forward if tab.view().can_go_forward() => tab.go_forward(),
                Destination::Back | Destination::Forward => bail!("The page's history ends here."),
                Destination::Reload { from_network } => tab.reload(from_network),
            }
            Ok((tab.id(), before))
        })
        .await
    }

    /// Waits until the page is ready. One with no tools then gets a moment to register some.
    /// `url` is where it was sent, unless it moved through its history.
    pub async fn loaded(
        &self,
        page: TabId,
        url: Option<&Url>,
        before: Option<DocumentId>,
        limit: Duration,
    ) -> Result<()> {
        let ready = timeout(limit, self.browser.inspect(page, Wait::Ready)).await;
        let ready = ready.map_err(|_| anyhow!("it was still loading after {limit:?}"))?;
        let ready = ready.map_err(anyhow::Error::msg)?;
        if ready
            .top()
            .is_none_or(|top| top.url == BLANK || Some(top.document) == before)
        {
            ensure!(
                url.is_none_or(|url| url.as_str() == BLANK),
                "the address gave no page; it may be a download, or on a port that browsers block"
            );
        } else if ready.tools().next().is_none() {
            self.settled(Some(page)).await?;
        }
        Ok(())
    }

    /// The frames and tools as they are now.
    pub async fn summary(&self, page: Option<TabId>) -> Result<Arc<PageSummary>> {
        let board = self.browser.board.clone();
        if let Some(posted) = board
            .get(page.unwrap_or(self.selection.get()))
            .filter(|it| is_web_page(it))
        {
            return Ok(posted);
        }
        self.with_tab(page, move |tab| Ok(board.post(tab.id(), summary(tab)?)))
            .await
    }

    /// The frames and tools once registrations have paused.
    pub async fn settled(&self, page: Option<TabId>) -> Result<Arc<PageSummary>> {
        // This replaces a selected page that has closed.
        self.summary(page).await?;
        let page = page.unwrap_or(self.selection.get());
        let _outcome = timeout(LONGEST_SETTLING, self.browser.inspect(page, Wait::Quiet)).await;
        self.summary(Some(page)).await
    }

    /// Empty for a page that has failed or may not be read.
    pub async fn selected_tools(&self) -> Result<Arc<PageSummary>> {
        let selection = self.selection.clone();
        let read = move |tabs: &mut Tabs| selection.resolve(tabs, None).and_then(summary);
        Ok(self.remote.run(read).await?.unwrap_or_default())
    }

    pub async fn screenshot(&self, page: Option<TabId>) -> Result<Vec<u8>> {
        let page = self
            .with_tab(page, |tab| summary(tab).map(|_| tab.id()))
            .await?;
        // A page that is not on show has no picture.
        self.remote.run(move |tabs| tabs.show(page)).await?;
        self.remote.screenshot(page).await
    }

    async fn with_tab<T: Send + 'static>(
        &self,
        page: Option<TabId>,
        work: impl FnOnce(&Tab) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let selection = self.selection.clone();
        let errand = move |tabs: &mut Tabs| work(selection.resolve(tabs, page)?);
        self.remote.run(errand).await?
    }

    async fn with(
        &self,
        page: Option<TabId>,
        work: impl FnOnce(&mut Tabs, TabId) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let selection = self.selection.clone();
        let errand = move |tabs: &mut Tabs| {
            let page = selection.resolve(tabs, page)?.id();
            work(tabs, page)
        };
        self.remote.run(errand).await?
    }
}

fn summary(tab: &Tab) -> Result<Arc<PageSummary>> {
    ensure!(is_readable(tab), "Only http and https pages can be read.");
    match tab.failure() {
        Some(failure) => Err(failure.into()),
        None => Ok(tab.summary()),
    }
}

/// A person may open a local file in the window. While a tab loads, its address is already the
/// next page's, so the document on show is checked too.
fn is_readable(tab: &Tab) -> bool {
    is_open(&tab.address()) && is_web_page(&tab.summary())
}

fn is_web_page(page: &PageSummary) -> bool {
    page.top().is_none_or(|top| is_open(&top.url))
}

fn is_open(url: &str) -> bool {
    url.is_empty() || url == BLANK || agent::is_web(url)
}
