//! How documents enter and leave a tab's frame tree.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{Effect, Page};
use crate::policy::Policy;
use crate::protocol::{Adoption, FromFrame, Hello, Slot, Step, ToFrame, Token};
use crate::registry::Registry;
use crate::tree::{Document, FrameTree};
use crate::{Blocked, Change, DocumentId, Headers, Origin, limits};

/// More than the engine keeps, so a page that returns is always found.
const CACHED_PAGES: usize = 6;

/// A subframe's document that has announced itself, with what it has said since.
#[derive(Debug)]
pub(super) struct Arrival {
    hello: Hello,
    headers: Vec<Headers>,
    backlog: Vec<FromFrame>,
    /// Its parent may have gone without adopting it, so the page does not wait for it.
    pub overdue: bool,
}

impl Page {
    /// The engine has the response for a frame's next document.
    pub fn response(&mut self, url: &str, top: bool, headers: Headers) {
        if top {
            self.responses.record_top(headers);
        } else {
            self.responses.record_subframe(url, headers);
        }
    }

    /// The engine has replaced the top document.
    pub fn committed(&mut self) {
        self.retire();
        self.responses.commit_top();
        self.style_sheets.clear();
        self.declares_roots = false;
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
            self.retire();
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
            let headers = self.responses.claim_top();
            let document = Arrival::new(hello, headers).document(token);
            self.place(document, Vec::new());
        } else {
            let headers = self.responses.claim_subframe(&hello.url);
            self.lobby.insert(token, Arrival::new(hello, headers));
        }
    }

    pub(super) fn adopt(&mut self, parent: DocumentId, element: &Adoption) {
        let Some(arrival) = self.lobby.remove(&element.child) else {
            return;
        };
        let previous = self
            .tree
            .get(parent)
            .and_then(|parent| parent.children.get(&element.step.slot));
        if let Some(&previous) = previous {
            self.remove(previous);
        }
        let mut child = arrival.document(element.child);
        child.parent = Some((parent, element.step));
        if let Some(parent) = self.tree.get(parent) {
            // To the engine every file is opaque, so only the parent knows of a sandbox around one.
            let is_sandboxed = element.is_opaque() || matches!(parent.origin, Origin::Opaque(_));
            if is_sandboxed && child.origin.as_str() == "file://" {
                child.origin = Origin::Opaque(child.id.0);
            }
            child
                .policy
                .inherit(&child.origin, (&parent.policy, &parent.origin), element);
        }
        // The first document of an origin settles its isolation for the whole page.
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
        let mut orphan = arrival.document(token);
        orphan.parent = Some((top.id, Step { slot, index: None }));
        orphan.policy.denial = Some(Blocked::ParentBlocked);
        self.place(orphan, arrival.backlog);
    }

    fn place(&mut self, document: Document, backlog: Vec<FromFrame>) {
        let (id, token) = (document.id, document.token);
        let refusal = document.policy.blocked().map(Into::into);
        self.tokens.insert(token, id);
        self.tree.insert(document);
        self.revision += 1;
        if let Some(refusal) = refusal {
            self.send(id, ToFrame::Verdict { refusal });
        }
        if self.declares_roots {
            self.send(id, ToFrame::DeclaredRoots);
        }
        for (url, css) in self.style_sheets.clone() {
            self.send(id, ToFrame::StyleSheet { url, css });
        }
        self.land(id);
        for message in backlog {
            self.route(token, message);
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
                if let Some(parent) = self.tree.get_mut(parent) {
                    parent.unsurveyed = true;
                }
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
                if viewer.acquaintances.remove(&document.id) {
                    let gone = ToFrame::Gone {
                        document: document.id,
                    };
                    self.effects.push(Effect::Send(viewer.token, gone));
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
        let tree = std::mem::take(&mut self.tree);
        if tree.top().is_none() {
            return;
        }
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

    fn forget(&mut self, token: Token) {
        self.tokens.remove(&token);
        self.effects.push(Effect::Forget(token));
    }
}

impl Arrival {
    fn new(hello: Hello, headers: Vec<Headers>) -> Self {
        Self {
            hello,
            headers,
            backlog: Vec::new(),
            overdue: false,
        }
    }

    fn document(&self, token: Token) -> Document {
        let id = DocumentId::next();
        let Hello {
            origin,
            url,
            secure,
            name,
            ..
        } = &self.hello;
        let origin = Origin::parse(origin).unwrap_or(Origin::Opaque(id.0));
        let trustworthy = origin.is_trustworthy() || matches!(origin, Origin::Opaque(_));
        Document {
            id,
            token,
            policy: Policy::new(&origin, *secure && trustworthy, &self.headers),
            origin,
            url: url.clone(),
            name: name.clone(),
            parent: None,
            children: BTreeMap::new(),
            registry: Registry::default(),
            loading: self.hello.top,
            held: false,
            notes: Vec::new(),
            refusals: Vec::new(),
            listed: HashSet::new(),
            acquaintances: HashSet::new(),
            unsurveyed: false,
            waiting_lists: Vec::new(),
        }
    }
}
