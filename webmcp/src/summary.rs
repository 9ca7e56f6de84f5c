//! A tab's frames and tools at one moment, as the browser's own agent and the sidebar see them.

use std::sync::Arc;

use crate::{DocumentId, Origin, Tool};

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
