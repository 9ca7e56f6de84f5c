//! The tabs of one window, or of a headless run.

mod entry;
mod remote;
mod requests;
mod waiting;

use std::cell::RefCell;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};
use std::time::Instant;

use agent::browser::Browser;
use engine_glue::{Engine, Error, Options, Request, Stage, Storage, Tab, TabEvent};
use tokio::sync::mpsc::{self, UnboundedReceiver};
use tokio::sync::watch;
use url::Url;
use webmcp::{PageCall, TabId};

use crate::profile::SavedTab;
pub use entry::{Content, Entry, InternalPage};
pub use remote::{Errand, Remote};
use waiting::Waiter;

pub struct Tabs {
    list: Vec<Entry>,
    shown: Option<TabId>,
    /// The latest tab that another opened, and that other. Its next one goes beside it.
    last_opened: Option<(TabId, TabId)>,
    browser: Browser,
    requests: UnboundedReceiver<agent::browser::Request>,
    waiters: Vec<Waiter>,
    events: Rc<RefCell<Vec<(TabId, TabEvent)>>>,
    changed: bool,
    changes: watch::Sender<()>,
    waker: Waker,
    options: Options,
    engine: Engine,
    stage: Stage,
}

/// What has happened since the last update.
#[derive(Default)]
pub struct News {
    pub changed: bool,
    pub page_calls: Vec<PageCall>,
    pub requests: Vec<(TabId, Request)>,
    /// The tabs that have closed at their page's word.
    pub closed: Vec<TabId>,
}

impl Tabs {
    pub fn new(engine: Engine, options: Options, stage: Stage, waker: Waker) -> Self {
        let (sender, requests) = mpsc::unbounded_channel();
        Self {
            list: Vec::new(),
            shown: None,
            last_opened: None,
            browser: Browser::new(sender),
            requests,
            waiters: Vec::new(),
            events: Rc::default(),
            changed: false,
            changes: watch::Sender::new(()),
            waker,
            options,
            engine,
            stage,
        }
    }

    /// These tabs as an agent reaches them.
    pub fn browser(&self) -> Browser {
        self.browser.clone()
    }

    pub fn entries(&self) -> &[Entry] {
        &self.list
    }

