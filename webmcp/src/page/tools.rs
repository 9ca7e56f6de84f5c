//! Registering and listing tools, and telling documents of changes.

use std::collections::HashSet;

use serde_json::Value;

use super::{Effect, Page};
use crate::protocol::{DomError, Key, ListedTool, Note, Registration, ToFrame};
use crate::registry::{self, Entry, Registry};
use crate::tree::Document;
use crate::{Blocked, Change, DocumentId, Origin, Tool, ToolId, ToolKind};

const REFUSALS_KEPT: usize = 10;

impl Page {
    /// <https://webmachinelearning.github.io/webmcp/#dom-modelcontext-registertool>
    pub(super) fn register(&mut self, from: DocumentId, request: Registration) {
        let key = request.key;
        // The browser's own tools owe nothing to the page's policy.
        let admitted = match request.kind {
            ToolKind::PlainForm => Ok(()),
            _ => self.admit(from, registry::size_of_request(&request)),
        };
        let result = admitted.and_then(|()| self.add(from, request));
        self.settle(from, key, result.map(|()| None));
    }

    fn add(&mut self, from: DocumentId, request: Registration) -> Result<(), DomError> {
        let Some(document) = self.tree.get_mut(from) else {
            return Ok(());
        };
        let (tab, kind, origin) = (self.tab, request.kind, document.origin.clone());
        let name = format!("{:.140}", request.name);
        let added = match document.registry.check_identity(&request) {
            Ok(()) if request.doomed => return Ok(()),
            Ok(()) => {
                let make = |definition, provenance| Tool {
                    id: ToolId::next(),
                    tab,
                    document: from,
                    origin,
                    kind,
                    definition,
                    provenance,
                };
                document
                    .registry
                    .insert(request, make)
                    .map(|entry| entry.tool.id)
            }
            Err(error) => Err(error),
        };
        if kind != ToolKind::PlainForm {
            document.refusals.retain(|(refused, _)| *refused != name);
            if let Err(error) = &added {
                document.refusals.insert(0, (name, error.message.clone()));
                document.refusals.truncate(REFUSALS_KEPT);
            }
            self.revision += 1;
        }
        let id = added?;
        if let Some(entry) = self
            .tree
            .get(from)
            .and_then(|document| document.registry.get(id))
        {
            self.timeline.record(Change::Registered, &entry.tool);
            let changes = self.changes(|viewer| entry.is_visible_to(&viewer.origin));
            self.effects.extend(changes);
        }
        Ok(())
    }

    pub(super) fn unregister(&mut self, from: DocumentId, key: Key) {
        if let Some(entry) = self
            .tree
            .get_mut(from)
            .and_then(|document| document.registry.remove(key))
        {
            self.revision += 1;
            self.timeline.record(Change::Unregistered, &entry.tool);
            let changes = self.changes(|viewer| entry.is_visible_to(&viewer.origin));
            self.effects.extend(changes);
        }
    }

    /// Fires one `toolchange` in each document that could see any of these tools.
    pub(super) fn announce_loss(&mut self, lost: &Registry) {
        self.timeline.record_all(Change::Lost, lost);
        let changes = self.changes(|viewer| {
            lost.entries()
                .any(|entry| entry.is_visible_to(&viewer.origin))
        });
        self.effects.extend(changes);
    }

    fn changes(&self, concerns: impl Fn(&Document) -> bool) -> Vec<Effect> {
        let viewers = self.tree.in_order().into_iter().map(|(viewer, _)| viewer);
        viewers
            .filter(|viewer| viewer.policy.blocked().is_none() && concerns(viewer))
            .filter_map(|viewer| Some(Effect::Send(viewer.token?, ToFrame::ToolChange)))
            .collect()
    }

    /// <https://webmachinelearning.github.io/webmcp/#dom-modelcontext-gettools>
    pub(super) fn list(&mut self, from: DocumentId, key: Key, from_origins: &[String]) {
        let admitted = self.admit(from, from_origins.iter().map(String::len).sum());
        let wanted = match admitted.and_then(|()| registry::trustworthy_origins(from_origins)) {
            Ok(wanted) => wanted,
            Err(error) => return self.settle(from, key, Err(error)),
        };
        let Some(viewer) = self.tree.get_mut(from) else {
            return;
        };
        viewer.waiting_lists.push((key, wanted));
        // A viewer finds the windows in another origin by their places, so those must be up to date.
        let origin = viewer.origin.clone();
        let awake = self.tree.documents().filter(|it| it.token.is_some());
        let parents = HashSet::<_>::from_iter(awake.filter_map(|child| Some(child.parent?.0)));
        for parent in self.tree.documents_mut() {
            // Its own survey gives the frames that have just started the time to be adopted.
            let is_unsure = (parent.origin != origin && parents.contains(&parent.id))
                || (parent.id == from && !self.lobby.is_empty());
            let can_answer = parent.policy.runs_scripts && !parent.unsurveyed;
            if let Some(token) = parent.token.filter(|_| is_unsure && can_answer) {
                parent.unsurveyed = true;
                self.effects.push(Effect::Send(token, ToFrame::Survey));
            }
        }
        self.answer_lists();
    }

