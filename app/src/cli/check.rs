//! `wrybill check URL…`

use std::path::PathBuf;
use std::process::ExitCode;

use agent::browser::Browser;
use agent::model::Provider;
use agent::protocol::Caller;
use agent::{CancellationToken, DirectCall, Road};
use anyhow::{Context, Result, bail};
use futures::{StreamExt, TryStreamExt, stream};
use qa::baseline::{self, Baseline, SavedPage};
use qa::lint::{self, Finding, Rule, Severity};
use qa::report::{CheckReport, CheckedPage};
use tokio::sync::oneshot;
use url::Url;
use webmcp::{FormFacts, PageSummary, TabId};

use super::reports::{self, Destinations};
use super::{FAILED, Shared, finish, settled_page, terminal};
use crate::address;
use crate::shell::Shell;
use crate::tabs::{Remote, Tabs};

/// Most of a page's time goes to waiting for its registrations to pause.
const PAGES_AT_ONCE: usize = 4;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_name = "URL", required = true, value_parser = address::from_argument)]
    urls: Vec<Url>,
    /// The least severity that gives exit code 1
    #[arg(
        long,
        value_name = "SEVERITY",
        default_value = "error",
        ignore_case = true
    )]
    fail_on: Threshold,
    /// Leave out a rule's findings
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    ignore: Vec<Rule>,
    /// Count what openai, anthropic, gemini or ollama would refuse as an error
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    provider: Vec<Provider>,
    /// Call each read-only tool with sample arguments, and check its result
    #[arg(long)]
    call_read_only: bool,
    /// Report how the tools differ from those in this file
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Save the tools, for a later --baseline
    #[arg(long, value_name = "FILE")]
    save_baseline: Option<PathBuf>,
    #[command(flatten)]
    destinations: Destinations,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Threshold {
    Error,
    Warning,
    Info,
    Never,
}

impl Threshold {
    fn severity(self) -> Option<Severity> {
        match self {
            Self::Error => Some(Severity::Error),
            Self::Warning => Some(Severity::Warning),
            Self::Info => Some(Severity::Info),
            Self::Never => None,
        }
    }
}

pub fn run(arguments: Arguments, shared: &Shared) -> Result<ExitCode> {
    let baseline = arguments
        .baseline
        .as_deref()
        .map(|path| reports::read(path, Baseline::read))
        .transpose()?;
    arguments.destinations.prepare(&[
        arguments.baseline.as_deref(),
        arguments.save_baseline.as_deref(),
    ])?;
    arguments
        .save_baseline
        .as_deref()
        .map(reports::prepare)
        .transpose()?;
    let shell = Shell::start(shared.shell_options(true)?)?;
    let check = Check {
        browser: shell.browser(),
        remote: shell.remote(),
        shared: shared.clone(),
        baseline,
        arguments,
    };
    finish(shell, check.run())
}

struct Check {
    arguments: Arguments,
    shared: Shared,
    baseline: Option<Baseline>,
    browser: Browser,
    remote: Remote,
}

impl Check {
    async fn run(self) -> Result<ExitCode> {
        let pages = stream::iter(self.arguments.urls.clone()).map(|url| self.page(url));
        let pages = pages.buffered(PAGES_AT_ONCE).try_collect().await?;
        let report = CheckReport::new(pages, self.arguments.fail_on.severity());
        self.arguments
            .destinations
            .deliver(&report, self.shared.json)?;

        let mut findings = report.pages.iter().flat_map(|page| &page.findings);
        if let Some(finding) = findings.find(|it| it.rule == Rule::PageNotLoaded) {
            bail!("{}", finding.message);
        }
        if let Some(path) = &self.arguments.save_baseline {
            let pages = report
                .pages
                .into_iter()
                .map(|checked| checked.page)
                .collect();
            reports::write(
                path,
                &(serde_json::to_string_pretty(&Baseline { pages })? + "\n"),
            )?;
        }
        Ok(if report.passed {
            ExitCode::SUCCESS
        } else {
            FAILED.into()
        })
    }

    async fn page(&self, url: Url) -> Result<CheckedPage> {
        let address = url.clone();
        let tab = self
            .remote
            .run(move |tabs| tabs.open(Some(&address)))
            .await??;
        let page = SavedPage {
            url: url.to_string(),
            tools: Vec::new(),
        };
        let mut checked = CheckedPage {
            page,
            findings: Vec::new(),
            screenshot: None,
        };
        if let Err(cause) = self.judge(&url, tab, &mut checked).await {
            checked
                .findings
                .push(Finding::not_loaded(&format!("{cause:#}")));
        } else if checked
            .findings
            .iter()
            .any(|it| it.fails(self.arguments.fail_on.severity()))
        {
            checked.screenshot = self
                .arguments
                .destinations
                .screenshot(&self.remote, tab)
                .await;
        }
        self.remote.run(move |tabs| tabs.close(tab)).await?;
        Ok(checked)
    }

    async fn judge(&self, url: &Url, tab: TabId, checked: &mut CheckedPage) -> Result<()> {
        let page = settled_page(&self.browser, tab, &self.shared).await?;
        let status = move |tabs: &mut Tabs| tabs.get(tab)?.view().status();
        if let Some(status @ 400..) = self.remote.run(status).await? {
            bail!("{url} did not load: the server answered {status}");
        }
        let mut findings = lint::findings(&page, &self.forms(tab).await?, &self.arguments.provider);
        checked.page.tools = page.tools().map(|tool| (&**tool).into()).collect();
        if self.arguments.call_read_only {
            findings.extend(self.call_read_only(&page).await);
        }
        if let Some(baseline) = &self.baseline {
            let before = baseline.page(url, self.arguments.urls.len() == 1);
            if before.is_none() {
                terminal::remark(&format!(
                    "The baseline has no page for {url}, so all its tools are new."
                ));
            }
            findings.extend(baseline::changes(
                before.map_or(&[], |page| &page.tools),
                &checked.page.tools,
            ));
        }
        findings.retain(|finding| !self.arguments.ignore.contains(&finding.rule));
        lint::sort(&mut findings);
        checked.findings = findings;
        Ok(())
    }

    /// None where the tab shows no document, as with an image.
    async fn forms(&self, tab: TabId) -> Result<Vec<FormFacts>> {
        let (reply, answer) = oneshot::channel();
        let ask = move |tab: &engine_glue::Tab| tab.form_facts(|forms| drop(reply.send(forms)));
        self.remote.run(move |tabs| tabs.get(tab).map(ask)).await?;
        let answer = tokio::time::timeout(self.shared.timeout(), answer).await;
        Ok(answer
            .context("the page stopped answering")?
            .unwrap_or_default())
    }

    /// `--yes` changes nothing here: no call that would ask is made.
    async fn call_read_only(&self, page: &PageSummary) -> Vec<Finding> {
        let road = Road::unattended(self.browser.clone(), false);
        let mut findings = Vec::new();
        for tool in page.tools().filter(|tool| lint::is_safe_to_call(tool)) {
            let sample = qa::eval::sample_arguments(None, tool.definition.input_schema.as_ref());
            let input = sample.map_or("{}".into(), |arguments| arguments.to_string());
            let call = DirectCall {
                caller: Caller::CommandLine,
                tool: tool.clone(),
                input: input.clone(),
                timeout: self.shared.timeout(),
                cancel: CancellationToken::new(),
            };
            findings.extend(lint::result_findings(
                page,
                tool,
                &input,
                &*road.call(call).await,
            ));
        }
        findings
    }
}
