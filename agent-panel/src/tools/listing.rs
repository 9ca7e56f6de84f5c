//! The frames and tools that match the search, worked out only when the page or the search changes.

use std::sync::Arc;

use webmcp::{PageSummary, Tool};

use crate::search;

pub enum Item {
    /// By its place in the page, with the number of its tools that match.
    Frame {
        index: usize,
        tools: usize,
    },
    Tool(Arc<Tool>),
}

#[derive(Default)]
pub struct Listing {
    page: Arc<PageSummary>,
    query: String,
    items: Vec<Item>,
}

impl Listing {
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// Returns whether anything had changed.
    pub fn update(&mut self, page: &Arc<PageSummary>, query: &str) -> bool {
        if Arc::ptr_eq(&self.page, page) && self.query == query {
            return false;
        }
        (self.page, self.query) = (page.clone(), query.into());
        self.items.clear();
        for (index, frame) in page.frames.iter().enumerate() {
            let found: Vec<_> = frame.tools.iter().filter(|it| matches(it, query)).collect();
            let explains = frame.blocked.is_some() || !frame.notes.is_empty();
            if !found.is_empty() || (explains && query.is_empty()) {
                let tools = found.len();
                self.items.push(Item::Frame { index, tools });
            }
            self.items
                .extend(found.into_iter().cloned().map(Item::Tool));
        }
        true
    }
}

fn matches(tool: &Tool, query: &str) -> bool {
    let it = &tool.definition;
    search::finds(
        query,
        [&it.name, &it.title, &it.description, tool.origin.as_str()],
    )
}
