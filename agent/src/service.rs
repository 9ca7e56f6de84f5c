//! The running agent: one task that takes commands and sends events.

use std::collections::VecDeque;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;
use webmcp::Tool;

use crate::browser::Browser;
use crate::chat::{Chats, Job, list_chats, list_grants};
use crate::events::Events;
use crate::model::{ModelChoice, Servers};
use crate::protocol::{Caller, Command, Event, SetupCommand};
use crate::setup::Setup;
use crate::store::{ChatId, Store};
use crate::{Approver, DirectCall, Environment, Road, Rules, Schema};

pub struct Options {
    pub browser: Browser,
    pub store: Arc<dyn Store>,
    pub approver: Approver,
    /// From the command line. It wins over the stored choice, and is not stored.
    pub model: Option<ModelChoice>,
    pub environment: Environment,
    pub limits: Limits,
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Requests to the model in one turn.
    pub steps: usize,
    /// How long a tool may run.
    pub call_timeout: Duration,
    /// How long a page may take to load before the model sees it as it is.
    pub load_timeout: Duration,
    /// How long a model's server may be silent.
    pub model_timeout: Duration,
    /// The pause before the first retry of a request. Each later one is twice as long.
    pub backoff: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            steps: 25,
            call_timeout: Duration::from_secs(60),
            load_timeout: Duration::from_secs(15),
            model_timeout: Duration::from_secs(300),
            backoff: Duration::from_secs(1),
        }
    }
}

/// A handle to the agent, which stops when the last one is dropped.
#[derive(Clone)]
pub struct Agent {
    commands: mpsc::UnboundedSender<Command>,
    road: Road,
}

impl Agent {
    /// Spawns one idle task. The events can be awaited on any executor.
    pub fn start(runtime: &Handle, options: Options) -> (Self, mpsc::UnboundedReceiver<Event>) {
        Self::start_under(None, runtime, options)
    }

    /// The same, under an operator's rules.
    pub fn start_under(
        rules: Option<Rules>,
        runtime: &Handle,
        options: Options,
    ) -> (Self, mpsc::UnboundedReceiver<Event>) {
        let (commands, inbox) = mpsc::unbounded_channel();
        let (listener, outbox) = mpsc::unbounded_channel();
        let events = Events::new(listener);
        let road = Road::new(options.browser, options.approver, events.clone());
        let service = Service {
            road: road.clone(),
            store: options.store,
            setup: Setup {
                servers: Arc::new(Servers::new(options.environment)),
                events,
                timeout: options.limits.model_timeout,
            },
            limits: options.limits,
            model: options.model,
            waiting: VecDeque::new(),
            stop: None,
            pull: None,
        };
        runtime.spawn(service.serve(inbox, rules));
        (Self { commands, road }, outbox)
    }

    /// Never blocks.
    pub fn send(&self, command: Command) {
        // The task outlives every handle, unless the runtime is shutting down.
        let _ = self.commands.send(command);
    }

    /// The road whose calls join this agent's log and whose questions become its cards.
    pub fn road(&self) -> &Road {
        &self.road
    }
}

/// Answers commands at once, and queues those that change the chat.
struct Service {
    road: Road,
    store: Arc<dyn Store>,
    setup: Setup,
    limits: Limits,
    model: Option<ModelChoice>,
    waiting: VecDeque<Job>,
    /// Stops the job that is running.
    stop: Option<CancellationToken>,
    pull: Option<(JoinHandle<()>, CancellationToken)>,
}

impl Service {
    async fn serve(mut self, mut inbox: mpsc::UnboundedReceiver<Command>, rules: Option<Rules>) {
        if self.model.is_none() {
            self.model = self.road.events.stored(self.store.model()).flatten();
        }
        self.road.events.send(Event::Model(self.model.clone()));
        let (store, servers) = (self.store.clone(), self.setup.servers.clone());
        let mut chats = Chats::new(self.road.clone(), store, servers, self.limits, rules);
        loop {
            let chat = chats.id();
            let Some(job) = self.waiting.pop_front() else {
                tokio::select! {
                    command = inbox.recv() => match command {
                        Some(command) => self.obey(command, chat),
                        None => return,
                    },
                    Some(job) = chats.late_outcome() => self.waiting.push_back(job),
                }
                continue;
            };
            self.show_queue();
            let stop = self.stop.insert(CancellationToken::new()).clone();
            let mut work = pin!(chats.run(job, self.model.clone(), stop));
            loop {
                tokio::select! {
                    biased;
                    () = &mut work => break,
                    command = inbox.recv() => match command {
                        // A second press of Retry is not a wish for a second turn.
                        Some(Command::Resume) => {}
                        Some(command) => {
                            self.obey(command, chat);
                            self.show_queue();
                        }
                        None => return,
                    },
                }
            }
            self.stop = None;
        }
    }

