//! The files that `check` and `eval` read, and where their reports go.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use qa::report::Report;
use webmcp::TabId;

use super::terminal;
use crate::tabs::Remote;

const SCREENSHOT_PATIENCE: std::time::Duration = std::time::Duration::from_secs(5);

#[derive(clap::Args, Clone)]
pub struct Destinations {
    /// Also write the report as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also write the report as one HTML page, with a screenshot of each failure
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Destinations {
    /// Fails now, and not after a long run, if a report has nowhere to go or would replace an input.
    pub fn prepare(&self, inputs: &[Option<&Path>]) -> Result<()> {
        let mut taken: Vec<_> = inputs
            .iter()
            .flatten()
            .flat_map(|it| it.canonicalize())
            .collect();
        for path in self.junit.iter().chain(&self.html) {
            prepare(path)?;
            let real = path.canonicalize().or_else(|_| std::path::absolute(path))?;
            ensure!(
                !taken.contains(&real),
                "{} is given twice; a report needs a file of its own",
                path.display()
            );
            taken.push(real);
        }
        Ok(())
    }

    pub fn deliver(&self, report: &impl Report, as_json: bool) -> Result<()> {
        if as_json {
            terminal::print_json(report)?;
        } else {
            terminal::print(&terminal::inert(&report.text()))?;
        }
        if let Some(path) = &self.junit {
            write(path, &report.junit()?)?;
        }
        self.html
            .iter()
            .try_for_each(|path| write(path, &report.html()))
    }

    /// Only the HTML report shows one. A page that hangs or has crashed gives none.
    pub async fn screenshot(&self, remote: &Remote, tab: TabId) -> Option<Vec<u8>> {
        self.html.as_ref()?;
        tokio::time::timeout(SCREENSHOT_PATIENCE, remote.screenshot(tab))
            .await
            .ok()?
            .ok()
    }
}

/// Makes the folder that a file will be written to.
pub fn prepare(path: &Path) -> Result<()> {
    ensure!(
        !path.is_dir(),
        "cannot write {}: it is a folder",
        path.display()
    );
    let made = path.parent().map_or(Ok(()), fs::create_dir_all);
    made.with_context(|| format!("cannot write {}", path.display()))
}

pub fn write(path: &Path, text: &str) -> Result<()> {
    fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}

pub fn read<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T, String>) -> Result<T> {
    let text =
        fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    parse(&text).map_err(|fault| anyhow!("{}: {fault}", path.display()))
}
