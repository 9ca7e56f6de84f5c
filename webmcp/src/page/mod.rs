//! The WebMCP state of one tab. Messages and engine events go in, and effects come out.

mod calls;
mod frames;
mod tools;

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::limits::{self, Budget};
use crate::origin::without_fragment;
use crate::protocol::ErrorName::QuotaExceededError;
use crate::protocol::{self, DomError, FromFrame, Key, Note, Question, ToFrame, Token};
use crate::sources::{mentions_removed_api, wakes};
use crate::timeline::Timeline;
use crate::tree::FrameTree;
use crate::{
    CallId, DocumentId, Headers, Origin, Outcome, PageSummary, TabId, Tool, ToolEvent, ToolKind,
};

/// What the owner of a [`Page`] must do next.
#[derive(Debug, PartialEq)]
pub enum Effect {
    Send(Token, ToFrame),
    /// This document will not be addressed again.
    Forget(Token),
    /// News of a call made with [`Page::call`]. The `last` comes exactly once.
    Outcome {
        call: CallId,
        outcome: Outcome,
        last: bool,
    },
    /// A page's own `executeTool` has ended.
    PageCall(PageCall),
    /// The reply to [`Page::ask`]; `None` if the document went first.
    Answer {
        query: u64,
        text: Option<String>,
    },
}

/// A call from one of the page's own documents, for the log. Long texts are cut short.
#[derive(Debug, PartialEq)]
pub struct PageCall {
    pub tool: Arc<Tool>,
    pub caller: Origin,
    pub input: String,
    pub outcome: Outcome,
    pub duration: Duration,
}

#[derive(Debug)]
pub struct Page {
    tab: TabId,
    tree: FrameTree,
    /// Pages in the engine's back/forward cache, oldest first.
    cached: VecDeque<FrameTree>,
    /// Documents that wait for their parent to adopt them.
    lobby: HashMap<Token, frames::Arrival>,
    /// The documents in `tree` and `cached`.
    tokens: HashMap<Token, DocumentId>,
    /// The headers of the top document, and of the one on its way.
    headers: Headers,
    next_headers: Headers,
    calls: BTreeMap<CallId, calls::Call>,
    /// The calls that documents made, by their own keys.
    requests: HashMap<(DocumentId, Key), CallId>,
    /// The open questions, and whom each was put to.
    queries: Vec<(u64, DocumentId)>,
    timeline: Timeline,
    budget: Budget,
    revision: u64,
    effects: Vec<Effect>,
}

impl Page {
    pub fn new(tab: TabId) -> Self {
        Self {
            tab,
            tree: FrameTree::default(),
            cached: VecDeque::new(),
            lobby: HashMap::new(),
            tokens: HashMap::new(),
            headers: Headers::default(),
            next_headers: Headers::default(),
            calls: BTreeMap::new(),
            requests: HashMap::new(),
            queries: Vec::new(),
            timeline: Timeline::default(),
            budget: Budget::new(),
            revision: 0,
            effects: Vec::new(),
        }
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    /// Grows whenever the summary may have changed.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn summary(&self) -> PageSummary {
        self.tree.summary()
    }

    /// The latest registrations and removals whose numbers are above `after`, oldest first.
    pub fn tool_events(&self, after: u64) -> Vec<ToolEvent> {
        self.timeline.after(after)
    }

    pub fn top_document(&self) -> Option<DocumentId> {
        self.tree.top().map(|top| top.id)
    }

    /// Whether some frame, of this origin if one is given, has a tool of this name.
    pub fn has_tool(&self, name: &str, origin: Option<&Origin>) -> bool {
        let mut owners = self
            .tree
            .documents()
            .filter(|owner| origin.is_none_or(|origin| owner.origin == *origin));
        owners.any(|owner| owner.registry.has(name))
    }

    /// Whether the page has loaded, every frame has found its place, and no `waitForToolsUntil` is pending.
    pub fn is_settled(&self) -> bool {
        self.lobby.values().all(|arrival| arrival.overdue)
            && self
                .tree
                .documents()
                .all(|document| !document.held && !document.loading)
    }

    /// The top document's ordinary forms, as of the last [`Question::PlainForms`].
    pub fn plain_forms(&self) -> Vec<Arc<Tool>> {
        let entries = self
            .tree
            .top()
            .into_iter()
            .flat_map(|top| top.registry.entries());
        let tools = entries.map(|entry| &entry.tool);
        tools
            .filter(|tool| tool.kind == ToolKind::PlainForm)
            .cloned()
            .collect()
    }

    /// Puts a question to a frame's document, or else to the top one. An [`Effect::Answer`] follows.
    pub fn ask(&mut self, query: u64, frame: Option<DocumentId>, question: Question) {
        match frame
            .or(self.top_document())
            .filter(|&id| self.tree.get(id).is_some_and(|asked| asked.token.is_some()))
        {
            Some(document) => {
                self.queries.push((query, document));
                self.send(document, ToFrame::Query { query, question });
            }
            None => self.effects.push(Effect::Answer { query, text: None }),
        }
    }

    /// The engine has loaded a style sheet for some frame. `css` is `None` if it cannot be read.
    pub fn style_sheet(&mut self, url: &str, css: Option<&str>) {
        let news = self
            .tree
            .sources
            .read_style_sheet(without_fragment(url), css);
        self.broadcast(&news);
    }

