//! Starts a chat from messages that were written down beforehand, as an eval file has them.

use rig_core::message::{AssistantContent, AssistantMessage, ToolName};
use webmcp::{CallId, Outcome};

use super::Chat;
use super::history::Item;
use crate::protocol::Past;
use crate::tools::plain_name;

impl Chat {
    /// The messages reach the model only: nothing is called, and the thread does not show them.
    pub(super) fn replay(&mut self, past: Vec<Past>) {
        for (index, message) in past.into_iter().enumerate() {
            let (content, report) = match message {
                Past::User(text) => {
                    self.gate.note_message(&text);
                    self.history.push(Item::User(text));
                    continue;
                }
                Past::Reply(text) if text.trim().is_empty() => continue,
                Past::Reply(text) => (AssistantContent::text(text), None),
                Past::Call {
                    tool,
                    arguments,
                    output,
                } => {
                    let Ok(name) = ToolName::new(plain_name(&tool)) else {
                        continue;
                    };
                    let report =
                        self.reporter
                            .report(CallId::next(), &Outcome::completed(output), None);
                    (
                        AssistantContent::tool_call(format!("past{index:05}"), name, arguments),
                        Some(report),
                    )
                }
            };
            // The model may not speak twice in a row.
            match self.history.last_mut() {
                Some(Item::Step { reply, reports }) if reports.is_empty() => {
                    reply.content.push(content);
                    reports.extend(report);
                }
                _ => self.history.push(Item::Step {
                    reply: AssistantMessage::new(vec![content]),
                    reports: Vec::from_iter(report),
                }),
            }
        }
    }
}
