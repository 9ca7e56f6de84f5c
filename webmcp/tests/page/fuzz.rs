//! Damaged messages, attributes and headers.

use std::time::Instant;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::string::string_regex;
use serde_json::{Value, json};
use webmcp::protocol::Token;
use webmcp::{Allowlist, CallId, Headers, Origin};

use crate::rig::{ORIGINS, Rig, identity, registration};

/// One of each message that a page's own world can cause.
fn page_messages(rig: &Rig, call: CallId) -> Vec<Value> {
    let summary = rig.page.summary();
    let tool = summary.tools().next().unwrap();
    let mut register = registration(9, "script", &ORIGINS);
    register["register"]["inputSchema"] = json!(r#"{"type":["object"]}"#);
    vec![
        register,
        json!({ "unregister": { "key": 1 } }),
        json!({ "list": { "key": 1, "fromOrigins": ORIGINS } }),
        json!({ "execute": { "key": 1, "document": tool.document, "tool": tool.id, "input": "{}" } }),
        json!({ "cancel": { "key": 1 } }),
        json!({ "progress": { "call": call, "awaitsUser": true } }),
        json!({ "result": { "call": call, "output": "forged" } }),
        json!({ "failure": { "call": call, "error": { "name": "DataError", "message": "" }, "stack": "" } }),
        json!({ "submitted": { "call": call, "target": "_top", "action": "https://a.test/" } }),
        json!({ "oversized": { "key": null, "call": call } }),
        json!({ "hold": { "held": true } }),
        json!({ "relaxed": {} }),
        json!({ "note": { "note": "removedApi" } }),
    ]
}

fn relay_messages() -> Vec<Value> {
    let step = json!({ "slot": 1, "index": 0 });
    let hello = |top| json!({ "origin": ORIGINS[1], "url": "", "secure": true, "top": top, "name": "", "started": 0 });
    vec![
        json!({ "hello": hello(true) }),
        json!({ "hello": hello(false) }),
        json!({ "adopt": { "child": 3, "step": step, "allow": "tools", "src": "", "sandbox": "" } }),
        json!({ "adopt": { "child": 3, "sleeper": identity(3, ORIGINS[1]), "step": step, "allow": "" } }),
        json!({ "disown": { "child": 3 } }),
        json!({ "orphaned": {} }),
        json!({ "survey": { "frames": [step] } }),
        json!({ "bye": { "persisted": true } }),
        json!({ "bye": { "persisted": false } }),
        json!({ "resume": {} }),
        json!({ "answer": { "query": 1, "text": "" } }),
    ]
}

/// A top document (token 1) whose private tool the agent is calling, and a foreign frame (token 2).
fn scene() -> (Rig, CallId) {
    let (mut rig, call) = (Rig::new(), CallId::next());
    rig.hello(1, ORIGINS[0], true);
    rig.say(1, registration(1, "script", &[]));
    rig.hello(2, ORIGINS[1], false);
    rig.adopt(1, 2, 0, "tools *");
    let tool = rig.page.summary().tools().next().unwrap().clone();
    rig.page.call(call, &tool, "{}".into());
    rig.page.take_effects();
    (rig, call)
}

/// At a place, takes out some characters and puts in others.
type Damage = Vec<(Index, usize, String)>;

fn damage() -> impl Strategy<Value = Damage> {
    let odd =
        r#"null|-1|1e999|18446744073709551616|\\ud800|\\udé|\\\\|\[{200}|["\[\]{},:0-9]|\PC{0,3}"#;
    prop::collection::vec(
        (any::<Index>(), 0..6usize, string_regex(odd).unwrap()),
        0..3,
    )
}

fn damaged(message: &Value, damage: &Damage) -> String {
    let mut text = Vec::from_iter(json!([message]).to_string().chars());
    for (place, length, insertion) in damage {
        let start = place.index(text.len() + 1);
        text.splice(start..text.len().min(start + length), insertion.chars());
    }
    text.into_iter().collect()
}

fn policy_text() -> impl Strategy<Value = String> {
    let word = r#"tools|tools=|self|'self'|'src'|'none'|sandbox|\?0|https?:|//|a\.test|\*\.|:\*|:99999|blob:|file:|[ ;,=()*"'\[\]\t]|\PC"#;
    prop::collection::vec(string_regex(word).unwrap(), 0..16).prop_map(|words| words.concat())
}

fn origin(text: &str) -> Origin {
    Origin::parse(text).unwrap()
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn no_message_stops_the_next_page_from_working(
        posts in prop::collection::vec((1..5u64, any::<Index>(), damage()), 0..40),
    ) {
        let (mut rig, call) = scene();
        let messages = [page_messages(&rig, call), relay_messages()].concat();
        for (token, message, damage) in posts {
            rig.page.receive(Token(token), &damaged(message.get(&messages), &damage), Instant::now());
            let frames = rig.page.summary().frames;
            prop_assert!(frames.iter().skip(1).all(|frame| frame.depth > 0));
        }
        rig.hello(99, ORIGINS[0], true);
        rig.say(99, registration(1, "script", &[]));
        prop_assert_eq!(rig.page.summary().tools().count(), 1);
        prop_assert!(rig.page.is_settled());
    }

    #[test]
    fn a_foreign_frame_cannot_touch_its_parent(
        posts in prop::collection::vec((any::<Index>(), damage()), 0..40),
    ) {
        let (mut rig, call) = scene();
        let (messages, before) = (page_messages(&rig, call), rig.page.summary());
        for (message, damage) in posts {
            rig.page.receive(Token(2), &damaged(message.get(&messages), &damage), Instant::now());
        }
        let step = json!({ "slot": 0, "index": null });
        let survey = json!([{ "survey": { "frames": [step] } }]);
        rig.page.receive(Token(1), &survey.to_string(), Instant::now());
        let after = rig.page.summary();
        prop_assert_eq!(after.top(), before.top());
        for effect in rig.page.take_effects() {
            use webmcp::protocol::ToFrame::{Listed, Survey, ToolChange};
            match effect {
                webmcp::Effect::Send(Token(2), Listed { fresh, .. }) => {
                    prop_assert!(fresh.iter().all(|tool| tool.origin == ORIGINS[1]));
                }
                webmcp::Effect::Send(Token(2), _) | webmcp::Effect::Send(_, Survey | ToolChange) => {}
                // It may call a tool of its own.
                webmcp::Effect::PageCall(call) => prop_assert_eq!(&call.tool.origin, &origin(ORIGINS[1])),
                other => prop_assert!(false, "{other:?}"),
            }
        }
    }

    #[test]
    fn a_list_admits_a_stranger_only_by_wildcard_or_scheme(text in policy_text(), start in select(&["", "tools "][..])) {
        let (own, stranger) = (origin(ORIGINS[0]), origin("https://stranger.example"));
        let attribute = Allowlist::from_attribute(&format!("{start}{text}"), &own, Some(&own));
        if attribute.is_some_and(|list| list.admits(&stranger)) {
            prop_assert!(text.contains('*'));
        }
        for header in [text.clone(), format!("tools=({text})"), format!("tools=(\"{text}\")")] {
            if Allowlist::from_header(&header, &own).is_some_and(|list| list.admits(&stranger)) {
                prop_assert!(text.contains('*') || text.contains("https:"));
            }
        }
    }

    #[test]
    fn no_header_lets_in_a_frame_that_its_parent_did_not_allow(texts in [policy_text(), policy_text(), policy_text(), policy_text()]) {
        let [permissions_policy, feature_policy, origin_agent_cluster, content_security_policy] = texts.map(Some);
        let headers = Headers { permissions_policy, feature_policy, origin_agent_cluster, content_security_policy };
        let mut rig = Rig::new();
        rig.page.response("", true, headers.clone());
        rig.page.committed();
        rig.hello(1, ORIGINS[0], true);
        rig.page.response(&format!("{}/2", ORIGINS[1]), false, headers);
        rig.hello(2, ORIGINS[1], false);
        rig.adopt(1, 2, 0, "");
        prop_assert!(rig.page.summary().frames[1].blocked.is_some());
    }
}
