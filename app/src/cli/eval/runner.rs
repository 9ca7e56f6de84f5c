//! Shares the trials of an eval among its jobs, and shows their progress.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use agent::{Environment, Limits, ModelChoice};
use anyhow::Result;
use futures::future::try_join_all;
use qa::eval::Case;
use qa::report::CaseResult;
use qa::run::{Bench, Trial, Verdict, pageless};
use qa::tools_file::SavedTool;

use super::pages::{Page, Pages};
use crate::cli::reports::Destinations;
use crate::cli::terminal;

/// A page or a model that fails to answer this often, and has never answered, is not tried again.
const MOST_FIRST_ERRORS: usize = 3;

pub enum Target {
    Pages(Pages),
    Tools(Vec<SavedTool>),
}

pub struct Runner {
    pub target: Target,
    pub cases: Vec<Arc<Case>>,
    /// `None` stands for a smoke run.
    pub models: Vec<Option<ModelChoice>>,
    pub runs: usize,
    pub jobs: usize,
    pub limits: Limits,
    pub destinations: Destinations,
}

/// Trials are numbered by case, then model, then run.
struct Progress {
    started: AtomicUsize,
    finished: AtomicUsize,
    /// For each model, how many trials were judged and how many were errors.
    records: Vec<[AtomicUsize; 2]>,
}

impl Runner {
    pub async fn run(&self) -> Result<Vec<CaseResult>> {
        let records = self.models.iter().map(|_| Default::default()).collect();
        let progress = Progress {
            started: 0.into(),
            finished: 0.into(),
            records,
        };
        let jobs = try_join_all((0..self.jobs).map(|_| self.job(&progress))).await?;
        let mut trials: Vec<_> = jobs.into_iter().flatten().collect();
        trials.sort_by_key(|(number, _)| *number);
        let mut trials = trials.into_iter().map(|(_, trial)| trial);
        let per_case = self.models.len() * self.runs;
        Ok(self
            .cases
            .iter()
            .map(|case| CaseResult::new(case, trials.by_ref().take(per_case).collect()))
            .collect())
    }

    async fn job(&self, progress: &Progress) -> Result<Vec<(usize, Trial)>> {
        let total = self.cases.len() * self.models.len() * self.runs;
        let (mut done, mut wiped) = (Vec::new(), None);
        loop {
            let number = progress.started.fetch_add(1, Relaxed);
            if number >= total {
                return Ok(done);
            }
            let (case, model) = (
                &self.cases[number / self.runs / self.models.len()],
                number / self.runs % self.models.len(),
            );
            let [judged, errors] = &progress.records[model];
            let (choice, started) = (self.models[model].as_ref(), Instant::now());
            let mut trial = if choice.is_none() && case.needs_no_call() {
                Trial::unjudged(
                    Verdict::Skipped,
                    "The case requires no call, so it needs a model.",
                )
            } else if judged.load(Relaxed) == 0 && errors.load(Relaxed) >= MOST_FIRST_ERRORS {
                Trial::unjudged(
                    Verdict::Error,
                    "Not run, since none of the first cases could be.",
                )
            } else {
                self.trial(case, choice, &mut wiped).await?
            };
            trial.model = self.label(model);
            trial.milliseconds = started.elapsed().as_millis() as u64;
            judged.fetch_add(trial.is_judged().into(), Relaxed);
            errors.fetch_add((trial.verdict == Verdict::Error).into(), Relaxed);

            let finished = progress.finished.fetch_add(1, Relaxed) + 1;
            let by = trial
                .model
                .as_ref()
                .map(|model| format!("({model})"))
                .unwrap_or_default();
            terminal::remark(&format!(
                "[{finished}/{total}] {}: {} {by}",
                trial.verdict, case.name
            ));
            done.push((number, trial));
        }
    }

    async fn trial(
        &self,
        case: &Arc<Case>,
        model: Option<&ModelChoice>,
        wiped: &mut Option<Page>,
    ) -> Result<Trial> {
        let pages = match &self.target {
            Target::Tools(tools) => {
                return Ok(attempt(&pageless(tools, case.clone(), self.limits), case, model).await);
            }
            Target::Pages(pages) => pages,
        };
        let page = match pages.open(wiped.take()).await {
            Ok(page) => page,
            Err(cause) => return Ok(Trial::unjudged(Verdict::Error, &format!("{cause:#}"))),
        };
        let mut trial = attempt(&pages.bench(&page, self.limits), case, model).await;
        if trial.verdict == Verdict::Failed {
            trial.screenshot = self.destinations.screenshot(&pages.remote, page.tab).await;
        }
        *wiped = pages.close(page, trial.verdict == Verdict::Passed).await?;
        Ok(trial)
    }

    /// With its server, where two models have one name.
    fn label(&self, model: usize) -> Option<String> {
        let model = self.models[model].as_ref()?;
        let namesakes = self
            .models
            .iter()
            .flatten()
            .filter(|it| it.to_string() == model.to_string());
        Some(match &model.endpoint.base_url {
            Some(url) if namesakes.count() > 1 => format!("{model}@{url}"),
            _ => model.to_string(),
        })
    }
}

async fn attempt(bench: &Bench, case: &Case, model: Option<&ModelChoice>) -> Trial {
    match model {
        Some(model) => bench.chat(case, model, Environment::of_process()).await,
        None => bench.smoke(case).await,
    }
}
