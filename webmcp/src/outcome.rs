//! How a call by the browser's agent ends.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Completed,
    /// The tool threw, or was gone before it could start.
    Failed,
    /// The arguments were refused, and nothing ran.
    Invalid,
    Denied,
    Cancelled,
    Timeout,
    /// A form is filled and waits for the user. A site's form tool has a second outcome to come.
    AwaitingUser,
    /// The tool started, and whether it took effect cannot be known.
    Unknown,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub status: Status,
    /// The tool's result, as text. Untrusted.
    pub output: Option<String>,
    /// The cause, for any status but `Completed` and `AwaitingUser`. It may quote the page.
    pub error: Option<String>,
    /// The stack trace of what the tool threw, for the inspector alone. Untrusted.
    #[serde(skip)]
    pub stack: Option<String>,
}

impl Outcome {
    pub fn completed(output: Option<String>) -> Self {
        Self {
            status: Status::Completed,
            output,
            error: None,
            stack: None,
        }
    }

    pub fn awaiting_user() -> Self {
        Self {
            status: Status::AwaitingUser,
            output: None,
            error: None,
            stack: None,
        }
    }

    pub fn error(status: Status, cause: impl Into<String>) -> Self {
        Self {
            status,
            output: None,
            error: Some(cause.into()),
            stack: None,
        }
    }

    /// The output, parsed where its text is JSON.
    pub fn output_value(&self) -> Value {
        self.output.as_deref().map_or(Value::Null, |text| {
            serde_json::from_str(text).unwrap_or_else(|_| text.into())
        })
    }
}
