//! The frame tree, its policy and who sees which tool, against a plain model.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use serde_json::json;
use webmcp::protocol::ToFrame;
use webmcp::{Change, Headers, Origin};

use crate::rig::{ORIGINS, Rig, messages, registration};

#[derive(Clone, Debug)]
enum Step {
    /// Adds a frame to the document, or navigates the one in that slot.
    Load {
        slot: u32,
        origin: &'static str,
        allow: &'static str,
        header: &'static str,
        asleep: bool,
    },
    Wake,
    /// With or without the child's own farewell.
    Remove {
        announced: bool,
    },
    Register {
        exposed_to: Vec<&'static str>,
    },
    Unregister,
}

fn step() -> impl Strategy<Value = Step> {
    let allow = select(&["", "tools *", "tools *", "tools 'none'"][..]);
    let header = select(&["", "", "", "tools=*", "tools=(self)", "tools=()"][..]);
    prop_oneof![
        4 => (0..3u32, select(&ORIGINS[..]), allow, header, any::<bool>())
            .prop_map(|(slot, origin, allow, header, asleep)| Step::Load { slot, origin, allow, header, asleep }),
        1 => Just(Step::Wake),
        1 => any::<bool>().prop_map(|announced| Step::Remove { announced }),
        4 => subsequence(&ORIGINS[..], 0..=2).prop_map(|exposed_to| Step::Register { exposed_to }),
        1 => Just(Step::Unregister),
    ]
}

struct Frame {
    token: u64,
    origin: &'static str,
    header: &'static str,
    allow: &'static str,
    permitted: bool,
    asleep: bool,
    /// By key, the origins that each tool is exposed to.
    tools: BTreeMap<u64, Vec<&'static str>>,
}

/// Frames by the slots that lead to them, which sorts them in tree order.
type Model = BTreeMap<Vec<u32>, Frame>;

fn sees(viewer: &Frame, owner: &Frame, exposed_to: &[&str]) -> bool {
    viewer.permitted
        && !viewer.asleep
        && (viewer.origin == owner.origin || exposed_to.contains(&viewer.origin))
}

fn slots(model: &Model, parent: &[u32]) -> impl Iterator<Item = u32> {
    let frames = model.keys().filter_map(|path| path.split_last());
    frames.filter_map(move |(&slot, above)| (above == parent).then_some(slot))
}

fn take(rig: &mut Rig, model: &mut Model, mut path: Vec<u32>, step: Step) {
    let number = rig.number();
    if model[&path].asleep && !matches!(step, Step::Remove { .. }) {
        let (frame, (&slot, parent)) = (&model[&path], path.split_last().unwrap());
        rig.hello(frame.token, frame.origin, false);
        rig.adopt(model[parent].token, frame.token, slot, frame.allow);
        model.get_mut(&path).unwrap().asleep = false;
    }
    let frame = &model[&path];
    match step {
        Step::Wake => {}
        Step::Load {
            slot,
            origin,
            allow,
            header,
            asleep,
        } => {
            let is_same = origin == frame.origin;
            let permitted = frame.permitted
                && (is_same || frame.header != "tools=(self)")
                && (allow == "tools *" || (allow.is_empty() && is_same))
                && header != "tools=()";
            let headers = Headers {
                permissions_policy: Some(header.into()),
                ..Headers::default()
            };
            rig.page
                .response(&format!("{origin}/{number}"), false, headers);
            if asleep {
                rig.report(frame.token, number, origin, slot, allow);
            } else {
                rig.hello(number, origin, false);
                assert!(!rig.page.is_settled());
                rig.adopt(frame.token, number, slot, allow);
            }
            path.push(slot);
            model.retain(|other, _| !other.starts_with(&path));
            model.insert(
                path,
                Frame {
                    token: number,
                    origin,
                    header,
                    allow,
                    permitted,
                    asleep,
                    tools: BTreeMap::new(),
                },
            );
        }
        Step::Remove { announced } => {
            let Some((_, parent)) = path.split_last() else {
                return;
            };
            if announced && !frame.asleep {
                rig.say(frame.token, json!({ "bye": { "persisted": false } }));
            }
            model.retain(|other, _| !other.starts_with(&path));
            rig.survey(model[parent].token, slots(model, parent));
        }
        Step::Register { exposed_to } => {
            let effects = rig.say(frame.token, registration(number, "script", &exposed_to));
            let changes = messages(effects).filter(|(_, message)| **message == ToFrame::ToolChange);
            let viewers = model
                .values()
                .filter(|viewer| frame.permitted && sees(viewer, frame, &exposed_to));
            let wanted = Vec::from_iter(viewers.map(|viewer| viewer.token));
            assert_eq!(Vec::from_iter(changes.map(|(token, _)| token)), wanted);
            if frame.permitted {
                model
                    .get_mut(&path)
                    .unwrap()
                    .tools
                    .insert(number, exposed_to);
            }
        }
        Step::Unregister => {
            let frame = model.get_mut(&path).unwrap();
            if let Some((key, _)) = frame.tools.pop_first() {
                rig.say(frame.token, json!({ "unregister": { "key": key } }));
            }
        }
    }
}