    /// The engine has loaded the top document's HTML.
    pub fn html(&mut self, source: &str) {
        let news = self.tree.sources.read_html(source);
        self.broadcast(&news);
    }

    /// The engine has loaded a script for some frame.
    pub fn script(&mut self, source: &str) {
        let news = self.tree.sources.read_script(source);
        self.broadcast(&news);
        if let Some(top) = self.top_document().filter(|_| mentions_removed_api(source)) {
            self.note(top, Note::RemovedApi);
        }
    }

    fn broadcast(&mut self, news: &[ToFrame]) {
        for message in news {
            for id in Vec::from_iter(self.tree.documents().map(|document| document.id)) {
                self.send(id, message.clone());
            }
        }
    }

    /// Handles a JSON array of messages from a relay. Malformed ones are dropped.
    pub fn receive(&mut self, token: Token, batch: &str, now: Instant) {
        self.budget.refill(now);
        for message in protocol::parse_batch(batch) {
            self.route(token, message);
        }
        if !self.tokens.contains_key(&token) && !self.lobby.contains_key(&token) {
            self.effects.push(Effect::Forget(token));
        }
    }

    fn route(&mut self, token: Token, message: FromFrame) {
        let Some(&from) = self.tokens.get(&token) else {
            return self.receive_from_newcomer(token, message);
        };
        if self.tree.get(from).is_none() {
            return self.receive_from_cache(from, &message);
        }
        match message {
            FromFrame::Hello(_) | FromFrame::Orphaned {} | FromFrame::Resume {} => {}
            FromFrame::Adopt(adoption) => self.adopt(from, adoption),
            FromFrame::Disown { child } => self.disown(child),
            FromFrame::Survey { frames } => self.survey(from, &frames),
            FromFrame::Bye { persisted } => self.bye(from, persisted),
            FromFrame::Oversized { key, call } => self.oversized(from, key, call),
            FromFrame::Submitted {
                call,
                target,
                action,
            } => self.submitted(from, call, &target, &action),
            FromFrame::Answer { query, text } => self.answer(from, query, text),
            FromFrame::Register(request) => self.register(from, *request),
            FromFrame::Unregister { key } => self.unregister(from, key),
            FromFrame::List { key, from_origins } => self.list(from, key, &from_origins),
            FromFrame::Execute {
                key,
                document,
                tool,
                input,
            } => self.execute(from, key, document, tool, input),
            FromFrame::Cancel { key } => self.withdraw(from, key),
            FromFrame::Progress { call, awaits_user } => self.progress(from, call, awaits_user),
            FromFrame::Result { call, output } => self.result(from, call, output),
            FromFrame::Failure {
                call,
                error,
                detail,
                stack,
            } => self.failure(from, call, error, detail, stack),
            FromFrame::Hold { held } => self.hold(from, held),
            FromFrame::Loaded {} => self.loaded(from),
            FromFrame::Relaxed {} => self.relax(from),
            FromFrame::Note { note } => self.note(from, note),
        }
    }

    /// Whether a document may make a request now.
    fn admit(&mut self, from: DocumentId, bytes: usize) -> Result<(), DomError> {
        if let Some(blocked) = self
            .tree
            .get(from)
            .and_then(|document| document.policy.blocked())
        {
            return Err(blocked.into());
        }
        if self.budget.is_spent() {
            return Err(QuotaExceededError.because("The page makes WebMCP requests too quickly."));
        }
        self.budget.charge(bytes, 0);
        Ok(())
    }

    fn oversized(&mut self, from: DocumentId, key: Option<Key>, call: Option<CallId>) {
        if let Some(key) = key {
            self.settle(from, key, Err(too_long()));
        } else if let Some(call) = call {
            self.failure(from, call, too_long(), None, None);
        }
    }

    fn answer(&mut self, from: DocumentId, query: u64, text: String) {
        if let Some(place) = self.queries.iter().position(|&open| open == (query, from)) {
            self.queries.swap_remove(place);
            self.effects.push(Effect::Answer {
                query,
                text: Some(text),
            });
        }
    }

    fn drop_queries(&mut self, is_gone: impl Fn(DocumentId) -> bool) {
        let dropped = self.queries.extract_if(.., |(_, asked)| is_gone(*asked));
        self.effects
            .extend(dropped.map(|(query, _)| Effect::Answer { query, text: None }));
    }

    fn settle(&mut self, to: DocumentId, key: Key, result: Result<Option<String>, DomError>) {
        let (output, error) = match result {
            Ok(output) => (output, None),
            Err(error) => (None, Some(error)),
        };
        self.send(to, ToFrame::Settled { key, error, output });
    }

    /// A sleeper gets no messages. It is told what it has missed when it wakes.
    fn send(&mut self, to: DocumentId, message: ToFrame) {
        match self.tree.get(to).map(|document| document.token) {
            Some(Some(token)) => self.effects.push(Effect::Send(token, message)),
            Some(None) if wakes(&message) => self.wake(to),
            _ => {}
        }
    }

    fn wake(&mut self, sleeper: DocumentId) {
        if let Some((parent, step)) = self.tree.get(sleeper).and_then(|sleeper| sleeper.parent) {
            self.send(parent, ToFrame::Wake { slot: step.slot });
        }
    }
}

fn too_long() -> DomError {
    let limit = limits::MESSAGE_LENGTH >> 20;
    QuotaExceededError.because(format!("A tool's input or result can be {limit} MiB."))
}
