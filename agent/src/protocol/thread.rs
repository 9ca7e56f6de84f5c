//! What a chat and the call log are made of.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use webmcp::{CallId, Origin, Outcome, TabId, Tool, ToolId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    User(String),
    /// Markdown. Untrusted.
    Reply(String),
    Call(CallRecord),
    Notice(Notice),
}

/// A message that a chat is said to hold already.
#[derive(Clone, Debug, PartialEq)]
pub enum Past {
    User(String),
    Reply(String),
    Call {
        tool: String,
        /// An object.
        arguments: serde_json::Value,
        output: Option<String>,
    },
}

/// Who makes a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Caller {
    Model,
    /// The Run button.
    Person,
    CommandLine,
    McpClient,
    /// The page's own `executeTool`.
    Page,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CallRecord {
    pub id: CallId,
    pub caller: Caller,
    /// The tool's own name. Untrusted.
    pub tool: String,
    /// `None` for the browser's own tools, and for a name that the model made up.
    pub origin: Option<Origin>,
    /// `None` where `origin` is, and in a reopened chat.
    #[serde(skip)]
    pub registration: Option<(TabId, ToolId)>,
    #[serde(default)]
    pub fills_plain_form: bool,
    /// As the caller wrote them, so not always JSON. Untrusted.
    pub arguments: Arc<str>,
    pub state: CallState,
}

impl CallRecord {
    /// A running call to a page's tool.
    pub fn new(id: CallId, caller: Caller, tool: &Tool, arguments: &str) -> Self {
        Self {
            id,
            caller,
            tool: tool.definition.name.clone(),
            origin: Some(tool.origin.clone()),
            registration: Some((tool.tab, tool.id)),
            fills_plain_form: tool.kind == webmcp::ToolKind::PlainForm,
            arguments: arguments.into(),
            state: CallState::Running,
        }
    }

    pub fn outcome(&self) -> Option<&Arc<Outcome>> {
        match &self.state {
            CallState::Ended { outcome, .. } => Some(outcome),
            CallState::Asking | CallState::Running => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CallState {
    /// Its card is open.
    Asking,
    Running,
    /// A form that is `AwaitingUser` ends a second time when the user has acted.
    Ended {
        outcome: Arc<Outcome>,
        /// Without the time that its card was open.
        duration: Duration,
    },
}

/// What the browser itself says in a thread. `Display` gives the sentence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Notice {
    Stopped,
    /// Offer Retry. The cause is one line.
    Failed(String),
    /// Offer Continue.
    StepCap(usize),
    /// The reply reached the model's token limit. Offer Continue.
    CutOff,
    Retrying {
        cause: String,
        seconds: u64,
    },
    Trimmed,
    /// A form that waited was submitted, and the model goes on.
    FormSubmitted,
    SetAside {
        tool: String,
        why: String,
    },
}

impl Notice {
    /// The label of the button that sends `Command::Resume`, when this notice ends the thread.
    pub fn resume_label(&self) -> Option<&'static str> {
        match self {
            Self::Failed(_) => Some("Retry"),
            Self::Stopped | Self::StepCap(_) | Self::CutOff => Some("Continue"),
            Self::Retrying { .. } | Self::Trimmed | Self::FormSubmitted | Self::SetAside { .. } => {
                None
            }
        }
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stopped => f.write_str("Stopped."),
            Self::Failed(cause) => f.write_str(cause),
            Self::StepCap(steps) => write!(f, "Paused after {steps} steps."),
            Self::CutOff => f.write_str("The reply reached the model's length limit."),
            Self::Retrying { cause, seconds } => write!(f, "Retrying in {seconds} s. {cause}"),
            Self::Trimmed => f.write_str("The model no longer sees the oldest part of this chat."),
            Self::FormSubmitted => f.write_str("The form was submitted."),
            Self::SetAside { tool, why } => write!(f, "The model cannot use {tool}: {why}."),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum TurnEnd {
    /// The model gave its answer.
    Done,
    /// The turn ended early. The notice joins the thread; it is not sent as an event of its own.
    Early(Notice),
}

/// Tokens, as the provider counts them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    pub input: u64,
    pub output: u64,
}
