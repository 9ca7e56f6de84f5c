//! `wrybill mcp`. The official TypeScript SDK is the client, in `tests/mcp/scenarios.js`.

use serde_json::{Value, json};

use crate::shopping::shows_card;
use crate::support::{Desktop, Site, Wrybill, until, wrybill};

const CURRENT: &str = "2026-07-28";
const OLDER: &str = "2025-11-25";

fn client(scenario: &str, revision: &str) -> Wrybill {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/mcp/scenarios.js");
    Wrybill::through(&["node", script], &[scenario, revision])
}

#[track_caller]
fn passes(client: Wrybill) {
    let run = client.run();
    assert_eq!(run.code, Some(0), "{}", run.stderr);
}

#[test]
fn pages_and_tools_work_in_every_revision() {
    for revision in [CURRENT, OLDER, "2025-06-18", "2025-03-26", "2024-11-05"] {
        passes(client("basics", revision));
    }
}

#[test]
fn the_selected_page_gives_the_tools() {
    passes(client("pages", OLDER));
}

#[test]
fn bad_arguments_and_addresses_are_refused_by_name() {
    passes(client("bad_arguments", OLDER));
}

#[test]
fn the_chosen_live_frame_runs_the_call() {
    passes(client("frames", CURRENT));
}

#[test]
fn each_way_a_call_ends_is_told_apart() {
    passes(client("outcomes", OLDER));
}

#[test]
fn odd_names_odd_schemas_and_many_tools_spoil_nothing() {
    passes(client("odd_tools", OLDER));
}

#[test]
fn changes_are_announced_and_cancelling_aborts_the_tool() {
    passes(client("changes_and_cancellation", CURRENT));
    passes(client("changes_and_cancellation", OLDER));
}

#[test]
fn a_consequential_call_asks_by_elicitation() {
    passes(client("elicitation", CURRENT));
    passes(client("elicitation", OLDER));
}

#[test]
fn an_answer_counts_once_for_the_call_that_was_shown() {
    passes(client("bound_answers", CURRENT));
}

#[test]
fn with_nobody_to_ask_only_yes_allows() {
    passes(client("nobody_to_ask", CURRENT));
    passes(client("yes", OLDER));
}

#[test]
fn with_a_window_a_consequential_call_asks_by_a_card() {
    let desktop = Desktop::new();
    let mut client = desktop.open(client("window", OLDER), "First");
    desktop.wait_to_see("the first card shows", shows_card);
    desktop.click(997, 753);
    desktop.window("Second");
    desktop.wait_to_see("the second card shows", shows_card);
    until("the second card is allowed", || {
        desktop.click(1166, 753);
        !shows_card(&desktop.screenshot())
    });
    let run = client.finish();
    assert_eq!(run.code, Some(0), "{}", run.stderr);
}

#[test]
fn a_private_window_is_not_listed_and_does_not_take_over() {
    let (site, desktop) = (Site::new(""), Desktop::new());
    let mut client = desktop.open(client("private_window", OLDER), "First");
    desktop.press("ctrl+shift+n");
    desktop.focus("New tab.*private");
    desktop.go_to(&site.titled("Secret", ""));
    desktop.window("Secret");
    desktop.focus("First");
    desktop.press("ctrl+shift+w");
    let run = client.finish();
    assert_eq!(run.code, Some(0), "{}", run.stderr);
}

#[test]
fn with_a_window_a_filled_form_goes_on_waiting() {
    let desktop = Desktop::new();
    let run = desktop.start(client("waiting_form", OLDER)).finish();
    assert_eq!(run.code, Some(0), "{}", run.stderr);
}

#[test]
fn standard_output_is_protocol_and_the_end_of_input_ends_everything() {
    let about = json!({ "name": "test", "version": "1" });
    let hello = json!({ "protocolVersion": OLDER, "capabilities": {}, "clientInfo": about });
    let request = |id: u8, method: &str, params: Value| json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params });
    let input = format!(
        "{}\r\n\nnot JSON\n{}\n",
        request(1, "initialize", hello),
        request(2, "tools/call", json!({ "name": "list_pages" })),
    );
    for (input, ids) in [(input.as_str(), vec![1, 2]), ("", vec![])] {
        let mut server = wrybill(&["mcp", "--headless"]).stdin(input).start();
        let run = server.finish();
        assert_eq!((run.code, run.stderr.as_str()), (Some(0), ""));
        let messages = run
            .stdout
            .lines()
            .map(|line| line.parse::<Value>().unwrap());
        let answered: Vec<_> = messages.filter_map(|it| it["id"].as_u64()).collect();
        assert_eq!(answered, ids);
        until("its processes end", || server.processes().is_empty());
    }
}