    pub(super) fn answer_lists(&mut self) {
        if self.tree.documents().any(|parent| parent.unsurveyed) {
            return;
        }
        let waiting = Vec::from_iter(self.tree.documents_mut().flat_map(|viewer| {
            let id = viewer.id;
            viewer.waiting_lists.drain(..).map(move |list| (id, list))
        }));
        for (viewer, (key, wanted)) in waiting {
            self.answer_list(viewer, key, &wanted);
        }
    }

    fn answer_list(&mut self, from: DocumentId, key: Key, wanted: &[Origin]) {
        let Some(viewer) = self.tree.get(from) else {
            return;
        };
        let mut entries: Vec<&Entry> = Vec::new();
        let mut routes = Vec::new();
        for (owner, _) in self.tree.in_order() {
            if owner.origin == viewer.origin || wanted.contains(&owner.origin) {
                let before = entries.len();
                entries.extend(owner.registry.entries().filter(|entry| {
                    entry.is_visible_to(&viewer.origin) && is_listable(&entry.tool)
                }));
                if entries.len() > before && owner.id != from {
                    routes.push(self.tree.route(from, owner.id));
                }
            }
        }
        entries.sort_by_key(|entry| &entry.tool.definition.name);
        let order: Vec<_> = entries.iter().map(|entry| entry.tool.id).collect();
        entries.retain(|entry| !viewer.listed.contains(&entry.tool.id));
        self.budget
            .charge(entries.iter().map(|entry| entry.bytes).sum(), order.len());
        let fresh: Vec<_> = entries.iter().map(|entry| listed(&entry.tool)).collect();

        if let Some(viewer) = self.tree.get_mut(from) {
            if !fresh.is_empty() || order.len() != viewer.listed.len() {
                viewer.listed = order.iter().copied().collect();
            }
            viewer
                .acquaintances
                .extend(routes.iter().map(|route| route.document));
        }
        self.send(
            from,
            ToFrame::Listed {
                key,
                order,
                fresh,
                routes,
            },
        );
    }

    /// Scrolls to a form tool and outlines it for a moment. Any other tool has nothing to show.
    pub fn highlight(&mut self, tool: &Tool) {
        let owner = self.tree.get(tool.document);
        if let Some(entry) = owner.and_then(|owner| owner.registry.get(tool.id)) {
            self.send(tool.document, ToFrame::Highlight { key: entry.key });
        }
    }

    pub(super) fn hold(&mut self, from: DocumentId, held: bool) {
        if let Some(document) = self.tree.get_mut(from) {
            document.held = held && document.policy.blocked().is_none();
            self.revision += 1;
        }
    }

    /// WebKit lets `document.domain` relax the origin, so the document is no longer isolated.
    pub(super) fn relax(&mut self, from: DocumentId) {
        let Some(document) = self.tree.get_mut(from) else {
            return;
        };
        document.policy.domain_relaxed = true;
        document.held = false;
        let lost = std::mem::take(&mut document.registry);
        let refusal = Blocked::DomainRelaxed.into();
        self.revision += 1;
        self.send(from, ToFrame::Verdict { refusal });
        self.announce_loss(&lost);
    }

    pub(super) fn note(&mut self, from: DocumentId, note: Note) {
        if let Some(document) = self.tree.get_mut(from)
            && !document.notes.contains(&note)
        {
            document.notes.push(note);
            self.revision += 1;
        }
    }
}

/// Chromium leaves out a tool whose schema came to a primitive.
fn is_listable(tool: &Tool) -> bool {
    let schema = tool.definition.input_schema.as_ref();
    schema.is_none_or(|schema| schema.is_object() || schema.is_array())
}

fn listed(tool: &Tool) -> ListedTool {
    let definition = &tool.definition;
    ListedTool {
        id: tool.id,
        document: tool.document,
        origin: tool.origin.to_string(),
        name: definition.name.clone(),
        title: definition.title.clone(),
        description: definition.description.clone(),
        input_schema: definition.input_schema.as_ref().map(Value::to_string),
        output_schema: definition.output_schema.as_ref().map(Value::to_string),
        annotations: definition.annotations,
    }
}
