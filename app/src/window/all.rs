//! All the windows, and what they share: the library, the downloads and the saved session.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;
use std::task::Context;
use std::time::{Duration, Instant};

use agent::store::{MemoryStore, Store};
use anyhow::Result;
use egui::Theme;
use engine_glue::{Download, Engine};
use tao::event_loop::EventLoopWindowTarget;
use tao::window::WindowId;
use url::Url;

use super::{Action, Window, shortcuts};
use crate::platform::{Appearance, Host};
use crate::profile::settings::{PREVENT_TRACKING, RESTORE_TABS, THEME};
use crate::profile::{LastRun, Library, SavedTab};
use crate::shell::Services;
use crate::sites;
use crate::tabs::{InternalPage, Tabs};

const WARNING_LASTS: Duration = Duration::from_secs(30);

type EventLoop = EventLoopWindowTarget<()>;

pub struct Windows {
    list: Vec<Window>,
    shared: Shared,
    appearance: Rc<Appearance>,
    /// What the session looked like when it was last saved. `None` where no session is kept.
    saved: Option<u64>,
    /// The library's revision when the windows last heard of it.
    revision: Option<u64>,
    /// When the user was told that closing cancels downloads.
    warned: Option<Instant>,
    /// The last ordinary windows, closed while a private one stayed. The next takes their tabs.
    set_aside: Vec<SavedTab>,
}

pub struct Shared {
    pub library: Library,
    /// Of all but the private windows.
    pub engine: Engine,
    /// Oldest first. A private window keeps its own.
    pub downloads: Vec<Download>,
    pub wishes: Vec<Wish>,
}

/// What a window cannot do by itself.
pub enum Wish {
    Window {
        private: bool,
        url: Url,
    },
    Close(WindowId),
    /// Each window forgets its closed tabs and its finished downloads.
    Forget,
    Quit,
}

