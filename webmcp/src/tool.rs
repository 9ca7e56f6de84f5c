//! A registered tool.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{DocumentId, Origin, TabId, ToolId};

/// One registration. It never changes: a changed tool is a new registration with a new id.
#[derive(Clone, Debug, PartialEq)]
pub struct Tool {
    pub id: ToolId,
    pub tab: TabId,
    pub document: DocumentId,
    pub origin: Origin,
    pub kind: ToolKind,
    pub definition: Definition,
    pub provenance: Provenance,
}

/// Where a tool was registered. Untrusted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Provenance {
    /// The call of `registerTool`. Lines and columns count from 1.
    Script { url: String, line: u32, column: u32 },
    /// The way to the form, as in `main > form#search`. `>>>` steps into a shadow root.
    Form { path: String },
    /// The script has no address, as with `eval`.
    #[default]
    Unknown,
}

/// What the page said about a tool. All of it is untrusted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Definition {
    pub name: String,
    /// Empty when the page gave none.
    pub title: String,
    pub description: String,
    /// Any JSON; it need not be a valid JSON Schema.
    pub input_schema: Option<Value>,
    pub output_schema: Option<Value>,
    pub annotations: Option<Annotations>,
}

impl Definition {
    /// The hints, all false where the page gave none.
    pub fn hints(&self) -> Annotations {
        self.annotations.unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Annotations {
    pub read_only_hint: bool,
    pub untrusted_content_hint: bool,
    pub consequential_hint: bool,
    pub debugging: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ToolKind {
    /// From `registerTool`.
    Script,
    /// A `<form toolname>` that is filled and then waits for the user to submit it.
    WaitingForm,
    /// A `<form toolname toolautosubmit>`.
    AutoSubmitForm,
    /// An ordinary form, offered to the browser's own agent to fill. The page cannot list it.
    PlainForm,
}
