//! The timeline of registrations and calls.

use std::process;

use agent::protocol::{CallRecord, CallState, Caller};
use agent::{Command, Event};
use agent_panel::View;
use egui::{Key, Role};
use egui_kittest::kittest::Queryable;
use serde_json::{Value, json};
use webmcp::{CallId, Change, Outcome, Status, ToolEvent};

use crate::fixtures::*;
use crate::rig::Rig;

const COPY: &str = "Copy as a wrybill call command";

/// Two registrations, a call by hand, and a little later one by the page that throws.
pub fn debugging(rig: &mut Rig) {
    rig.open(View::Timeline);
    rig.change(|world| {
        for (tool, number) in world.page.tools().step_by(3).zip(1..) {
            world.timeline.add_tool_event(ToolEvent {
                number,
                time: noon(),
                change: Change::Registered,
                tool: tool.id,
                name: tool.definition.name.clone(),
                origin: tool.origin.clone(),
                kind: tool.kind,
            });
        }
    });
    rig.apply([call(
        Caller::Person,
        "search_products",
        json!({"query": "hat"}),
        returned("[]"),
    )]);
    rig.change(|world| world.seconds = 7);
    let thrown = Outcome {
        stack: Some(
            "add@https://shop.example/js/cart.js:18:11\n@https://shop.example/js/tools.js:44:9"
                .into(),
        ),
        ..Outcome::error(Status::Failed, "TypeError: cart is undefined")
    };
    rig.apply([call(
        Caller::Page,
        "add_to_cart",
        json!({"id": "hat-1"}),
        ended(thrown),
    )]);
}

fn debugged() -> Rig {
    let mut rig = Rig::new();
    debugging(&mut rig);
    rig
}

fn numbered(numbers: std::ops::Range<usize>) -> impl Iterator<Item = Event> {
    numbers.map(|n| {
        call(
            Caller::Page,
            &format!("job_{n}"),
            json!({}),
            returned("done"),
        )
    })
}

#[test]
fn a_call_shows_its_error_and_stack_and_runs_again_as_the_tool_of_today() {
    let mut rig = debugged();
    assert!(rig.shows("add_to_cart registered") && rig.shows("12:00:07"));
    rig.click("add_to_cart: Failed");
    assert!(rig.shows("cart is undefined") && rig.shows("cart.js:18:11") && rig.shows("42 ms"));
    rig.click("Run again");
    let tool = rig.ui.state().page.frames[0].tools[0].clone();
    let input = r#"{"id":"hat-1"}"#.into();
    assert_eq!(rig.sent(), [Command::RunTool { tool, input }]);

    let namesake = json!([{"name": "add_to_cart"}]);
    rig.change(|world| world.page.frames = vec![frame(2, "https://other.example", 0, namesake)]);
    rig.click("Run again");
    assert_eq!(rig.sent(), []);
    assert!(rig.comes_to_rest());
}

#[test]
fn the_filter_narrows_by_kind_and_by_words_and_follows_calls_as_they_end() {
    let mut rig = debugged();
    let listed = |rig: &Rig| ["registered", ": Completed", ": Failed"].map(|it| rig.shows(it));
    for (only, expected) in [
        ("Registrations", [true, false, false]),
        ("Calls", [false, true, true]),
        ("Errors", [false, false, true]),
    ] {
        rig.click(only);
        assert_eq!(listed(&rig), expected, "{only}");
    }
    let tool = rig.ui.state().page.frames[0].tools[1].clone();
    let call = CallId::next();
    rig.apply([Event::CallStarted(CallRecord::new(
        call,
        Caller::Model,
        &tool,
        "{}",
    ))]);
    assert!(!rig.shows("checkout"));
    let state = ended(Outcome::error(Status::Timeout, "No answer"));
    rig.apply([Event::CallChanged { call, state }]);
    assert!(rig.shows("checkout: Timed out"));

    rig.click("All");
    rig.fill("Filter the timeline", "HAT you");
    assert_eq!(listed(&rig), [false, true, false]);
}

