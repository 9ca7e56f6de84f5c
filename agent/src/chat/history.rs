//! What the model remembers of a chat, and how much of it fits in a request.

use rig_core::message::{AssistantContent, AssistantMessage, Message, ToolResultContent};
use serde::{Deserialize, Serialize};

use super::report::{MAX_EXCERPT, MIN_EXCERPT, Report};

/// Bytes that a message or a call costs beyond its text.
const OVERHEAD: usize = 48;

/// Trimming keeps or drops an item whole, so a call is never split from its result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Item {
    User(String),
    /// A reply, and a report for each of its calls.
    Step {
        reply: AssistantMessage,
        reports: Vec<Report>,
    },
    /// What the browser adds between replies, such as a form's late result.
    Note(Report),
}

/// The part of a history that goes into a request.
pub struct Window {
    pub messages: Vec<Message>,
    /// In bytes, roughly.
    pub size: usize,
    /// Whether items were left out.
    pub trimmed: bool,
    /// Whether a result is shown only in part.
    pub has_cut_result: bool,
}

/// The latest items that fit in `budget` bytes. The user's latest message and the very last item
/// are always among them, and a message from the user comes first.
pub fn window(history: &[Item], budget: usize) -> Window {
    let is_user = |item: &Item| matches!(item, Item::User(_));
    let request = history.iter().rposition(is_user);
    let mut spent = request.map_or(0, |at| history[at].size(budget));
    let mut start = history.len();
    for (at, item) in history.iter().enumerate().rev() {
        if Some(at) != request {
            spent += item.size(budget);
        }
        if spent > budget && start < history.len() {
            break;
        }
        start = at;
    }
    let kept: Vec<&Item> = match request {
        Some(at) if at < start => history[at..=at].iter().chain(&history[start..]).collect(),
        _ => history[start..]
            .iter()
            .skip_while(|it| !is_user(it))
            .collect(),
    };
    Window {
        size: kept.iter().map(|item| item.size(budget)).sum(),
        trimmed: kept.len() < history.len(),
        has_cut_result: kept.iter().any(|item| {
            let cap = item.cap(budget);
            item.reports().iter().any(|report| report.is_cut(cap))
        }),
        messages: messages(&kept, budget),
    }
}

fn messages(items: &[&Item], budget: usize) -> Vec<Message> {
    let mut messages = Vec::new();
    // Some chat templates insist that the user and the model take turns.
    let is_step = |item: &Item| matches!(item, Item::Step { .. });
    for run in items.chunk_by(|a, b| !is_step(a) && !is_step(b)) {
        let Item::Step { reply, reports } = run[0] else {
            let texts: Vec<_> = run.iter().flat_map(|item| item.texts(budget)).collect();
            messages.push(Message::user(texts.join("\n\n")));
            continue;
        };
        messages.push(Message::Assistant(reply.clone()));
        let answers = reply.tool_calls().zip(reports).zip(run[0].texts(budget));
        let results = answers.map(|((call, report), text)| {
            let mut result = call.result(vec![ToolResultContent::text(text)]);
            result.is_error = report.failed;
            result
        });
        if !reports.is_empty() {
            messages.push(Message::tool_results(results.collect()));
        }
    }
    messages
}

impl Item {
    fn reports(&self) -> &[Report] {
        match self {
            Self::User(_) => &[],
            Self::Step { reports, .. } => reports,
            Self::Note(report) => std::slice::from_ref(report),
        }
    }

    /// How much of each result is shown. One item's results share a third of the budget.
    fn cap(&self, budget: usize) -> usize {
        (budget / 3 / self.reports().len().max(1)).clamp(MIN_EXCERPT, MAX_EXCERPT)
    }

    /// What the model is told.
    fn texts(&self, budget: usize) -> Vec<String> {
        let render = |report: &Report| report.render(self.cap(budget));
        match self {
            Self::User(text) => vec![text.clone()],
            _ => self.reports().iter().map(render).collect(),
        }
    }

    fn size(&self, budget: usize) -> usize {
        let said = match self {
            Self::Step { reply, .. } => &reply.content[..],
            Self::User(_) | Self::Note(_) => &[],
        };
        let said = said.iter().map(|content| match content {
            AssistantContent::Text(text) => text.text.len(),
            AssistantContent::Reasoning(reasoning) => reasoning.text.len(),
            AssistantContent::ToolCall(call) => {
                call.function.name.len() + call.function.arguments_value().to_string().len()
            }
            _ => 0,
        });
        let told = self.texts(budget).into_iter().map(|text| text.len());
        said.chain(told).map(|bytes| bytes + OVERHEAD).sum()
    }
}
