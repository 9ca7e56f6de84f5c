//! The command line. Results go to standard output, and all else to standard error.

mod arguments;
mod ask;
mod browse;
mod call;
mod check;
mod eval;
mod generate;
mod kiosk;
mod mcp;
mod reports;
mod terminal;
mod tools;

use std::process::ExitCode;
use std::sync::Arc;

use agent::browser::{Browser, Wait};
use anyhow::{Result, anyhow};
use clap::Parser;
use webmcp::{PageSummary, TabId};

use crate::shell::{Interruption, Shell};
use arguments::{Arguments, Command, Shared};

/// The call failed.
const FAILED: u8 = 1;
/// Wrong usage, or a broken environment. Every `Err` here means this.
const BROKEN: u8 = 2;

pub fn run() -> ExitCode {
    let Arguments {
        command,
        urls,
        headless,
        shared,
    } = Arguments::parse();
    let result = match command {
        None if headless => browse::run_headless(&urls, &shared),
        None => browse::run(&urls, &shared),
        Some(Command::Tools(arguments)) => tools::run(&arguments, &shared),
        Some(Command::Call(arguments)) => call::run(arguments, &shared),
        Some(Command::Check(arguments)) => check::run(arguments, &shared),
        Some(Command::Eval(arguments)) => eval::run(arguments, &shared),
        Some(Command::Ask(arguments)) => ask::run(arguments, &shared),
        Some(Command::Kiosk(arguments)) => kiosk::run(&arguments, headless, &shared),
        Some(Command::Generate(arguments)) => generate::run(&arguments),
        Some(Command::Mcp) => mcp::run(headless, &shared),
    };
    result.unwrap_or_else(|error| {
        terminal::complain(&format!("{error:#}"));
        BROKEN.into()
    })
}

/// Runs a command's job, and gives the shell's own exit code if it is interrupted.
fn finish(
    shell: Shell,
    job: impl Future<Output = Result<ExitCode>> + Send + 'static,
) -> Result<ExitCode> {
    shell
        .run(job)
        .unwrap_or_else(|interruption| match interruption {
            Interruption::Signal(number) => Ok((128 + number).into()),
            Interruption::WindowClosed => Ok(ExitCode::SUCCESS),
        })
}

/// The page once it has loaded and its registrations have paused.
async fn settled_page(browser: &Browser, tab: TabId, shared: &Shared) -> Result<Arc<PageSummary>> {
    let timeout = shared.timeout();
    let page = tokio::time::timeout(timeout, browser.inspect(tab, Wait::Quiet)).await;
    let page =
        page.map_err(|_| anyhow!("the page was not ready after {} s", timeout.as_secs_f64()))?;
    page.map_err(anyhow::Error::msg)
}
