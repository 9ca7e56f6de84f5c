//! The gate: one pure function that decides whether a call runs, asks or is refused.
//!
//! It reads hints, origins and the chat's record, and never the words of a page or a model.

mod schema;
mod state;
#[cfg(test)]
mod tests;

use url::Url;
use webmcp::{BUILT_IN_SCHEME, Origin, Outcome, Status, TabId, Tool, ToolKind};

pub use schema::{Fault, Schema};
pub use state::ChatState;

use crate::protocol::{Choice, Reason};
use crate::store::Grant;
use state::Approval;

#[derive(Clone, Copy)]
pub enum Action<'a> {
    Call {
        tool: &'a Tool,
        schema: &'a Schema,
        /// JSON text, or `None` where a model's arguments were cut off or were no object.
        input: Option<&'a str>,
    },
    /// In any tab, new or not.
    Navigate(&'a Url),
    /// Reading, listing or switching to these tabs, each given with its URL.
    Look(&'a [(TabId, &'a str)]),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Run,
    Ask(Question),
    Refuse(Outcome),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    /// The strictest first.
    pub reasons: Vec<Reason>,
    pub choices: Vec<Choice>,
}

/// `chat` is `None` for a caller that chose the call itself, and so is its approval.
pub fn decide(action: Action, chat: Option<&ChatState>, grants: &[Grant]) -> Verdict {
    if let Some(refusal) = refusal(action, chat) {
        return Verdict::Refuse(refusal);
    }
    let mut reasons = Vec::new();
    let mut lasting = false;
    match action {
        Action::Call { tool, .. } => {
            let consequential = tool.definition.hints().consequential_hint;
            reasons.extend(consequential.then_some(Reason::Consequential));
            if let Some(chat) = chat {
                reasons.extend(crossing(chat, &tool.origin));
                if !consequential {
                    reasons.extend(change(chat, tool, grants));
                }
            }
            lasting = can_hold_grants(&tool.origin);
        }
        Action::Navigate(url) => {
            if let Some(chat) = chat.filter(|chat| !chat.user_wrote(url)) {
                reasons.extend(Origin::of(url).and_then(|to| crossing(chat, &to)));
                reasons.extend(chat.has_untrusted().then_some(Reason::UnwrittenUrl));
            }
        }
        Action::Look(tabs) => {
            if chat.is_some_and(|chat| tabs.iter().any(|(tab, url)| !chat.includes(*tab, url))) {
                reasons.push(Reason::OtherTabs);
            }
        }
    }
    // The reason that allows the least sets the longest answer.
    let longest = reasons.iter().map(|reason| match reason {
        Reason::Consequential | Reason::OtherTabs | Reason::UnwrittenUrl => Choice::Once,
        Reason::ChangesState | Reason::Lapsed if lasting => Choice::Always,
        Reason::ChangesState | Reason::Lapsed | Reason::CrossOrigin { .. } => Choice::ForChat,
    });
    let Some(longest) = longest.min() else {
        return Verdict::Run;
    };
    let mut choices = vec![Choice::Deny, Choice::Once, Choice::ForChat, Choice::Always];
    choices.retain(|choice| *choice <= longest);
    Verdict::Ask(Question { reasons, choices })
}

/// Whether a model may go to, or look at, this address.
pub fn is_web(url: &str) -> bool {
    Url::parse(url).is_ok_and(|url| {
        matches!(url.scheme(), "http" | "https" | BUILT_IN_SCHEME) && Origin::of(&url).is_some()
    })
}

fn refusal(action: Action, chat: Option<&ChatState>) -> Option<Outcome> {
    let denied = |cause| Some(Outcome::error(Status::Denied, cause));
    match action {
        Action::Call {
            tool,
            schema,
            input,
        } => match schema.check(input) {
            Err(cause) => Some(Outcome::error(Status::Invalid, cause)),
            Ok(()) if chat?.is_in_doubt(tool, input?) => denied(
                "This same call may already have taken effect, so it is not repeated \
                 until the user writes again.",
            ),
            Ok(()) => None,
        },
        Action::Navigate(url) if !is_web(url.as_str()) => {
            denied("Only http and https addresses can be opened.")
        }
        Action::Look(tabs) if !tabs.iter().all(|(_, url)| is_web(url)) => {
            denied("Only http and https pages can be read.")
        }
        Action::Navigate(_) | Action::Look(_) => None,
    }
}

fn crossing(chat: &ChatState, to: &Origin) -> Option<Reason> {
    let from = chat.unapproved_sources(to);
    (!from.is_empty()).then(|| Reason::CrossOrigin {
        from,
        to: to.clone(),
    })
}

/// Why a tool that may change state needs asking, if it does.
fn change(chat: &ChatState, tool: &Tool, grants: &[Grant]) -> Option<Reason> {
    if only_reads(tool) {
        return None;
    }
    let standing = can_hold_grants(&tool.origin) && grants.contains(&Grant::for_tool(tool));
    match chat.approval(tool) {
        Some(Approval::ForChat) => None,
        Some(Approval::WhileGranted) if standing => None,
        _ if standing || tool.kind == ToolKind::WaitingForm => {
            chat.has_untrusted().then_some(Reason::Lapsed)
        }
        Some(Approval::Lapsed) => Some(Reason::Lapsed),
        Some(Approval::WhileGranted) | None => Some(Reason::ChangesState),
    }
}

/// Filling a form for the user changes the page, whatever its hints say.
pub(crate) fn only_reads(tool: &Tool) -> bool {
    tool.definition.hints().read_only_hint
        && matches!(tool.kind, ToolKind::Script | ToolKind::AutoSubmitForm)
}

/// An opaque origin names no site, and `file://` names every file.
fn can_hold_grants(origin: &Origin) -> bool {
    is_web(origin.as_str())
}
