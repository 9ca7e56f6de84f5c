//! How one run of one case went.

use agent::protocol::{Past, Usage};
use agent::text::{one_line, shorten};
use serde::Serialize;
use serde_json::Value;
use webmcp::Status;

use crate::eval::{MadeCall, Score};

/// Of one result, in characters. A report holds thousands.
const LONGEST_OUTPUT: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Skipped,
    Passed,
    /// The page or the model could not be reached, which says nothing about the tools.
    Error,
    Failed,
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Trial {
    /// `None` in a smoke run.
    pub model: Option<String>,
    pub verdict: Verdict,
    #[serde(flatten)]
    pub score: Score,
    pub milliseconds: u64,
    pub usage: Usage,
    pub transcript: Vec<Line>,
    /// A PNG of the page at the end.
    #[serde(skip)]
    pub screenshot: Option<Vec<u8>>,
}

/// Its text is untrusted.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Line {
    User {
        text: String,
    },
    Model {
        text: String,
    },
    /// What the browser itself says.
    Notice {
        text: String,
    },
    /// With no status where the file supplied the call as history.
    Call {
        tool: String,
        arguments: Value,
        status: Option<Status>,
        output: Option<String>,
    },
}

impl From<&MadeCall> for Line {
    fn from(call: &MadeCall) -> Self {
        let output = call.outcome.error.as_ref().or(call.outcome.output.as_ref());
        Self::Call {
            tool: call.tool.clone(),
            arguments: call.arguments.clone(),
            status: Some(call.outcome.status),
            output: output.map(|text| shorten(text, LONGEST_OUTPUT).into()),
        }
    }
}

impl From<&Past> for Line {
    fn from(past: &Past) -> Self {
        match past.clone() {
            Past::User(text) => Self::User { text },
            Past::Reply(text) => Self::Model { text },
            Past::Call {
                tool,
                arguments,
                output,
            } => Self::Call {
                tool,
                arguments,
                status: None,
                output,
            },
        }
    }
}

impl Trial {
    pub(super) fn judged(score: Score, transcript: Vec<Line>) -> Self {
        Self {
            model: None,
            verdict: if score.problems.is_empty() {
                Verdict::Passed
            } else {
                Verdict::Failed
            },
            score,
            milliseconds: 0,
            usage: Usage::default(),
            transcript,
            screenshot: None,
        }
    }

    /// One that was skipped or could not be run.
    pub fn unjudged(verdict: Verdict, cause: &str) -> Self {
        let problems = vec![one_line(cause, 600)];
        Self {
            verdict,
            ..Self::judged(
                Score {
                    problems,
                    ..Score::default()
                },
                Vec::new(),
            )
        }
    }

    pub fn is_judged(&self) -> bool {
        matches!(self.verdict, Verdict::Passed | Verdict::Failed)
    }
}
