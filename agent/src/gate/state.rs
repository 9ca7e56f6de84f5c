//! The gate's record of one chat: what it holds, and what the user has allowed.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;
use webmcp::{Origin, Outcome, Status, TabId, Tool};

use super::{Action, Question, only_reads};
use crate::protocol::{Choice, Reason};
use crate::store::Grant;

/// Stands for opaque origins that no live document has. No call can go to it.
const GONE: Origin = Origin::Opaque(u64::MAX);

/// What the chat holds is saved with it. What was allowed is not, so a reopened chat asks afresh.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ChatState {
    /// Origins whose content the model has seen.
    held: BTreeSet<Origin>,
    /// Those that supplied untrusted content.
    untrusted: BTreeSet<Origin>,
    /// Addresses in the user's own messages.
    written: BTreeSet<Url>,
    /// The tab that the chat works in.
    #[serde(skip)]
    tab: Option<TabId>,
    /// Tabs that it has worked in, and the origin that each last showed it.
    #[serde(skip)]
    visited: BTreeMap<TabId, Origin>,
    /// Allowed directions, as (from, to).
    #[serde(skip)]
    directions: BTreeSet<(Origin, Origin)>,
    #[serde(skip)]
    approvals: BTreeMap<(Origin, Grant), Approval>,
    /// Calls since the user's last message that may or may not have taken effect.
    #[serde(skip)]
    in_doubt: Vec<(Origin, String, Option<Value>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Approval {
    ForChat,
    /// Given as a standing grant, so revoking that grant ends it.
    WhileGranted,
    Lapsed,
}

impl ChatState {
    /// An opaque origin's number means nothing in a later process, where it could match a new one.
    pub fn reopened(mut self) -> Self {
        for origins in [&mut self.held, &mut self.untrusted] {
            let renamed = origins.iter().map(|origin| match origin {
                Origin::Tuple(_) => origin.clone(),
                Origin::Opaque(_) => GONE,
            });
            *origins = renamed.collect();
        }
        self
    }

    pub fn tab(&self) -> Option<TabId> {
        self.tab
    }

    pub fn holds(&self, origin: &Origin) -> bool {
        self.held.contains(origin)
    }

    pub fn enter(&mut self, tab: TabId) {
        self.tab = Some(tab);
    }

    pub fn note_message(&mut self, text: &str) {
        self.written.extend(addresses(text));
        self.in_doubt.clear();
    }

    /// The model is shown a tab's top origin and tools.
    pub fn note_page(&mut self, tab: TabId, origin: &Origin) {
        self.visited.insert(tab, origin.clone());
        self.held.insert(origin.clone());
    }

    /// The model is shown what an origin says about its tools.
    pub fn note_descriptions(&mut self, origin: &Origin) {
        self.held.insert(origin.clone());
    }

    /// The model is shown the outcome of a call that reached its page.
    pub fn note_outcome(&mut self, tool: &Tool, input: &str, outcome: &Outcome) {
        self.held.insert(tool.origin.clone());
        let has_content = outcome.output.is_some() || outcome.error.is_some();
        if has_content && tool.definition.hints().untrusted_content_hint {
            self.note_untrusted(&tool.origin);
        }
        let is_unsure = matches!(outcome.status, Status::Unknown | Status::Timeout)
            || *outcome == crate::road::cancelled();
        if is_unsure && !only_reads(tool) {
            self.in_doubt.push(doubt(tool, input));
        }
    }

    /// The model is shown page text, or a result with `untrustedContentHint`.
    pub fn note_untrusted(&mut self, origin: &Origin) {
        self.held.insert(origin.clone());
        self.directions.clear();
        if self.untrusted.insert(origin.clone()) {
            for approval in self.approvals.values_mut() {
                *approval = Approval::Lapsed;
            }
        }
    }

    /// Remembers an answer that reaches beyond one call, for exactly the reasons on its card.
    pub fn note_answer(&mut self, action: Action, question: &Question, choice: Choice) {
        let approval = match choice {
            Choice::Deny | Choice::Once => return,
            Choice::ForChat => Approval::ForChat,
            Choice::Always => Approval::WhileGranted,
        };
        for reason in &question.reasons {
            match (reason, action) {
                (Reason::CrossOrigin { from, to }, _) => {
                    let directions = from.iter().map(|from| (from.clone(), to.clone()));
                    self.directions.extend(directions);
                }
                (Reason::ChangesState | Reason::Lapsed, Action::Call { tool, .. }) => {
                    self.approvals.insert(approval_key(tool), approval);
                }
                _ => {}
            }
        }
    }

    pub(super) fn has_untrusted(&self) -> bool {
        !self.untrusted.is_empty()
    }

    pub(super) fn user_wrote(&self, url: &Url) -> bool {
        self.written.contains(url)
    }

    /// A tab that the chat has left stays part of it only while it stays on the same site.
    pub(super) fn includes(&self, tab: TabId, url: &str) -> bool {
        let unmoved = |seen| Origin::parse(url).as_ref() == Some(seen);
        self.tab == Some(tab) || self.visited.get(&tab).is_some_and(unmoved)
    }

    /// The origins whose content may not yet go to `to`.
    pub(super) fn unapproved_sources(&self, to: &Origin) -> Vec<Origin> {
        let others = self.held.iter().filter(|from| *from != to).cloned();
        others
            .filter(|from| !self.directions.contains(&(from.clone(), to.clone())))
            .collect()
    }

    pub(super) fn approval(&self, tool: &Tool) -> Option<Approval> {
        self.approvals.get(&approval_key(tool)).copied()
    }

    pub(super) fn is_in_doubt(&self, tool: &Tool, input: &str) -> bool {
        !self.in_doubt.is_empty() && self.in_doubt.contains(&doubt(tool, input))
    }
}

fn approval_key(tool: &Tool) -> (Origin, Grant) {
    (tool.origin.clone(), Grant::for_tool(tool))
}

fn doubt(tool: &Tool, input: &str) -> (Origin, String, Option<Value>) {
    let name = tool.definition.name.clone();
    (tool.origin.clone(), name, serde_json::from_str(input).ok())
}

/// Each word that is an address, with and without the punctuation around it.
/// `example.com/shop` stands for its https address.
fn addresses(text: &str) -> impl Iterator<Item = Url> {
    let words = text.split(|c: char| c.is_whitespace() || "<>\"`“”".contains(c));
    words
        .flat_map(|word| word.split("]("))
        .map(|word| word.trim_start_matches(['(', '[', '\'']))
        .flat_map(|word| [word, word.trim_end_matches(|c| ".,;:!?)]'".contains(c))])
        .filter_map(|word| {
            let host = word.split('/').next()?;
            if word.contains("://") && host.ends_with(':') {
                Url::parse(word).ok()
            } else if host.trim_matches('.').contains('.') && !host.contains('@') {
                let url = Url::parse(&format!("https://{word}")).ok()?;
                url.domain().is_some().then_some(url)
            } else {
                None
            }
        })
}
