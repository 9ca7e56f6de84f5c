//! The life of a call, from a page or from the browser's agent. Every call ends exactly once.

use std::sync::Arc;
use std::time::Instant;

use super::{Effect, Page, PageCall, too_long};
use crate::protocol::ErrorName::{
    AbortError, DataError, InvalidStateError, NotFoundError, QuotaExceededError,
};
use crate::protocol::{DomError, ErrorName, Key, Slot, ToFrame};
use crate::tree::Document;
use crate::{CallId, DocumentId, Origin, Outcome, Status, Tool, ToolId, ToolKind, limits};

/// How much of a page's own input and result the log keeps.
const LOGGED_BYTES: usize = 4096;

#[derive(Debug)]
pub(super) struct Call {
    tool: Arc<Tool>,
    /// `None` for the browser's agent.
    caller: Option<Caller>,
    stage: Stage,
    /// Where its form was submitted to, without query or fragment.
    action: Option<String>,
}

#[derive(Debug)]
struct Caller {
    document: DocumentId,
    origin: Origin,
    key: Key,
    input: String,
    started: Instant,
}

#[derive(Debug, PartialEq)]
enum Stage {
    Sent,
    Running,
    AwaitingUser,
    /// The call navigated, and the next document there holds its result.
    Navigating(Destination),
    /// That document has been asked for its JSON-LD.
    Collecting(DocumentId),
}

#[derive(Debug, PartialEq)]
enum Destination {
    Top,
    Frame(DocumentId, Slot),
}

impl Destination {
    fn of(document: &Document) -> Self {
        document
            .parent
            .map_or(Self::Top, |(parent, step)| Self::Frame(parent, step.slot))
    }
}

impl Call {
    /// The one document whose word on this call counts.
    fn reporter(&self) -> Option<DocumentId> {
        match self.stage {
            Stage::Navigating(_) => None,
            Stage::Collecting(document) => Some(document),
            _ => Some(self.tool.document),
        }
    }
}

impl Page {
    /// Starts a call by the browser's agent, which may use every registered tool.
    pub fn call(&mut self, call: CallId, tool: &Tool, input: String) {
        let entry = self
            .tree
            .get(tool.document)
            .and_then(|owner| owner.registry.get(tool.id));
        let started = match entry.map(|entry| (entry.tool.clone(), entry.key)) {
            Some((tool, key)) => self.start(call, tool, key, None, input),
            None => Err(NotFoundError.because("The tool is no longer registered, so nothing ran.")),
        };
        if let Err(error) = started {
            let outcome = Outcome::error(Status::Failed, error.message);
            self.effects.push(Effect::Outcome {
                call,
                outcome,
                last: true,
            });
        }
    }

    /// Ends a call and aborts the tool's signal.
    pub fn cancel(&mut self, call: CallId) {
        self.abort(
            call,
            Outcome::error(Status::Cancelled, "The caller cancelled the call."),
        );
    }

    /// The user or the agent is taking the tab elsewhere, so the next page is no call's result.
    pub fn leaving(&mut self) {
        for id in self.agent_calls(|_| true) {
            let waiting = self
                .calls
                .get(&id)
                .is_some_and(|call| call.stage == Stage::AwaitingUser);
            let outcome = if waiting {
                unsubmitted()
            } else {
                unknown("The tab was navigated")
            };
            self.abort(id, outcome);
        }
    }

    /// The top frame's navigation ended with no new document. `cause` is `None` when the server
    /// meant it so, as with status 204.
    pub fn navigation_dropped(&mut self, cause: Option<&str>) {
        for id in self.agent_calls(|call| call.stage == Stage::Navigating(Destination::Top)) {
            let failed = |cause| unknown(&format!("The navigation failed ({cause})"));
            self.end(id, cause.map_or(Outcome::completed(None), failed), None);
        }
    }

    /// Some subframe's request for `url` was answered with no document. The engine does not say whose.
    pub fn frame_navigation_dropped(&mut self, url: &str) {
        let asked_for_it = |call: &Call| {
            matches!(call.stage, Stage::Navigating(Destination::Frame(..)))
                && call.action.as_deref() == Some(without_query(url))
        };
        for id in self.agent_calls(asked_for_it) {
            self.end(id, Outcome::completed(None), None);
        }
    }

    /// <https://webmachinelearning.github.io/webmcp/#dom-modelcontext-executetool>
    pub(super) fn execute(
        &mut self,
        from: DocumentId,
        key: Key,
        owner: DocumentId,
        tool: ToolId,
        input: Option<String>,
    ) {
        let admitted = self.admit(from, input.as_ref().map_or(0, String::len));
        let Some(input) = input else {
            return self.settle(from, key, admitted.map(|()| None));
        };
        let started = admitted.and_then(|()| {
            let (Some(viewer), Some(owner)) = (self.tree.get(from), self.tree.get(owner)) else {
                return Err(
                    InvalidStateError.because("The tool's document is not part of this page.")
                );
            };
            let entry = owner
                .registry
                .get(tool)
                .filter(|entry| entry.is_visible_to(&viewer.origin));
            let entry =
                entry.ok_or_else(|| NotFoundError.because("The tool is not registered."))?;
            if self.requests.contains_key(&(from, key)) {
                return Err(InvalidStateError.because("The request is already running."));
            }
            let caller = Caller {
                document: from,
                origin: viewer.origin.clone(),
                key,
                input: excerpt(&input),
                started: Instant::now(),
            };
            self.start(
                CallId::next(),
                entry.tool.clone(),
                entry.key,
                Some(caller),
                input,
            )
        });
        if let Err(error) = started {
            self.settle(from, key, Err(error));
        }
    }

