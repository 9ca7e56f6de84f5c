//! `wrybill call URL TOOL [INPUT]`

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use agent::browser::{Browser, Wait};
use agent::protocol::Caller;
use agent::{CancellationToken, DirectCall, Road};
use anyhow::{Context, Result, bail};
use serde_json::json;
use tokio::time::{Instant, timeout_at};
use url::Url;
use webmcp::{NoChoice, Origin, Outcome, PageSummary, Status, TabId};

use super::{FAILED, Shared, finish, settled_page, terminal};
use crate::address;
use crate::shell::Shell;

/// How long after the page has settled a tool may still appear, unless `--timeout` says otherwise.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_parser = address::from_argument)]
    url: Url,
    /// The tool's name
    tool: String,
    /// Its arguments: JSON, @FILE, or - for standard input
    #[arg(default_value = "{}")]
    input: String,
    /// Choose among tools with the same name
    #[arg(long, value_parser = origin)]
    origin: Option<Origin>,
}

fn origin(text: &str) -> Result<Origin, &'static str> {
    Origin::parse(text).ok_or("give an origin, such as https://example.com")
}

pub fn run(arguments: Arguments, shared: &Shared) -> Result<ExitCode> {
    let input = read_input(&arguments.input)?;
    let mut shell = Shell::start(shared.shell_options(true)?)?;
    let tab = shell.open(&arguments.url)?;
    let (browser, shared) = (shell.browser(), shared.clone());
    finish(shell, async move {
        let page = wait_for_tool(&browser, tab, &arguments, &shared).await?;
        let outcome = match page
            .choose(&arguments.tool, arguments.origin.as_ref())
            .cloned()
        {
            Ok(tool) => {
                let (timeout, cancel) = (shared.timeout(), CancellationToken::new());
                let call = DirectCall {
                    caller: Caller::CommandLine,
                    tool,
                    input,
                    timeout,
                    cancel,
                };
                Road::unattended(browser, shared.yes).call(call).await
            }
            Err(NoChoice::Missing(cause)) => Outcome::error(Status::Failed, cause).into(),
            Err(NoChoice::Several { name, origins }) => {
                bail!("several origins offer {name}; choose one with --origin: {origins}")
            }
        };
        report(&outcome, shared.json)
    })
}

fn read_input(argument: &str) -> Result<String> {
    let text = match argument.strip_prefix('@') {
        Some(path) => {
            std::fs::read_to_string(path).with_context(|| format!("cannot read {path}"))?
        }
        None if argument == "-" => {
            std::io::read_to_string(std::io::stdin()).context("cannot read standard input")?
        }
        None => argument.into(),
    };
    Ok(text.trim_start_matches('\u{feff}').into())
}

/// The page as soon as it is clear which tool is meant, or that there is none.
async fn wait_for_tool(
    browser: &Browser,
    tab: TabId,
    arguments: &Arguments,
    shared: &Shared,
) -> Result<Arc<PageSummary>> {
    let appearance = |origin| {
        browser.inspect(
            tab,
            Wait::Tool {
                name: arguments.tool.clone(),
                origin,
            },
        )
    };
    let certain = async {
        let page = appearance(arguments.origin.clone()).await?;
        // A frame of another origin must not get the call by registering the name first.
        appearance(
            arguments
                .origin
                .clone()
                .or(page.top().map(|top| top.origin.clone())),
        )
        .await
    };
    let settled = async {
        let deadline = shared.timeout.map(|timeout| Instant::now() + timeout);
        settled_page(browser, tab, shared).await?;
        let deadline = deadline.unwrap_or(Instant::now() + PATIENCE);
        let _late = timeout_at(deadline, appearance(arguments.origin.clone())).await;
        browser
            .inspect(tab, Wait::Now)
            .await
            .map_err(anyhow::Error::msg)
    };
    tokio::select! {
        page = certain => page.map_err(anyhow::Error::msg),
        page = settled => page,
    }
}

fn report(outcome: &Outcome, as_json: bool) -> Result<ExitCode> {
    if as_json {
        terminal::print_json(
            &json!({ "status": outcome.status, "output": outcome.output_value(), "error": outcome.error }),
        )?;
    } else if let Some(output) = &outcome.output {
        terminal::print(output)?;
        terminal::print("\n")?;
    }
    if let Some(cause) = &outcome.error {
        terminal::complain(cause);
    }
    Ok(match outcome.status {
        Status::Completed => ExitCode::SUCCESS,
        Status::AwaitingUser => {
            terminal::remark("The form was filled, and only a person can submit it.");
            ExitCode::SUCCESS
        }
        _ => FAILED.into(),
    })
}
