//! `wrybill [URL…]`

use std::future::pending;
use std::process::ExitCode;

use agent::browser::Wait;
use anyhow::{Result, ensure};
use url::Url;

use super::{Shared, finish};
use crate::shell::Shell;
use crate::sites;

pub fn run(urls: &[Url], headless: bool, shared: &Shared) -> Result<ExitCode> {
    ensure!(
        !headless || !urls.is_empty(),
        "--headless needs a URL to open"
    );
    let mut shell = Shell::start(shared.shell_options(headless)?)?;
    let demo = urls.is_empty().then(sites::demo);
    let tabs: Vec<_> = urls
        .iter()
        .chain(&demo)
        .map(|url| shell.open(url))
        .collect::<Result<_>>()?;
    let browser = shell.browser();
    finish(shell, async move {
        // With no window, nothing else would show that a page did not load.
        if headless {
            for tab in tabs {
                browser
                    .inspect(tab, Wait::Ready)
                    .await
                    .map_err(anyhow::Error::msg)?;
            }
        }
        pending().await
    })
}
