//! The messages between a frame's relay and the browser.
//! `engine-glue/runtime/protocol.d.ts` describes the same shapes to the scripts.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{Annotations, Blocked, CallId, DocumentId, Provenance, ToolId, ToolKind};

/// The secret by which a relay names its document. Page scripts never see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Token(pub u64);

/// A document's own number for one of its requests. A registration keeps its request's number.
pub type Key = u64;

/// A parent's own number for one of its frames. It outlasts the documents shown there.
pub type Slot = u32;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum FromFrame {
    // Only the relay can send these.
    Hello(Hello),
    /// The parent's account of the element that holds a child.
    Adopt(Adoption),
    /// A child greeted the sender, but was removed before it could be adopted.
    Disown {
        child: Token,
    },
    /// No parent has adopted the sender.
    Orphaned {},
    /// The frames that the sender still has.
    Survey {
        frames: Vec<Step>,
    },
    /// `persisted`: the document enters the back/forward cache.
    Bye {
        persisted: bool,
    },
    Resume {},
    /// The top document is complete.
    Loaded {},
    /// Stands in for a request or a result past the size limit.
    Oversized {
        key: Option<Key>,
        call: Option<CallId>,
    },
    /// A form was really submitted, to this browsing context name and address.
    Submitted {
        call: CallId,
        target: String,
        action: String,
    },
    Answer {
        query: u64,
        text: String,
    },

    // The page's own world can send these, so they are untrusted.
    Register(Box<Registration>),
    Unregister {
        key: Key,
    },
    List {
        key: Key,
        from_origins: Vec<String>,
    },
    /// Without `input`, only asks whether the sender may use tools.
    Execute {
        key: Key,
        document: DocumentId,
        tool: ToolId,
        input: Option<String>,
    },
    Cancel {
        key: Key,
    },
    /// The call has started and goes on.
    Progress {
        call: CallId,
        awaits_user: bool,
    },
    Result {
        call: CallId,
        output: Option<String>,
    },
    /// `error` is for a page that called; `detail` and `stack` are for the browser's agent alone.
    Failure {
        call: CallId,
        error: DomError,
        detail: Option<String>,
        stack: Option<String>,
    },
    /// Whether `waitForToolsUntil` holds the tools as not ready.
    Hold {
        held: bool,
    },
    /// `document.domain` was assigned.
    Relaxed {},
    Note {
        note: Note,
    },
}

#[derive(Debug, Deserialize)]
pub struct Identity {
    pub origin: String,
    pub url: String,
    pub secure: bool,
    /// `window.name`, by which a form can target the frame.
    pub name: String,
}

#[derive(Debug, Deserialize)]
pub struct Hello {
    #[serde(flatten)]
    pub identity: Identity,
    pub top: bool,
    /// When its navigation began, in milliseconds since 1970.
    pub started: f64,
}

#[derive(Debug, Deserialize)]
pub struct Adoption {
    pub child: Token,
    /// A child that has no use for WebMCP yet says nothing itself. This account gives it no rights.
    pub sleeper: Option<Identity>,
    /// The child is the sleeper that was last reported in this frame.
    #[serde(default)]
    pub woke: bool,
    pub step: Step,
    pub allow: String,
    /// The element's `src`, unless it has a `srcdoc`.
    pub src: Option<String>,
    pub sandbox: Option<String>,
}

/// Where a frame is within its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    pub slot: Slot,
    /// Its place in `window.frames`, which leaves out frames in shadow roots.
    pub index: Option<u32>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Registration {
    pub key: Key,
    pub kind: ToolKind,
    pub name: String,
    pub title: String,
    pub description: String,
    /// JSON text.
    pub input_schema: Option<String>,
    pub output_schema: Option<String>,
    pub annotations: Option<Annotations>,
    pub exposed_to: Vec<String>,
    #[serde(default)]
    pub provenance: Provenance,
    /// The page has a reason of its own to refuse, which ranks below the name checks.
    pub doomed: bool,
}

/// How scripts look for the API where it used to be. Catching the lookup itself would take a proxy
/// among the prototypes of `navigator`, which makes the engine slow down every array of the page.
pub const REMOVED_API: [&str; 5] = [
    "navigator.modelContext",
    "navigator?.modelContext",
    "modelContext\"in navigator",
    "modelContext\" in navigator",
    "modelContext' in navigator",
];

