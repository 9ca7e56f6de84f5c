//! What a window keeps for each web tab, and how it follows their pages.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{ColorImage, TextureHandle, TextureOptions};
use engine_glue::{Download, Favicon, Input, Permission, Prompt, Question, Request, Tab};
use webmcp::{DocumentId, Origin, TabId};

use super::{Action, Shared, TabAction, Window};
use crate::profile::{Library, SavedTab};

const WAITING_PROMPTS: usize = 8;
const CLOSED_TABS_KEPT: usize = 50;
/// One tab may start this many downloads in a burst.
const DOWNLOAD_BURST: (usize, Duration) = (10, Duration::from_secs(10));
const LONGEST_REMEMBERED_URL: usize = 8192;
/// Each is a write to the history, and some pages change theirs every second.
const TITLES_REMEMBERED: usize = 5;
const LONGEST_REMEMBERED_TITLE: usize = 500;

#[derive(Default)]
pub struct TabState {
    /// Oldest first.
    pub prompts: VecDeque<Prompt>,
    /// Grows with each prompt that leaves, so the next is seen to be another.
    pub answered: u64,
    pub favicon: Option<(Arc<Favicon>, TextureHandle)>,
    /// The user has asked to close it, and its page has yet to agree.
    pub closing: Option<(usize, SavedTab)>,
    document: Option<DocumentId>,
    url: String,
    /// Those that the page has had at this address.
    titles: Vec<String>,
    downloads: VecDeque<Instant>,
}

/// The name under which an answer is remembered, if it may be.
pub fn permission_name(permission: &Permission) -> Option<String> {
    Some(match permission {
        Permission::Camera => "Camera".into(),
        Permission::Microphone => "Microphone".into(),
        Permission::CameraAndMicrophone => "Camera and microphone".into(),
        Permission::Location => "Location".into(),
        Permission::Notifications => "Notifications".into(),
        Permission::Launch(url) => format!("Open {}: links", url.scheme()),
        Permission::Screen | Permission::Clipboard | Permission::Cookies(_) => return None,
    })
}

/// All files share one origin, so nothing is remembered for that.
pub fn memory_key(prompt: &Prompt) -> Option<(String, String)> {
    let Question::Permission(permission) = &prompt.question else {
        return None;
    };
    let origin = prompt
        .origin
        .as_ref()
        .filter(|origin| origin.as_str() != "file://")?;
    Some((origin.to_string(), permission_name(permission)?))
}

pub fn origin_of(tab: &Tab) -> Option<Origin> {
    Origin::parse(&tab.view().committed_url())
}

impl Window {
    pub(super) fn follow_tabs(&mut self, closed: &[TabId], shared: &mut Shared) {
        for closing in closed
            .iter()
            .filter_map(|id| self.states.get_mut(id)?.closing.take())
            .collect::<Vec<_>>()
        {
            self.remember_closed(closing);
        }
        self.states.retain(|id, _| self.tabs.get(*id).is_some());
        let is_stuck = |tab: &&Tab| {
            tab.view().is_hung()
                && self
                    .states
                    .get(&tab.id())
                    .is_some_and(|state| state.closing.is_some() && state.prompts.is_empty())
        };
        for id in Vec::from_iter(self.tabs.iter().filter(is_stuck).map(Tab::id)) {
            self.perform(Action::Tab(id, TabAction::Close), shared);
        }
        for tab in self.tabs.iter() {
            let state = self.states.entry(tab.id()).or_default();
            state.follow_document(tab);
            state.follow_favicon(tab, self.host.context());
            state.follow_address(tab, &mut shared.library, self.private);
        }
    }

    pub(super) fn remember_closed(&mut self, tab: (usize, SavedTab)) {
        self.closed_tabs.push(tab);
        self.closed_tabs
            .drain(..self.closed_tabs.len().saturating_sub(CLOSED_TABS_KEPT));
    }

    pub(super) fn take_request(&mut self, tab: TabId, request: Request, shared: &mut Shared) {
        let is_shown = self.tabs.shown().is_some_and(|shown| shown.id() == tab);
        match request {
            Request::Prompt(prompt) => {
                let remembered = memory_key(&prompt)
                    .filter(|_| !self.private)
                    .and_then(|key| shared.library.permissions.get(&key))
                    .filter(|&&allowed| !(allowed && prompt.is_unbidden));
                let prompts = &mut self.states.entry(tab).or_default().prompts;
                match remembered {
                    Some(true) => prompt.accept(Input::default()),
                    None if prompts.len() < WAITING_PROMPTS => {
                        if prompt.question == Question::Leave {
                            self.tabs.show(tab);
                        }
                        prompts.push_back(prompt);
                    }
                    _ => {}
                }
            }
            Request::Download(download) => self.take_download(tab, download, shared),
            Request::Menu(target) if is_shown => {
                self.host.focus_chrome();
                self.chrome.page_menu.open(target);
            }
            Request::Menu(_) => {}
            Request::OpenBehind(url) => self.perform(Action::OpenBehind(url), shared),
        }
    }

