//! Judges what a tool returned.

use agent::Schema;
use serde_json::Value;
use webmcp::{Outcome, PageSummary, Tool, ToolKind};

use super::{Finding, Place, Rule, hints, wording};
use crate::eval::{failure_of, result_of};

/// Chrome's budget, in characters.
const OUTPUT: usize = 1500;

/// Marked read-only, with nothing that speaks against it.
pub fn is_safe_to_call(tool: &Tool) -> bool {
    let marks = tool.definition.hints();
    tool.kind == ToolKind::Script
        && marks.read_only_hint
        && !marks.consequential_hint
        && hints::sign_of_change(&tool.definition).is_none()
}

/// What is wrong with the outcome of calling one of the page's tools with `input`.
pub fn result_findings(
    page: &PageSummary,
    tool: &Tool,
    input: &str,
    outcome: &Outcome,
) -> Vec<Finding> {
    let frame = page
        .frames
        .iter()
        .find(|frame| frame.document == tool.document);
    let place = frame
        .map(|frame| Place::of_tool(frame, tool))
        .unwrap_or_default();
    let place = place.tool(&tool.definition.name).part("result");
    if let Some(cause) = failure_of(outcome) {
        return vec![Finding::new(
            Rule::CallFailed,
            place,
            format!("Called with {input}, it failed: {cause}"),
        )];
    }
    let text = outcome.output.as_deref().unwrap_or_default();
    let mut found = Vec::from_iter(wording::over(
        Rule::OutputTooLong,
        &place,
        "result",
        text,
        OUTPUT,
    ));

    // The text `42` may have been a string, and an MCP-shaped result holds its value inside.
    let schema = Schema::compile(tool.definition.output_schema.as_ref());
    let whole = outcome.output_value();
    let mut readings = Vec::from_iter(whole.get("structuredContent").cloned());
    readings.extend(outcome.output.is_some().then(|| result_of(outcome)));
    readings.extend((!whole.is_object() && !whole.is_array()).then(|| Value::from(text)));
    readings.push(whole);
    let faults: Option<Vec<_>> = readings
        .iter()
        .map(|value| schema.objection(value, "the result"))
        .collect();
    if let Some(faults) = faults {
        let message = format!("The result breaks outputSchema: {}.", faults[0]);
        found.push(Finding::new(Rule::OutputMismatch, place, message));
    }
    found
}
