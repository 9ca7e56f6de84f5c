//! The list of tools, and running one by hand.

use std::assert_matches;

use agent::protocol::{CallRecord, Caller};
use agent::{Command, Event};
use agent_panel::Errand;
use egui::{Key, Modifiers, Role};
use serde_json::{Value, json};
use webmcp::{CallId, Outcome};

use crate::fixtures::*;
use crate::rig::Rig;

/// Unfolds a tool, presses Run, and starts the call as the agent would.
pub fn start_run(rig: &mut Rig, name: &str) -> CallId {
    rig.click(&format!("Tool {name}"));
    rig.scroll_and_click("Run");
    let [Command::RunTool { tool, input }] = &rig.sent()[..] else {
        panic!("Run should send one call");
    };
    assert_eq!(tool.definition.name, name);
    let id = CallId::next();
    rig.apply([Event::CallStarted(CallRecord::new(
        id,
        Caller::Person,
        tool,
        input,
    ))]);
    id
}

#[test]
fn first_launch_lists_the_tools_and_contacts_nothing() {
    let mut rig = Rig::new();
    assert!(rig.shows("Tool search_products") && rig.shows("Set up a model"));
    assert!(rig.comes_to_rest());
    assert_eq!(rig.sent(), []);
}

#[test]
fn a_tool_runs_by_keyboard_with_arguments_from_its_schema() {
    let mut rig = Rig::new();
    rig.change(|world| world.sidebar.focus_tools());
    rig.write("cart total");
    for key in [Key::Tab, Key::Tab, Key::Enter, Key::Tab, Key::Tab] {
        rig.press(key);
    }
    assert_eq!(rig.focused().as_deref(), Some("id"));
    rig.ui.key_press_modifiers(Modifiers::COMMAND, Key::Enter);
    rig.settle();
    let [Command::RunTool { input, .. }] = &rig.sent()[..] else {
        panic!("Ctrl+Enter should send one call");
    };
    assert_eq!(
        input.parse::<Value>().unwrap(),
        json!({"id": "", "quantity": 1})
    );
}

#[test]
fn after_a_click_the_keyboard_goes_on_into_the_tool() {
    let mut rig = Rig::new();
    rig.click("Tool add_to_cart");
    rig.press(Key::Tab);
    rig.press(Key::Tab);
    assert_eq!(rig.focused().as_deref(), Some("id"));
}

#[test]
fn bad_json_is_explained_and_not_sent() {
    let mut rig = Rig::new();
    rig.click("Tool add_to_cart");
    rig.fill("Arguments as JSON", "{id:1}");
    rig.scroll_and_click("Run");
    assert!(rig.shows("line 1 column 2"));
    assert_eq!(rig.sent(), []);
}

#[test]
fn a_waiting_form_costs_no_frames_and_can_be_cancelled() {
    let mut rig = Rig::new();
    let call = start_run(&mut rig, "checkout");
    let state = ended(Outcome::awaiting_user());
    rig.apply([Event::CallChanged { call, state }]);
    assert!(rig.shows("Waiting for you to submit") && rig.comes_to_rest());
    rig.click("Cancel");
    assert_eq!(rig.sent(), [Command::CancelCall(call)]);
}

#[test]
fn a_result_outlives_a_tool_that_removes_itself() {
    let mut rig = Rig::new();
    let call = start_run(&mut rig, "checkout");
    rig.change(|world| drop(world.page.frames[0].tools.remove(1)));
    let state = returned("Order 7 is placed");
    rig.apply([Event::CallChanged { call, state }]);
    assert!(rig.shows("Order 7 is placed") && rig.shows("no longer offers"));
    assert!(!rig.shows("Run"));
}

#[test]
fn a_tool_that_is_registered_again_keeps_the_draft_and_runs_as_the_new_one() {
    let mut rig = Rig::new();
    rig.click("Tool add_to_cart");
    let draft = r#"{"id":"a","quantity":2}"#;
    rig.fill("Arguments as JSON", draft);
    let page = shop();
    let (tool, input) = (page.frames[0].tools[0].clone(), draft.into());
    rig.change(|world| world.page = page);
    rig.scroll_and_click("Run");
    assert_eq!(rig.sent(), [Command::RunTool { tool, input }]);
}

#[test]
fn a_thousand_tools_are_laid_out_lazily_and_all_reachable() {
    let mut rig = Rig::new();
    rig.change(|world| world.page = page_of(1000));
    assert!(rig.count(Role::Button) < 25);
    rig.change(|world| world.sidebar.focus_tools());
    for _ in 0..31 {
        rig.press(Key::Tab);
    }
    assert_eq!(rig.focused().as_deref(), Some("Tool tool_0029"));
    rig.fill("Search tools", "JOB 999");
    assert!(rig.shows("Tool tool_0999") && !rig.shows("Tool tool_0029"));
}

#[test]
fn a_hostile_description_stays_short_plain_text() {
    let mut rig = Rig::new();
    let description = format!("\u{202E}[a](https://a.example){}", "x".repeat(4_000_000));
    let tools = json!([{"name": "a", "description": description}]);
    rig.change(|world| world.page.frames = vec![frame(1, SHOP, 0, tools)]);
    for _ in ["folded", "unfolded"] {
        assert!(rig.shows("⟨U+202E⟩[a](https://a.example)") && !rig.shows(&"x".repeat(400)));
        assert_eq!(rig.count(Role::Link), 0);
        rig.click("Tool a");
    }
}

#[test]
fn a_tool_says_where_it_was_registered_and_a_form_can_be_pointed_out() {
    let mut rig = Rig::tall();
    rig.click("Tool checkout");
    assert!(rig.shows("tools.js:42") && !rig.shows("Show on the page"));
    rig.click("Copy where it was registered");
    assert_eq!(rig.copied(), "https://shop.example/js/tools.js?v=2:42:7");

    rig.click("Tool subscribe");
    assert!(rig.shows("form#news"));
    rig.click("Show on the page");
    assert_matches!(&rig.errands()[..], [Errand::Highlight(it)] if it.definition.name == "subscribe");
}
