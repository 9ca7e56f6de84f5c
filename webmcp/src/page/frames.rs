//! How documents enter and leave a tab's frame tree.

use std::collections::HashMap;
use std::time::{Duration, Instant, UNIX_EPOCH};

use super::{Effect, Page};
use crate::protocol::{Adoption, FromFrame, Hello, Identity, Slot, Step, ToFrame, Token};
use crate::tree::{Document, FrameTree};
use crate::{Blocked, Change, DocumentId, Headers, Origin, limits};

/// More than the engine keeps, so a page that returns is always found.
const CACHED_PAGES: usize = 6;

/// A subframe's document that has announced itself, with what it has said since.
#[derive(Debug)]
pub(super) struct Arrival {
    identity: Identity,
    /// When it began to load.
    started: Instant,
    backlog: Vec<FromFrame>,
    /// Its parent may have gone without adopting it, so the page does not wait for it.
    pub overdue: bool,
}

impl Page {
    /// The engine has the response for a frame's next document.
    pub fn response(&mut self, url: &str, top: bool, headers: Headers) {
        if top {
            self.next_headers = headers;
        } else {
            self.tree.responses.record(url, headers, Instant::now());
        }
    }

    /// The engine has replaced the top document.
    pub fn committed(&mut self) {
        self.retire();
        self.tree = FrameTree::default();
        self.headers = std::mem::take(&mut self.next_headers);
    }

    /// Every document is gone for good, as after a crash. `cause` ends the calls in flight.
    pub fn clear(&mut self, cause: &crate::Outcome) {
        self.end_agent_calls(cause);
        self.retire();
        while let Some(tree) = self.cached.pop_front() {
            self.discard(&tree);
        }
    }

    pub(super) fn receive_from_newcomer(&mut self, token: Token, message: FromFrame) {
        let Some(arrival) = self.lobby.get_mut(&token) else {
            if let FromFrame::Hello(hello) = message {
                self.hello(token, hello);
            }
            return;
        };
        match message {
            FromFrame::Bye { .. } => self.disown(token),
            FromFrame::Orphaned {} => self.shelter(token),
            message => {
                arrival.backlog.push(message);
                if arrival.backlog.len() > limits::BACKLOG {
                    self.shelter(token);
                }
            }
        }
    }

    pub(super) fn receive_from_cache(&mut self, from: DocumentId, message: &FromFrame) {
        let resumes = match message {
            FromFrame::Resume {} => true,
            FromFrame::Bye { persisted: false } => false,
            _ => return,
        };
        let place = self.cached.iter().position(|tree| tree.get(from).is_some());
        let Some(tree) = place.and_then(|place| self.cached.remove(place)) else {
            return;
        };
        if resumes {
            // A frame can wake in its `pageshow`, before any other has resumed.
            let lobby = std::mem::take(&mut self.lobby);
            self.retire();
            self.lobby = lobby;
            for document in tree.documents() {
                self.timeline
                    .record_all(Change::Registered, &document.registry);
            }
            self.tree = tree;
            if let Some(top) = self.tree.top() {
                self.land(top.id);
            }
        } else {
            self.discard(&tree);
        }
    }

    fn hello(&mut self, token: Token, hello: Hello) {
        if hello.top {
            self.retire();
            let headers = std::slice::from_ref(&self.headers);
            let mut document = Document::new(DocumentId::next(), &hello.identity, headers);
            document.token = Some(token);
            document.loading = true;
            self.place(document, Vec::new());
        } else {
            let arrival = Arrival::new(hello.identity, instant_at(hello.started));
            self.lobby.insert(token, arrival);
        }
    }

    fn subframe(&self, id: DocumentId, arrival: &Arrival) -> Document {
        let Arrival {
            identity, started, ..
        } = arrival;
        let headers = self.tree.responses.since(&identity.url, *started);
        Document::new(id, identity, &headers)
    }

    pub(super) fn adopt(&mut self, parent: DocumentId, mut element: Adoption) {
        let token = element.sleeper.is_none().then_some(element.child);
        let arrival = match element.sleeper.take() {
            Some(identity) => Some(Arrival::new(identity, Instant::now())),
            None => self.lobby.remove(&element.child),
        };
        let Some(arrival) = arrival else {
            return;
        };
        let previous = self.tree.child(parent, element.step.slot);
        let waker = previous
            .filter(|previous| element.woke && previous.token.is_none())
            .map(|sleeper| sleeper.id);
        if let Some(previous) = previous.filter(|_| waker.is_none()) {
            self.remove(previous.id);
        }
        let mut child = self.subframe(waker.unwrap_or_else(DocumentId::next), &arrival);
        child.token = token;
        child.parent = Some((parent, element.step));
        if let Some(parent) = self.tree.get(parent) {
            // To the engine every file is opaque, so only the parent knows of a sandbox around one.
            let is_sandboxed = element.is_opaque() || matches!(parent.origin, Origin::Opaque(_));
            if is_sandboxed && child.origin.as_str() == "file://" {
                child.origin = Origin::Opaque(child.id.0);
            }
            child
                .policy
                .inherit(&child.origin, (&parent.policy, &parent.origin), &element);
        }
        // The first document of an origin settles its isolation for the whole page. A sleeper's
        // account can be forged, but only by a document of its origin.
        if let Some(peer) = self
            .tree
            .documents()
            .find(|peer| peer.origin == child.origin)
        {
            child.policy.origin_keyed = peer.policy.origin_keyed;
        }
        self.place(child, arrival.backlog);
        self.answer_lists();
    }

