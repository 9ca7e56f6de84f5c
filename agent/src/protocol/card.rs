//! A question from the gate to a person.

use std::fmt;

use webmcp::{CallId, Origin};

use super::Caller;

/// Made from the real call, never from what a page or a model says about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Card {
    pub call: CallId,
    pub caller: Caller,
    /// Every rule that asks, the strictest first. Never empty.
    pub reasons: Vec<Reason>,
    /// Who gets the arguments. `None` when tabs are listed.
    pub origin: Option<Origin>,
    pub tool: String,
    /// The page's words about its tool. Untrusted; empty for the browser's own tools.
    pub description: String,
    /// Exactly what would be sent, as indented JSON. Untrusted: show it through `text::reveal`.
    pub arguments: String,
    /// `Deny` first.
    pub choices: Vec<Choice>,
}

/// Why the gate asks. `Display` gives the sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    Consequential,
    /// The chat holds content from `from`, and the arguments would go to `to`.
    CrossOrigin {
        from: Vec<Origin>,
        to: Origin,
    },
    /// Reads or lists tabs that the user did not bring into the chat.
    OtherTabs,
    /// Goes to an address that the user did not write, after untrusted content.
    UnwrittenUrl,
    ChangesState,
    /// Changes state, and would have run unasked before untrusted content arrived.
    Lapsed,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Consequential => "The site marks this action as consequential.",
            Self::CrossOrigin { from, to } => {
                let from: Vec<_> = from.iter().map(describe).collect();
                let (from, to) = (from.join(", "), describe(to));
                return write!(
                    f,
                    "This chat holds content from {from}, which could reach {to}."
                );
            }
            Self::OtherTabs => "The model would see tabs that you did not bring into this chat.",
            Self::UnwrittenUrl => {
                "You did not write this address, and the model has read untrusted content."
            }
            Self::ChangesState => "This tool can change things on the site.",
            Self::Lapsed => {
                "This tool can change things, and the model has since read untrusted content."
            }
        })
    }
}

fn describe(origin: &Origin) -> &str {
    match origin {
        Origin::Tuple(text) => text,
        Origin::Opaque(_) => "a page with no origin",
    }
}

/// Ordered by how much they allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Choice {
    Deny,
    Once,
    ForChat,
    /// Stores a grant for this tool on this site.
    Always,
}

impl Choice {
    pub fn label(self) -> &'static str {
        match self {
            Self::Deny => "Deny",
            Self::Once => "Allow once",
            Self::ForChat => "Allow for this chat",
            Self::Always => "Always on this site",
        }
    }
}
