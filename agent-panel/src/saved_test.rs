//! Calls, or a chat, as an eval file to save.

use agent::protocol::{CallRecord, Entry};
use qa::eval::{case_from_calls, case_from_thread};
use serde_json::{Value, json};

use crate::sidebar::Errand;
use crate::wording;

const NAME_LENGTH: usize = 80;

/// It has no prompt, so it serves smoke runs until one is written into it.
pub fn of_calls<'a>(calls: impl IntoIterator<Item = &'a CallRecord>) -> Errand {
    let calls = Vec::from_iter(calls);
    let names = Vec::from_iter(calls.iter().take(NAME_LENGTH).map(|call| &*call.tool));
    let name = wording::line(&names.join(", "), NAME_LENGTH);
    file(case_from_calls(&name, "", calls))
}

pub fn of_chat(thread: &[Entry]) -> Errand {
    let name = thread.iter().find_map(|entry| match entry {
        Entry::User(text) => Some(wording::line(text, NAME_LENGTH)),
        _ => None,
    });
    file(case_from_thread(&name.unwrap_or_default(), thread))
}

fn file(case: Value) -> Errand {
    Errand::SaveFile {
        name: "evals.json",
        bytes: format!("{:#}\n", json!([case])).into_bytes(),
    }
}
