//! The one road from any caller to a page: the gate, perhaps a person, then the browser.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::Value;
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;
use webmcp::{CallId, Origin, Outcome, Status, TabId, Tool, ToolId, ToolKind};

use crate::browser::{Browser, Request, Wait};
use crate::events::{Events, Thread};
use crate::gate::{self, Action, Question, Schema, Verdict};
use crate::lock;
use crate::protocol::{CallRecord, CallState, Caller, Card, Choice, Event};

const MAX_CACHED_SCHEMAS: usize = 512;
const HUNG_AFTER: Duration = Duration::from_secs(1);

/// Who answers when the gate asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approver {
    /// Someone who sees `Event::CardOpened` and sends `Command::Answer`.
    Person,
    /// Every question is denied.
    Nobody,
    /// `--yes`: every question is allowed, once.
    Yes,
}

/// A call that its caller chose, with no model in between.
#[derive(Clone, Debug)]
pub struct DirectCall {
    pub caller: Caller,
    pub tool: Arc<Tool>,
    /// JSON text.
    pub input: String,
    /// Counted from when the tool starts.
    pub timeout: Duration,
    pub cancel: CancellationToken,
}

#[derive(Clone)]
pub struct Road {
    shared: Arc<Shared>,
    pub(crate) events: Events,
}

struct Shared {
    browser: Browser,
    approver: Approver,
    schemas: Mutex<HashMap<ToolId, Arc<Schema>>>,
    underway: Mutex<HashMap<CallId, CancellationToken>>,
    open_cards: Mutex<HashMap<CallId, oneshot::Sender<Choice>>>,
}

impl Road {
    /// A road with no agent, no log and nobody to ask. `yes` is `--yes`.
    pub fn unattended(browser: Browser, yes: bool) -> Self {
        let approver = if yes { Approver::Yes } else { Approver::Nobody };
        Self::new(browser, approver, Events::default())
    }

    pub(crate) fn new(browser: Browser, approver: Approver, events: Events) -> Self {
        let shared = Arc::new(Shared {
            browser,
            approver,
            schemas: Mutex::default(),
            underway: Mutex::default(),
            open_cards: Mutex::default(),
        });
        Self { shared, events }
    }

    /// Takes a call through the gate to its page. Dropping the future cancels the call.
    pub async fn call(&self, call: DirectCall) -> Arc<Outcome> {
        self.call_within(self.schema(&call.tool), call).await
    }

    /// The same, for a caller that can reach a person itself. If the gate asks, `ask` says whether
    /// they allow the call; its `None` leaves the question to the approver.
    pub async fn call_asking<Answer: Future<Output = Option<bool>>>(
        &self,
        call: DirectCall,
        ask: impl FnOnce(Card) -> Answer,
    ) -> Arc<Outcome> {
        self.travel(self.schema(&call.tool), call, ask).await
    }

    /// With `schema` in place of the tool's own.
    pub(crate) async fn call_within(&self, schema: Arc<Schema>, call: DirectCall) -> Arc<Outcome> {
        self.travel(schema, call, |_| async { None }).await
    }

    async fn travel<Answer: Future<Output = Option<bool>>>(
        &self,
        schema: Arc<Schema>,
        call: DirectCall,
        ask: impl FnOnce(Card) -> Answer,
    ) -> Arc<Outcome> {
        let (tool, input) = (call.tool, call.input);
        let mut trip = self.begin(call.caller, &call.cancel, |id| {
            CallRecord::new(id, call.caller, &tool, &input)
        });
        let action = Action::Call {
            tool: &tool,
            schema: &schema,
            input: Some(&input),
        };
        match gate::decide(action, None, &[]) {
            Verdict::Run => {}
            Verdict::Refuse(outcome) => return trip.end(outcome),
            Verdict::Ask(question) => {
                let subject = || Subject::tool(&tool, &input);
                let refusal = match ask(trip.card(&question, subject())).await {
                    Some(allowed) => (!allowed).then(denied),
                    None => trip.ask(&question, subject()).await.err(),
                };
                if let Some(outcome) = refusal {
                    return trip.end(outcome);
                }
            }
        }
        trip.run(tool, input, call.timeout, |_| {}).await
    }

    /// The same road, with its events also applied to a chat's thread.
    pub(crate) fn recording(&self, thread: Thread) -> Self {
        Self {
            shared: self.shared.clone(),
            events: self.events.recording(thread),
        }
    }

