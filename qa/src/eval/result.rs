//! A call's outcome, as eval files see it.

use agent::text::one_line;
use serde_json::{Value, json};
use webmcp::{Outcome, Status};

/// What `result` is matched against.
pub fn result_of(outcome: &Outcome) -> Value {
    match (outcome.status, &outcome.output) {
        (Status::AwaitingUser, _) => "pending form submission".into(),
        (Status::Completed, None) => "Success".into(),
        (Status::Completed, Some(_)) => {
            let whole = outcome.output_value();
            match whole["content"][0]["text"].as_str() {
                Some(text) => serde_json::from_str(text).unwrap_or_else(|_| text.into()),
                None => whole,
            }
        }
        _ => json!({ "error": outcome.error }),
    }
}

/// Why the call failed, whether it threw or only says so in its result.
pub fn failure_of(outcome: &Outcome) -> Option<String> {
    let result = result_of(outcome);
    let says_error = result
        .as_str()
        .is_some_and(|text| text.starts_with("Error") || text.starts_with("ERROR"));
    let cause = match (&outcome.error, result["error"].as_str()) {
        (Some(cause), _) => cause.clone(),
        (None, Some(cause)) if !cause.is_empty() => cause.into(),
        _ if says_error
            || result["success"] == false
            || outcome.output_value()["isError"] == true =>
        {
            as_output(&result)
        }
        _ => return None,
    };
    Some(one_line(&cause, 400))
}

/// The text that a tool gives by returning this value.
pub fn as_output(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}