    /// The tabs that have a web view.
    pub fn iter(&self) -> impl Iterator<Item = &Tab> {
        self.list.iter().filter_map(Entry::tab)
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn entry(&self, id: TabId) -> Option<&Entry> {
        self.list.get(self.place(id)?)
    }

    pub fn get(&self, id: TabId) -> Option<&Tab> {
        self.entry(id)?.tab()
    }

    pub fn shown_entry(&self) -> Option<&Entry> {
        self.entry(self.shown?)
    }

    pub fn shown(&self) -> Option<&Tab> {
        self.get(self.shown?)
    }

    pub fn place(&self, id: TabId) -> Option<usize> {
        self.list.iter().position(|entry| entry.id == id)
    }

    /// Opens a tab at the end, and shows it.
    pub fn open(&mut self, url: Option<&Url>) -> Result<TabId, Error> {
        self.open_in(&self.engine.clone(), url)
    }

    /// Opens a tab that shares nothing with the others. With no `storage` it starts empty and keeps nothing.
    pub fn open_apart(&mut self, url: &Url, storage: Option<Storage>) -> Result<TabId, Error> {
        self.open_in(
            &Engine::new(&Options {
                storage,
                ..self.options.clone()
            }),
            Some(url),
        )
    }

    fn open_in(&mut self, engine: &Engine, url: Option<&Url>) -> Result<TabId, Error> {
        let id = TabId::next();
        let content = self.content(engine, id, url)?;
        self.insert(self.list.len(), Entry { id, content });
        self.show(id);
        Ok(id)
    }

    /// Opens a tab beside the one that led to it, which stays on show.
    pub fn open_behind(&mut self, opener: TabId, url: &Url) -> Result<TabId, Error> {
        let id = TabId::next();
        let content = self.content(&self.engine, id, Some(url))?;
        self.insert_beside(opener, Entry { id, content });
        Ok(id)
    }

    /// Adds a tab that loads when it is first shown.
    pub fn restore(&mut self, place: usize, saved: SavedTab) -> TabId {
        let id = TabId::next();
        let content =
            InternalPage::at(&saved.url).map_or(Content::Asleep(saved), Content::Internal);
        self.insert(place.min(self.list.len()), Entry { id, content });
        id
    }

    pub fn load(&mut self, id: TabId, url: &Url) -> Result<(), Error> {
        match (self.get(id), InternalPage::at(url.as_str())) {
            (Some(tab), None) => tab.load(url),
            // The page's own history is worth keeping.
            (Some(_), Some(_)) => return self.open(Some(url)).map(drop),
            (None, _) => self.replace(id, self.content(&self.engine, id, Some(url))?),
        }
        Ok(())
    }

    fn content(&self, engine: &Engine, id: TabId, url: Option<&Url>) -> Result<Content, Error> {
        if let Some(page) = url.and_then(|url| InternalPage::at(url.as_str())) {
            return Ok(Content::Internal(page));
        }
        let (events, waker) = (Rc::downgrade(&self.events), self.waker.clone());
        let board = self.browser.board.clone();
        let tab = Tab::open(id, engine, &self.stage, move |id, event| {
            if matches!(event, TabEvent::Changed) {
                board.take_down(id);
            }
            if let Some(events) = events.upgrade() {
                events.borrow_mut().push((id, event));
                waker.wake_by_ref();
            }
        })?;
        if let Some(url) = url {
            tab.load(url);
        }
        Ok(Content::Web(tab))
    }

    /// Loads a restored tab. If the engine has no view for it, it sleeps on.
    fn wake(&mut self, id: TabId) {
        if let Some(Content::Asleep(saved)) = self.entry(id).map(|entry| &entry.content)
            && let Ok(Content::Web(tab)) = self.content(&self.engine, id, None)
        {
            if let Ok(url) = Url::parse(&saved.url) {
                tab.resume(&saved.trail, &url);
            }
            self.replace(id, Content::Web(tab));
        }
    }

    fn replace(&mut self, id: TabId, content: Content) {
        if let Some(place) = self.place(id) {
            self.list[place].content = content;
            self.arrange();
        }
    }

    fn insert(&mut self, place: usize, entry: Entry) {
        self.list.insert(place, entry);
        self.arrange();
    }

    fn insert_beside(&mut self, opener: TabId, entry: Entry) {
        let sibling = self
            .last_opened
            .replace((entry.id, opener))
            .filter(|(_, earlier)| *earlier == opener);
        let before = sibling
            .and_then(|(sibling, _)| self.place(sibling))
            .or(self.place(opener));
        self.insert(before.map_or(self.list.len(), |place| place + 1), entry);
    }

    pub fn show(&mut self, id: TabId) {
        if self.entry(id).is_some() {
            self.shown = Some(id);
            self.wake(id);
            self.arrange();
        }
    }

    /// Shows the tab that is `steps` to the right, wrapping around.
    pub fn show_neighbour(&mut self, steps: isize) {
        if let Some(place) = self.shown.and_then(|id| self.place(id)) {
            let next = (place as isize + steps).rem_euclid(self.list.len() as isize);
            self.show(self.list[next as usize].id);
        }
    }

    pub fn move_to(&mut self, id: TabId, place: usize) {
        if let Some(from) = self.place(id) {
            let entry = self.list.remove(from);
            self.insert(place.min(self.list.len()), entry);
        }
    }

    /// A tab that another has just opened gives way to that one, and any other to its neighbour.
    pub fn close(&mut self, id: TabId) {
        let Some(place) = self.place(id) else {
            return;
        };
        self.list.remove(place);
        let opener = self
            .last_opened
            .filter(|(opened, _)| *opened == id)
            .and_then(|(_, opener)| self.entry(opener));
        match opener.or(self.list.get(place)).or(self.list.last()) {
            Some(next) if self.shown == Some(id) => self.show(next.id),
            _ => self.arrange(),
        }
    }

    fn arrange(&mut self) {
        for tab in self.iter() {
            tab.view().set_shown(Some(tab.id()) == self.shown);
        }
        self.note_change();
    }

    /// Tells another thread whenever a tab, its page or its tools have changed.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    pub fn note_change(&mut self) {
        self.changed = true;
        self.waker.wake_by_ref();
    }

    pub fn save(&self) -> Vec<SavedTab> {
        self.list
            .iter()
            .map(|entry| entry.save(Some(entry.id) == self.shown))
            .collect()
    }

    /// Handles the agent's requests and the tabs' events, and answers those who waited for them.
    pub fn update(&mut self, context: &mut Context) -> News {
        while let Poll::Ready(Some(request)) = self.requests.poll_recv(context) {
            self.answer(request);
        }
        let mut news = News::default();
        for (id, event) in self.events.take() {
            match event {
                TabEvent::Changed => self.changed = true,
                TabEvent::PageCall(call) => news.page_calls.push(call),
                TabEvent::Request(request) => news.requests.push((id, request)),
                TabEvent::Opened(tab) => {
                    let popup = tab.id();
                    self.insert_beside(
                        id,
                        Entry {
                            id: popup,
                            content: Content::Web(tab),
                        },
                    );
                    self.show(popup);
                }
                TabEvent::Closed => {
                    news.closed.push(id);
                    self.close(id);
                }
            }
        }
        let waiters = std::mem::take(&mut self.waiters).into_iter();
        self.waiters = waiters.filter_map(|waiter| waiter.poll(self)).collect();
        self.changes.send_if_modified(|()| self.changed);
        News {
            changed: std::mem::take(&mut self.changed),
            ..news
        }
    }

    /// When `update` is due even if nothing happens.
    pub fn deadline(&self) -> Option<Instant> {
        self.waiters
            .iter()
            .filter_map(|waiter| waiter.deadline)
            .min()
    }
}
