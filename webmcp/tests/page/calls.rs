//! Whatever happens, and in whatever order, each call ends once.

use std::collections::{HashMap, HashSet};

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::json;
use webmcp::protocol::ToFrame;
use webmcp::{CallId, Effect, Outcome, Status};

use crate::rig::{ORIGINS, Rig, messages, registration};

#[derive(Clone, Copy, Debug)]
enum Event {
    Frame,
    Register(&'static str),
    AgentCall,
    PageCall,
    Progress(bool),
    Result,
    Failure,
    Submitted(&'static str),
    Cancel,
    Bye(bool),
    Survey,
    Resume,
    NewPage,
    Leaving,
    NoContent,
}

fn event() -> impl Strategy<Value = Event> {
    use Event::*;
    prop_oneof![
        3 => select(vec![Frame, Register("script"), Register("waitingForm"), Register("autoSubmitForm")]),
        4 => select(vec![AgentCall, PageCall]),
        4 => select(vec![Progress(true), Progress(false), Result, Failure, Submitted(""), Submitted("_top"), Cancel]),
        2 => select(vec![Bye(true), Bye(false), Survey, Resume, NewPage, Leaving, NoContent]),
    ]
}

/// A run. Documents that are long gone still speak in it, and calls that have ended are answered.
struct Run {
    rig: Rig,
    tokens: Vec<u64>,
    agent_calls: Vec<CallId>,
}

impl Run {
    fn happen(&mut self, event: Event, who: Index, what: Index) {
        let Self {
            rig,
            tokens,
            agent_calls,
        } = self;
        let (token, number) = (*who.get(tokens), rig.number());
        let origin = *what.get(&ORIGINS[..2]);
        let tools = Vec::from_iter(rig.page.summary().tools().cloned());
        let tool = (!tools.is_empty()).then(|| what.get(&tools));
        let asked = Vec::from_iter(messages(&rig.effects).filter_map(|(to, sent)| match sent {
            ToFrame::Invoke { call, .. } | ToFrame::Collect { call } => Some((to, *call)),
            _ => None,
        }));
        let (owner, call) = if asked.is_empty() {
            (token, CallId(0))
        } else {
            *what.get(&asked)
        };
        let (from, message) = match (event, tool) {
            (Event::Register(kind), _) => (token, registration(number, kind, &ORIGINS)),
            (Event::PageCall, Some(tool)) => {
                let request = json!({ "key": number, "document": tool.document, "tool": tool.id, "input": "{}" });
                (token, json!({ "execute": request }))
            }
            (Event::Progress(waits), _) => (
                owner,
                json!({ "progress": { "call": call, "awaitsUser": waits } }),
            ),
            (Event::Result, _) => (
                owner,
                json!({ "result": { "call": call, "output": "done" } }),
            ),
            (Event::Failure, _) => {
                let error = json!({ "name": "OperationError", "message": "" });
                (
                    owner,
                    json!({ "failure": { "call": call, "error": error } }),
                )
            }
            (Event::Submitted(target), _) => (
                owner,
                json!({ "submitted": { "call": call, "target": target, "action": "https://a.test/" } }),
            ),
            (Event::Bye(persisted), _) => (token, json!({ "bye": { "persisted": persisted } })),
            (Event::Resume, _) => (token, json!({ "resume": {} })),
            (Event::Survey, _) => return rig.survey(token, 0..1),
            (Event::Frame, _) => {
                tokens.push(number);
                rig.hello(number, origin, false);
                return rig.adopt(token, number, what.index(3) as u32, "tools *");
            }
            (Event::NewPage, _) => {
                tokens.push(number);
                rig.page.committed();
                return rig.hello(number, origin, true);
            }
            (Event::AgentCall, Some(tool)) => {
                let call = CallId::next();
                agent_calls.push(call);
                return rig.page.call(call, tool, "{}".into());
            }
            (Event::Cancel, _) => return rig.page.cancel(call),
            (Event::Leaving, _) => return rig.page.leaving(),
            (Event::NoContent, _) => return rig.page.navigation_dropped(None),
            (Event::AgentCall | Event::PageCall, None) => return,
        };
        rig.say(from, message);
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn each_call_ends_once(events in prop::collection::vec((event(), any::<Index>(), any::<Index>()), 0..80)) {
        let mut rig = Rig::new();
        let top = rig.number();
        rig.hello(top, ORIGINS[0], true);
        let mut run = Run { rig, tokens: vec![top], agent_calls: Vec::new() };
        for (event, who, what) in events {
            run.happen(event, who, what);
        }
        let Run { mut rig, agent_calls, .. } = run;
        rig.page.clear(&Outcome::error(Status::Cancelled, "closed"));
        rig.effects.extend(rig.page.take_effects());

        let mut ended = HashMap::new();
        let (mut settled, mut invoked, mut logged) = (HashSet::new(), HashSet::new(), 0);
        for effect in &rig.effects {
            match effect {
                Effect::Outcome { call, outcome, last } => {
                    prop_assert!(*last || outcome.status == Status::AwaitingUser);
                    prop_assert_ne!(ended.insert(*call, *last), Some(true));
                }
                Effect::Send(to, ToFrame::Settled { key, .. }) => prop_assert!(settled.insert((*to, *key))),
                Effect::Send(_, ToFrame::Invoke { call, .. }) => prop_assert!(invoked.insert(*call)),
                Effect::PageCall(_) => logged += 1,
                _ => {}
            }
        }
        prop_assert_eq!(logged, invoked.iter().filter(|call| !agent_calls.contains(call)).count());
        prop_assert_eq!(ended, agent_calls.into_iter().map(|call| (call, true)).collect());
    }
}
