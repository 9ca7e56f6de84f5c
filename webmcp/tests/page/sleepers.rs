//! Documents that say nothing until they need WebMCP.

use std::assert_matches;
use std::time::UNIX_EPOCH;

use serde_json::json;
use webmcp::protocol::{ToFrame, Token};
use webmcp::{Blocked, Effect, Headers};

use crate::rig::{ORIGINS, Rig, messages, registration};

const WAKE: Effect = Effect::Send(Token(1), ToFrame::Wake { slot: 7 });

fn top() -> Rig {
    let mut rig = Rig::new();
    rig.hello(1, ORIGINS[0], true);
    rig
}

fn respond(rig: &mut Rig, policy: &str) {
    let headers = Headers {
        permissions_policy: Some(policy.into()),
        ..Headers::default()
    };
    rig.page
        .response(&format!("{}/2", ORIGINS[0]), false, headers);
}

fn wake(rig: &mut Rig) -> Option<Blocked> {
    rig.hello(2, ORIGINS[0], false);
    rig.adopt(1, 2, 7, "");
    rig.page.summary().frames[1].blocked
}

#[test]
fn a_parents_account_gives_a_document_no_voice() {
    let mut rig = top();
    rig.report(1, 2, ORIGINS[0], 7, "");
    assert_eq!(
        rig.say(2, registration(1, "script", &[])),
        [Effect::Forget(Token(2))]
    );
    assert_eq!(rig.page.summary().tools().count(), 0);
}

#[test]
fn only_the_pseudo_classes_are_worth_waking_for() {
    let mut rig = top();
    rig.report(1, 2, ORIGINS[0], 7, "");
    rig.page
        .html("<form toolname=t><template shadowrootmode=open>");
    rig.page.style_sheet("https://a.test/unread.css", None);
    rig.page
        .style_sheet("https://a.test/a.css", Some("@import 'b.css'; a {}"));
    assert!(!rig.page.take_effects().contains(&WAKE));
    rig.page
        .style_sheet("https://a.test/b.css", Some(":TOOL-form-active {}"));
    assert!(rig.page.take_effects().contains(&WAKE));
    assert!(rig.report(1, 3, ORIGINS[0], 7, "").contains(&WAKE));

    rig.hello(3, ORIGINS[0], false);
    rig.adopt(1, 3, 7, "");
    let missed = messages(&rig.effects).filter(|(token, _)| *token == 3);
    assert_eq!(missed.count(), 5);
}

#[test]
fn a_late_waker_is_held_to_every_response_since_it_began() {
    let mut rig = top();
    respond(&mut rig, "tools=()");
    respond(&mut rig, "camera=()");
    assert_eq!(wake(&mut rig), Some(Blocked::OwnHeader));
}

#[test]
fn an_earlier_documents_response_does_not_count() {
    let mut rig = top();
    respond(&mut rig, "tools=()");
    rig.started = UNIX_EPOCH.elapsed().unwrap().as_secs_f64() * 1000.0 + 1000.0;
    respond(&mut rig, "");
    assert_eq!(wake(&mut rig), None);
}

#[test]
fn a_cached_page_keeps_its_sleepers_headers() {
    let mut rig = top();
    respond(&mut rig, "tools=()");
    rig.say(1, json!({ "bye": { "persisted": true } }));
    rig.page.committed();
    rig.hello(9, ORIGINS[1], true);
    rig.page.committed();
    rig.say(1, json!({ "resume": {} }));
    assert_eq!(wake(&mut rig), Some(Blocked::OwnHeader));
}

#[test]
fn a_sleeper_wakes_as_the_same_document() {
    let mut rig = top();
    rig.report(1, 2, ORIGINS[0], 7, "");
    let asleep = rig.page.summary();
    rig.hello(2, ORIGINS[0], false);
    let step = json!({ "slot": 7, "index": null });
    rig.say(
        1,
        json!({ "adopt": { "child": 2, "woke": true, "step": step, "allow": "" } }),
    );
    rig.say(2, registration(1, "script", &[]));
    let awake = rig.page.summary();
    assert_eq!(awake.frames[1].document, asleep.frames[1].document);
    assert_eq!(awake.frames[1].tools.len(), 1);
}

#[test]
fn a_list_waits_for_no_parent_of_sleepers() {
    let mut rig = top();
    rig.hello(2, ORIGINS[1], false);
    rig.adopt(1, 2, 7, "");
    rig.report(2, 3, ORIGINS[1], 1, "");
    let answer = rig.say(1, json!({ "list": { "key": 1, "fromOrigins": [] } }));
    assert_matches!(answer, [Effect::Send(Token(1), ToFrame::Listed { .. })]);
}

#[test]
fn an_orphan_outlasts_a_survey() {
    let mut rig = top();
    rig.hello(2, ORIGINS[1], false);
    rig.say(2, json!({ "orphaned": {} }));
    rig.survey(1, [].into_iter());
    assert_eq!(
        rig.page.summary().frames[1].blocked,
        Some(Blocked::ParentBlocked)
    );
}
