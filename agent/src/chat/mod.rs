//! A chat, and the jobs that change it. They run one at a time.

mod browsing;
mod calls;
mod history;
mod replay;
mod report;
mod saved;
#[cfg(test)]
mod tests;
mod turn;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;
use webmcp::{DocumentId, Status, TabId};

use crate::browser::Request;
use crate::events::{Events, Thread};
use crate::gate::ChatState;
use crate::model::{ModelChoice, Servers};
use crate::protocol::{Event, Notice, Past, Usage};
use crate::store::{ChatId, Store};
use crate::tools::Catalog;
use crate::view::extend_thread;
use crate::{Limits, Road, Rules, lock};
use calls::LateOutcome;
use history::Item;
use report::{Report, Reporter};

pub enum Job {
    Send {
        text: String,
        tab: TabId,
    },
    Replay {
        past: Vec<Past>,
        tab: TabId,
    },
    Resume,
    /// A form that the model filled has been submitted or given up.
    Late(LateOutcome),
    New,
    Open(ChatId),
    Delete(ChatId),
}

struct Chat {
    id: ChatId,
    /// Its events also build `thread`.
    road: Road,
    thread: Thread,
    history: Vec<Item>,
    gate: ChatState,
    usage: Usage,
    catalog: Catalog,
    reporter: Reporter,
    late_sender: mpsc::UnboundedSender<LateOutcome>,
    late: mpsc::UnboundedReceiver<LateOutcome>,
    /// A document that did not finish loading in time, and is not waited for again.
    stalled: Option<DocumentId>,
    /// Whether the user has been told that the history is trimmed.
    trimmed: bool,
}

impl Chat {
    fn new(road: &Road) -> Self {
        let thread = Thread::default();
        let (late_sender, late) = mpsc::unbounded_channel();
        Self {
            id: ChatId((now().as_nanos() as u64).cast_signed()),
            road: road.recording(thread.clone()),
            thread,
            history: Vec::new(),
            gate: ChatState::default(),
            usage: Usage::default(),
            catalog: Catalog::default(),
            reporter: Reporter::default(),
            late_sender,
            late,
            stalled: None,
            trimmed: false,
        }
    }

    fn send(&self, event: Event) {
        self.road.events.send(event);
    }

    fn enter(&mut self, tab: TabId) {
        self.gate.enter(tab);
        self.send(Event::ChatTab(tab));
    }
}

/// The open chat, and what outlasts it.
pub struct Chats {
    chat: Chat,
    road: Road,
    store: Arc<dyn Store>,
    servers: Arc<Servers>,
    limits: Limits,
    rules: Option<Rules>,
    /// Bytes that fit in a request, for the models that have refused a longer one.
    budgets: HashMap<ModelChoice, usize>,
}

impl Chats {
    pub fn new(
        road: Road,
        store: Arc<dyn Store>,
        servers: Arc<Servers>,
        limits: Limits,
        rules: Option<Rules>,
    ) -> Self {
        let chats = Self {
            chat: Chat::new(&road),
            road,
            store,
            servers,
            limits,
            rules,
            budgets: HashMap::new(),
        };
        chats.announce();
        chats
    }

    /// Waits for the user to act on a form that the model filled.
    pub async fn late_outcome(&mut self) -> Option<Job> {
        self.chat.late.recv().await.map(Job::Late)
    }

    /// A job that is stopped still ends in good order, so it must be awaited to its end.
    pub async fn run(&mut self, job: Job, model: Option<ModelChoice>, stop: CancellationToken) {
        match job {
            Job::Send { text, tab } => {
                self.chat.send(Event::TurnStarted);
                self.chat.enter(tab);
                self.chat.gate.note_message(&text);
                self.chat.history.push(Item::User(text.clone()));
                self.chat.send(Event::UserMessage(text));
                self.save();
                self.take_turn(model, &stop).await;
            }
            Job::Replay { past, tab } => {
                self.chat.send(Event::TurnStarted);
                self.chat.enter(tab);
                self.chat.replay(past);
                self.prepare_to_resume().await;
                self.take_turn(model, &stop).await;
            }
            Job::Resume if self.chat.history.is_empty() => {}
            Job::Resume => {
                self.chat.send(Event::TurnStarted);
                self.prepare_to_resume().await;
                self.take_turn(model, &stop).await;
            }
            Job::Late(late) => {
                let submitted = late.outcome.status == Status::Completed;
                self.chat.note_late(&late);
                if submitted {
                    self.chat.send(Event::TurnStarted);
                    self.chat.send(Event::Notice(Notice::FormSubmitted));
                    self.take_turn(model, &stop).await;
                } else {
                    self.save();
                }
            }
            Job::New => self.replace(Chat::new(&self.road)),

            Job::Open(id) => {
                let chat = self.store.load_chat(id).and_then(|body| {
                    let body = body.ok_or("This chat has been deleted.")?;
                    Chat::from_saved(&self.road, id, &body)
                });
                if let Some(chat) = self.road.events.stored(chat) {
                    self.replace(chat);
                }
            }
            Job::Delete(id) => {
                self.road.events.stored(self.store.delete_chat(id));
                if id == self.chat.id {
                    self.replace(Chat::new(&self.road));
                }
                list_chats(&*self.store, &self.road.events);
            }
        }
    }

    pub fn id(&self) -> ChatId {
        self.chat.id
    }

    async fn take_turn(&mut self, model: Option<ModelChoice>, stop: &CancellationToken) {
        let ended = Event::TurnEnded(self.turn(model, stop).await);
        // Saved first, because `wrybill ask` exits as soon as it hears of the end.
        extend_thread(&mut lock(&self.chat.thread), &ended);
        self.save();
        self.road.events.send(ended);
    }

    async fn prepare_to_resume(&mut self) {
        // A reopened chat goes on in the tab where the user pressed the button.
        if self.chat.gate.tab().is_none()
            && let Ok(tabs) = self.road.browser().ask(Request::ListTabs).await
            && let Some(tab) = tabs.iter().find(|tab| tab.shown)
        {
            self.chat.enter(tab.id);
        }
        // A request may not end with the model's own words.
        if let Some(Item::Step { reports, .. }) = self.chat.history.last()
            && reports.is_empty()
        {
            self.chat.history.push(Item::Note(Report {
                remark: "Continue.".into(),
                excerpt: None,
                failed: false,
            }));
        }
    }

    fn replace(&mut self, chat: Chat) {
        self.chat = chat;
        self.announce();
    }

    fn announce(&self) {
        self.road.events.send(Event::ChatOpened {
            id: self.chat.id,
            thread: lock(&self.chat.thread).clone(),
            usage: self.chat.usage,
        });
    }

    fn save(&self) {
        let saved = self.chat.to_saved();
        let result = saved.and_then(|(summary, body)| self.store.save_chat(&summary, &body));
        self.road.events.stored(result);
        list_chats(&*self.store, &self.road.events);
    }
}

pub fn list_chats(store: &dyn Store, events: &Events) {
    if let Some(mut chats) = events.stored(store.chats()) {
        chats.sort_by_key(|chat| Reverse((chat.updated, chat.id)));
        events.send(Event::Chats(chats));
    }
}

pub fn list_grants(store: &dyn Store, events: &Events) {
    if let Some(mut grants) = events.stored(store.grants()) {
        grants.sort();
        events.send(Event::Grants(grants));
    }
}

/// The time since the Unix epoch.
fn now() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}
