//! Drives an agent the way the sidebar does.

mod browser;

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use agent::browser::{Browser, Request};
use agent::store::Store;
use agent::view::AgentView;
use agent::{Agent, Environment, Options};
use tokio::runtime::Runtime;
use tokio::sync::mpsc;

pub use agent::model::{Endpoint, Provider};
pub use agent::protocol::*;
pub use agent::store::MemoryStore;
pub use agent::{Approver, Limits, ModelChoice};
pub use browser::{FakeTool, Site, World, site, tool};
pub use serde_json::{Value, json};
pub use test_models::{Hold, Message, ModelServer, Reply, Settings, Wire};
pub use webmcp::{Origin, Outcome, Status, TabId, ToolKind};

pub const SHOP: &str = "https://shop.test";
pub const KEY: &str = "sk-made-up-key";
/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Config {
    pub wire: Wire,
    /// The model's name, or `None` for no model.
    pub model: Option<&'static str>,
    pub approver: Approver,
    pub limits: Limits,
    pub rules: Option<agent::Rules>,
    pub store: Arc<dyn Store>,
    pub variables: Vec<(&'static str, &'static str)>,
}

impl Default for Config {
    fn default() -> Self {
        let keys = ["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY"];
        Self {
            wire: Wire::OpenAiChat,
            model: Some("scripted"),
            approver: Approver::Person,
            limits: Limits {
                backoff: Duration::from_millis(1),
                ..Limits::default()
            },
            rules: None,
            store: Arc::new(MemoryStore::default()),
            variables: keys.map(|name| (name, KEY)).into(),
        }
    }
}

impl Config {
    pub fn on(wire: Wire) -> Self {
        Self {
            wire,
            ..Self::default()
        }
    }

    pub fn limited(change: impl FnOnce(&mut Limits)) -> Self {
        let mut config = Self::default();
        change(&mut config.limits);
        config
    }

    pub fn start(self, page: Site, server: ModelServer) -> Session {
        let mut builder = tokio::runtime::Builder::new_current_thread();
        let runtime = builder.enable_all().build().unwrap();
        let world = Arc::new(Mutex::new(World::default()));
        let tab = world.lock().unwrap().open(page);
        let (requests, mut inbox) = mpsc::unbounded_channel();
        let answering = world.clone();
        runtime.spawn(async move {
            while let Some(request) = inbox.recv().await {
                answering.lock().unwrap().answer(request);
            }
        });
        let addresses = server.environment();
        let addresses = addresses.iter().map(|(name, value)| (*name, &**value));
        let browser = Browser::new(requests);
        let options = Options {
            browser: browser.clone(),
            store: self.store,
            approver: self.approver,
            model: self.model.map(|name| choice(self.wire, &server, name)),
            environment: Environment::isolated(addresses.chain(self.variables)),
            limits: self.limits,
        };
        let (agent, events) = Agent::start_under(self.rules, runtime.handle(), options);
        Session {
            view: AgentView::default(),
            cards: Vec::new(),
            runtime,
            agent,
            browser,
            events,
            world,
            tab,
            server,
        }
    }
}

pub fn choice(wire: Wire, server: &ModelServer, name: &str) -> ModelChoice {
    let endpoint: Endpoint = match wire {
        Wire::OpenAiChat => Endpoint::new(Provider::OpenAi, Some(&server.base_url())).unwrap(),
        Wire::OpenAiResponses => Provider::OpenAi.into(),
        Wire::Anthropic => Provider::Anthropic.into(),
        Wire::Gemini => Provider::Gemini.into(),
        Wire::Ollama => Provider::Ollama.into(),
    };
    endpoint.model(name)
}

/// The agent runs only while a test waits for it.
pub struct Session {
    pub runtime: Runtime,
    pub agent: Agent,
    pub browser: Browser,
    pub view: AgentView,
    /// Every card that has been shown.
    pub cards: Vec<Card>,
    /// Where messages are sent from.
    pub tab: TabId,
    pub server: ModelServer,
    events: mpsc::UnboundedReceiver<Event>,
    world: Arc<Mutex<World>>,
}

pub fn start(page: Site, script: impl IntoIterator<Item = Reply>) -> Session {
    Config::default().start(page, ModelServer::script(script))
}

