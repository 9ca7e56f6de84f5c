//! Reports as plain text. A page's text never starts a line, where a CI server could obey it.

use agent::text::one_line;

use super::{CheckReport, EvalReport, Summary, duration};
use crate::count;
use crate::run::{Line, Verdict};

const LONGEST_QUOTE: usize = 200;

pub fn check(report: &CheckReport) -> String {
    let mut lines = Vec::new();
    for checked in &report.pages {
        lines.push(format!(
            "{}  {}",
            checked.page.url,
            count(checked.page.tools.len(), "tool")
        ));
        for finding in &checked.findings {
            lines.push(format!(
                "\n  {:<7}  {}  [{}]",
                finding.severity,
                finding.place,
                finding.rule.id()
            ));
            lines.push(format!("           {}", finding.message));
            lines.push(format!("           Fix: {}", finding.fix));
        }
        lines.push(String::new());
    }
    let verdict = if report.passed { "Passed" } else { "Failed" };
    lines.push(format!("{verdict}. {}.\n", report.headline()));
    lines.join("\n")
}

pub fn eval(report: &EvalReport) -> String {
    let mut lines = Vec::new();
    for case in report
        .cases
        .iter()
        .filter(|case| case.verdict > Verdict::Passed)
    {
        lines.push(format!("{}. {}", case.number, case.name));
        for (label, trial) in case
            .labelled_trials()
            .filter(|it| it.1.verdict > Verdict::Passed)
        {
            lines.push(format!("  {} {label}", trial.verdict).trim_end().into());
            lines.extend(
                trial
                    .score
                    .problems
                    .iter()
                    .map(|problem| format!("    ! {problem}")),
            );
            lines.extend(
                trial
                    .transcript
                    .iter()
                    .map(|line| format!("    | {}", transcript_line(line))),
            );
        }
        lines.push(String::new());
    }
    if report
        .summaries
        .iter()
        .any(|summary| summary.model.is_some())
    {
        lines.extend(table(&report.summaries));
        lines.push(String::new());
    }
    lines.push(format!(
        "{} in {}.\n",
        report.headline(),
        duration(report.milliseconds)
    ));
    lines.join("\n")
}

pub fn transcript_line(line: &Line) -> String {
    let quote = |text: &str| one_line(text, LONGEST_QUOTE);
    match line {
        Line::User { text } => format!("user: {}", quote(text)),
        Line::Model { text } => format!("model: {}", quote(text)),
        Line::Notice { text } => format!("browser: {}", quote(text)),
        Line::Call {
            tool,
            arguments,
            status,
            output,
        } => {
            let status = status.map_or("earlier".into(), |status| status.to_string());
            let output = quote(output.as_deref().unwrap_or_default());
            format!(
                "call: {} {} → {status} {output}",
                quote(tool),
                quote(&arguments.to_string())
            )
            .trim_end()
            .into()
        }
    }
}

fn table(summaries: &[Summary]) -> Vec<String> {
    let head = [
        "Model",
        "Tool selection",
        "Argument accuracy",
        "Task completion",
        "Errors",
        "Median",
        "Tokens",
    ];
    let mut rows = vec![head.map(String::from)];
    rows.extend(summaries.iter().map(|it| {
        [
            it.label().into(),
            it.tool_selection.to_string(),
            it.argument_accuracy.to_string(),
            it.task_completion.to_string(),
            it.errors.to_string(),
            duration(it.median_milliseconds),
            it.tokens.to_string(),
        ]
    }));
    let width = |column: usize| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .max()
            .unwrap_or(0)
    };
    let line = |row: &[String; 7]| {
        let cells = row
            .iter()
            .enumerate()
            .map(|(column, cell)| format!("{cell:<0$}", width(column)));
        Vec::from_iter(cells).join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}