impl Windows {
    /// Opens the first window, with no tabs yet.
    pub fn new(services: &Services, event_loop: &EventLoop) -> Result<Self> {
        let library = Library::open(&services.options.profile, services.waker.clone());
        let mut windows = Self {
            list: Vec::new(),
            shared: Shared {
                library,
                engine: Engine::new(&services.engine_options),
                downloads: Vec::new(),
                wishes: Vec::new(),
            },
            appearance: Appearance::follow_desktop(),
            saved: None,
            revision: None,
            warned: None,
            set_aside: Vec::new(),
        };
        windows.follow_library();
        windows.add(false, services, event_loop)?;
        Ok(windows)
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// The oldest that is not private.
    pub fn first(&mut self) -> Option<&mut Window> {
        self.list.iter_mut().find(|window| !window.private)
    }

    pub fn close(&mut self, window: WindowId) {
        self.shared.wishes.push(Wish::Close(window));
    }

    fn add(
        &mut self,
        private: bool,
        services: &Services,
        event_loop: &EventLoop,
    ) -> Result<&mut Window> {
        let (mut options, mut engine, mut store) = (
            services.engine_options.clone(),
            self.shared.engine.clone(),
            services.options.profile.store(),
        );
        if private {
            options.storage = None;
            engine = Engine::new(&options);
            let memory = MemoryStore::default();
            if let Ok(Some(model)) = store.model() {
                memory.set_model(&model).map_err(anyhow::Error::msg)?;
            }
            store = Arc::new(memory);
        }
        let host = Host::new(event_loop, services.waker.clone(), shortcuts())?;
        let mut tabs = Tabs::new(engine, options, host.stage(), services.waker.clone());
        for saved in self.set_aside.extract_if(.., |_| !private) {
            tabs.restore(usize::MAX, saved);
        }
        let agent = services.agent(tabs.browser(), store);
        Ok(self.list.push_mut(Window::new(
            host,
            tabs,
            agent,
            private,
            services.waker.clone(),
        )))
    }

    /// Brings back the last run's tabs, opens `urls` beside them, and keeps the session from now on.
    pub fn resume(
        &mut self,
        urls: &[Url],
        services: &Services,
        event_loop: &EventLoop,
    ) -> Result<()> {
        let library = &self.shared.library;
        let last_run = library.last_run;
        let wanted = last_run == LastRun::Crashed || library.settings().is_on(&RESTORE_TABS);
        let session = if wanted {
            library.session.clone()
        } else {
            Vec::new()
        };
        for (place, saved) in session.into_iter().enumerate() {
            let tabs = if place == 0 {
                &mut self.list[0].tabs
            } else {
                &mut self.add(false, services, event_loop)?.tabs
            };
            let shown = saved.iter().position(|tab| tab.shown).unwrap_or(0);
            let ids: Vec<_> = saved
                .into_iter()
                .map(|tab| tabs.restore(usize::MAX, tab))
                .collect();
            if place > 0 || urls.is_empty() {
                tabs.show(ids[shown]);
            }
        }
        let tabs = &mut self.list[0].tabs;
        let start = if last_run == LastRun::Never {
            sites::demo()
        } else {
            InternalPage::NewTab.url()
        };
        let start = (tabs.is_empty() && urls.is_empty()).then_some(&start);
        urls.iter()
            .chain(start)
            .try_for_each(|url| tabs.open(Some(url)).map(drop))?;
        self.saved = Some(0);
        self.save_if_changed();
        Ok(())
    }

    /// For a second launch. With no URLs, it wants a window.
    pub fn launched(&mut self, urls: Vec<Url>, services: &Services, event_loop: &EventLoop) {
        if let Err(error) = self.open(urls, services, event_loop) {
            self.shared
                .library
                .problems
                .push(format!("A link cannot be opened: {error}"));
        }
    }

    fn open(&mut self, urls: Vec<Url>, services: &Services, event_loop: &EventLoop) -> Result<()> {
        let ordinary = self
            .list
            .iter()
            .enumerate()
            .filter(|(_, window)| !window.private);
        let latest = ordinary
            .max_by_key(|(_, window)| window.last_active)
            .map(|(place, _)| place);
        let window = match latest.filter(|_| !urls.is_empty()) {
            Some(place) => &mut self.list[place],
            None => self.add(false, services, event_loop)?,
        };
        let blank = urls.is_empty().then(|| InternalPage::NewTab.url());
        urls.iter()
            .chain(&blank)
            .try_for_each(|url| window.tabs.open(Some(url)).map(drop))?;
        window.host.raise();
        self.save_if_changed();
        Ok(())
    }

    /// Gives when it is next due.
    pub fn update(
        &mut self,
        services: &Services,
        event_loop: &EventLoop,
        context: &mut Context,
    ) -> Option<Instant> {
        self.shared.library.collect_problems();
        let mut changed = false;
        for window in &mut self.list {
            changed |= window.update(&mut self.shared, context);
            if window.tabs.is_empty() {
                self.shared.wishes.push(Wish::Close(window.host.id()));
            }
        }
        for wish in std::mem::take(&mut self.shared.wishes) {
            changed = true;
            match wish {
                Wish::Window { private, url } => {
                    let opened = self
                        .add(private, services, event_loop)
                        .and_then(|window| Ok(window.tabs.open(Some(&url))?));
                    self.shared.library.problems.extend(
                        opened
                            .err()
                            .map(|error| format!("No window can be opened: {error}")),
                    );
                }
                Wish::Close(id) => self.close_where(|window| window.host.id() == id),
                Wish::Forget => {
                    self.shared.downloads.retain(Download::is_running);
                    for window in &mut self.list {
                        window.downloads.retain(Download::is_running);
                        window.closed_tabs.clear();
                    }
                    self.set_aside.clear();
                }
                Wish::Quit => self.close_where(|_| true),
            }
        }
        self.follow_library();
        if changed {
            self.save_if_changed();
        }
        self.list
            .iter()
            .flat_map(|window| [window.host.next_frame(), window.tabs.deadline()])
            .flatten()
            .min()
    }

    fn close_where(&mut self, closes: impl Fn(&Window) -> bool) {
        let quits = self.list.iter().all(&closes);
        let cancels_shared = quits && self.shared.downloads.iter().any(Download::is_running);
        let mut closing = self.list.iter_mut().filter(|window| closes(window));
        if let Some(window) = closing
            .find(|window| cancels_shared || window.downloads.iter().any(Download::is_running))
            && self
                .warned
                .replace(Instant::now())
                .is_none_or(|then| then.elapsed() > WARNING_LASTS)
        {
            window.mailbox.send(Action::Say(
                "Downloads are still running. Close again to cancel them.".into(),
            ));
            return window.perform(
                Action::Open(InternalPage::Downloads.url()),
                &mut self.shared,
            );
        }
        self.warned = None;
        // The last ordinary windows to close are the ones that come back.
        if self.list.iter().any(|window| !window.private)
            && self
                .list
                .iter()
                .all(|window| window.private || closes(window))
        {
            self.save(true);
            if self.shared.library.settings().is_on(&RESTORE_TABS) {
                self.set_aside = self.kept().flat_map(Tabs::save).collect();
            }
        }
        self.list.retain(|window| !closes(window));
    }

    fn follow_library(&mut self) {
        let library = &self.shared.library;
        if self.revision.replace(library.revision()) == Some(library.revision()) {
            return;
        }
        let forced = match library.settings().choice(&THEME) {
            "Light" => Some(Theme::Light),
            "Dark" => Some(Theme::Dark),
            _ => None,
        };
        self.appearance.force(forced);
        self.shared
            .engine
            .prevent_tracking(library.settings().is_on(&PREVENT_TRACKING));
        self.list.iter().for_each(|window| window.host.invalidate());
    }

    fn kept(&self) -> impl Iterator<Item = &Tabs> {
        self.list
            .iter()
            .filter(|window| !window.private)
            .map(|window| &window.tabs)
    }

    /// Titles alone are not worth a write, as some pages change theirs every second.
    fn save_if_changed(&mut self) {
        let mut outline = DefaultHasher::new();
        for tabs in self.kept() {
            tabs.shown_entry().map(|entry| entry.id).hash(&mut outline);
            for entry in tabs.entries() {
                (
                    entry.address(),
                    entry.tab().map(|tab| tab.view().is_loading()),
                )
                    .hash(&mut outline);
            }
        }
        if self.saved.is_some_and(|saved| saved != outline.finish()) {
            self.saved = Some(outline.finish());
            self.save(false);
        }
    }

    fn save(&self, ended: bool) {
        if self.saved.is_some() && self.kept().next().is_some() {
            self.shared
                .library
                .save_session(self.kept().map(Tabs::save).collect(), ended);
        }
    }
}

impl Drop for Windows {
    fn drop(&mut self) {
        self.save(true);
    }
}
