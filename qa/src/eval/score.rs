//! Judges the calls that were made by those that a case expects.

use std::sync::Arc;

use agent::text::one_line;
use serde::Serialize;
use serde_json::Value;
use webmcp::{Outcome, Status};

use super::order::{allows, pair};
use super::pattern::Constraint;
use super::{Case, ExpectedCall, Pattern, failure_of, result_of};
use crate::json::brief;

#[derive(Clone, Debug)]
pub struct MadeCall {
    pub tool: String,
    pub arguments: Value,
    pub outcome: Arc<Outcome>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Score {
    /// The right tools in an allowed order, whatever their arguments.
    pub right_tools: bool,
    /// Calls to an expected tool, and those of them that had the right arguments.
    pub expected_calls: usize,
    pub right_arguments: usize,
    /// Why the task is not complete, in sentences.
    pub problems: Vec<String>,
}

pub fn score(case: &Case, made: &[MadeCall]) -> Score {
    let results: Vec<_> = made.iter().map(|call| result_of(&call.outcome)).collect();
    let by_name = |call: &ExpectedCall, at: usize| call.tool == made[at].tool;
    let by_arguments =
        |call: &ExpectedCall, at: usize| call.accepts(&made[at].tool, &made[at].arguments);
    let in_full = |call: &ExpectedCall, at: usize| {
        by_arguments(call, at)
            && call
                .result
                .as_ref()
                .is_none_or(|it| it.matches(&results[at]))
    };
    let mut expected = case.calls();
    expected.sort_by_key(|call| call.optional);
    let partners = |fits: &dyn Fn(&ExpectedCall, usize) -> bool| {
        pair(expected.len(), made.len(), |call, at| {
            fits(expected[call], at)
        })
    };

    let mut problems = Vec::new();
    if !allows(&case.expected, made.len(), &in_full) {
        problems = differences(&expected, made, &partners(&in_full));
    }
    for (at, call) in made.iter().enumerate() {
        let is_foreseen = expected
            .iter()
            .any(|it| in_full(it, at) && it.foresees_failure(&call.outcome));
        let is_made_good =
            |later: &MadeCall| later.tool == call.tool && failure_of(&later.outcome).is_none();
        let was_refused = call.outcome.status == Status::Denied;
        if !is_foreseen && (was_refused || !made[at + 1..].iter().any(is_made_good)) {
            problems.extend(call.failure().filter(|it| !problems.contains(it)));
        }
    }
    Score {
        right_tools: allows(&case.expected, made.len(), &by_name),
        expected_calls: partners(&by_name).iter().flatten().count(),
        right_arguments: partners(&by_arguments).iter().flatten().count(),
        problems,
    }
}

/// `partners` has the expected call that each made call matches in full, if any.
fn differences(
    expected: &[&ExpectedCall],
    made: &[MadeCall],
    partners: &[Option<usize>],
) -> Vec<String> {
    let mut strays: Vec<_> = made
        .iter()
        .zip(partners)
        .filter(|it| it.1.is_none())
        .map(|it| it.0)
        .collect();
    let mut problems = Vec::new();
    for (_, call) in expected
        .iter()
        .enumerate()
        .filter(|(at, _)| !partners.contains(&Some(*at)))
    {
        match strays.iter().position(|stray| stray.tool == call.tool) {
            Some(at) => problems.extend(call.problem_with(strays.remove(at))),
            None if call.optional => {}
            None => problems.push(format!("{} was not called.", one_line(&call.tool, 128))),
        }
    }
    let strays = strays.iter();
    problems.extend(strays.map(|call| {
        format!(
            "{} was not expected, with {}.",
            call.name(),
            brief(&call.arguments)
        )
    }));
    if problems.is_empty() {
        let order = Vec::from_iter(made.iter().map(MadeCall::name)).join(", ");
        problems.push(format!("The calls came in the wrong order: {order}."));
    }
    problems
}

impl MadeCall {
    fn name(&self) -> String {
        one_line(&self.tool, 128)
    }

    fn failure(&self) -> Option<String> {
        let how = match self.outcome.status {
            Status::Denied => "was denied",
            Status::Invalid => "was refused",
            _ => "failed",
        };
        Some(format!(
            "{} {how}: {}",
            self.name(),
            failure_of(&self.outcome)?
        ))
    }
}

impl ExpectedCall {
    /// What is wrong with a call that was made to be this one.
    pub fn problem_with(&self, made: &MadeCall) -> Option<String> {
        let said = |fault| format!("{}: {fault}.", made.name());
        let arguments = self
            .arguments
            .as_ref()
            .and_then(|it| it.mismatch("arguments", &made.arguments));
        let failure = || {
            made.failure()
                .filter(|_| !self.foresees_failure(&made.outcome))
        };
        let result = || {
            self.result
                .as_ref()?
                .mismatch("result", &result_of(&made.outcome))
        };
        arguments
            .map(said)
            .or_else(failure)
            .or_else(|| result().map(said))
    }

    /// A case may test an error. `{}` or `$any` would match one too, and does not mean to.
    fn foresees_failure(&self, outcome: &Outcome) -> bool {
        let is_mocked = self
            .mock_output
            .as_ref()
            .is_some_and(|mock| outcome.output == Some(super::as_output(mock)));
        let is_named = self.result.as_ref().is_some_and(|pattern| match pattern {
            Pattern::Object(fields) => fields
                .iter()
                .any(|(key, _)| key == "error" || key == "success"),
            Pattern::Constraints(all, _) => all
                .iter()
                .any(|it| matches!(it, Constraint::Matches(..) | Constraint::Contains(_))),
            Pattern::Equal(_) => true,
            Pattern::Array(_) => false,
        });
        outcome.status != Status::Denied && (is_mocked || is_named)
    }
}