/// Something a page did that leaves it without the tools it meant to offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, thiserror::Error)]
#[serde(rename_all = "camelCase")]
pub enum Note {
    #[error(
        "The page looks for navigator.modelContext, which was removed from WebMCP. It must use document.modelContext."
    )]
    RemovedApi,
    #[error(
        "The page replaced document.modelContext with its own object, so the browser does not see what is registered there."
    )]
    ReplacedApi,
    #[error("A form has toolname but no tooldescription attribute.")]
    UndescribedForm,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ToFrame {
    /// The document may not use tools.
    Verdict {
        refusal: DomError,
    },
    /// Ends a request.
    Settled {
        key: Key,
        error: Option<DomError>,
        output: Option<String>,
    },
    /// Ends a `List`. `fresh` defines the tools that the document's previous list did not have.
    Listed {
        key: Key,
        order: Vec<ToolId>,
        fresh: Vec<ListedTool>,
        routes: Vec<Route>,
    },
    ToolChange,
    Invoke {
        call: CallId,
        key: Key,
        input: String,
    },
    Abort {
        call: CallId,
    },
    /// A document whose tools were listed here has gone.
    Gone {
        document: DocumentId,
    },
    /// Asks for a `Survey`.
    Survey,
    /// Asks for the document's JSON-LD, as the result of a call that navigated here.
    Collect {
        call: CallId,
    },
    Query {
        query: u64,
        question: Question,
    },
    /// Points out a form tool to the user.
    Highlight {
        key: Key,
    },
    /// Has the sleeper in one of the document's frames speak for itself.
    Wake {
        slot: Slot,
    },
    Sighted {
        what: Sighting,
    },
    /// What matters of a style sheet's source. `None` if it could not be read.
    StyleSheet {
        url: Arc<str>,
        css: Option<Arc<str>>,
    },
}

/// Something in the page's sources that would be too dear for each relay to keep looking for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Sighting {
    FormTools,
    PseudoClasses,
    DeclaredRoots,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Question {
    /// The answer shows that the page has reported all that it did before.
    Nothing,
    VisibleText,
    /// Registers the ordinary forms before it is answered.
    PlainForms,
    FormFacts,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ListedTool {
    pub id: ToolId,
    pub document: DocumentId,
    pub origin: String,
    pub name: String,
    pub title: String,
    pub description: String,
    pub input_schema: Option<String>,
    pub output_schema: Option<String>,
    pub annotations: Option<Annotations>,
}

/// The way from the asking window to a tool owner's.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Route {
    pub document: DocumentId,
    pub up: usize,
    pub down: Vec<Step>,
}

/// A `DOMException`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DomError {
    pub name: ErrorName,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ErrorName {
    AbortError,
    DataError,
    InvalidStateError,
    NotAllowedError,
    NotFoundError,
    OperationError,
    QuotaExceededError,
    SecurityError,
}

impl ErrorName {
    pub(crate) fn because(self, message: impl Into<String>) -> DomError {
        DomError {
            name: self,
            message: message.into(),
        }
    }
}

impl From<Blocked> for DomError {
    fn from(blocked: Blocked) -> Self {
        let name = match blocked {
            Blocked::Insecure | Blocked::NotOriginKeyed | Blocked::DomainRelaxed => {
                ErrorName::SecurityError
            }
            _ => ErrorName::NotAllowedError,
        };
        name.because(blocked.to_string())
    }
}

/// The well-formed messages in a JSON array. They are taken one by one only if some is not.
pub(crate) fn parse_batch(batch: &str) -> Vec<FromFrame> {
    serde_json::from_str(batch).unwrap_or_else(|_| {
        let messages: Vec<&RawValue> = serde_json::from_str(batch).unwrap_or_default();
        messages.iter().flat_map(|it| parse(it.get())).collect()
    })
}

/// Parses the output of `JSON.stringify`, which escapes half a surrogate pair where Rust text
/// cannot hold one. Such a half becomes U+FFFD.
pub(crate) fn parse<T: DeserializeOwned>(json: &str) -> serde_json::Result<T> {
    serde_json::from_str(json).or_else(|_| {
        let is_half = |rest: &str| rest.starts_with(['8', '9', 'a', 'b', 'c', 'd', 'e', 'f']);
        let mend = |run: &str| {
            let mut pieces = run.split("\\ud");
            let first = pieces.next().unwrap_or_default().to_owned();
            pieces.fold(first, |text, piece| match piece.get(3..) {
                Some(rest) if is_half(piece) => text + "\u{fffd}" + rest,
                _ => text + "\\ud" + piece,
            })
        };
        serde_json::from_str(
            &json
                .split("\\\\")
                .map(mend)
                .collect::<Vec<_>>()
                .join("\\\\"),
        )
    })
}
