//! `wrybill mcp`

use std::process::ExitCode;

use agent::{Approver, Road};
use anyhow::{Context, Result};
use url::Url;

use super::{Shared, finish};
use crate::mcp::{self, Pages};
use crate::platform::Stdio;
use crate::shell::Shell;

pub fn run(headless: bool, shared: &Shared) -> Result<ExitCode> {
    let stdio = Stdio::take().context("cannot use standard input and output")?;
    let options = shared.throwaway_shell_options(headless)?;
    let elicits = options.approver == Approver::Nobody;
    let mut shell = Shell::start(options)?;
    let first = shell.open(&Url::parse(mcp::BLANK)?)?;
    let unattended = Road::unattended(shell.browser(), shared.yes);
    let options = mcp::Options {
        pages: Pages::new(shell.browser(), shell.remote(), first),
        road: shell.road().unwrap_or(unattended),
        elicits,
        timeout: shared.timeout(),
    };
    finish(shell, async move {
        mcp::serve(stdio, options).await?;
        Ok(ExitCode::SUCCESS)
    })
}
