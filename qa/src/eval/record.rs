//! Turns calls or a chat into a case of an eval file.

use agent::protocol::{CallRecord, Entry};
use serde_json::{Value, json};
use webmcp::Status;

use super::pattern::is_constraint;
use super::{failure_of, result_of};

/// A case that expects these calls, in this order. With an empty `prompt` it serves smoke runs only.
///
/// Calls that never reached a page are left out. Results vary from run to run, so a result is
/// expected only where the call failed.
pub fn case_from_calls<'a>(
    name: &str,
    prompt: &str,
    calls: impl IntoIterator<Item = &'a CallRecord>,
) -> Value {
    let message = json!({ "role": "user", "type": "message", "content": prompt });
    let messages = Vec::from_iter((!prompt.trim().is_empty()).then_some(message));
    let calls: Vec<_> = calls.into_iter().filter_map(expectation).collect();
    json!({ "name": name, "messages": messages, "expectedCall": calls })
}

/// A case for a chat. Each case starts on a fresh page, so it asks for all that the user asked,
/// and expects all the calls.
pub fn case_from_thread(name: &str, thread: &[Entry]) -> Value {
    let (mut prompts, mut calls) = (Vec::new(), Vec::new());
    for entry in thread {
        match entry {
            Entry::User(text) => prompts.push(text.as_str()),
            Entry::Call(record) => calls.push(record),
            Entry::Reply(_) | Entry::Notice(_) => {}
        }
    }
    case_from_calls(name, &prompts.join("\n\n"), calls)
}

/// Whether the call reached a page and got its answer, so that a case would hold it.
pub fn can_be_expected(record: &CallRecord) -> bool {
    let answered = [Status::Completed, Status::Failed, Status::AwaitingUser];
    record.origin.is_some()
        && record
            .outcome()
            .is_some_and(|it| answered.contains(&it.status))
}

fn expectation(record: &CallRecord) -> Option<Value> {
    let outcome = record.outcome().filter(|_| can_be_expected(record))?;
    let arguments = serde_json::from_str(&record.arguments)
        .ok()
        .filter(Value::is_object);
    let mut call = json!({ "functionName": record.tool, "arguments": arguments.map(literal) });
    // Only a model is offered the page's ordinary forms.
    if record.fills_plain_form {
        call["optional"] = true.into();
    }
    if failure_of(outcome).is_some() {
        call["result"] = literal(result_of(outcome));
    }
    Some(call)
}

/// The format cannot spell an object that looks like a constraint, so any object stands for it.
fn literal(value: Value) -> Value {
    match value {
        Value::Object(fields) if is_constraint(&fields) => json!({ "$type": "object" }),
        Value::Object(fields) => fields
            .into_iter()
            .map(|(key, it)| (key, literal(it)))
            .collect(),
        Value::Array(items) => items.into_iter().map(literal).collect(),
        value => value,
    }
}
