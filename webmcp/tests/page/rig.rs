//! Plays the relays of a tab.

use std::time::Instant;

use serde_json::{Value, json};
use webmcp::protocol::{ToFrame, Token};
use webmcp::{Effect, Page, TabId};

pub const ORIGINS: [&str; 3] = ["https://a.test", "https://b.test", "http://localhost:8000"];

pub struct Rig {
    pub page: Page,
    /// Everything that the page has asked for.
    pub effects: Vec<Effect>,
    /// When the documents say that they began to load.
    pub started: f64,
    last_number: u64,
}

impl Rig {
    pub fn new() -> Self {
        Self {
            page: Page::new(TabId::next()),
            effects: Vec::new(),
            started: 0.0,
            last_number: 0,
        }
    }

    /// An unused token or key.
    pub fn number(&mut self) -> u64 {
        self.last_number += 1;
        self.last_number
    }

    /// Gives the effects of this message, and of any other change since the last.
    pub fn say(&mut self, token: u64, message: Value) -> &[Effect] {
        let batch = json!([message]).to_string();
        self.page.receive(Token(token), &batch, Instant::now());
        let before = self.effects.len();
        self.effects.extend(self.page.take_effects());
        &self.effects[before..]
    }

    pub fn hello(&mut self, token: u64, origin: &str, top: bool) {
        let mut hello = identity(token, origin);
        (hello["top"], hello["started"]) = (top.into(), self.started.into());
        self.say(token, json!({ "hello": hello }));
        if top {
            assert!(!self.page.is_settled());
            self.say(token, json!({ "loaded": {} }));
        }
    }

    pub fn adopt(&mut self, parent: u64, child: u64, slot: u32, allow: &str) {
        let step = json!({ "slot": slot, "index": null });
        self.say(
            parent,
            json!({ "adopt": { "child": child, "step": step, "allow": allow } }),
        );
    }

    /// The parent's account of a child that sleeps.
    pub fn report(
        &mut self,
        parent: u64,
        child: u64,
        origin: &str,
        slot: u32,
        allow: &str,
    ) -> &[Effect] {
        let (step, sleeper) = (
            json!({ "slot": slot, "index": null }),
            identity(child, origin),
        );
        let adoption = json!({ "child": child, "sleeper": sleeper, "step": step, "allow": allow });
        self.say(parent, json!({ "adopt": adoption }))
    }

    pub fn survey(&mut self, parent: u64, slots: impl Iterator<Item = u32>) {
        let frames = Vec::from_iter(slots.map(|slot| json!({ "slot": slot, "index": null })));
        self.say(parent, json!({ "survey": { "frames": frames } }));
    }
}

/// A document's URL ends in its token.
pub fn identity(token: u64, origin: &str) -> Value {
    json!({ "origin": origin, "url": format!("{origin}/{token}"), "secure": true, "name": "" })
}

/// The tool is named after its key.
pub fn registration(key: u64, kind: &str, exposed_to: &[&str]) -> Value {
    json!({ "register": {
        "key": key, "kind": kind, "name": format!("t{key}"), "title": "", "description": "T",
        "exposedTo": exposed_to, "doomed": false,
    } })
}

pub fn messages(effects: &[Effect]) -> impl Iterator<Item = (u64, &ToFrame)> {
    effects.iter().filter_map(|effect| match effect {
        Effect::Send(token, message) => Some((token.0, message)),
        _ => None,
    })
}
