//! How an eval went, by case and by model.

use std::fmt;

use serde::Serialize;
use serde_json::Value;

use crate::count;
use crate::eval::Case;
use crate::run::{Trial, Verdict};

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct EvalReport {
    pub passed: bool,
    pub file: String,
    /// The URL, or the tools file.
    pub target: String,
    pub milliseconds: u64,
    /// One for each model, or one for a smoke run.
    pub summaries: Vec<Summary>,
    pub cases: Vec<CaseResult>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CaseResult {
    pub number: usize,
    pub name: String,
    /// The worst of its trials.
    pub verdict: Verdict,
    pub expected_call: Value,
    pub trials: Vec<Trial>,
}

/// The rates leave out trials that were skipped or could not be run.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub model: Option<String>,
    /// A smoke run chooses neither tools nor arguments, and has nothing out of nothing for both.
    pub tool_selection: Rate,
    pub argument_accuracy: Rate,
    pub task_completion: Rate,
    pub errors: usize,
    pub median_milliseconds: u64,
    pub tokens: u64,
}

/// `Display` gives `75% (3/4)`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Rate {
    pub right: usize,
    pub of: usize,
}

impl Rate {
    fn sum(trials: &[&Trial], each: impl Fn(&Trial) -> (usize, usize)) -> Self {
        let (right, of) = trials
            .iter()
            .map(|trial| each(trial))
            .fold((0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
        Self { right, of }
    }

    /// Rounded down, so that only a perfect score shows as 100.
    pub(super) fn percent(self) -> Option<usize> {
        (self.right * 100).checked_div(self.of)
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.percent() {
            Some(percent) => write!(f, "{percent}% ({}/{})", self.right, self.of),
            None => f.write_str("-"),
        }
    }
}

impl CaseResult {
    /// `trials` are grouped by model.
    pub fn new(case: &Case, trials: Vec<Trial>) -> Self {
        Self {
            number: case.number,
            name: case.name.clone(),
            verdict: trials
                .iter()
                .map(|trial| trial.verdict)
                .max()
                .unwrap_or(Verdict::Skipped),
            expected_call: case.written.clone(),
            trials,
        }
    }

    pub(super) fn trials_of<'a>(
        &'a self,
        model: &'a Option<String>,
    ) -> impl Iterator<Item = &'a Trial> {
        self.trials
            .iter()
            .filter(move |trial| trial.model == *model)
    }

    /// Each trial, with what tells it from the others: `openai:small, run 2`.
    pub(super) fn labelled_trials(&self) -> impl Iterator<Item = (String, &Trial)> {
        self.trials
            .chunk_by(|a, b| a.model == b.model)
            .flat_map(|runs| {
                runs.iter().zip(1..).map(|(trial, run)| {
                    let run = (runs.len() > 1).then(|| format!("run {run}"));
                    (
                        Vec::from_iter(trial.model.iter().cloned().chain(run)).join(", "),
                        trial,
                    )
                })
            })
    }
}

impl EvalReport {
    pub fn new(file: String, target: String, cases: Vec<CaseResult>, milliseconds: u64) -> Self {
        let mut models = Vec::from_iter(
            cases
                .iter()
                .take(1)
                .flat_map(|case| &case.trials)
                .map(|it| &it.model),
        );
        models.dedup();
        Self {
            passed: cases.iter().all(|case| case.verdict <= Verdict::Passed),
            summaries: models
                .into_iter()
                .map(|model| Summary::new(model, &cases))
                .collect(),
            file,
            target,
            milliseconds,
            cases,
        }
    }

    /// The cause, if it kept every case from being judged.
    pub fn breakdown(&self) -> Option<&str> {
        let mut trials = self.cases.iter().flat_map(|case| &case.trials);
        let error = trials
            .clone()
            .find(|trial| trial.verdict == Verdict::Error)?;
        (!trials.any(Trial::is_judged)).then(|| error.score.problems[0].as_str())
    }

    /// `3 of 4 cases passed, 1 skipped`
    pub(super) fn headline(&self) -> String {
        let number_of = |verdict| {
            self.cases
                .iter()
                .filter(|case| case.verdict == verdict)
                .count()
        };
        let skipped = number_of(Verdict::Skipped);
        let (passed, run) = (
            number_of(Verdict::Passed),
            count(self.cases.len() - skipped, "case"),
        );
        let rest = if skipped > 0 {
            format!(", {skipped} skipped")
        } else {
            String::new()
        };
        format!("{passed} of {run} passed{rest}")
    }
}

impl Summary {
    fn new(model: &Option<String>, cases: &[CaseResult]) -> Self {
        let all: Vec<_> = cases
            .iter()
            .flat_map(|case| case.trials_of(model))
            .collect();
        let mut judged: Vec<_> = all
            .iter()
            .copied()
            .filter(|trial| trial.is_judged())
            .collect();
        judged.sort_by_key(|trial| trial.milliseconds);
        let chosen = if model.is_some() { &judged[..] } else { &[] };
        let tokens = all
            .iter()
            .flat_map(|trial| [trial.usage.input, trial.usage.output]);
        Self {
            model: model.clone(),
            tool_selection: Rate::sum(chosen, |it| (it.score.right_tools.into(), 1)),
            argument_accuracy: Rate::sum(chosen, |it| {
                (it.score.right_arguments, it.score.expected_calls)
            }),
            task_completion: Rate::sum(&judged, |it| ((it.verdict == Verdict::Passed).into(), 1)),
            errors: all
                .iter()
                .filter(|trial| trial.verdict == Verdict::Error)
                .count(),
            median_milliseconds: judged
                .get(judged.len() / 2)
                .map_or(0, |trial| trial.milliseconds),
            tokens: tokens.fold(0, u64::saturating_add),
        }
    }

    pub(super) fn label(&self) -> &str {
        self.model.as_deref().unwrap_or("Smoke run")
    }
}
