//! Takes a model's calls through the gate, and tells the gate what came back.

use std::sync::Arc;

use rig_core::message::ToolFunction;
use tokio_util::sync::CancellationToken;
use webmcp::{CallId, Outcome, Status, Tool, ToolKind};

use super::history::Item;
use super::report::{Provenance, Report};
use super::{Chat, Chats, list_grants};
use crate::browser::Wait;
use crate::gate::{self, Action, Verdict};
use crate::model::Reply;
use crate::protocol::{CallRecord, CallState, Caller, Choice};
use crate::road::{Subject, Trip, not_started};
use crate::store::Grant;
use crate::text::one_line;
use crate::tools::BrowserTool;

/// Further calls in one reply are refused, so that the cap on steps also caps calls.
const MAX_CALLS_PER_REPLY: usize = 32;

/// The second outcome of a form that waited for the user.
pub struct LateOutcome {
    call: CallId,
    tool: Arc<Tool>,
    alias: String,
    input: String,
    pub outcome: Arc<Outcome>,
}

impl Chats {
    /// One after another, since a later call may depend on an earlier one. Each gets a report.
    pub(super) async fn make_calls(
        &mut self,
        reply: &Reply,
        stop: &CancellationToken,
    ) -> Vec<Report> {
        let count = reply.message.tool_calls().count();
        let mut reports = Vec::new();
        for (index, call) in reply.message.tool_calls().enumerate() {
            let function = &call.function;
            // A call that is cut off before its first argument looks like one that has none.
            let cut_off = reply.cut_off && index + 1 == count;
            let whole = function.invalid_arguments.is_none() && !cut_off;
            reports.push(if stop.is_cancelled() {
                self.chat.skip(&not_started())
            } else if index >= MAX_CALLS_PER_REPLY {
                let too_many = Outcome::error(Status::Invalid, "Too many calls in one reply.");
                self.chat.skip(&too_many)
            } else if let Some(tool) = BrowserTool::named(&function.name)
                && self.offers(tool)
            {
                self.call_browser(tool, function, whole, stop).await
            } else {
                self.call_page(function, whole, stop).await
            });
        }
        reports
    }

    pub(super) fn offers(&self, tool: BrowserTool) -> bool {
        self.rules
            .as_ref()
            .is_none_or(|rules| rules.offers_own(tool))
    }

    async fn call_page(
        &mut self,
        function: &ToolFunction,
        whole: bool,
        stop: &CancellationToken,
    ) -> Report {
        let Some(offer) = self.chat.catalog.get(&function.name) else {
            let name = one_line(&function.name, 128);
            let cause = format!("The page has no tool named {name:?} now.");
            let mut trip = self.chat.begin_unbound(function, stop);
            return self
                .chat
                .skip(&trip.end(Outcome::error(Status::Invalid, cause)));
        };
        let (offered, alias) = (offer.tool.clone(), offer.alias.clone());
        let input = offer.schema.restore(&function.arguments).to_string();
        let mut trip = self.chat.road.begin(Caller::Model, stop, |id| {
            let written = function.invalid_arguments.as_ref().unwrap_or(&input);
            CallRecord::new(id, Caller::Model, &offered, written)
        });
        let call = trip.id;
        let admitted = self.admit(&mut trip, &offered, whole.then_some(&input));
        let tool = match admitted.await {
            Ok(tool) => tool,
            // The cause may quote the page's schema.
            Err(outcome) if outcome.status == Status::Invalid => {
                self.chat.gate.note_descriptions(&offered.origin);
                let provenance = Provenance {
                    source: offered.origin.to_string(),
                    untrusted: Vec::new(),
                };
                return self
                    .chat
                    .reporter
                    .report(call, &trip.end(outcome), Some(provenance));
            }
            Err(outcome) => return self.chat.skip(&trip.end(outcome)),
        };
        let later = {
            let (sender, tool, input) =
                (self.chat.late_sender.clone(), tool.clone(), input.clone());
            move |outcome| {
                // A chat that has been closed is told nothing.
                let _ = sender.send(LateOutcome {
                    call,
                    tool,
                    alias,
                    input,
                    outcome,
                });
            }
        };
        let timeout = self.limits.call_timeout;
        let outcome = trip.run(tool.clone(), input.clone(), timeout, later).await;
        self.chat.take_in(call, &tool, &input, &outcome)
    }

