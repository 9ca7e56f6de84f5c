//! Stands in for a browser whose page has the tools of a file, and gives a case's `mockOutput`s.

use std::sync::Arc;

use agent::Limits;
use agent::browser::{Browser, Request};
use serde_json::Value;
use tokio::sync::mpsc;
use webmcp::{
    DocumentId, FrameSummary, Origin, Outcome, PageSummary, TabId, Tool, ToolId, ToolKind,
};

use super::{Bench, Permission};
use crate::eval::{Case, as_output};
use crate::tools_file::SavedTool;

/// Models are told where a tool is from. This name can never be a real site's.
const ORIGIN: &str = "https://site.example";

/// Nothing really runs, so every call is allowed.
pub fn pageless(tools: &[SavedTool], case: Arc<Case>, limits: Limits) -> Bench {
    const NO_PAGE: &str = "There is no page; use the site's tools.";
    let tab = TabId::next();
    let page = Arc::new(page_of(tab, tools));
    let (sender, mut requests) = mpsc::unbounded_channel();
    tokio::spawn(async move {
        let mut used = Vec::new();
        while let Some(request) = requests.recv().await {
            match request {
                Request::Inspect { reply, .. } => drop(reply.send(Ok(page.clone()))),
                Request::Call {
                    tool,
                    input,
                    outcomes,
                    ..
                } => {
                    let output = mock_output(&case, &tool.definition.name, &input, &mut used);
                    let _ = outcomes.send(Outcome::completed(Some(output)));
                }
                Request::ListTabs(reply) => drop(reply.send(Err(NO_PAGE.into()))),
                Request::ReadText { reply, .. } => drop(reply.send(Err(NO_PAGE.into()))),
                Request::Navigate { reply, .. } => drop(reply.send(Err(NO_PAGE.into()))),
                Request::OpenTab { reply, .. } => drop(reply.send(Err(NO_PAGE.into()))),
                _ => {}
            }
        }
    });
    Bench {
        browser: Browser::new(sender),
        tab,
        permission: Permission::Everything,
        limits,
    }
}

/// That of the expected call which fits best: by arguments, and then by not having had its turn.
fn mock_output(case: &Case, tool: &str, input: &str, used: &mut Vec<usize>) -> String {
    let arguments = serde_json::from_str(input).unwrap_or(Value::Null);
    let namesakes = case
        .calls()
        .into_iter()
        .enumerate()
        .filter(|(_, call)| call.tool == tool);
    let best =
        namesakes.min_by_key(|(at, call)| (!call.accepts(tool, &arguments), used.contains(at)));
    used.extend(best.map(|(at, _)| at));
    best.and_then(|(_, call)| call.mock_output.as_ref())
        .map_or("{}".into(), as_output)
}

pub(crate) fn page_of(tab: TabId, tools: &[SavedTool]) -> PageSummary {
    let (document, origin) = (DocumentId::next(), Origin::Tuple(ORIGIN.into()));
    let tools = tools.iter().map(|saved| {
        let (origin, definition) = (origin.clone(), saved.definition.clone());
        Arc::new(Tool {
            id: ToolId::next(),
            tab,
            document,
            origin,
            kind: ToolKind::Script,
            provenance: Default::default(),
            definition,
        })
    });
    let tools = tools.collect();
    let frame = FrameSummary {
        document,
        origin,
        url: format!("{ORIGIN}/"),
        depth: 0,
        blocked: None,
        tools,
        notes: Vec::new(),
    };
    PageSummary {
        frames: vec![frame],
    }
}
