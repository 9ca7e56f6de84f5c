//! The open tabs, with or without a window.

mod remote;
mod requests;
mod waiting;

use std::cell::RefCell;
use std::rc::Rc;
use std::task::Waker;
use std::time::Instant;

use engine_glue::{Engine, Options, Stage, Storage, Tab, TabEvent};
use url::Url;
use webmcp::{PageCall, TabId};

pub use remote::{Errand, Remote};
use waiting::Waiter;

pub struct Tabs {
    list: Vec<Tab>,
    shown: Option<TabId>,
    waiters: Vec<Waiter>,
    events: Rc<RefCell<Vec<(TabId, TabEvent)>>>,
    changed: bool,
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
}

impl Tabs {
    pub fn new(options: Options, stage: Stage, waker: Waker) -> Self {
        Self {
            list: Vec::new(),
            shown: None,
            waiters: Vec::new(),
            events: Rc::default(),
            changed: false,
            waker,
            engine: Engine::new(&options),
            options,
            stage,
        }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Tab> {
        self.list.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn get(&self, id: TabId) -> Option<&Tab> {
        self.list.iter().find(|tab| tab.id() == id)
    }

    pub fn shown(&self) -> Option<&Tab> {
        self.get(self.shown?)
    }

    /// Opens a tab at the end, and shows it.
    pub fn open(&mut self, url: Option<&Url>) -> Result<TabId, engine_glue::Error> {
        self.open_in(&self.engine.clone(), url)
    }

    /// Opens a tab that shares nothing with the others. With no `storage` it starts empty and keeps nothing.
    pub fn open_apart(
        &mut self,
        url: &Url,
        storage: Option<Storage>,
    ) -> Result<TabId, engine_glue::Error> {
        self.open_in(
            &Engine::new(&Options {
                storage,
                ..self.options.clone()
            }),
            Some(url),
        )
    }

    fn open_in(&mut self, engine: &Engine, url: Option<&Url>) -> Result<TabId, engine_glue::Error> {
        let (events, waker) = (Rc::downgrade(&self.events), self.waker.clone());
        let tab = Tab::open(engine, &self.stage, move |id, event| {
            if let Some(events) = events.upgrade() {
                events.borrow_mut().push((id, event));
                waker.wake_by_ref();
            }
        })?;
        if let Some(url) = url {
            tab.load(url);
        }
        Ok(self.insert(self.list.len(), tab))
    }

    fn insert(&mut self, place: usize, tab: Tab) -> TabId {
        let id = tab.id();
        self.list.insert(place, tab);
        self.show(id);
        id
    }

    pub fn show(&mut self, id: TabId) {
        if self.get(id).is_some() {
            self.shown = Some(id);
            for tab in &self.list {
                tab.view().set_shown(tab.id() == id);
            }
            self.note_change();
        }
    }

    /// Shows the tab that is `steps` to the right, wrapping around.
    pub fn show_neighbour(&mut self, steps: isize) {
        if let Some(place) = self.shown.and_then(|id| self.place(id)) {
            let next = (place as isize + steps).rem_euclid(self.list.len() as isize);
            self.show(self.list[next as usize].id());
        }
    }

    pub fn close(&mut self, id: TabId) {
        let Some(place) = self.place(id) else {
            return;
        };
        self.list.remove(place);
        if self.shown == Some(id)
            && let Some(next) = self.list.get(place).or(self.list.last())
        {
            self.show(next.id());
        }
        self.note_change();
    }

    fn place(&self, id: TabId) -> Option<usize> {
        self.list.iter().position(|tab| tab.id() == id)
    }

    fn note_change(&mut self) {
        self.changed = true;
        self.waker.wake_by_ref();
    }

    /// Handles the tabs' events, and answers those who waited for them.
    pub fn update(&mut self) -> News {
        let mut page_calls = Vec::new();
        for (id, event) in self.events.take() {
            match event {
                TabEvent::Changed => self.changed = true,
                TabEvent::PageCall(call) => page_calls.push(call),
                TabEvent::Opened(tab) => {
                    self.insert(
                        self.place(id).map_or(self.list.len(), |opener| opener + 1),
                        tab,
                    );
                }
                TabEvent::Closed => self.close(id),
            }
        }
        let waiters = std::mem::take(&mut self.waiters).into_iter();
        self.waiters = waiters.filter_map(|waiter| waiter.poll(self)).collect();
        News {
            changed: std::mem::take(&mut self.changed),
            page_calls,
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