    fn start(
        &mut self,
        call: CallId,
        tool: Arc<Tool>,
        key: Key,
        caller: Option<Caller>,
        input: String,
    ) -> Result<(), DomError> {
        if self.calls.len() >= limits::CALLS_PER_TAB {
            let limit = limits::CALLS_PER_TAB;
            return Err(
                QuotaExceededError.because(format!("A tab can have {limit} calls running."))
            );
        }
        if input.len() > limits::MESSAGE_LENGTH {
            return Err(too_long());
        }
        if !input.trim_start().starts_with(['{', '[']) {
            return Err(DataError.because("A tool's input must be a JSON object."));
        }
        let is_form = matches!(tool.kind, ToolKind::WaitingForm | ToolKind::AutoSubmitForm);
        if is_form
            && self
                .tree
                .get(tool.document)
                .is_some_and(|owner| !owner.policy.submits_forms)
        {
            return Err(
                ErrorName::OperationError.because("The form is in a sandbox without allow-forms.")
            );
        }
        if let Some(caller) = &caller {
            self.requests.insert((caller.document, caller.key), call);
        }
        self.send(tool.document, ToFrame::Invoke { call, key, input });
        self.calls.insert(
            call,
            Call {
                tool,
                caller,
                stage: Stage::Sent,
                action: None,
            },
        );
        Ok(())
    }

    pub(super) fn withdraw(&mut self, from: DocumentId, key: Key) {
        if let Some(&call) = self.requests.get(&(from, key)) {
            self.cancel(call);
        }
    }

    pub(super) fn progress(&mut self, from: DocumentId, id: CallId, awaits_user: bool) {
        let Some(call) = self.reported(from, id).filter(|call| call.caller.is_none()) else {
            return;
        };
        match (&call.stage, call.tool.kind) {
            (Stage::Sent, ToolKind::PlainForm) => self.end(id, Outcome::awaiting_user(), None),
            (Stage::Sent, ToolKind::WaitingForm) if awaits_user => {
                call.stage = Stage::AwaitingUser;
                let outcome = Outcome::awaiting_user();
                self.effects.push(Effect::Outcome {
                    call: id,
                    outcome,
                    last: false,
                });
            }
            (Stage::Sent | Stage::AwaitingUser, _) => call.stage = Stage::Running,
            _ => {}
        }
    }

    pub(super) fn result(&mut self, from: DocumentId, id: CallId, output: Option<String>) {
        if self.reported(from, id).is_some() {
            self.end(id, Outcome::completed(output), None);
        }
    }

    pub(super) fn failure(
        &mut self,
        from: DocumentId,
        id: CallId,
        error: DomError,
        detail: Option<String>,
        stack: Option<String>,
    ) {
        if self.reported(from, id).is_some() {
            let status = match error.name {
                ErrorName::AbortError => Status::Cancelled,
                ErrorName::DataError => Status::Invalid,
                _ => Status::Failed,
            };
            let cause = detail.unwrap_or_else(|| error.message.clone());
            let outcome = Outcome {
                stack,
                ..Outcome::error(status, cause)
            };
            self.end(id, outcome, Some(error));
        }
    }

    /// A page that called gets `null` now. The agent waits for the page that the form leads to.
    pub(super) fn submitted(&mut self, from: DocumentId, id: CallId, target: &str, action: &str) {
        let destination = self.target(from, target);
        match (self.reported(from, id), destination) {
            (Some(call), Some(destination)) if call.caller.is_none() => {
                call.stage = Stage::Navigating(destination);
                call.action = Some(without_query(action).into());
            }
            (Some(_), _) => self.end(id, Outcome::completed(None), None),
            (None, _) => {}
        }
    }

    /// The frame that a form's `target` names, unless that is a new window.
    fn target(&self, from: DocumentId, target: &str) -> Option<Destination> {
        let own = self.tree.get(from)?;
        let document = match target.to_ascii_lowercase().as_str() {
            "" | "_self" => own,
            "_parent" => own
                .parent
                .and_then(|(parent, _)| self.tree.get(parent))
                .unwrap_or(own),
            "_top" => self.tree.top()?,
            _ => self
                .tree
                .documents()
                .find(|document| document.name == target)?,
        };
        Some(Destination::of(document))
    }

