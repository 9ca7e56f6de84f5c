//! `wrybill [URL…]`

use std::future::pending;
use std::process::ExitCode;

use agent::browser::Wait;
use anyhow::{Context, Result, ensure};
use url::Url;

use super::{Shared, finish};
use crate::platform::Instance;
use crate::shell::Shell;

pub fn run(urls: &[Url], shared: &Shared) -> Result<ExitCode> {
    let options = shared.shell_options(false)?;
    let home = options
        .profile
        .home()
        .context("the browser needs a profile")?;
    let Some(instance) = Instance::claim(home, urls)? else {
        return Ok(ExitCode::SUCCESS);
    };
    let mut shell = Shell::start(options)?;
    shell.resume(urls, &instance)?;
    finish(shell, pending())
}

pub fn run_headless(urls: &[Url], shared: &Shared) -> Result<ExitCode> {
    ensure!(!urls.is_empty(), "--headless needs a URL to open");
    let mut shell = Shell::start(shared.shell_options(true)?)?;
    let tabs: Vec<_> = urls
        .iter()
        .map(|url| shell.open(url))
        .collect::<Result<_>>()?;
    let browser = shell.browser();
    finish(shell, async move {
        // With no window, nothing else would show that a page did not load.
        for tab in tabs {
            browser
                .inspect(tab, Wait::Ready)
                .await
                .map_err(anyhow::Error::msg)?;
        }
        pending().await
    })
}
