//! A chat as it is stored.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use webmcp::{CallId, Outcome, Status};

use super::history::Item;
use super::{Chat, now};
use crate::gate::ChatState;
use crate::protocol::{CallState, Entry, Usage};
use crate::store::{ChatId, ChatSummary};
use crate::text::one_line;
use crate::view::outcome_within;
use crate::{Road, lock};

const VERSION: u32 = 1;
const MAX_TITLE: usize = 80;
/// Characters of one result that are saved: enough for a picture.
const MAX_RESULT: usize = 1 << 20;

#[derive(Serialize, Deserialize)]
struct Saved<'a> {
    version: u32,
    thread: Vec<Entry>,
    history: Cow<'a, [Item]>,
    /// Saved with the history that it describes, and never without.
    gate: Cow<'a, ChatState>,
    usage: Usage,
}

#[derive(Deserialize)]
struct Header {
    version: u32,
}

impl Chat {
    /// The summary and body for the store.
    pub fn to_saved(&self) -> Result<(ChatSummary, String), String> {
        let mut thread = lock(&self.thread).clone();
        thread.iter_mut().for_each(settle);
        let first_message = thread.iter().find_map(|entry| match entry {
            Entry::User(text) => Some(one_line(text, MAX_TITLE)),
            _ => None,
        });
        let summary = ChatSummary {
            id: self.id,
            title: first_message.unwrap_or_default(),
            updated: now().as_secs().cast_signed(),
        };
        let body = serde_json::to_string(&Saved {
            version: VERSION,
            thread,
            history: Cow::Borrowed(&self.history),
            gate: Cow::Borrowed(&self.gate),
            usage: self.usage,
        });
        Ok((summary, body.map_err(|error| error.to_string())?))
    }

    pub fn from_saved(road: &Road, id: ChatId, body: &str) -> Result<Self, String> {
        let damaged = |error| format!("This chat cannot be read: {error}.");
        let Header { version } = serde_json::from_str(body).map_err(damaged)?;
        if version != VERSION {
            return Err("This chat was saved by another version of Wrybill.".into());
        }
        let mut saved: Saved = serde_json::from_str(body).map_err(damaged)?;
        for entry in &mut saved.thread {
            // An id from an earlier process could name a call in this one.
            if let Entry::Call(record) = entry {
                record.id = CallId::next();
            }
        }
        let chat = Self {
            id,
            history: saved.history.into_owned(),
            gate: saved.gate.into_owned().reopened(),
            usage: saved.usage,
            ..Self::new(road)
        };
        *lock(&chat.thread) = saved.thread;
        Ok(chat)
    }
}

/// Caps a call's result. A form that still waits will never report to the reopened chat.
fn settle(entry: &mut Entry) {
    let Entry::Call(record) = entry else { return };
    let CallState::Ended { outcome, .. } = &mut record.state else {
        return;
    };
    *outcome = Arc::new(match outcome.status {
        Status::AwaitingUser => Outcome::error(Status::Unknown, "The form was left for the user."),
        _ => outcome_within(outcome, MAX_RESULT),
    });
}
