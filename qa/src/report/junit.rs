//! Reports as JUnit XML.

use std::collections::BTreeMap;
use std::time::Duration;

use agent::text::reveal;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::terminal::transcript_line;
use super::{CheckReport, EvalReport};
use crate::lint::Finding;
use crate::run::Verdict;

/// A suite for each page, and a test for the page itself and each tool. Tests keep their names
/// from run to run, so a CI server can follow them.
pub fn check(report: &CheckReport) -> Report {
    let mut junit = Report::new("wrybill check");
    for checked in &report.pages {
        let tools = checked
            .page
            .tools
            .iter()
            .map(|tool| Some(&tool.definition.name));
        let mut by_tool: BTreeMap<_, _> =
            tools.chain([None]).map(|tool| (tool, Vec::new())).collect();
        for finding in &checked.findings {
            by_tool
                .entry(finding.place.tool.as_ref())
                .or_default()
                .push(finding);
        }
        let mut suite = TestSuite::new(xml(&checked.page.url));
        for (tool, findings) in by_tool {
            let (grave, mild): (Vec<&Finding>, Vec<_>) = findings
                .into_iter()
                .partition(|it| it.fails(report.fail_on));
            let mut status = TestCaseStatus::success();
            if let Some(first) = grave.first() {
                status = TestCaseStatus::non_success(NonSuccessKind::Failure);
                status
                    .set_type(first.rule.id())
                    .set_message(xml(&first.message))
                    .set_description(listed(&grave));
            }
            let mut test = TestCase::new(xml(tool.map_or("(page)", String::as_str)), status);
            test.set_classname(xml(&checked.page.url));
            if !mild.is_empty() {
                test.set_system_out(listed(&mild));
            }
            suite.add_test_case(test);
        }
        junit.add_test_suite(suite);
    }
    junit
}

fn listed(findings: &[&Finding]) -> String {
    let line = |it: &&Finding| {
        format!(
            "{} [{}] {}: {} Fix: {}",
            it.severity,
            it.rule.id(),
            it.place,
            it.message,
            it.fix
        )
    };
    xml(&Vec::from_iter(findings.iter().map(line)).join("\n"))
}

/// A suite for each model, and a test for each trial.
pub fn eval(report: &EvalReport) -> Report {
    let mut junit = Report::new("wrybill eval");
    for summary in &report.summaries {
        let mut suite = TestSuite::new(xml(summary.label()));
        for case in &report.cases {
            for (label, trial) in case
                .labelled_trials()
                .filter(|it| it.1.model == summary.model)
            {
                let mut status = match trial.verdict {
                    Verdict::Passed => TestCaseStatus::success(),
                    Verdict::Skipped => TestCaseStatus::skipped(),
                    Verdict::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
                    Verdict::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
                };
                if let Some(first) = trial.score.problems.first() {
                    status
                        .set_message(xml(first))
                        .set_description(xml(&trial.score.problems.join("\n")));
                }
                let label = if label.is_empty() {
                    label
                } else {
                    format!(" ({label})")
                };
                let mut test = TestCase::new(
                    xml(&format!("{}. {}{label}", case.number, case.name)),
                    status,
                );
                let transcript =
                    Vec::from_iter(trial.transcript.iter().map(transcript_line)).join("\n");
                test.set_classname(xml(&report.file))
                    .set_time(Duration::from_millis(trial.milliseconds))
                    .set_system_out(xml(&transcript));
                suite.add_test_case(test);
            }
        }
        junit.add_test_suite(suite);
    }
    junit
}

/// The writer escapes markup, but lets through two characters that XML forbids. CI servers attach
/// any file that the output names in `[[ATTACHMENT|…]]`.
fn xml(text: &str) -> String {
    reveal(text)
        .replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
        .replace("[[ATTACHMENT", "[ [ATTACHMENT")
}
