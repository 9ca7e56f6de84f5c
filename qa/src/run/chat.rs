//! A run with a model: the browser's own agent, with the case answering the gate's questions.

use std::collections::HashMap;
use std::sync::Arc;

use agent::protocol::{CallRecord, Card, Choice, Entry, Notice, Reason, TurnEnd};
use agent::store::MemoryStore;
use agent::view::AgentView;
use agent::{Agent, Approver, Command, Environment, Event, Limits, ModelChoice, Options};
use serde_json::Value;
use tokio::runtime::Handle;
use webmcp::{CallId, Outcome, Status};

use super::{Bench, Line, NEEDS_YES, Permission, Trial, Verdict};
use crate::eval::{Case, MadeCall, score};

/// Requests to the model beyond one for each expected call. A model that loops costs money.
const SPARE_STEPS: usize = 6;
const NOT_EXPECTED: &str = "The case does not expect this call, so it needs --yes.";

impl Bench {
    pub async fn chat(&self, case: &Case, model: &ModelChoice, environment: Environment) -> Trial {
        // A page that is slow to register its tools must not count against the model.
        let start = async {
            if let Some(first) = case.calls().first() {
                self.page_with(&first.tool).await?;
            }
            self.ready().await
        };
        if let Err(cause) = start.await {
            return Trial::unjudged(Verdict::Error, &cause);
        }
        let options = Options {
            browser: self.browser.clone(),
            // No standing grant applies, and no chat is kept.
            store: Arc::new(MemoryStore::default()),
            approver: Approver::Person,
            model: Some(model.clone()),
            environment,
            limits: Limits {
                steps: case.calls().len() + SPARE_STEPS,
                ..self.limits
            },
        };
        let (agent, mut events) = Agent::start(&Handle::current(), options);
        agent.send(Command::Replay {
            past: case.messages.clone(),
            tab: self.tab,
        });

        let mut view = AgentView::default();
        let mut judge = Judge {
            case,
            permission: self.permission,
            approved: Vec::new(),
            denied: HashMap::new(),
        };
        while let Some(event) = events.recv().await {
            view.apply(event.clone());
            match event {
                Event::CardOpened(card) => {
                    let choice = judge.answer(&card);
                    agent.send(Command::Answer {
                        call: card.call,
                        choice,
                    });
                }
                Event::TurnEnded(end) => return judge.conclude(&view, end),
                _ => {}
            }
        }
        Trial::unjudged(Verdict::Error, "The agent stopped.")
    }
}

struct Judge<'a> {
    case: &'a Case,
    permission: Permission,
    /// Each expected call is approved once, so a second checkout is not.
    approved: Vec<(String, Value)>,
    denied: HashMap<CallId, &'static str>,
}

impl Judge<'_> {
    fn answer(&mut self, card: &Card) -> Choice {
        self.approved
            .push((card.tool.clone(), parsed(&card.arguments)));
        let is_consequential = card.reasons.contains(&Reason::Consequential);
        let objection = match self.permission {
            Permission::Everything => return Choice::Once,
            _ if !self.case.expects_all(&self.approved) => NOT_EXPECTED,
            it if is_consequential && !it.covers_consequential(card.origin.as_ref()) => NEEDS_YES,
            _ => return Choice::Once,
        };
        self.approved.pop();
        self.denied.insert(card.call, objection);
        Choice::Deny
    }

    fn conclude(&self, view: &AgentView, end: TurnEnd) -> Trial {
        let mut transcript: Vec<_> = self.case.messages.iter().map(Line::from).collect();
        let mut made = Vec::new();
        for entry in &view.thread {
            transcript.extend(match entry {
                Entry::User(text) => Some(Line::User { text: text.clone() }),
                Entry::Reply(text) => Some(Line::Model { text: text.clone() }),
                Entry::Notice(notice) => Some(Line::Notice {
                    text: notice.to_string(),
                }),
                Entry::Call(record) => self.made_call(record).map(|call| {
                    let line = Line::from(&call);
                    // Reading the page or looking a tool up is not a choice among the site's tools.
                    if record.origin.is_some() || !agent::is_browser_tool(&record.tool) {
                        made.push(call);
                    }
                    line
                }),
            });
        }
        let mut score = score(self.case, &made);
        let trial = match end {
            TurnEnd::Done => Trial::judged(score, transcript),
            // An empty first reply is the model's own failing, and shows in the tokens used.
            TurnEnd::Early(Notice::Failed(cause))
                if view.thread.len() > 1 || view.usage.input == 0 =>
            {
                Trial {
                    transcript,
                    ..Trial::unjudged(Verdict::Error, &cause)
                }
            }
            TurnEnd::Early(notice) => {
                score
                    .problems
                    .push(format!("The model did not finish. {notice}"));
                Trial::judged(score, transcript)
            }
        };
        Trial {
            usage: view.usage,
            ..trial
        }
    }

    fn made_call(&self, record: &CallRecord) -> Option<MadeCall> {
        let outcome = match self.denied.get(&record.id) {
            Some(objection) => Outcome::error(Status::Denied, *objection).into(),
            None => record.outcome()?.clone(),
        };
        Some(MadeCall {
            tool: record.tool.clone(),
            arguments: parsed(&record.arguments),
            outcome,
        })
    }
}

fn parsed(arguments: &str) -> Value {
    serde_json::from_str(arguments).unwrap_or_else(|_| arguments.into())
}