#[test]
fn what_is_listed_is_exported_or_saved_as_a_test_and_can_be_cleared() {
    let mut rig = debugged();
    rig.click("Export, save or clear");
    rig.click("Export 4 rows as JSON…");
    let rows: Value = rig.saved().parse().unwrap();
    assert_eq!(
        [&rows[0]["event"], &rows[3]["caller"], &rows[3]["status"]],
        ["registered", "page", "failed"]
    );
    assert_eq!(
        (&rows[3]["arguments"], &rows[3]["durationMs"]),
        (&json!({"id": "hat-1"}), &json!(42.0))
    );
    assert!(rows[3]["stack"].as_str().unwrap().contains("cart.js"));

    rig.fill("Filter the timeline", "search");
    rig.click("Export, save or clear");
    rig.click("Save 1 call as a test…");
    let cases = qa::eval::read(&rig.saved()).unwrap();
    assert!(
        matches!(cases[0].calls()[..], [it] if it.accepts("search_products", &json!({"query": "hat"})))
    );

    rig.click("Export, save or clear");
    rig.click("Clear the timeline");
    assert!(rig.shows("Nothing matches"));
}

#[test]
fn a_chat_is_saved_as_a_test() {
    let mut rig = Rig::chatting();
    rig.apply(shopping());
    rig.click("Save this chat as a test");
    let cases = qa::eval::read(&rig.saved()).unwrap();
    assert!(cases[0].name.starts_with("Find me a rain jacket"));
    let tools = Vec::from_iter(cases[0].calls().iter().map(|it| it.tool.as_str()));
    assert_eq!(tools, ["search_products", "add_to_cart"]);
}

/// Lists one call with these arguments, unfolded.
fn unfolded(rig: &mut Rig, tool: &str, arguments: &str) {
    let Event::CallStarted(record) = call(Caller::Model, tool, json!({}), CallState::Running)
    else {
        unreachable!();
    };
    rig.open(View::Timeline);
    let arguments = arguments.into();
    rig.apply([Event::CallStarted(CallRecord {
        arguments,
        ..record
    })]);
    rig.click(&format!("{tool}: Running"));
}

#[test]
fn a_shell_reads_a_copied_command_back_word_for_word() {
    let hostile = "'; echo \"$HOME\" `echo a` $(echo b) !! \\ * ~ éЖ\n\t\0\u{1b}[201~\u{7f}\u{9b}\u{202E}\u{E0041}";
    let arguments = json!({hostile: [hostile], "plain": "it's"});
    let url = "https://top.example/?q='$(echo)'&a=b#`c`!";
    let mut rig = Rig::tall();
    rig.change(|world| world.page.frames[0].url = url.into());
    unfolded(&mut rig, "--yes", &format!("{arguments:#}\r\n"));
    rig.click(COPY);
    let command = rig.copied();
    assert!(!command.contains(char::is_control) && agent::text::reveal(&command) == command);

    for shell in ["sh", "bash"] {
        let script = format!("wrybill() {{ printf '%s\\n' \"$@\"; }}; {command}");
        let output = process::Command::new(shell)
            .args(["-c", &script])
            .output()
            .unwrap();
        let output = String::from_utf8(output.stdout).unwrap();
        let words = Vec::from_iter(output.lines());
        let url = url::Url::parse(url).unwrap();
        assert_eq!(
            words[..6],
            ["call", "--origin", SHOP, "--", url.as_str(), "--yes"]
        );
        assert_eq!(
            (words.len(), words[6].parse::<Value>().unwrap()),
            (7, arguments.clone())
        );
    }
}

#[test]
fn arguments_that_the_command_would_read_as_a_file_are_not_copied() {
    for arguments in ["@secrets.json", "-"] {
        let mut rig = Rig::new();
        unfolded(&mut rig, "add_to_cart", arguments);
        rig.click(COPY);
        assert_eq!(rig.output(), []);
    }
}

#[test]
fn a_full_timeline_follows_the_end_and_keeps_a_readers_place() {
    let mut rig = Rig::new();
    rig.open(View::Timeline);
    rig.apply(numbered(0..19_990));
    rig.settle();
    assert!(rig.shows("job_19989:") && rig.count(Role::Button) < 40);

    rig.press(Key::PageUp);
    rig.press(Key::PageUp);
    let place = |rig: &Rig| rig.ui.get_by_label("job_19960: Completed").rect().top();
    let before = place(&rig);
    rig.apply(numbered(19_990..20_100));
    assert!((place(&rig) - before).abs() < 1.0);

    rig.fill("Filter the timeline", "job_99");
    rig.scroll(100_000.0);
    assert!(rig.shows("job_990:") && !rig.shows("job_99:"));
}
