//! The timeline as a JSON file.

use agent::protocol::CallState;
use jiff::Timestamp;
use serde_json::{Value, json};

use super::{Call, Moment, rows};

pub fn json<'a>(moments: impl Iterator<Item = &'a Moment>) -> Vec<u8> {
    format!("{:#}\n", Value::from_iter(moments.map(entry))).into_bytes()
}

fn entry(moment: &Moment) -> Value {
    let time = format!(
        "{:.3}",
        Timestamp::try_from(moment.time()).unwrap_or_default()
    );
    let Call { url, record, .. } = match moment {
        Moment::Call(call) => call,
        Moment::Tool(event) => {
            let change = rows::change(event.change);
            return json!({"time": time, "event": change, "tool": event.name, "origin": event.origin.as_str()});
        }
    };
    let (status, duration) = match &record.state {
        CallState::Asking => ("asking".into(), None),
        CallState::Running => ("running".into(), None),
        CallState::Ended { outcome, duration } => (outcome.status.to_string(), Some(duration)),
    };
    let outcome = record.outcome();
    json!({
        "time": time,
        "event": "call",
        "tool": record.tool,
        "origin": record.origin.as_ref().map(|it| it.as_str()),
        "url": url,
        "caller": record.caller,
        "arguments": record.arguments.parse().unwrap_or_else(|_| Value::from(&*record.arguments)),
        "status": status,
        "durationMs": duration.map(|it| it.as_micros() as f64 / 1000.0),
        "output": outcome.map(|it| it.output_value()),
        "error": outcome.and_then(|it| it.error.as_ref()),
        "stack": outcome.and_then(|it| it.stack.as_ref()),
    })
}
