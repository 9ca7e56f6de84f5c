//! Calls with no model: by hand, and from the command line.

use std::sync::Arc;
use std::time::Duration;

use agent::{CancellationToken, DirectCall, Road};
use webmcp::Tool;

use crate::support::*;

fn open(fake: FakeTool) -> (Session, Arc<Tool>) {
    let session = start(site(SHOP, [fake]), []);
    let tool = session.world().page(session.tab).unwrap().frames[0].tools[0].clone();
    (session, tool)
}

fn direct(tool: Arc<Tool>, input: &str) -> DirectCall {
    DirectCall {
        caller: Caller::CommandLine,
        tool,
        input: input.into(),
        timeout: Duration::from_secs(60),
        cancel: CancellationToken::new(),
    }
}

/// The outcome, and whether the tool ran.
fn unattended(fake: FakeTool, input: &str, yes: bool) -> (Arc<Outcome>, bool) {
    let (session, tool) = open(fake);
    let road = Road::unattended(session.browser.clone(), yes);
    let outcome = session.runtime.block_on(road.call(direct(tool, input)));
    let world = session.world();
    assert!(world.cancelled.is_empty());
    (outcome, !world.ran.is_empty())
}

#[test]
fn the_caller_is_the_approval_except_for_a_consequential_tool() {
    let form = tool("form").kind(ToolKind::WaitingForm);
    for (fake, yes, status, ran) in [
        (tool("change"), false, Status::Completed, true),
        (form, false, Status::AwaitingUser, true),
        (
            tool("pay").consequential().read_only(),
            false,
            Status::Denied,
            false,
        ),
        (tool("pay").consequential(), true, Status::Completed, true),
    ] {
        let outcome = unattended(fake, "{}", yes);
        assert_eq!((outcome.0.status, outcome.1), (status, ran));
    }
}

#[test]
fn arguments_are_checked_even_with_yes() {
    let schema = json!({ "properties": { "a": { "items": { "type": "integer" } } } });
    for (input, fault) in [
        ("{", "not JSON"),
        (r#"{"a":[1,"x"]}"#, r#""a/1" is not of type"#),
    ] {
        let (outcome, ran) = unattended(tool("t").schema(schema.clone()), input, true);
        assert_eq!((outcome.status, ran), (Status::Invalid, false));
        assert!(
            outcome.error.as_ref().unwrap().contains(fault),
            "{outcome:?}"
        );
    }
}

#[test]
fn a_schema_that_cannot_be_used_leaves_the_arguments_unchecked() {
    let doubling = |reference: fn(usize) -> String| {
        let levels = (0..60).map(|n| {
            let next = json!({ "$ref": reference(n + 1) });
            (
                format!("d{n}"),
                json!({ "$anchor": format!("d{n}"), "anyOf": [next, next] }),
            )
        });
        let last = ("d60".into(), json!({ "$anchor": "d60", "type": "string" }));
        json!({ "$ref": reference(0), "$defs": Value::Object(levels.chain([last]).collect()) })
    };
    for schema in [
        json!({ "type": "strng" }),
        json!("object"),
        json!({ "$ref": "https://schemas.invalid/a.json" }),
        json!({ "$ref": "#" }),
        json!({ "allOf": [{ "$ref": "#" }] }),
        json!({ "properties": { "a": { "type": "string", "format": "^[0-9]{2}$" } } }),
        doubling(|n| format!("#/$defs/d{n}")),
        doubling(|n| format!("#d{n}")),
    ] {
        let (outcome, _) = unattended(tool("t").schema(schema.clone()), r#"{"a":"x"}"#, false);
        assert_eq!(outcome.status, Status::Completed, "{schema}");
    }
}

#[test]
fn a_timeout_a_cancellation_and_a_dropped_call_all_abort_the_tool() {
    let (session, tool) = open(tool("wait").hangs());
    let road = Road::unattended(session.browser.clone(), false);
    let call = || direct(tool.clone(), "{}");
    session.runtime.block_on(async {
        let hurried = DirectCall {
            timeout: Duration::from_millis(1),
            ..call()
        };
        assert_eq!(road.call(hurried).await.status, Status::Timeout);

        let unwanted = call();
        let cancel = unwanted.cancel.clone();
        let (outcome, ()) = futures::join!(road.call(unwanted), async { cancel.cancel() });
        assert_eq!(outcome.status, Status::Cancelled);

        assert!(futures::poll!(Box::pin(road.call(call()))).is_pending());
    });
    assert_eq!(session.world().cancelled.len(), 3);
}

#[test]
fn a_consequential_tool_run_by_hand_gets_a_card() {
    let (mut session, tool) = open(tool("pay").consequential().returns("Paid"));
    for (choice, status) in [
        (Choice::Deny, Status::Denied),
        (Choice::Always, Status::Denied),
        (Choice::Once, Status::Completed),
    ] {
        let (id, tool, input) = (tool.id, tool.clone(), "{}".into());
        session.agent.send(Command::RunTool { tool, input });
        let card = session.card();
        assert_eq!(card.caller, Caller::Person);
        session.answer(&card, choice);
        session.until(|view| view.last_run(id).unwrap().outcome().is_some());
        assert_eq!(session.statuses().last(), Some(&status));
    }
    assert_eq!(session.world().ran.len(), 1);
    assert!(session.view.thread.is_empty() && session.server.paths().is_empty());
}

#[test]
fn a_call_by_hand_can_be_cancelled_while_it_runs_or_waits() {
    for fake in [
        tool("wait").hangs(),
        tool("form").kind(ToolKind::WaitingForm),
    ] {
        let (mut session, tool) = open(fake);
        let input = "{}".into();
        session.agent.send(Command::RunTool { tool, input });
        session.until_pending();
        let call = session.view.log[0].id;
        session.agent.send(Command::CancelCall(call));
        session.until(|view| {
            view.log[0]
                .outcome()
                .is_some_and(|it| it.status == Status::Cancelled)
        });
        assert_eq!(session.world().cancelled, [call]);
    }
}

#[test]
fn sending_anyway_skips_the_schema_and_nothing_else() {
    let schema = json!({"required": ["id"]});
    let (mut session, tool) = open(tool("pay").schema(schema).consequential());
    for (input, status) in [("{", Status::Invalid), ("{}", Status::Completed)] {
        let (tool, input) = (tool.clone(), input.into());
        let before = session.statuses().len();
        session.agent.send(Command::RunToolAnyway { tool, input });
        if status == Status::Completed {
            let card = session.card();
            session.answer(&card, Choice::Once);
        }
        session.until(|view| {
            view.log
                .get(before)
                .is_some_and(|it| it.outcome().is_some())
        });
        assert_eq!(session.statuses().last(), Some(&status));
    }
    assert_eq!(session.world().ran_names(), ["pay"]);
}
