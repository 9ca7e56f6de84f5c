//! Results as a client reads them, in chrome-devtools-mcp's shapes.
//!
//! A page's text is quoted or kept to one line, so it cannot pass for another entry.

use std::fmt::Write;

use agent::parts::{Part, split};
use agent::text::one_line;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rmcp::model::{CallToolResult, ContentBlock};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use webmcp::{Outcome, PageSummary, Status, Tool};

use super::pages::{BLANK, Listed};

const LONGEST_TITLE: usize = 50;
const LONGEST_LINE: usize = 2000;

pub fn pages(pages: &[Listed]) -> String {
    let mut text = String::from("## Pages");
    for page in pages {
        let label = match &page.place {
            None => "(not a web page)".into(),
            Some((title, url)) if title.is_empty() => one_line(url, LONGEST_LINE),
            Some((title, url)) => {
                format!(
                    "{} ({})",
                    one_line(title, LONGEST_TITLE),
                    one_line(url, LONGEST_LINE)
                )
            }
        };
        let mark = if page.selected { " [selected]" } else { "" };
        // Writing to a string cannot fail.
        let _ = write!(text, "\n{}: {label}{mark}", page.id);
    }
    text
}

/// The tools that mention `query`, and why any frame's tools are missing.
pub fn tools(page: &PageSummary, query: &str) -> String {
    let query = query.to_lowercase();
    let mentions = |text: &str| query.is_empty() || text.to_lowercase().contains(&query);
    let fits =
        |tool: &Tool| mentions(&tool.definition.name) || mentions(&tool.definition.description);
    let mut text = String::from("## WebMCP tools");
    if !page.tools().any(|tool| fits(tool)) {
        text += "\nNo WebMCP tools available.";
    }
    for frame in &page.frames {
        for tool in frame.tools.iter().filter(|tool| fits(tool)) {
            let definition = &tool.definition;
            let _ = write!(
                text,
                "\nname={}, description={}, inputSchema={}, annotations={}",
                json(&definition.name),
                json(&definition.description),
                json(&definition.input_schema),
                json(&definition.annotations),
            );
            if page.frames.len() > 1 {
                let _ = write!(
                    text,
                    ", frameId={}, origin={}",
                    frame.document,
                    json(&frame.origin.as_str())
                );
            }
        }
        let blocked = frame.blocked.filter(|_| frame.url != BLANK);
        let blocked = blocked.map(|reason| reason.to_string());
        for reason in blocked.iter().chain(&frame.notes) {
            let (url, reason) = (one_line(&frame.url, 100), one_line(reason, LONGEST_LINE));
            let _ = write!(text, "\nNote on {url}: {reason}");
        }
    }
    text
}

/// For `execute_webmcp_tool`: `{status, output, error}`, with `output` as JSON where it is that.
pub fn as_report(outcome: &Outcome) -> CallToolResult {
    #[derive(Serialize)]
    struct Report<'a> {
        status: &'static str,
        #[serde(skip_serializing_if = "Option::is_none")]
        output: Option<Box<RawValue>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        error: Option<&'a str>,
    }
    let embed = |text: &str| {
        serde_json::from_str(text)
            .or_else(|_| to_raw_value(text))
            .ok()
    };
    let report = Report {
        status: status(outcome.status),
        output: outcome.output.as_deref().and_then(embed),
        error: outcome.error.as_deref(),
    };
    let text = serde_json::to_string_pretty(&report).unwrap_or_default();
    result(vec![ContentBlock::text(text)], outcome.error.is_some())
}

/// For a page's tool that was called by its own name: the output alone, with images as images.
pub fn as_content(outcome: &Outcome) -> CallToolResult {
    let (Status::Completed, Some(output)) = (outcome.status, &outcome.output) else {
        return as_report(outcome);
    };
    let parts = split(output);
    let failed = parts
        .iter()
        .any(|it| matches!(it, Part::Json(value) if value["isError"] == true));
    let content = parts.into_iter().map(|part| match part {
        Part::Text(text) => ContentBlock::text(text),
        Part::Json(value) => ContentBlock::text(value.to_string()),
        Part::Image { mime, bytes } => ContentBlock::image(BASE64_STANDARD.encode(bytes), mime),
    });
    result(content.collect(), failed)
}

fn result(content: Vec<ContentBlock>, failed: bool) -> CallToolResult {
    if failed {
        CallToolResult::error(content)
    } else {
        CallToolResult::success(content)
    }
}

/// The first three are Chrome's words.
fn status(status: Status) -> &'static str {
    match status {
        Status::Completed => "Completed",
        Status::Failed => "Error",
        Status::Cancelled => "Canceled",
        Status::Invalid => "Invalid",
        Status::Denied => "Denied",
        Status::Timeout => "Timeout",
        Status::AwaitingUser => "AwaitingUser",
        Status::Unknown => "Unknown",
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