fn build(steps: Vec<(Index, Step)>) -> (Rig, Model) {
    let mut rig = Rig::new();
    let (token, origin) = (rig.number(), ORIGINS[0]);
    rig.hello(token, origin, true);
    let top = Frame {
        token,
        origin,
        header: "",
        allow: "",
        permitted: true,
        asleep: false,
        tools: BTreeMap::new(),
    };
    let mut model = Model::from([(Vec::new(), top)]);
    for (place, step) in steps {
        let path = model.keys().nth(place.index(model.len())).unwrap().clone();
        take(&mut rig, &mut model, path, step);
    }
    (rig, model)
}

fn steps() -> impl Strategy<Value = Vec<(Index, Step)>> {
    prop::collection::vec((any::<Index>(), step()), 0..40)
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn the_agent_sees_each_live_frame_in_order_with_its_policy(steps in steps()) {
        let (rig, model) = build(steps);
        let summary = rig.page.summary();
        let seen = summary.frames.iter().map(|frame| {
            (frame.url.clone(), frame.depth, frame.blocked.is_none(), frame.tools.len())
        });
        let wanted = model.iter().map(|(path, frame)| {
            let url = format!("{}/{}", frame.origin, frame.token);
            (url, path.len(), frame.permitted, frame.tools.len())
        });
        prop_assert_eq!(Vec::from_iter(seen), Vec::from_iter(wanted));
        prop_assert!(rig.page.is_settled());
    }

    #[test]
    fn the_timeline_adds_up_to_the_live_tools(steps in steps()) {
        let (rig, _) = build(steps);
        let mut live = BTreeSet::new();
        for event in rig.page.tool_events(0) {
            let is_news = match event.change {
                Change::Registered => live.insert(event.tool),
                Change::Unregistered | Change::Lost => live.remove(&event.tool),
            };
            prop_assert!(is_news);
        }
        prop_assert_eq!(live, rig.page.summary().tools().map(|tool| tool.id).collect());
    }

    #[test]
    fn a_page_lists_and_runs_only_what_it_may_see(
        steps in steps(),
        from_origins in subsequence(&ORIGINS[..], 0..=3),
    ) {
        let (mut rig, model) = build(steps);
        let summary = rig.page.summary();
        for viewer in model.values().filter(|viewer| !viewer.asleep) {
            let mut wanted = Vec::new();
            for (owner, frame) in model.values().zip(&summary.frames) {
                prop_assert_eq!(Origin::parse(owner.origin), Some(frame.origin.clone()));
                for tool in &frame.tools {
                    let name = &tool.definition.name;
                    let is_visible = sees(viewer, owner, &owner.tools[&name[1..].parse().unwrap()]);
                    let request = json!({
                        "key": rig.number(), "document": tool.document, "tool": tool.id, "input": "{}",
                    });
                    let effects = rig.say(viewer.token, json!({ "execute": request }));
                    let runs = messages(effects).any(|(_, sent)| matches!(sent, ToFrame::Invoke { .. }));
                    prop_assert_eq!(runs, is_visible);
                    if is_visible && (owner.origin == viewer.origin || from_origins.contains(&owner.origin)) {
                        wanted.push(name);
                    }
                }
            }
            wanted.sort();
            let before = rig.effects.len();
            let effects = rig.say(viewer.token, json!({ "list": { "key": 0, "fromOrigins": from_origins } }));
            let asked = messages(effects).filter(|(_, message)| **message == ToFrame::Survey);
            for token in Vec::from_iter(asked.map(|(token, _)| token)) {
                let (path, _) = model.iter().find(|(_, frame)| frame.token == token).unwrap();
                rig.survey(token, slots(&model, path));
            }
            let listed = messages(&rig.effects[before..]).find_map(|(_, message)| match message {
                ToFrame::Listed { fresh, .. } => Some(Vec::from_iter(fresh.iter().map(|tool| &tool.name))),
                _ => None,
            });
            prop_assert_eq!(listed, viewer.permitted.then_some(wanted));
        }
    }
}
