//! One place in the tab strip, which need not have a web process.

use agent::text::one_line;
use engine_glue::Tab;
use webmcp::TabId;

use crate::profile::SavedTab;

const LONGEST_TITLE: usize = 200;

pub struct Entry {
    pub id: TabId,
    pub content: Content,
}

pub enum Content {
    Web(Tab),
    /// Restored, and loaded once it is wanted.
    Asleep(SavedTab),
    Internal(InternalPage),
}

/// The browser's own pages. The window draws them, so no web page can open, frame or script one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InternalPage {
    NewTab,
    History,
    Bookmarks,
    Downloads,
    Settings,
}

impl InternalPage {
    const ALL: [Self; 5] = [
        Self::NewTab,
        Self::History,
        Self::Bookmarks,
        Self::Downloads,
        Self::Settings,
    ];

    pub fn at(url: &str) -> Option<Self> {
        let name = url.strip_prefix("about:")?;
        Self::ALL
            .into_iter()
            .find(|page| page.url().path().eq_ignore_ascii_case(name))
    }

    pub fn url(self) -> url::Url {
        format!("about:{self:?}")
            .to_lowercase()
            .parse()
            .expect("a valid URL")
    }

    pub fn title(self) -> String {
        if self == Self::NewTab {
            "New tab".into()
        } else {
            format!("{self:?}")
        }
    }
}

impl Entry {
    pub fn tab(&self) -> Option<&Tab> {
        match &self.content {
            Content::Web(tab) => Some(tab),
            _ => None,
        }
    }

    pub fn page(&self) -> Option<InternalPage> {
        match self.content {
            Content::Internal(page) => Some(page),
            _ => None,
        }
    }

    pub fn address(&self) -> String {
        match &self.content {
            Content::Web(tab) => tab.address(),
            Content::Asleep(saved) => saved.url.clone(),
            Content::Internal(page) => page.url().into(),
        }
    }

    /// One line that is never empty.
    pub fn title(&self) -> String {
        let title = match &self.content {
            Content::Web(tab) => tab.view().title(),
            Content::Asleep(saved) => saved.title.clone(),
            Content::Internal(page) => page.title(),
        };
        let name = [title, self.address()]
            .into_iter()
            .find(|name| !name.trim().is_empty());
        name.map_or("Untitled".into(), |name| one_line(&name, LONGEST_TITLE))
    }

    pub fn save(&self, shown: bool) -> SavedTab {
        let trail = match &self.content {
            // A trail ends at the page on show, which may not yet be the one at the address.
            Content::Web(tab) if tab.address() == tab.view().committed_url() => tab.view().trail(),
            Content::Asleep(saved) => saved.trail.clone(),
            _ => Vec::new(),
        };
        SavedTab {
            url: self.address(),
            title: self.title(),
            trail,
            shown,
        }
    }
}
