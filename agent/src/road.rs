//! The one road from any caller to a page: the gate, perhaps a person, then the browser.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;
use webmcp::{CallId, Outcome, Status, Tool};

use crate::browser::{Browser, CLOSED, Request};
use crate::protocol::Caller;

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
    browser: Browser,
    approver: Approver,
}

impl Road {
    /// A road with no agent, no log and nobody to ask. `yes` is `--yes`.
    pub fn unattended(browser: Browser, yes: bool) -> Self {
        let approver = if yes { Approver::Yes } else { Approver::Nobody };
        Self { browser, approver }
    }

    /// Takes a call through the gate to its page.
    pub async fn call(&self, call: DirectCall) -> Arc<Outcome> {
        if call.tool.definition.hints().consequential_hint && self.approver != Approver::Yes {
            return Outcome::error(Status::Denied, "Nobody can be asked.").into();
        }
        let (id, tab) = (CallId::next(), call.tool.tab);
        let (outcomes, mut received) = mpsc::unbounded_channel();
        self.browser.send(Request::Call {
            call: id,
            tool: call.tool,
            input: call.input,
            outcomes,
        });
        let outcome = tokio::select! {
            it = received.recv() => return it.unwrap_or_else(|| Outcome::error(Status::Unknown, CLOSED)).into(),
            () = call.cancel.cancelled() => Outcome::error(Status::Cancelled, "Cancelled."),
            () = tokio::time::sleep(call.timeout) => Outcome::error(Status::Timeout, "Timed out."),
        };
        self.browser.send(Request::Cancel { tab, call: id });
        outcome.into()
    }
}