    pub(super) fn disown(&mut self, child: Token) {
        if self.lobby.remove(&child).is_some() {
            self.revision += 1;
            self.effects.push(Effect::Forget(child));
        }
    }

    /// Gives a document that no parent vouches for a place without tools, so that its requests end.
    fn shelter(&mut self, token: Token) {
        let (Some(arrival), Some(top)) = (self.lobby.remove(&token), self.tree.top()) else {
            return;
        };
        let Some(slot) = (0..=Slot::MAX)
            .rev()
            .find(|slot| !top.children.contains_key(slot))
        else {
            return;
        };
        let mut orphan = self.subframe(DocumentId::next(), &arrival);
        orphan.token = Some(token);
        orphan.is_orphan = true;
        orphan.parent = Some((top.id, Step { slot, index: None }));
        orphan.policy.denial = Some(Blocked::ParentBlocked);
        self.place(orphan, arrival.backlog);
    }

    fn place(&mut self, document: Document, backlog: Vec<FromFrame>) {
        let (id, token) = (document.id, document.token);
        let refusal = document.policy.blocked().map(Into::into);
        self.tokens.extend(token.map(|token| (token, id)));
        let has_woken = self.tree.get(id).is_some();
        self.tree.insert(document);
        self.revision += 1;
        if let Some(refusal) = refusal {
            self.send(id, ToFrame::Verdict { refusal });
        }
        for message in self.tree.sources.messages() {
            self.send(id, message);
        }
        if has_woken {
            self.collect_from(id);
        } else {
            self.land(id);
        }
        if let Some(token) = token {
            for message in backlog {
                self.route(token, message);
            }
        }
    }

    pub(super) fn survey(&mut self, from: DocumentId, frames: &[Step]) {
        let Some(parent) = self.tree.get_mut(from) else {
            return;
        };
        parent.unsurveyed = false;
        let live: HashMap<_, _> = frames.iter().map(|step| (step.slot, *step)).collect();
        for (slot, child) in parent.children.clone() {
            match (live.get(&slot), self.tree.get_mut(child)) {
                (Some(&step), Some(child)) => child.parent = Some((from, step)),
                (None, Some(child)) if child.is_orphan => {}
                _ => self.remove(child),
            }
        }
        self.lose_frames(|parent, slot| parent == from && !live.contains_key(&slot));
        self.answer_lists();
    }

    pub(super) fn loaded(&mut self, from: DocumentId) {
        if let Some(document) = self.tree.get_mut(from) {
            document.loading = false;
            self.revision += 1;
        }
    }

    pub(super) fn bye(&mut self, from: DocumentId, persisted: bool) {
        match self.tree.get(from).and_then(|document| document.parent) {
            // A cached subframe goes with its top document.
            Some(_) if persisted => {}
            Some((parent, _)) => {
                self.remove(from);
                // Only the parent knows whether the frame went too, which a call may be waiting to hear.
                if !self.calls.is_empty() {
                    self.send(parent, ToFrame::Survey);
                }
                self.answer_lists();
            }
            None => {
                self.retire();
                if !persisted && let Some(tree) = self.cached.pop_back() {
                    self.discard(&tree);
                }
            }
        }
    }

    /// Takes a subframe's document out of the page, with all below it.
    fn remove(&mut self, id: DocumentId) {
        let removed = self.tree.remove(id);
        for arrival in self.lobby.values_mut() {
            arrival.overdue = true;
        }
        self.revision += 1;
        for document in &removed {
            self.forget(document.token);
            for viewer in self.tree.documents_mut() {
                if let Some(token) = viewer.token
                    && viewer.acquaintances.remove(&document.id)
                {
                    let gone = ToFrame::Gone {
                        document: document.id,
                    };
                    self.effects.push(Effect::Send(token, gone));
                }
            }
            self.drop_queries(|asked| asked == document.id);
            self.announce_loss(&document.registry);
            self.end_page_calls(document.id);
            self.follow_agent_calls(document, document.id == id);
        }
    }

    /// Sets the current page aside. The engine does not say when it drops a cached page.
    fn retire(&mut self) {
        for (token, _) in self.lobby.drain() {
            self.effects.push(Effect::Forget(token));
        }
        self.drop_queries(|_| true);
        self.revision += 1;
        if self.tree.top().is_none() {
            return;
        }
        let tree = std::mem::take(&mut self.tree);
        for document in tree.documents() {
            self.timeline.record_all(Change::Lost, &document.registry);
            self.follow_agent_calls(document, document.parent.is_none());
        }
        self.cached.push_back(tree);
        if self.cached.len() > CACHED_PAGES
            && let Some(oldest) = self.cached.pop_front()
        {
            self.discard(&oldest);
        }
    }

    fn discard(&mut self, tree: &FrameTree) {
        for document in tree.documents() {
            self.forget(document.token);
            self.end_page_calls(document.id);
        }
    }

    fn forget(&mut self, token: Option<Token>) {
        if let Some(token) = token {
            self.tokens.remove(&token);
            self.effects.push(Effect::Forget(token));
        }
    }
}

/// The wall clock jumps, as over a suspend, so a relay's time is good only as it comes.
fn instant_at(unix_ms: f64) -> Instant {
    let now = Instant::now();
    let then = Duration::try_from_secs_f64(unix_ms / 1000.0).unwrap_or_default();
    let age = UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .saturating_sub(then);
    now.checked_sub(age).unwrap_or(now)
}

impl Arrival {
    fn new(identity: Identity, started: Instant) -> Self {
        Self {
            identity,
            started,
            backlog: Vec::new(),
            overdue: false,
        }
    }
}