impl Session {
    /// The browser, once it has dealt with every request made so far.
    pub fn world(&self) -> MutexGuard<'_, World> {
        self.runtime
            .block_on(self.browser.ask(Request::ListTabs))
            .unwrap();
        self.world.lock().unwrap()
    }

    pub fn next_event(&mut self) -> Event {
        let next = async { tokio::time::timeout(PATIENCE, self.events.recv()).await };
        let event = self.runtime.block_on(next).expect("no event came").unwrap();
        if let Event::CardOpened(card) = &event {
            self.cards.push(card.clone());
        }
        self.view.apply(event.clone());
        event
    }

    pub fn until(&mut self, holds: impl Fn(&AgentView) -> bool) {
        while !holds(&self.view) {
            self.next_event();
        }
    }

    /// Waits until a tool is at work.
    pub fn until_pending(&mut self) {
        self.until(|view| !view.log.is_empty());
        // Each look at the browser lets the agent take its next step.
        assert!((0..100).any(|_| !self.world().pending.is_empty()));
    }

    /// Sends a command, and waits for an event.
    pub fn command(&mut self, command: Command, is_awaited: impl Fn(&Event) -> bool) {
        self.agent.send(command);
        while !is_awaited(&self.next_event()) {}
    }

    pub fn send(&self, text: &str) {
        let (text, tab) = (text.into(), self.tab);
        self.agent.send(Command::Send { text, tab });
    }

    pub fn card(&mut self) -> Card {
        loop {
            match self.next_event() {
                Event::CardOpened(card) => return card,
                Event::TurnEnded(end) => panic!("no card came before {end:?}"),
                _ => {}
            }
        }
    }

    pub fn answer(&self, card: &Card, choice: Choice) {
        let call = card.call;
        self.agent.send(Command::Answer { call, choice });
    }

    /// Waits for the turn to end. Its cards get these answers, and then `Deny`.
    pub fn finish(&mut self, answers: &[Choice]) -> TurnEnd {
        let mut answers = answers.iter().copied();
        loop {
            match self.next_event() {
                Event::CardOpened(card) => {
                    self.answer(&card, answers.next().unwrap_or(Choice::Deny));
                }
                Event::TurnEnded(end) => return end,
                _ => {}
            }
        }
    }

    /// A whole turn, which must end well with no request refused.
    #[track_caller]
    pub fn chat(&mut self, text: &str, answers: &[Choice]) {
        self.send(text);
        assert_eq!(self.finish(answers), TurnEnd::Done);
        assert_eq!(self.server.refusals(), [""; 0]);
    }

    /// A whole turn, which must fail. Returns the cause.
    #[track_caller]
    pub fn failure(&mut self, text: &str) -> String {
        self.send(text);
        match self.finish(&[]) {
            TurnEnd::Early(Notice::Failed(cause)) => cause,
            end => panic!("the turn ended with {end:?}"),
        }
    }

    pub fn new_chat(&mut self) {
        let old = self.view.chat;
        self.agent.send(Command::NewChat);
        self.until(|view| view.chat != old && view.thread.is_empty());
    }

    pub fn last_request(&self) -> test_models::Request {
        self.server.requests().pop().unwrap()
    }

    pub fn statuses(&self) -> Vec<Status> {
        let outcomes = self.view.log.iter().filter_map(CallRecord::outcome);
        outcomes.map(|outcome| outcome.status).collect()
    }

    pub fn notices(&self) -> Vec<&Notice> {
        let notices = self.view.thread.iter().filter_map(|entry| match entry {
            Entry::Notice(notice) => Some(notice),
            _ => None,
        });
        notices.collect()
    }

    /// The strictest reason on each card so far.
    pub fn reasons(&self) -> Vec<Reason> {
        self.cards
            .iter()
            .map(|card| card.reasons[0].clone())
            .collect()
    }
}

pub fn call(tool: &str) -> Reply {
    Reply::call(tool, json!({}))
}

pub fn done() -> Reply {
    Reply::text("All done.")
}

pub fn crossing(from: &str, to: &str) -> Reason {
    Reason::CrossOrigin {
        from: vec![Origin::parse(from).unwrap()],
        to: Origin::parse(to).unwrap(),
    }
}

/// `checkout` appears once something is in the cart.
pub fn shop() -> Site {
    let id = json!({
        "type": "object",
        "properties": { "id": { "type": "integer", "minimum": 1 } },
        "required": ["id"],
    });
    let checkout = tool("checkout").consequential().returns("Order 7");
    let add = tool("add_to_cart").schema(id.clone());
    let tools = [
        tool("search")
            .read_only()
            .returns(r#"[{"id":1,"name":"Red hat"}]"#),
        tool("get_product").read_only().schema(id),
        tool("reviews").read_only().untrusted().returns("Nice hat."),
        add.then(move |world, tab| world.register(tab, checkout.clone())),
    ];
    site(SHOP, tools).text("Hats for sale.")
}

pub fn add_to_cart() -> Reply {
    Reply::call("add_to_cart", json!({ "id": 1 }))
}
