//! `wrybill tools URL`

use std::process::ExitCode;

use agent::text::one_line;
use anyhow::Result;
use serde_json::{Value, json};
use url::Url;
use webmcp::{FrameSummary, PageSummary, Tool, ToolKind};

use super::{Shared, finish, settled_page, terminal};
use crate::address;
use crate::shell::Shell;

const LONGEST_DESCRIPTION: usize = 300;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_parser = address::from_argument)]
    url: Url,
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<ExitCode> {
    let mut shell = Shell::start(shared.shell_options(true)?)?;
    let tab = shell.open(&arguments.url)?;
    let (browser, shared) = (shell.browser(), shared.clone());
    finish(shell, async move {
        let page = settled_page(&browser, tab, &shared).await?;
        let mut tools: Vec<_> = page
            .frames
            .iter()
            .flat_map(|frame| frame.tools.iter().map(move |tool| (&**tool, frame)))
            .collect();
        tools.sort_by_key(|(tool, _)| &tool.definition.name);
        if shared.json {
            terminal::print_json(
                &tools
                    .iter()
                    .map(|(tool, frame)| as_json(tool, frame))
                    .collect::<Vec<_>>(),
            )?;
        } else {
            terminal::print(
                &tools
                    .iter()
                    .map(|(tool, _)| as_text(tool))
                    .collect::<String>(),
            )?;
        }
        explain_missing_tools(&page);
        Ok(ExitCode::SUCCESS)
    })
}

fn as_json(tool: &Tool, frame: &FrameSummary) -> Value {
    let definition = &tool.definition;
    json!({
        "name": definition.name,
        "title": definition.title,
        "description": definition.description,
        "inputSchema": definition.input_schema,
        "annotations": definition.annotations,
        "origin": tool.origin.as_str(),
        "frame": frame.url,
        "kind": if tool.kind == ToolKind::Script { "script" } else { "form" },
    })
}

fn as_text(tool: &Tool) -> String {
    let hints = tool.definition.hints();
    let marks = [
        (hints.read_only_hint, "read-only"),
        (hints.untrusted_content_hint, "untrusted content"),
        (hints.consequential_hint, "consequential"),
        (tool.kind == ToolKind::WaitingForm, "form"),
        (
            tool.kind == ToolKind::AutoSubmitForm,
            "auto-submitting form",
        ),
    ];
    let marks: String = marks
        .iter()
        .filter(|(on, _)| *on)
        .map(|(_, mark)| format!(" [{mark}]"))
        .collect();
    let description = one_line(&tool.definition.description, LONGEST_DESCRIPTION);
    terminal::inert(&format!(
        "{}  {}{marks}\n    {description}\n",
        tool.definition.name, tool.origin
    ))
}

fn explain_missing_tools(page: &PageSummary) {
    for frame in &page.frames {
        for reason in frame
            .blocked
            .iter()
            .map(ToString::to_string)
            .chain(frame.notes.iter().cloned())
        {
            terminal::remark(&format!("{}: {reason}", one_line(&frame.url, 100)));
        }
    }
    if page.tools().next().is_none() {
        terminal::remark("The page has no tools.");
    }
}
