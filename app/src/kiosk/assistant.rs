//! One visitor's agent, which reaches the tabs only through the allowlist.

use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use agent::browser::{Browser, Request};
use agent::protocol::{Notice, TurnEnd};
use agent::store::MemoryStore;
use agent::view::AgentView;
use agent::{Agent, Allowance, Approver, Environment, Event, Limits, Rules};
use tokio::runtime::Handle;
use tokio::sync::mpsc::{self, UnboundedReceiver};

use super::allowlist::Allowlist;
use super::{Kiosk, log};
use crate::tabs::Tabs;

const SETTING: &str = "You are on a public kiosk with a touch screen. The user is a visitor.";

/// Dropping it ends the turn and its calls.
pub struct Assistant {
    pub agent: Agent,
    pub view: AgentView,
    events: UnboundedReceiver<Event>,
    requests: UnboundedReceiver<Request>,
}

impl Assistant {
    /// `None` if the kiosk has no model.
    pub fn start(kiosk: &Kiosk, allowance: Allowance, runtime: &Handle) -> Option<Self> {
        let settings = kiosk.settings.agent.as_ref()?;
        let rules = Rules {
            instructions: format!("{SETTING}\n{}", settings.instructions),
            tools: settings.tools.clone(),
            allowance,
        };
        let (sender, requests) = mpsc::unbounded_channel();
        let options = agent::Options {
            browser: Browser::new(sender),
            store: Arc::new(MemoryStore::default()),
            approver: Approver::Person,
            model: kiosk.model.clone(),
            environment: Environment::of_process(),
            limits: Limits {
                model_timeout: Duration::from_secs(90),
                ..Limits::default()
            },
        };
        let (agent, events) = Agent::start_under(Some(rules), runtime, options);
        Some(Self {
            agent,
            view: AgentView::default(),
            events,
            requests,
        })
    }

    /// Gives whether the chat has changed.
    pub fn update(
        &mut self,
        tabs: &mut Tabs,
        allowlist: &Allowlist,
        context: &mut Context,
    ) -> bool {
        while let Poll::Ready(Some(request)) = self.requests.poll_recv(context) {
            match request {
                // Not left to the warden: the engine connects to a host before it asks.
                Request::Navigate { url, reply, .. } if !allowlist.lists(&url) => {
                    let _ = reply.send(Err(format!("This kiosk shows only {allowlist}.")));
                }
                request => tabs.answer(request),
            }
        }
        let mut changed = false;
        while let Poll::Ready(Some(event)) = self.events.poll_recv(context) {
            if let Event::TurnEnded(TurnEnd::Early(Notice::Failed(cause))) = &event {
                log(cause);
            }
            self.view.apply(event);
            changed = true;
        }
        changed
    }
}
