//! The agent's state as the sidebar draws it, folded from events.

use std::collections::{HashMap, VecDeque};

use webmcp::{CallId, Outcome, TabId, ToolId};

use crate::model::{Endpoint, ModelChoice};
use crate::protocol::{
    Availability, CallRecord, CallState, Caller, Card, Entry, Event, Pull, SetupEvent, Source,
    TurnEnd, Usage,
};
use crate::store::{ChatId, ChatSummary, Grant};
use crate::text::shorten;

const LOG_CALLS: usize = 500;
const LOG_BYTES: usize = 32 << 20;
/// Bytes that a result in a thread may always keep.
const OLD_RESULT: usize = 64 << 10;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct AgentView {
    pub model: Option<ModelChoice>,
    pub chat: Option<ChatId>,
    /// The tab that the chat works in, once a message has been sent.
    pub tab: Option<TabId>,
    /// Within one chat it only grows, so an index is a stable id.
    pub thread: Vec<Entry>,
    pub queued: Vec<String>,
    /// Whether a turn is running.
    pub busy: bool,
    pub usage: Usage,
    /// Open questions, oldest first.
    pub cards: Vec<Card>,
    /// The latest calls by every caller, oldest first.
    pub log: VecDeque<CallRecord>,
    /// Filled by `Command::ListChats`, and kept current.
    pub chats: Vec<ChatSummary>,
    /// Filled by `Command::ListGrants`, and kept current.
    pub grants: Vec<Grant>,
    pub store_error: Option<String>,
    pub setup: SetupView,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SetupView {
    pub discovering: bool,
    pub sources: Vec<Source>,
    pub models: HashMap<Endpoint, Task<Vec<String>>>,
    /// The download in progress.
    pub pull: Option<Pull>,
    pub pull_error: Option<String>,
    /// The latest test.
    pub test: Option<(ModelChoice, Task<()>)>,
    pub keyring_error: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Task<T> {
    Running,
    Done(T),
    Failed(String),
}

impl<T> From<Result<T, String>> for Task<T> {
    fn from(result: Result<T, String>) -> Self {
        result.map_or_else(Self::Failed, Self::Done)
    }
}

impl AgentView {
    pub fn apply(&mut self, event: Event) {
        extend_thread(&mut self.thread, &event);
        match event {
            Event::Model(model) => self.model = model,
            Event::ChatOpened { id, thread, usage } => {
                self.chat = Some(id);
                self.tab = None;
                self.thread = thread;
                self.usage = usage;
            }
            Event::ChatTab(tab) => self.tab = Some(tab),
            Event::Queued(messages) => self.queued = messages,
            Event::TurnStarted => self.busy = true,
            Event::TurnEnded(_) => self.busy = false,
            Event::UserMessage(_) | Event::ReplyText(_) | Event::Notice(_) => {}
            Event::Usage(usage) => self.usage = usage,
            Event::CallStarted(record) => {
                self.log.push_back(record);
                self.bound_log();
            }
            Event::CallChanged { call, state } => {
                if let Some(record) = self.log.iter_mut().rfind(|record| record.id == call) {
                    record.state = state;
                }
                self.bound_log();
            }
            Event::CardOpened(card) => self.cards.push(card),
            Event::CardClosed(call) => self.cards.retain(|card| card.call != call),
            Event::Chats(chats) => self.chats = chats,
            Event::Grants(grants) => self.grants = grants,
            Event::StoreFailed(cause) => self.store_error = Some(cause),
            Event::Setup(event) => self.setup.apply(event),
        }
    }

    pub fn card(&self, call: CallId) -> Option<&Card> {
        self.cards.iter().find(|card| card.call == call)
    }

    /// The latest time that this tool was run by hand.
    pub fn last_run(&self, tool: ToolId) -> Option<&CallRecord> {
        self.log.iter().rfind(|record| {
            record.caller == Caller::Person && record.registration.is_some_and(|(_, id)| id == tool)
        })
    }

    fn bound_log(&mut self) {
        let size = |record: &CallRecord| record.arguments.len() + size_of_result(record);
        let mut bytes: usize = self.log.iter().map(size).sum();
        while self.log.len() > LOG_CALLS || (bytes > LOG_BYTES && self.log.len() > 1) {
            bytes -= self.log.pop_front().as_ref().map_or(0, size);
        }
    }
}

/// Applies the part of an event that concerns the thread. Saved chats are built the same way.
pub(crate) fn extend_thread(thread: &mut Vec<Entry>, event: &Event) {
    match event {
        Event::UserMessage(text) => thread.push(Entry::User(text.clone())),
        Event::ReplyText(text) => match thread.last_mut() {
            Some(Entry::Reply(reply)) => reply.push_str(text),
            _ => thread.push(Entry::Reply(text.clone())),
        },
        Event::Notice(notice) | Event::TurnEnded(TurnEnd::Early(notice)) => {
            thread.push(Entry::Notice(notice.clone()));
        }
        Event::CallStarted(record) if record.caller == Caller::Model => {
            thread.push(Entry::Call(record.clone()));
        }
        Event::CallChanged { call, state } => {
            let record = thread.iter_mut().rev().find_map(|entry| match entry {
                Entry::Call(record) if record.id == *call => Some(record),
                _ => None,
            });
            if let Some(record) = record {
                record.state = state.clone();
                if size_of_result(record) > OLD_RESULT {
                    abridge_old_results(thread);
                }
            }
        }
        _ => {}
    }
}

/// Only the latest long results stay whole, or a chat and its saved copy would grow without bound.
fn abridge_old_results(thread: &mut [Entry]) {
    let mut newer = 0;
    for entry in thread.iter_mut().rev() {
        let Entry::Call(record) = entry else { continue };
        let size = size_of_result(record);
        if let CallState::Ended { outcome, .. } = &mut record.state
            && newer > LOG_BYTES
            && size > OLD_RESULT
        {
            *outcome = outcome_within(outcome, OLD_RESULT / 16).into();
        }
        newer += size;
    }
}

/// With each of its texts cut to `limit` characters.
pub(crate) fn outcome_within(outcome: &Outcome, limit: usize) -> Outcome {
    let cap = |text: &Option<String>| Some(shorten(text.as_ref()?, limit).into_owned());
    Outcome {
        status: outcome.status,
        output: cap(&outcome.output),
        error: cap(&outcome.error),
        stack: None,
    }
}

fn size_of_result(record: &CallRecord) -> usize {
    let texts = record.outcome().map(|it| [&it.output, &it.error]);
    texts.into_iter().flatten().flatten().map(String::len).sum()
}

impl SetupView {
    fn apply(&mut self, event: SetupEvent) {
        match event {
            SetupEvent::Discovering => {
                self.discovering = true;
                self.keyring_error = None;
            }
            SetupEvent::Discovered(sources) => {
                self.discovering = false;
                self.sources = sources;
            }
            SetupEvent::Listing(endpoint) => {
                self.models.insert(endpoint, Task::Running);
            }
            SetupEvent::Listed(endpoint, models) => {
                if self.sources.iter().all(|it| it.endpoint != endpoint) {
                    let availability = match models {
                        Ok(_) => Availability::Running,
                        Err(_) => Availability::NotRunning,
                    };
                    self.sources.push(Source {
                        endpoint: endpoint.clone(),
                        availability,
                    });
                }
                self.models.insert(endpoint, models.into());
            }
            SetupEvent::Pulling(pull) => {
                self.pull = Some(pull);
                self.pull_error = None;
            }
            SetupEvent::PullEnded(result) => {
                self.pull = None;
                self.pull_error = result.err();
            }
            SetupEvent::Testing(model) => self.test = Some((model, Task::Running)),
            SetupEvent::Tested(model, result) => self.test = Some((model, result.into())),
            SetupEvent::KeyringFailed(cause) => self.keyring_error = Some(cause),
        }
    }
}
