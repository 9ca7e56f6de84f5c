//! Reports as one page. The templates escape all that they are given, and the page's policy would
//! stop anything that got through.

use std::cmp::Reverse;

use agent::text::reveal;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use maud::{DOCTYPE, Html, html};
use serde_json::Value;
use webmcp::Status;

use super::{CaseResult, CheckReport, CheckedPage, EvalReport, Rate, Summary, duration};
use crate::count;
use crate::lint::Severity;
use crate::run::{Line, Trial, Verdict};

const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

fn page(command: &str, passed: bool, headline: &str, facts: &[String], body: Html) -> Html {
    let verdict = if passed {
        Verdict::Passed
    } else {
        Verdict::Failed
    };
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (headline) " · wrybill " (command) }
                style { (Html::from_already_escaped_const(include_str!("style.css"))) }
            }
            body {
                header {
                    p.brand { "wrybill " span { (command) } }
                    h1 { (mark(verdict)) (headline) }
                    p.facts { @for fact in facts { span { (reveal(fact)) } } }
                }
                main { (body) }
            }
        }
    }
}

fn mark(verdict: Verdict) -> Html {
    let sign = match verdict {
        Verdict::Passed => "✓",
        Verdict::Failed => "✕",
        Verdict::Error => "!",
        Verdict::Skipped => "–",
    };
    html! { span.mark.(verdict) role="img" aria-label=(verdict) { (sign) } }
}

fn screenshot(png: &Option<Vec<u8>>) -> Html {
    html! {
        @if let Some(png) = png {
            // Focus enlarges it, with no script.
            img.screenshot tabindex="0" alt="The page at the end" src={ "data:image/png;base64," (BASE64_STANDARD.encode(png)) };
        }
    }
}

pub fn check(report: &CheckReport) -> Html {
    let threshold = report
        .fail_on
        .map_or("never fails".into(), |least| format!("fails on {least}"));
    let tools = report
        .pages
        .iter()
        .map(|checked| checked.page.tools.len())
        .sum();
    let facts = [
        count(report.pages.len(), "page"),
        count(tools, "tool"),
        threshold,
    ];
    let body = html! { @for checked in &report.pages { (checked_page(checked, report.fail_on)) } };
    page("check", report.passed, &report.headline(), &facts, body)
}

fn checked_page(checked: &CheckedPage, fail_on: Option<Severity>) -> Html {
    let failed = checked.findings.iter().any(|it| it.fails(fail_on));
    html! {
        details.card open[!checked.findings.is_empty()] {
            summary {
                (mark(if failed { Verdict::Failed } else { Verdict::Passed }))
                span.name { (checked.page.url) }
                span.aside { (count(checked.page.tools.len(), "tool")) " · " (count(checked.findings.len(), "finding")) }
            }
            div.inside.beside {
                div {
                    @for finding in &checked.findings {
                        article.finding {
                            span.severity.(finding.severity) { (finding.severity) }
                            div {
                                h3 { code { (finding.place) } span.aside { (finding.rule.id()) } }
                                p { (finding.message) }
                                p.fix { b { "Fix " } (finding.fix) }
                            }
                        }
                    }
                    p.tools { @for tool in &checked.page.tools { code { (reveal(&tool.definition.name)) } " " } }
                }
                (screenshot(&checked.screenshot))
            }
        }
    }
}

pub fn eval(report: &EvalReport) -> Html {
    let mut cases: Vec<_> = report.cases.iter().collect();
    cases.sort_by_key(|case| Reverse(case.verdict));
    let facts = [
        report.file.clone(),
        report.target.clone(),
        duration(report.milliseconds),
    ];
    let body = html! {
        @if report.summaries.iter().any(|it| it.model.is_some()) { (models(&report.summaries)) }
        h2 { "Cases" }
        @for result in cases { (case(result, &report.summaries)) }
    };
    page("eval", report.passed, &report.headline(), &facts, body)
}

fn models(summaries: &[Summary]) -> Html {
    let rate = |rate: Rate| {
        html! {
            td {
                @if let Some(percent) = rate.percent() {
                    strong { (percent) "%" } span.aside { (rate.right) " of " (rate.of) }
                    div.bar.short[percent < 100] { div style={ "width:" (percent) "%" } {} }
                } @else { "–" }
            }
        }
    };
    html! {
        h2 { "Models" }
        div.card.wide { table {
            tr {
                @for name in ["Model", "Tool selection", "Argument accuracy", "Task completion"] { th { (name) } }
                @for name in ["Errors", "Median", "Tokens"] { th.number { (name) } }
            }
            @for it in summaries {
                tr {
                    td { code { (reveal(it.label())) } }
                    (rate(it.tool_selection)) (rate(it.argument_accuracy)) (rate(it.task_completion))
                    td.number { (it.errors) }
                    td.number { (duration(it.median_milliseconds)) }
                    td.number { (it.tokens) }
                }
            }
        } }
    }
}

fn case(case: &CaseResult, summaries: &[Summary]) -> Html {
    let first_bad = case
        .trials
        .iter()
        .position(|trial| trial.verdict == case.verdict);
    html! {
        details.card open[case.verdict > Verdict::Passed] {
            summary {
                (mark(case.verdict))
                span.aside { (case.number) }
                span.name dir="auto" { (case.name) }
                @if let [only] = &case.trials[..] {
                    span.aside { (duration(only.milliseconds)) }
                } @else {
                    @for summary in summaries {
                        span.runs title=(summary.label()) {
                            @for trial in case.trials_of(&summary.model) { i.(trial.verdict) {} }
                        }
                    }
                }
            }
            div.inside {
                @if let [only] = &case.trials[..] {
                    (trial(only))
                } @else {
                    @for (at, (label, each)) in case.labelled_trials().enumerate() {
                        details.fold open[Some(at) == first_bad] {
                            summary { (mark(each.verdict)) span.name { (label) } span.aside { (duration(each.milliseconds)) } }
                            (trial(each))
                        }
                    }
                }
                details.fold {
                    summary { span.name.aside { "Expected calls" } }
                    pre { (reveal(&format!("{:#}", case.expected_call))) }
                }
            }
        }
    }
}

fn trial(trial: &Trial) -> Html {
    html! {
        @for problem in &trial.score.problems { p.problem.(trial.verdict) { (problem) } }
        div.beside {
            ol.transcript { @for each in &trial.transcript { (line(each)) } }
            (screenshot(&trial.screenshot))
        }
    }
}

fn line(line: &Line) -> Html {
    let said = |who: &str, text: &str| html! { li { span.who { (who) } p.said dir="auto" { (reveal(text)) } } };
    match line {
        Line::User { text } => said("User", text),
        Line::Model { text } => said("Model", text),
        Line::Notice { text } => said("Browser", text),
        Line::Call {
            tool,
            arguments,
            status,
            output,
        } => html! {
            li {
                span.who { "Call" }
                div.call {
                    p {
                        code { b { (reveal(tool)) } " " (reveal(&arguments.to_string())) }
                        @match status {
                            None => span.aside { "history" },
                            Some(status @ (Status::Completed | Status::AwaitingUser)) => span.aside { (status) },
                            Some(status) => span.aside.failed { (status) },
                        }
                    }
                    @if let Some(output) = output { pre { (reveal(&indented(output))) } }
                }
            }
        },
    }
}

fn indented(output: &str) -> String {
    let json = serde_json::from_str::<Value>(output)
        .ok()
        .filter(|_| output.len() > 240);
    json.map_or_else(|| output.into(), |value| format!("{value:#}"))
}
