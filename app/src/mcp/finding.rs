//! Which registration a client means by a tool's name.

use std::sync::Arc;

use agent::text::one_line;
use anyhow::{Result, bail};
use webmcp::{DocumentId, Origin, PageSummary, TabId, Tool};

use super::pages::Pages;

pub struct Wanted {
    pub name: String,
    pub frame: Option<DocumentId>,
    pub origin: Option<Origin>,
}

impl Wanted {
    /// A frame must not get the call by registering the name before the page does, so it gets an
    /// unaddressed call only once the page has settled.
    pub async fn find(&self, pages: &Pages, page: Option<TabId>) -> Result<Arc<Tool>> {
        let now = pages.summary(page).await?;
        let is_addressed = self.frame.is_some() || self.origin.is_some();
        match self.choose(&now) {
            Ok(tool) if is_addressed || is_in_top_frame(&now, &tool) => Ok(tool),
            _ => self.choose(&*pages.settled(page).await?),
        }
    }

    fn choose(&self, page: &PageSummary) -> Result<Arc<Tool>> {
        let fits = |tool: &&Arc<Tool>| {
            tool.definition.name == self.name
                && self.frame.is_none_or(|frame| frame == tool.document)
                && self.origin.as_ref().is_none_or(|it| *it == tool.origin)
        };
        let name = || one_line(&self.name, 128);
        match page.tools().filter(fits).collect::<Vec<_>>()[..] {
            [tool] => Ok(tool.clone()),
            [tool, ..] if is_in_top_frame(page, tool) => Ok(tool.clone()),
            [] => match self.frame {
                Some(id) if page.frames.iter().all(|frame| frame.document != id) => bail!(
                    "Frame {id} is gone. A frame gets a new id when it loads; see list_webmcp_tools."
                ),
                _ => bail!("Tool {} not found. See list_webmcp_tools.", name()),
            },
            ref several => {
                let describe = |tool: &&Arc<Tool>| format!("{} ({})", tool.document, tool.origin);
                let frames: Vec<_> = several.iter().map(describe).collect();
                bail!(
                    "Several frames offer {}. Choose a frameId: {}.",
                    name(),
                    frames.join(", ")
                )
            }
        }
    }
}

fn is_in_top_frame(page: &PageSummary, tool: &Tool) -> bool {
    page.top().is_some_and(|top| top.document == tool.document)
}