    fn take_download(&mut self, tab: TabId, download: Download, shared: &mut Shared) {
        let (most, period) = DOWNLOAD_BURST;
        let recent = &mut self.states.entry(tab).or_default().downloads;
        recent.retain(|start| start.elapsed() < period);
        if recent.len() == most {
            self.chrome.message =
                Some("A page started too many downloads at once, so the rest were stopped.".into());
            return;
        }
        recent.push_back(Instant::now());
        download.save_in(&shared.library.settings().download_folder());
        if self.private {
            &mut self.downloads
        } else {
            &mut shared.downloads
        }
        .push(download);
    }

    pub(super) fn answer(&mut self, input: Option<Input>, remember: bool, shared: &mut Shared) {
        let Some(state) = self
            .tabs
            .shown()
            .and_then(|tab| self.states.get_mut(&tab.id()))
        else {
            return;
        };
        let Some(prompt) = state.prompts.pop_front() else {
            return;
        };
        state.answered += 1;
        if input.is_none() {
            state.closing = None;
        }
        let key = memory_key(&prompt).filter(|_| remember && !self.private);
        let mut answered = vec![prompt];
        if let Some((origin, permission)) = &key {
            shared
                .library
                .set_permission(origin, permission, Some(input.is_some()));
            let (same, others) = state.prompts.drain(..).partition::<Vec<_>, _>(|other| {
                memory_key(other) == key && !(input.is_some() && other.is_unbidden)
            });
            answered.extend(same);
            state.prompts = others.into();
        }
        if let Some(input) = input {
            answered
                .into_iter()
                .for_each(|prompt| prompt.accept(input.clone()));
        }
        self.page_wants_keyboard = true;
    }
}

impl TabState {
    pub fn drop_prompts(&mut self) {
        self.answered += self.prompts.drain(..).count() as u64;
    }

    /// A page's requests for permission go with it.
    fn follow_document(&mut self, tab: &Tab) {
        let document = tab.top_document();
        if std::mem::replace(&mut self.document, document) != document || tab.failure().is_some() {
            let (origin, waiting) = (origin_of(tab), self.prompts.len());
            self.prompts
                .retain(|prompt| tab.failure().is_none() && prompt.origin == origin);
            self.answered += (waiting - self.prompts.len()) as u64;
        }
    }

    fn follow_favicon(&mut self, tab: &Tab, context: &egui::Context) {
        let favicon = tab.view().facts().favicon.clone();
        if favicon.as_ref().map(Arc::as_ptr)
            != self.favicon.as_ref().map(|(known, _)| Arc::as_ptr(known))
        {
            self.favicon = favicon.map(|favicon| {
                let image = ColorImage::from_rgba_unmultiplied([Favicon::SIDE; 2], &favicon.rgba);
                (
                    favicon,
                    context.load_texture("favicon", image, TextureOptions::LINEAR),
                )
            });
        }
    }

    fn follow_address(&mut self, tab: &Tab, library: &mut Library, private: bool) {
        let url = tab.view().committed_url();
        if tab.failure().is_some() || self.document.is_none() {
            return;
        }
        let entered = self.url != url;
        let origin = Origin::parse(&url);
        // A private window starts from the saved zoom, and keeps its changes to itself.
        if !private || origin != Origin::parse(&self.url) {
            let percent = origin
                .as_ref()
                .and_then(|origin| library.zooms.get(origin.as_str()));
            let zoom = f64::from(*percent.unwrap_or(&100)) / 100.0;
            if tab.view().zoom() != zoom && (origin.is_some() || entered) {
                tab.view().set_zoom(zoom);
            }
        }
        if !private
            && origin.is_some()
            && !url.starts_with("blob:")
            && url.len() <= LONGEST_REMEMBERED_URL
        {
            // While the next page loads, the title may already be that page's.
            let title = if tab.view().is_loading() && entered {
                String::new()
            } else {
                tab.view().title()
            };
            let title = agent::text::one_line(&title, LONGEST_REMEMBERED_TITLE);
            if entered {
                self.titles.clear();
            }
            if self.titles.len() < TITLES_REMEMBERED && !self.titles.contains(&title) {
                library.visit(&url, &title, entered);
                self.titles.push(title);
            }
        }
        self.url = url;
    }
}
