//! A tab's frames and tools at one moment, as the browser's own agent and the sidebar see them.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::{DocumentId, Origin, Tool};

const NAMES_SUGGESTED: usize = 20;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PageSummary {
    /// In tree order, the top frame first. Empty while the tab shows no document.
    pub frames: Vec<FrameSummary>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FrameSummary {
    pub document: DocumentId,
    pub origin: Origin,
    pub url: String,
    /// 0 for the top frame.
    pub depth: usize,
    /// Why this frame can have no tools.
    pub blocked: Option<Blocked>,
    /// Sorted by name.
    pub tools: Vec<Arc<Tool>>,
    /// Why tools that the page meant to offer are missing, in sentences that may quote the page.
    pub notes: Vec<String>,
}

impl PageSummary {
    pub fn top(&self) -> Option<&FrameSummary> {
        self.frames.first()
    }

    /// Every frame's tools, in frame order.
    pub fn tools(&self) -> impl Iterator<Item = &Arc<Tool>> {
        self.frames.iter().flat_map(|frame| &frame.tools)
    }

    /// The tool that a person means by a name. With no `origin`, the page's own comes first.
    pub fn choose(&self, name: &str, origin: Option<&Origin>) -> Result<&Arc<Tool>, NoChoice> {
        let named = || self.tools().filter(|tool| tool.definition.name == name);
        let preferred = origin.or(self.top().map(|top| &top.origin));
        let others = || named().filter(|_| origin.is_none());
        if let Some(tool) = named().find(|tool| Some(&tool.origin) == preferred) {
            return Ok(tool);
        }
        match listed(others().map(|tool| tool.origin.as_str())) {
            (2.., origins) => Err(NoChoice::Several {
                name: name.into(),
                origins,
            }),
            _ => others().next().ok_or_else(|| self.lacks(name, origin)),
        }
    }

    fn lacks(&self, name: &str, origin: Option<&Origin>) -> NoChoice {
        let from = origin.map(|it| format!(" from {it}")).unwrap_or_default();
        let names = listed(self.tools().map(|tool| &*tool.definition.name));
        let help = match (self.top().and_then(|top| top.blocked), names) {
            (Some(blocked), _) => blocked.to_string(),
            (None, (0, _)) => "It has no tools.".into(),
            (None, (..=NAMES_SUGGESTED, names)) => format!("It has: {names}."),
            (None, (count, _)) => format!("`wrybill tools` lists the {count} that it has."),
        };
        NoChoice::Missing(format!(
            "The page has no tool named \"{name}\"{from}. {help}"
        ))
    }
}

/// How many differ, and those in order.
fn listed<'a>(texts: impl Iterator<Item = &'a str>) -> (usize, String) {
    let texts = BTreeSet::from_iter(texts);
    (texts.len(), Vec::from_iter(texts).join(", "))
}

#[derive(Debug, thiserror::Error)]
pub enum NoChoice {
    #[error("{0}")]
    Missing(String),
    #[error("Several origins offer {name}: {origins}.")]
    Several { name: String, origins: String },
}

/// Why a document may not use WebMCP.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Blocked {
    #[error("This is not a secure context. WebMCP needs https or localhost.")]
    Insecure,
    #[error("The page sends Origin-Agent-Cluster: ?0, and WebMCP needs origin isolation.")]
    NotOriginKeyed,
    #[error("The page set document.domain, and WebMCP needs origin isolation.")]
    DomainRelaxed,
    #[error("Its Permissions-Policy header turns tools off.")]
    OwnHeader,
    #[error("The Permissions-Policy header of the embedding page leaves this origin out.")]
    ParentHeader,
    #[error("The embedding page may not use tools.")]
    ParentBlocked,
    #[error("The frame's allow attribute leaves this origin out.")]
    AllowAttribute,
    #[error("A cross-origin frame needs allow=\"tools\".")]
    NeedsAllow,
}
