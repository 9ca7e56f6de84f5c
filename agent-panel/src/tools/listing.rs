//! What matches the search, worked out only when the page, its findings or the search change.

use std::sync::Arc;

use qa::lint::Finding;
use webmcp::{PageSummary, Tool};

use super::lint::Report;
use crate::search;

pub enum Item {
    /// By its place in the page, with the number of its tools that match.
    Frame {
        index: usize,
        tools: usize,
    },
    Tool(Arc<Tool>),
    /// By its place in the report.
    Finding(usize),
}

#[derive(Default)]
pub struct Listing {
    page: Arc<PageSummary>,
    report: Option<Arc<Report>>,
    query: String,
    items: Vec<Item>,
}

impl Listing {
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// Lists the report if there is one, and otherwise the tools. Returns whether anything changed.
    pub fn update(
        &mut self,
        page: &Arc<PageSummary>,
        report: Option<&Arc<Report>>,
        query: &str,
    ) -> bool {
        let is_same_report = self.report.as_ref().map(Arc::as_ptr) == report.map(Arc::as_ptr);
        if Arc::ptr_eq(&self.page, page) && is_same_report && self.query == query {
            return false;
        }
        (self.page, self.report, self.query) = (page.clone(), report.cloned(), query.into());
        self.items = match report {
            Some(report) => findings(&report.findings, query),
            None => tools(page, query),
        };
        true
    }
}

fn tools(page: &PageSummary, query: &str) -> Vec<Item> {
    let matches = |tool: &&Arc<Tool>| {
        let it = &tool.definition;
        search::finds(
            query,
            [&it.name, &it.title, &it.description, tool.origin.as_str()],
        )
    };
    let mut items = Vec::new();
    for (index, frame) in page.frames.iter().enumerate() {
        let found: Vec<_> = frame.tools.iter().filter(matches).collect();
        let explains = frame.blocked.is_some() || !frame.notes.is_empty();
        if !found.is_empty() || (explains && query.is_empty()) {
            let tools = found.len();
            items.push(Item::Frame { index, tools });
        }
        items.extend(found.into_iter().cloned().map(Item::Tool));
    }
    items
}

fn findings(all: &[Finding], query: &str) -> Vec<Item> {
    let matches = |index: &usize| {
        let it = &all[*index];
        let (severity, place) = (it.severity.to_string(), it.place.to_string());
        search::finds(query, [it.rule.id(), &severity, &place, &it.message])
    };
    (0..all.len()).filter(matches).map(Item::Finding).collect()
}