    pub(crate) fn browser(&self) -> &Browser {
        &self.shared.browser
    }

    /// Compiled once for each registration.
    pub(crate) fn schema(&self, tool: &Tool) -> Arc<Schema> {
        if let Some(schema) = lock(&self.shared.schemas).get(&tool.id) {
            return schema.clone();
        }
        let schema = Arc::new(Schema::compile(tool.definition.input_schema.as_ref()));
        let mut schemas = lock(&self.shared.schemas);
        if schemas.len() == MAX_CACHED_SCHEMAS {
            schemas.clear();
        }
        schemas.insert(tool.id, schema.clone());
        schema
    }

    /// `record` copies the arguments, so it is made only if there is a log.
    pub(crate) fn begin(
        &self,
        caller: Caller,
        cancel: &CancellationToken,
        record: impl FnOnce(CallId) -> CallRecord,
    ) -> Trip {
        let (id, cancel) = (CallId::next(), cancel.child_token());
        lock(&self.shared.underway).insert(id, cancel.clone());
        if self.events.are_heard() {
            self.events.send(Event::CallStarted(record(id)));
        }
        Trip {
            road: self.clone(),
            id,
            caller,
            cancel,
            started: Instant::now(),
            running_in: None,
            ended: false,
        }
    }

    pub(crate) fn answer(&self, call: CallId, choice: Choice) {
        if let Some(card) = lock(&self.shared.open_cards).remove(&call) {
            // The call may have been cancelled a moment ago.
            let _ = card.send(choice);
        }
    }

    pub(crate) fn cancel(&self, call: CallId) {
        if let Some(cancel) = lock(&self.shared.underway).get(&call) {
            cancel.cancel();
        }
    }
}

/// What a card is about.
pub(crate) struct Subject<'a> {
    pub origin: Option<&'a Origin>,
    pub tool: &'a str,
    pub description: &'a str,
    /// JSON text.
    pub input: &'a str,
}

impl<'a> Subject<'a> {
    pub fn tool(tool: &'a Tool, input: &'a str) -> Self {
        Self {
            origin: Some(&tool.origin),
            tool: &tool.definition.name,
            description: &tool.definition.description,
            input,
        }
    }
}

/// One call on the road. However it ends, its row in the log ends and its page is told.
pub(crate) struct Trip {
    road: Road,
    pub id: CallId,
    caller: Caller,
    pub cancel: CancellationToken,
    started: Instant,
    /// The tab whose page is still working on the call.
    running_in: Option<TabId>,
    ended: bool,
}

impl Trip {
    /// The approver's choice if it allows the call, or else the call's outcome.
    pub async fn ask(
        &mut self,
        question: &Question,
        subject: Subject<'_>,
    ) -> Result<Choice, Outcome> {
        match self.road.shared.approver {
            Approver::Yes => return Ok(Choice::Once),
            Approver::Nobody => {
                let reason = &question.reasons[0];
                let cause = format!("{reason} Nobody can be asked; --yes would allow it.");
                return Err(Outcome::error(Status::Denied, cause));
            }
            Approver::Person => {}
        }
        let (reply, answer) = oneshot::channel();
        let card = OpenCard::show(&self.road, self.card(question, subject), reply);
        self.report(CallState::Asking);
        let choice = self.cancel.run_until_cancelled(answer).await;
        drop(card);
        self.started = Instant::now();
        match choice {
            Some(Ok(choice)) if choice != Choice::Deny && question.choices.contains(&choice) => {
                self.report(CallState::Running);
                Ok(choice)
            }
            Some(_) => Err(denied()),
            None => Err(not_started()),
        }
    }

    /// Runs the tool and ends the call. If a form then waits, `later` gets its second outcome.
    pub async fn run(
        mut self,
        tool: Arc<Tool>,
        input: String,
        timeout: Duration,
        later: impl FnOnce(Arc<Outcome>) + Send + 'static,
    ) -> Arc<Outcome> {
        if self.cancel.is_cancelled() {
            return self.end(not_started());
        }
        let has_second_outcome = tool.kind != ToolKind::PlainForm;
        let (sender, mut outcomes) = mpsc::unbounded_channel();
        let tab = tool.tab;
        self.running_in = Some(tab);
        self.road.browser().send(Request::Call {
            call: self.id,
            tool,
            input,
            outcomes: sender,
        });
        let outcome = match tokio::time::timeout(timeout, self.receive(&mut outcomes)).await {
            Ok(outcome) => outcome,
            Err(_) => self.time_out(tab, timeout).await,
        };
        let outcome = self.end(outcome);
        let waits = outcome.status == Status::AwaitingUser && has_second_outcome;
        if waits && self.road.events.are_heard() {
            tokio::spawn(self.wait_for_user(outcomes, later));
        } else if outcome.status == Status::AwaitingUser {
            self.running_in = None;
        }
        outcome
    }

