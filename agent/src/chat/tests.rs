use proptest::prelude::*;
use rig_core::message::{AssistantContent, AssistantMessage, Message, ToolName, UserContent};
use serde_json::json;
use webmcp::{CallId, Outcome};

use super::history::{Item, window};
use super::report::{Provenance, Report, Reporter};

fn report(length: usize) -> Report {
    let provenance = Provenance {
        source: "https://a.test".into(),
        untrusted: Vec::new(),
    };
    let outcome = Outcome::completed(Some("é".repeat(length)));
    Reporter::default().report(CallId::next(), &outcome, Some(provenance))
}

fn step(results: Vec<usize>) -> Item {
    let calls = results.iter().map(|_| {
        let name = ToolName::new("tool").unwrap();
        AssistantContent::tool_call(CallId::next().to_string(), name, json!({}))
    });
    let content = std::iter::once(AssistantContent::text("Well.")).chain(calls);
    Item::Step {
        reply: AssistantMessage::new(content.collect()),
        reports: results.into_iter().map(report).collect(),
    }
}

fn item() -> impl Strategy<Value = Item> {
    prop_oneof![
        2 => (1..200usize).prop_map(|length| Item::User("u".repeat(length))),
        5 => prop::collection::vec(0..3000usize, 0..4).prop_map(step),
        1 => (1..3000usize).prop_map(|length| Item::Note(report(length))),
    ]
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn trimming_fits_the_budget_and_never_splits_a_call_from_its_result(
        earlier in prop::collection::vec(item(), 0..12),
        mut later in prop::collection::vec(item(), 0..8),
        budget in 0..30_000usize,
    ) {
        later.retain(|item| !matches!(item, Item::User(_)));
        let request = ["First", "Latest"].map(|text| vec![Item::User(text.into())]);
        let history = [&request[0][..], &earlier, &request[1], &later].concat();
        let window = window(&history, budget);

        // The latest message and the last item are kept at any cost, which is below this.
        prop_assert!(window.size <= budget.max(3000));
        let shown = format!("{:?}", window.messages);
        prop_assert!(shown.contains("Latest"));
        prop_assert_eq!(shown.contains("First"), !window.trimmed);
        prop_assert_eq!(shown.contains("To read on"), window.has_cut_result);

        let mut unanswered = Vec::new();
        for (index, message) in window.messages.iter().enumerate() {
            let mut answered = Vec::new();
            if let Message::User { content } = message {
                answered.extend(content.iter().filter_map(|part| match part {
                    UserContent::ToolResult(result) => Some(&result.call),
                    _ => None,
                }));
            }
            prop_assert_eq!(answered, std::mem::take(&mut unanswered));
            if let Message::Assistant(reply) = message {
                prop_assert!(index > 0);
                unanswered.extend(reply.tool_calls().map(|call| &call.id));
            }
        }
        prop_assert!(unanswered.is_empty());
    }
}
