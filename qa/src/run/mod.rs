//! Runs one case in one tab. Every call takes the road through the gate.

mod chat;
mod confined;
mod pageless;
mod smoke;
mod trial;

use agent::Limits;
use agent::browser::Browser;
use webmcp::{Origin, TabId};

pub use confined::confined;
#[cfg(test)]
pub(crate) use pageless::page_of;
pub use pageless::pageless;
pub use trial::{Line, Trial, Verdict};

const NEEDS_YES: &str =
    "It is consequential, so it needs fresh storage on a loopback URL, or --yes.";

/// Where a case runs, and what it may do there.
pub struct Bench {
    pub browser: Browser,
    pub tab: TabId,
    pub permission: Permission,
    pub limits: Limits,
}

/// How the gate's questions are answered. Each level allows what the one before it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Permission {
    /// The calls that the case expects, unless they are consequential.
    Expected,
    /// For fresh storage on a loopback URL: also the consequential calls that it expects.
    Disposable,
    /// `--yes`, or a run with no page.
    Everything,
}

impl Permission {
    /// A loopback page may embed a real site or redirect to one, so the tool's own origin counts.
    fn covers_consequential(self, origin: Option<&Origin>) -> bool {
        match self {
            Self::Expected => false,
            Self::Disposable => origin.is_some_and(Origin::is_loopback),
            Self::Everything => true,
        }
    }
}