    pub fn end(&mut self, outcome: Outcome) -> Arc<Outcome> {
        let outcome = Arc::new(outcome);
        self.ended = true;
        self.report(CallState::Ended {
            outcome: outcome.clone(),
            duration: self.started.elapsed(),
        });
        outcome
    }

    /// Aborts the tool, and tells a slow one from a page that has hung.
    async fn time_out(&mut self, tab: TabId, timeout: Duration) -> Outcome {
        let (browser, call) = (self.road.browser(), self.id);
        browser.send(Request::Cancel { tab, call });
        self.running_in = None;
        let idle = tokio::time::timeout(HUNG_AFTER, browser.inspect(tab, Wait::Idle)).await;
        let seconds = timeout.as_secs_f64();
        let cause = match idle {
            Ok(_) => format!("The tool did not answer within {seconds} s."),
            Err(_) => format!("The page hangs, and its tool did not answer within {seconds} s."),
        };
        Outcome::error(Status::Timeout, cause)
    }

    async fn wait_for_user(
        mut self,
        mut outcomes: mpsc::UnboundedReceiver<Outcome>,
        later: impl FnOnce(Arc<Outcome>),
    ) {
        let outcome = self.receive(&mut outcomes).await;
        later(self.end(outcome));
    }

    async fn receive(&mut self, outcomes: &mut mpsc::UnboundedReceiver<Outcome>) -> Outcome {
        let Some(outcome) = self.cancel.run_until_cancelled(outcomes.recv()).await else {
            return cancelled();
        };
        let lost = || Outcome::error(Status::Unknown, "The page went away without an answer.");
        let outcome = outcome.unwrap_or_else(lost);
        if outcome.status != Status::AwaitingUser {
            self.running_in = None;
        }
        outcome
    }

    fn card(&self, question: &Question, subject: Subject) -> Card {
        let arguments = serde_json::from_str::<Value>(subject.input);
        Card {
            call: self.id,
            caller: self.caller,
            reasons: question.reasons.clone(),
            origin: subject.origin.cloned(),
            tool: subject.tool.into(),
            description: subject.description.into(),
            arguments: arguments.map_or_else(|_| subject.input.into(), |it| format!("{it:#}")),
            choices: question.choices.clone(),
        }
    }

    fn report(&self, state: CallState) {
        let call = self.id;
        self.road.events.send(Event::CallChanged { call, state });
    }
}

impl Drop for Trip {
    fn drop(&mut self) {
        let call = self.id;
        lock(&self.road.shared.underway).remove(&call);
        if let Some(tab) = self.running_in {
            self.road.browser().send(Request::Cancel { tab, call });
        }
        if !self.ended {
            self.end(cancelled());
        }
    }
}

/// A card, on show until this is dropped.
struct OpenCard<'a>(&'a Road, CallId);

impl<'a> OpenCard<'a> {
    fn show(road: &'a Road, card: Card, reply: oneshot::Sender<Choice>) -> Self {
        let call = card.call;
        lock(&road.shared.open_cards).insert(call, reply);
        road.events.send(Event::CardOpened(card));
        Self(road, call)
    }
}

impl Drop for OpenCard<'_> {
    fn drop(&mut self) {
        let Self(road, call) = *self;
        lock(&road.shared.open_cards).remove(&call);
        road.events.send(Event::CardClosed(call));
    }
}

fn denied() -> Outcome {
    Outcome::error(Status::Denied, "The user denied this call.")
}

pub(crate) fn not_started() -> Outcome {
    Outcome::error(Status::Cancelled, "Cancelled before it started.")
}

pub(crate) fn cancelled() -> Outcome {
    Outcome::error(Status::Cancelled, "Cancelled. It may have taken effect.")
}
