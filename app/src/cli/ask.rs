//! `wrybill ask URL PROMPT`

use std::process::ExitCode;

use agent::protocol::{CallRecord, CallState, Entry, Notice, TurnEnd};
use agent::text::one_line;
use agent::view::AgentView;
use agent::{Command, Event};
use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};
use url::Url;
use webmcp::CallId;

use super::{FAILED, Shared, finish, settled_page, terminal};
use crate::address;
use crate::shell::Shell;

const LONGEST_ARGUMENTS: usize = 200;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_parser = address::from_argument)]
    url: Url,
    /// What the model is to do
    prompt: String,
}

pub fn run(arguments: Arguments, shared: &Shared) -> Result<ExitCode> {
    ensure!(!arguments.prompt.trim().is_empty(), "the prompt is empty");
    let options = shared.shell_options(true)?;
    let stored = || options.profile.store().model().map_err(anyhow::Error::msg);
    ensure!(
        options.model.is_some() || stored()?.is_some(),
        "no model is set; give one with --model PROVIDER:NAME"
    );

    let mut shell = Shell::start(options)?;
    let tab = shell.open(&arguments.url)?;
    let (browser, shared) = (shell.browser(), shared.clone());
    let (agent, mut events) = shell.agent();
    finish(shell, async move {
        settled_page(&browser, tab, &shared).await?;
        agent.send(Command::Send {
            text: arguments.prompt,
            tab,
        });
        let mut transcript = Transcript {
            quiet: shared.json,
            ..Transcript::default()
        };
        while let Some(event) = events.recv().await {
            if let Some(end) = transcript.follow(event)? {
                return transcript.conclude(end);
            }
        }
        bail!("the agent stopped")
    })
}

/// Prints the reply as it streams, and each call to standard error.
#[derive(Default)]
struct Transcript {
    view: AgentView,
    /// With every result whole, which those in the view need not be.
    calls: Vec<CallRecord>,
    quiet: bool,
    mid_line: bool,
}

impl Transcript {
    fn follow(&mut self, event: Event) -> Result<Option<TurnEnd>> {
        self.view.apply(event.clone());
        match event {
            Event::ReplyText(text) if !self.quiet && !text.is_empty() => {
                self.mid_line = !text.ends_with('\n');
                terminal::print(&text)?;
            }
            Event::CallStarted(record) => {
                let (call, state) = (record.id, record.state.clone());
                self.calls.push(record);
                self.note_call(call, state)?;
            }
            Event::CallChanged { call, state } => self.note_call(call, state)?,
            Event::Notice(notice) => terminal::remark(&notice.to_string()),
            Event::StoreFailed(cause) => terminal::complain(&cause),
            Event::TurnEnded(end) => return Ok(Some(end)),
            _ => {}
        }
        Ok(None)
    }

    fn note_call(&mut self, call: CallId, state: CallState) -> Result<()> {
        self.end_line()?;
        if let Some(record) = self.calls.iter_mut().rfind(|record| record.id == call) {
            record.state = state;
            if let Some(outcome) = record.outcome() {
                let arguments = one_line(&record.arguments, LONGEST_ARGUMENTS);
                let cause = outcome.error.as_deref().unwrap_or_default();
                terminal::remark(&format!(
                    "{} {arguments}: {} {cause}",
                    record.tool, outcome.status
                ));
            }
        }
        Ok(())
    }

    fn end_line(&mut self) -> Result<()> {
        if std::mem::take(&mut self.mid_line) {
            terminal::print("\n")?;
        }
        Ok(())
    }

    fn conclude(mut self, end: TurnEnd) -> Result<ExitCode> {
        self.end_line()?;
        let notice = match end {
            TurnEnd::Done => None,
            TurnEnd::Early(notice) => Some(notice),
        };
        if self.quiet {
            terminal::print_json(&self.as_json(notice.as_ref()))?;
        }
        match notice {
            None => Ok(ExitCode::SUCCESS),
            Some(Notice::Failed(cause)) => bail!(cause),
            Some(notice) => {
                terminal::complain(&notice.to_string());
                Ok(FAILED.into())
            }
        }
    }

    fn as_json(&self, notice: Option<&Notice>) -> Value {
        let last = self.view.thread.iter().rev().find_map(|entry| match entry {
            Entry::Reply(text) => Some(text.as_str()),
            _ => None,
        });
        let (reply, calls) = (
            last.unwrap_or_default(),
            Vec::from_iter(self.calls.iter().map(call_as_json)),
        );
        json!({ "reply": reply, "calls": calls, "usage": self.view.usage, "error": notice.map(Notice::to_string) })
    }
}

fn call_as_json(record: &CallRecord) -> Value {
    let outcome = record.outcome();
    let duration = match &record.state {
        CallState::Ended { duration, .. } => Some(duration.as_micros() as f64 / 1000.0),
        _ => None,
    };
    json!({
        "tool": record.tool,
        "origin": record.origin.as_ref().map(|origin| origin.as_str()),
        "input": serde_json::from_str(&record.arguments).unwrap_or_else(|_| Value::from(&*record.arguments)),
        "status": outcome.map(|outcome| outcome.status),
        "output": outcome.map(|outcome| outcome.output_value()),
        "error": outcome.map(|outcome| &outcome.error),
        "durationMs": duration,
    })
}