    /// The registration to run, once the gate has let the call through.
    async fn admit(
        &mut self,
        trip: &mut Trip,
        offered: &Arc<Tool>,
        input: Option<&str>,
    ) -> Result<Arc<Tool>, Outcome> {
        let tool = self.still_offered(offered).await?;
        let action = Action::Call {
            tool: &tool,
            schema: &self.road.schema(&tool),
            input,
        };
        let subject = Subject::tool(&tool, input.unwrap_or_default());
        self.pass_gate(trip, action, subject).await?;
        Ok(tool)
    }

    /// Pages often register the same tool afresh while the model thinks. Any other change makes
    /// it a tool that the model has not seen.
    async fn still_offered(&self, offered: &Arc<Tool>) -> Result<Arc<Tool>, Outcome> {
        if offered.kind == ToolKind::PlainForm {
            return Ok(offered.clone());
        }
        let page = self.road.browser().inspect(offered.tab, Wait::Now).await;
        let same = page.iter().flat_map(|page| page.tools()).find(|tool| {
            (tool.document, tool.kind) == (offered.document, offered.kind)
                && tool.definition == offered.definition
        });
        let gone = "The tool changed or went away before it could run.";
        same.cloned()
            .ok_or_else(|| Outcome::error(Status::Failed, gone))
    }

    /// The error is the outcome of a call that may not run.
    pub(super) async fn pass_gate(
        &mut self,
        trip: &mut Trip,
        action: Action<'_>,
        subject: Subject<'_>,
    ) -> Result<(), Outcome> {
        let grant = match action {
            Action::Call { tool, .. } if !gate::only_reads(tool) => self.standing_grant(tool),
            _ => None,
        };
        let mut verdict = gate::decide(action, Some(&self.chat.gate), grant.as_slice());
        if let Some(rules) = &self.rules {
            verdict = rules.amend(subject.tool, verdict);
        }
        let question = match verdict {
            Verdict::Run => return Ok(()),
            Verdict::Refuse(outcome) => return Err(outcome),
            Verdict::Ask(question) => question,
        };
        let choice = trip.ask(&question, subject).await?;
        self.chat.gate.note_answer(action, &question, choice);
        if let (Choice::Always, Action::Call { tool, .. }) = (choice, action) {
            let events = &self.road.events;
            events.stored(self.store.add_grant(&Grant::for_tool(tool)));
            list_grants(&*self.store, events);
        }
        Ok(())
    }

    /// Read afresh for every call, so revoking works at once. A changed tool loses its grant.
    fn standing_grant(&self, tool: &Tool) -> Option<Grant> {
        let (events, wanted) = (&self.road.events, Grant::for_tool(tool));
        let mut grants = events.stored(self.store.grants())?.into_iter();
        let grant = grants.find(|it| it.origin == wanted.origin && it.tool == wanted.tool)?;
        if grant != wanted {
            events.stored(self.store.remove_grant(&grant.origin, &grant.tool));
            list_grants(&*self.store, events);
            return None;
        }
        Some(grant)
    }
}

impl Chat {
    /// Starts the row of a call that goes to no page's tool.
    pub(super) fn begin_unbound(&self, function: &ToolFunction, stop: &CancellationToken) -> Trip {
        let written = function.invalid_arguments.clone();
        let arguments = written.unwrap_or_else(|| function.arguments_value().to_string());
        self.road.begin(Caller::Model, stop, |id| CallRecord {
            id,
            caller: Caller::Model,
            tool: one_line(&function.name, 128),
            origin: None,
            fills_plain_form: false,
            registration: None,
            arguments: arguments.into(),
            state: CallState::Running,
        })
    }

    pub(super) fn note_late(&mut self, late: &LateOutcome) {
        let mut report = self.take_in(late.call, &late.tool, &late.input, &late.outcome);
        let remark = format!(
            "The form of {} no longer waits. {}",
            late.alias, report.remark
        );
        report.remark = remark.trim_end().into();
        self.history.push(Item::Note(report));
    }

    /// Reports what a page answered. From here on the chat holds that content.
    fn take_in(&mut self, call: CallId, tool: &Tool, input: &str, outcome: &Outcome) -> Report {
        self.gate.note_outcome(tool, input, outcome);
        let untrusted = tool.definition.hints().untrusted_content_hint;
        let provenance = Provenance {
            source: tool.origin.to_string(),
            untrusted: Vec::from_iter(untrusted.then(|| tool.origin.clone())),
        };
        self.reporter.report(call, outcome, Some(provenance))
    }

    /// Reports a call that never reached a page.
    fn skip(&mut self, outcome: &Outcome) -> Report {
        self.reporter.report(CallId::next(), outcome, None)
    }
}