    fn obey(&mut self, command: Command, open_chat: ChatId) {
        let events = &self.road.events;
        match command {
            Command::Send { text, tab } => self.waiting.push_back(Job::Send { text, tab }),
            Command::Replay { past, tab } => self.waiting.push_back(Job::Replay { past, tab }),
            Command::Resume => self.waiting.push_back(Job::Resume),
            Command::Stop => self.interrupt(None),
            Command::NewChat => self.interrupt(Some(Job::New)),
            Command::OpenChat(id) if id == open_chat && self.waiting.is_empty() => {}
            Command::OpenChat(id) => self.interrupt(Some(Job::Open(id))),
            Command::DeleteChat(id) if id == open_chat => self.interrupt(Some(Job::Delete(id))),
            Command::DeleteChat(id) => {
                events.stored(self.store.delete_chat(id));
                list_chats(&*self.store, events);
            }
            Command::ListChats => list_chats(&*self.store, events),
            Command::Answer { call, choice } => self.road.answer(call, choice),
            Command::RunTool { tool, input } => {
                let (road, call) = (self.road.clone(), self.by_hand(tool, input));
                tokio::spawn(async move { road.call(call).await });
            }
            Command::RunToolAnyway { tool, input } => {
                let (road, call) = (self.road.clone(), self.by_hand(tool, input));
                let anything = Arc::new(Schema::compile(None));
                tokio::spawn(async move { road.call_within(anything, call).await });
            }
            Command::CancelCall(call) => self.road.cancel(call),
            Command::ListGrants => list_grants(&*self.store, events),
            Command::RevokeGrant(grant) => {
                events.stored(self.store.remove_grant(&grant.origin, &grant.tool));
                list_grants(&*self.store, events);
            }
            Command::Setup(command) => self.set_up(command),
        }
    }

    fn by_hand(&self, tool: Arc<Tool>, input: String) -> DirectCall {
        DirectCall {
            caller: Caller::Person,
            tool,
            input,
            timeout: self.limits.call_timeout,
            cancel: CancellationToken::new(),
        }
    }

    /// Stops the turn and drops the messages that wait for it.
    fn interrupt(&mut self, next: Option<Job>) {
        self.stop.iter().for_each(CancellationToken::cancel);
        self.waiting.retain(|job| !matches!(job, Job::Send { .. }));
        self.waiting.extend(next);
    }

    fn show_queue(&self) {
        let messages = self.waiting.iter().filter_map(|job| match job {
            Job::Send { text, .. } => Some(text.clone()),
            _ => None,
        });
        self.road.events.send(Event::Queued(messages.collect()));
    }

    fn set_up(&mut self, command: SetupCommand) {
        let setup = self.setup.clone();
        match command {
            SetupCommand::Discover => drop(tokio::spawn(setup.discover())),
            SetupCommand::ListModels(endpoint) => drop(tokio::spawn(setup.list(endpoint))),
            SetupCommand::Test(model) => drop(tokio::spawn(setup.test(model))),
            SetupCommand::StoreKey { endpoint, key } => {
                tokio::spawn(setup.store_key(endpoint, Some(key)));
            }
            SetupCommand::ForgetKey(endpoint) => {
                tokio::spawn(setup.store_key(endpoint, None));
            }
            SetupCommand::Pull(model) => {
                if self
                    .pull
                    .as_ref()
                    .is_none_or(|(task, _)| task.is_finished())
                {
                    let cancel = CancellationToken::new();
                    self.pull = Some((tokio::spawn(setup.pull(model, cancel.clone())), cancel));
                }
            }
            SetupCommand::CancelPull => self.pull.iter().for_each(|(_, cancel)| cancel.cancel()),
            SetupCommand::Choose(model) => {
                self.road.events.stored(self.store.set_model(&model));
                self.model = Some(model);
                self.road.events.send(Event::Model(self.model.clone()));
            }
        }
    }
}
