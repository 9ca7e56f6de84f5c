//! The documents of one top-level page.

use std::collections::{BTreeMap, HashSet};

use crate::policy::{Policy, Responses};
use crate::protocol::{Identity, Key, Note, Route, Slot, Step, Token};
use crate::registry::Registry;
use crate::sources::Sources;
use crate::{DocumentId, FrameSummary, Headers, Origin, PageSummary, ToolId, ToolKind};

#[derive(Debug)]
pub(crate) struct Document {
    pub id: DocumentId,
    /// `None` while it sleeps.
    pub token: Option<Token>,
    pub origin: Origin,
    pub url: String,
    /// The frame's name when the document arrived.
    pub name: String,
    pub parent: Option<(DocumentId, Step)>,
    /// No parent vouched for it, so the top document holds it without knowing.
    pub is_orphan: bool,
    pub children: BTreeMap<Slot, DocumentId>,
    pub policy: Policy,
    pub registry: Registry,
    /// A top document that is not complete. WebKit can call a load finished between the fetches of
    /// a module graph, before any of it has run.
    pub loading: bool,
    /// `waitForToolsUntil` is pending.
    pub held: bool,
    pub notes: Vec<Note>,
    /// The latest refused registrations, by name.
    pub refusals: Vec<(String, String)>,
    /// The tools of its last `getTools`, whose definitions it still has.
    pub listed: HashSet<ToolId>,
    /// The other documents whose tools it has listed.
    pub acquaintances: HashSet<DocumentId>,
    /// It has been asked for its frames' places, and has yet to answer.
    pub unsurveyed: bool,
    /// Its `getTools` requests that wait for those places.
    pub waiting_lists: Vec<(Key, Vec<Origin>)>,
}

#[derive(Debug, Default)]
pub(crate) struct FrameTree {
    /// Ids grow, so the top document is first and parents precede their children.
    documents: BTreeMap<DocumentId, Document>,
    pub responses: Responses,
    pub sources: Sources,
}

impl FrameTree {
    pub fn top(&self) -> Option<&Document> {
        self.documents.values().next()
    }

    pub fn get(&self, id: DocumentId) -> Option<&Document> {
        self.documents.get(&id)
    }

    pub fn get_mut(&mut self, id: DocumentId) -> Option<&mut Document> {
        self.documents.get_mut(&id)
    }

    pub fn child(&self, parent: DocumentId, slot: Slot) -> Option<&Document> {
        self.get(*self.get(parent)?.children.get(&slot)?)
    }

    /// Parents before their children.
    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        self.documents.values()
    }

    pub fn documents_mut(&mut self) -> impl Iterator<Item = &mut Document> {
        self.documents.values_mut()
    }

    /// Adds a document, or replaces the one with its id. No other may have its slot.
    pub fn insert(&mut self, document: Document) {
        if let Some((parent, step)) = document.parent
            && let Some(parent) = self.get_mut(parent)
        {
            parent.children.insert(step.slot, document.id);
        }
        self.documents.insert(document.id, document);
    }

    /// Takes out a document and everything below it.
    pub fn remove(&mut self, id: DocumentId) -> Vec<Document> {
        if let Some((parent, step)) = self.get(id).and_then(|document| document.parent)
            && let Some(parent) = self.get_mut(parent)
        {
            parent.children.remove(&step.slot);
        }
        let doomed: Vec<_> = self
            .descend(id)
            .iter()
            .map(|(document, _)| document.id)
            .collect();
        doomed
            .iter()
            .filter_map(|id| self.documents.remove(id))
            .collect()
    }

    /// Every document in tree order, with its depth.
    pub fn in_order(&self) -> Vec<(&Document, usize)> {
        self.top().map_or_default(|top| self.descend(top.id))
    }

    fn descend(&self, root: DocumentId) -> Vec<(&Document, usize)> {
        let mut found = Vec::new();
        let mut stack = vec![(root, 0)];
        while let Some((id, depth)) = stack.pop() {
            if let Some(document) = self.get(id) {
                stack.extend(
                    document
                        .children
                        .values()
                        .rev()
                        .map(|&child| (child, depth + 1)),
                );
                found.push((document, depth));
            }
        }
        found
    }

    pub fn route(&self, from: DocumentId, to: DocumentId) -> Route {
        let (here, there) = (self.path(from), self.path(to));
        let shared = here.iter().zip(&there).take_while(|(a, b)| a == b).count();
        Route {
            document: to,
            up: here.len() - shared,
            down: there[shared..].to_vec(),
        }
    }

    fn path(&self, id: DocumentId) -> Vec<Step> {
        let parent_of = |id| self.get(id)?.parent;
        let links = std::iter::successors(parent_of(id), |&(parent, _)| parent_of(parent));
        let mut steps: Vec<_> = links.map(|(_, step)| step).collect();
        steps.reverse();
        steps
    }

    pub fn summary(&self) -> PageSummary {
        let frames = self
            .in_order()
            .into_iter()
            .map(|(document, depth)| document.summary(depth));
        PageSummary {
            frames: frames.collect(),
        }
    }
}

impl Document {
    /// A sleeper with no parent.
    pub fn new(id: DocumentId, identity: &Identity, headers: &[Headers]) -> Self {
        let origin = Origin::parse(&identity.origin).unwrap_or(Origin::Opaque(id.0));
        let trustworthy = origin.is_trustworthy() || matches!(origin, Origin::Opaque(_));
        Self {
            id,
            token: None,
            policy: Policy::new(&origin, identity.secure && trustworthy, headers),
            origin,
            url: identity.url.clone(),
            name: identity.name.clone(),
            parent: None,
            is_orphan: false,
            children: BTreeMap::new(),
            registry: Registry::default(),
            loading: false,
            held: false,
            notes: Vec::new(),
            refusals: Vec::new(),
            listed: HashSet::new(),
            acquaintances: HashSet::new(),
            unsurveyed: false,
            waiting_lists: Vec::new(),
        }
    }

    fn summary(&self, depth: usize) -> FrameSummary {
        let tools = self.registry.entries().map(|entry| &entry.tool);
        let tools: Vec<_> = tools
            .filter(|tool| tool.kind != ToolKind::PlainForm)
            .cloned()
            .collect();
        // Pages that try both APIs are fine.
        let applies = |note: &&Note| tools.is_empty() || **note == Note::UndescribedForm;
        let notes = self.notes.iter().filter(applies).map(Note::to_string);
        let refusals = self
            .refusals
            .iter()
            .map(|(name, why)| format!("\"{name}\" was refused. {why}"));
        FrameSummary {
            document: self.id,
            origin: self.origin.clone(),
            url: self.url.clone(),
            depth,
            blocked: self.policy.blocked(),
            notes: notes.chain(refusals).collect(),
            tools,
        }
    }
}