    /// A new document has arrived, and may be where calls were heading.
    pub(super) fn land(&mut self, id: DocumentId) {
        let Some(document) = self.tree.get(id) else {
            return;
        };
        let here = Stage::Navigating(Destination::of(document));
        let (origin, runs_scripts) = (document.origin.clone(), document.policy.runs_scripts);
        for call_id in self.agent_calls(|call| call.stage == here) {
            match self.calls.get_mut(&call_id) {
                Some(call) if call.tool.origin == origin && runs_scripts => {
                    call.stage = Stage::Collecting(id);
                }
                Some(call) if call.tool.origin == origin => {
                    self.end(call_id, Outcome::completed(None), None);
                }
                _ => self.end(call_id, unknown("The page went to another origin"), None),
            }
        }
        self.collect_from(id);
    }

    /// Asks a document for the results that it holds. A sleeper is woken, and then asked again.
    pub(super) fn collect_from(&mut self, id: DocumentId) {
        for call in self.agent_calls(|call| call.stage == Stage::Collecting(id)) {
            self.send(id, ToFrame::Collect { call });
        }
    }

    /// Moves on the agent's calls in a document that has gone. `frame_stays` unless an ancestor went too.
    pub(super) fn follow_agent_calls(&mut self, document: &Document, frame_stays: bool) {
        for id in self.agent_calls(|call| call.reporter() == Some(document.id)) {
            let Some(call) = self.calls.get_mut(&id) else {
                continue;
            };
            match call.stage {
                Stage::AwaitingUser => self.end(id, unsubmitted(), None),
                Stage::Running | Stage::Collecting(_) if frame_stays => {
                    call.stage = Stage::Navigating(Destination::of(document));
                }
                _ => self.end(id, unknown("The tool's page went away"), None),
            }
        }
        self.lose_frames(|parent, _| parent == document.id);
    }

    /// Ends the agent's calls that were heading for frames which no longer exist.
    pub(super) fn lose_frames(&mut self, is_lost: impl Fn(DocumentId, Slot) -> bool) {
        let heads_there = |call: &Call| matches!(call.stage, Stage::Navigating(Destination::Frame(parent, slot)) if is_lost(parent, slot));
        for id in self.agent_calls(heads_there) {
            self.end(id, unknown("The tool's frame was removed"), None);
        }
    }

    /// Ends the calls between documents that this one made or was running.
    pub(super) fn end_page_calls(&mut self, gone: DocumentId) {
        let involved = |(&id, call): (&CallId, &Call)| {
            let owns = call.tool.document == gone;
            (call.caller.as_ref()?.document == gone || owns).then_some((id, owns))
        };
        for (id, owns) in self.calls.iter().filter_map(involved).collect::<Vec<_>>() {
            if owns {
                let error = AbortError.because("The tool's document went away.");
                self.end(id, unknown("The tool's page went away"), Some(error));
            } else {
                self.cancel(id);
            }
        }
    }

    pub(super) fn end_agent_calls(&mut self, outcome: &Outcome) {
        for id in self.agent_calls(|_| true) {
            self.end(id, outcome.clone(), None);
        }
    }

    fn agent_calls(&self, wanted: impl Fn(&Call) -> bool) -> Vec<CallId> {
        let calls = self
            .calls
            .iter()
            .filter(|(_, call)| call.caller.is_none() && wanted(call));
        calls.map(|(&id, _)| id).collect()
    }

    fn reported(&mut self, from: DocumentId, id: CallId) -> Option<&mut Call> {
        self.calls
            .get_mut(&id)
            .filter(|call| call.reporter() == Some(from))
    }

    fn abort(&mut self, id: CallId, outcome: Outcome) {
        if let Some(call) = self.calls.get(&id) {
            self.send(call.tool.document, ToFrame::Abort { call: id });
            self.end(
                id,
                outcome,
                Some(AbortError.because("The call was cancelled.")),
            );
        }
    }

    /// `error` is what a page that called gets in place of the outcome's output.
    fn end(&mut self, id: CallId, outcome: Outcome, error: Option<DomError>) {
        let Some(Call { tool, caller, .. }) = self.calls.remove(&id) else {
            return;
        };
        let Some(Caller {
            document,
            origin,
            key,
            input,
            started,
        }) = caller
        else {
            return self.effects.push(Effect::Outcome {
                call: id,
                outcome,
                last: true,
            });
        };
        self.requests.remove(&(document, key));
        let logged = Outcome {
            status: outcome.status,
            output: outcome.output.as_deref().map(excerpt),
            error: outcome.error.as_deref().map(excerpt),
            stack: outcome.stack,
        };
        self.settle(document, key, error.map_or(Ok(outcome.output), Err));
        let duration = started.elapsed();
        self.effects.push(Effect::PageCall(PageCall {
            tool,
            caller: origin,
            input,
            outcome: logged,
            duration,
        }));
    }
}

fn without_query(url: &str) -> &str {
    url.split(['?', '#']).next().unwrap_or(url)
}

fn unknown(event: &str) -> Outcome {
    let cause = format!("{event} before the tool answered. The call may have taken effect.");
    Outcome::error(Status::Unknown, cause)
}

fn unsubmitted() -> Outcome {
    Outcome::error(
        Status::Cancelled,
        "The page was left before the form was submitted.",
    )
}

fn excerpt(text: &str) -> String {
    match text.floor_char_boundary(LOGGED_BYTES) {
        end if end < text.len() => format!("{}…", &text[..end]),
        _ => text.into(),
    }
}
