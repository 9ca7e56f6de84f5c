//! `wrybill eval FILE`

mod pages;
mod runner;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use agent::{Limits, ModelChoice};
use anyhow::{Context, Result, bail, ensure};
use qa::eval::Case;
use qa::report::EvalReport;
use qa::run::Permission;
use tokio::time::Instant;
use url::Url;
use webmcp::Origin;

use super::reports::{self, Destinations};
use super::{FAILED, Shared, finish};
use crate::address;
use crate::profile::Profile;
use crate::shell::Shell;
use pages::Pages;
use runner::{Runner, Target};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("target").required(true).args(["url", "tools"]))]
pub struct Arguments {
    /// An eval file, in the webmcp-evals format
    file: PathBuf,
    /// Run on this page
    #[arg(long, value_parser = address::from_argument)]
    url: Option<Url>,
    /// Run with no page, on the tools in this file
    #[arg(long, value_name = "FILE")]
    tools: Option<PathBuf>,
    /// Use no model, and make the expected calls as they are written
    #[arg(long)]
    smoke: bool,
    /// How often to run each case with each model
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u16).range(1..=1000))]
    runs: u16,
    /// How many cases run at once
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u16).range(1..=64))]
    jobs: u16,
    /// Run only every Nth case, starting with case I
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<(usize, usize)>,
    #[command(flatten)]
    destinations: Destinations,
}

fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let number = |text: &str| text.trim().parse().ok().map(NonZeroUsize::get);
    let parts = text
        .split_once('/')
        .and_then(|(index, of)| number(index).zip(number(of)));
    parts
        .filter(|(index, of)| index <= of)
        .ok_or("give I/N with I from 1 to N, as in 2/4")
}

pub fn run(arguments: Arguments, shared: &Shared) -> Result<ExitCode> {
    let cases = cases(&arguments)?;
    arguments
        .destinations
        .prepare(&[Some(&arguments.file), arguments.tools.as_deref()])?;
    let profile = shared.existing_profile()?;
    let models = models(&arguments, shared, profile.as_ref())?;
    let (call_timeout, load_timeout) = (shared.timeout(), shared.timeout());
    let runner = |target| Runner {
        target,
        cases,
        models,
        runs: arguments.runs.into(),
        jobs: arguments.jobs.into(),
        limits: Limits {
            call_timeout,
            load_timeout,
            ..Limits::default()
        },
        destinations: arguments.destinations.clone(),
    };

    let Some(url) = arguments.url.clone() else {
        let path = arguments
            .tools
            .as_deref()
            .context("give --url or --tools")?;
        let runner = runner(Target::Tools(reports::read(path, qa::tools_file::read)?));
        let job = conclude(runner, path.display().to_string(), arguments, shared.json);
        return tokio::runtime::Runtime::new()?.block_on(job);
    };
    let is_loopback = Origin::of(&url).is_some_and(|origin| origin.is_loopback());
    let permission = match (shared.yes, is_loopback && profile.is_none()) {
        (true, _) => Permission::Everything,
        (false, true) => Permission::Disposable,
        (false, false) => Permission::Expected,
    };
    let scratch = profile
        .as_ref()
        .map(|_| tempfile::tempdir())
        .transpose()
        .context("cannot make a temporary folder")?;
    let original = profile
        .and_then(|profile| profile.engine_storage())
        .map(|storage| storage.data);
    let copies = original.zip(scratch.as_ref().map(|folder| folder.path().into()));
    let shell = Shell::start(shared.for_copies().shell_options(true)?)?;
    let pages = Pages {
        url: url.clone(),
        permission,
        copies,
        browser: shell.browser(),
        remote: shell.remote(),
    };
    let runner = runner(Target::Pages(pages));
    let (scratch, job) = (
        scratch.map(Scratch),
        conclude(runner, url.into(), arguments, shared.json),
    );
    finish(shell, async move {
        let _scratch = scratch;
        job.await
    })
}

/// The folder that holds the copies of a profile.
struct Scratch(#[expect(dead_code, reason = "dropping it deletes the folder")] tempfile::TempDir);

impl Drop for Scratch {
    fn drop(&mut self) {
        crate::platform::end_storage_processes();
    }
}

/// Those of this shard.
fn cases(arguments: &Arguments) -> Result<Vec<Arc<Case>>> {
    let (mut cases, file) = (
        reports::read(&arguments.file, qa::eval::read)?,
        arguments.file.display(),
    );
    ensure!(!cases.is_empty(), "{file} has no cases");
    if let Some(case) = cases
        .iter()
        .find(|case| !arguments.smoke && !case.has_prompt())
    {
        bail!(
            "{file}: case {} (\"{}\"): messages has none from the user, so it runs only with --smoke",
            case.number,
            case.name
        );
    }
    ensure!(
        !arguments.smoke || !cases.iter().all(Case::needs_no_call),
        "{file} has no case that requires a call, so --smoke has nothing to run"
    );
    if let Some((index, of)) = arguments.shard {
        cases.retain(|case| (case.number - 1) % of == index - 1);
    }
    Ok(cases.into_iter().map(Arc::new).collect())
}

/// A smoke run has one `None`.
fn models(
    arguments: &Arguments,
    shared: &Shared,
    profile: Option<&Profile>,
) -> Result<Vec<Option<ModelChoice>>> {
    let mut models = shared.models()?;
    if arguments.smoke {
        ensure!(
            models.is_empty(),
            "--smoke uses no model; leave out --smoke or --model"
        );
        return Ok(vec![None]);
    }
    if let Some(profile) = profile.filter(|_| models.is_empty()) {
        models.extend(profile.store().model().map_err(anyhow::Error::msg)?);
    }
    ensure!(
        !models.is_empty(),
        "no model is set; give one with --model PROVIDER:NAME, or use --smoke"
    );
    for (at, model) in models.iter().enumerate() {
        ensure!(
            !models[..at].contains(model),
            "--model {model} is given twice; --runs repeats the cases"
        );
    }
    Ok(models.into_iter().map(Some).collect())
}

async fn conclude(
    runner: Runner,
    target: String,
    arguments: Arguments,
    as_json: bool,
) -> Result<ExitCode> {
    let started = Instant::now();
    let cases = runner.run().await?;
    let report = EvalReport::new(
        arguments.file.display().to_string(),
        target,
        cases,
        started.elapsed().as_millis() as u64,
    );
    arguments.destinations.deliver(&report, as_json)?;
    match report.breakdown() {
        Some(cause) => bail!("{cause}"),
        None if report.passed => Ok(ExitCode::SUCCESS),
        None => Ok(FAILED.into()),
    }
}
