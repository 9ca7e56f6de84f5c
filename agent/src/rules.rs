//! What the operator of a shared machine, such as a kiosk, lays down for the agent.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::gate::{Question, Verdict};
use crate::protocol::{Choice, Reason};
use crate::tools::BrowserTool;

/// Asked before each request to the model. An error ends the turn, and is shown.
pub type Allowance = Arc<dyn Fn() -> Result<(), String> + Send + Sync>;

/// Under any rules the chat keeps to one tab, and no answer becomes a standing grant.
#[derive(Clone)]
pub struct Rules {
    /// Follows the system prompt.
    pub instructions: String,
    /// The only tools that the model gets. `None` offers all, and the gate asks as usual.
    pub tools: Option<BTreeSet<String>>,
    pub allowance: Allowance,
}

impl Rules {
    pub(crate) fn offers(&self, tool: &str) -> bool {
        self.tools.as_ref().is_none_or(|list| list.contains(tool))
    }

    pub(crate) fn offers_own(&self, tool: BrowserTool) -> bool {
        match tool {
            BrowserTool::ReadPage | BrowserTool::Navigate => self.offers(tool.name()),
            BrowserTool::OpenTab | BrowserTool::ListTabs | BrowserTool::SwitchTab => false,
            BrowserTool::FindTools | BrowserTool::ReadMore => true,
        }
    }

    /// The list is the operator's approval of all but consequential calls. Refusals stand.
    pub(crate) fn amend(&self, tool: &str, verdict: Verdict) -> Verdict {
        let Verdict::Ask(Question {
            reasons,
            mut choices,
        }) = verdict
        else {
            return verdict;
        };
        let listed = self.tools.is_some() && self.offers(tool);
        if listed && !reasons.contains(&Reason::Consequential) {
            return Verdict::Run;
        }
        choices.retain(|choice| *choice != Choice::Always);
        Verdict::Ask(Question { reasons, choices })
    }
}
