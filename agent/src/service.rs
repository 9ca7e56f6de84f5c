//! The running agent: one task that takes commands and sends events.

use std::sync::Arc;
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::sync::mpsc;

use crate::browser::Browser;
use crate::model::ModelChoice;
use crate::protocol::{Command, Event, Notice, TurnEnd};
use crate::store::Store;
use crate::{Approver, Environment, Road};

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
        let (commands, mut inbox) = mpsc::unbounded_channel();
        let (events, outbox) = mpsc::unbounded_channel();
        let road = Road::unattended(options.browser, options.approver == Approver::Yes);
        runtime.spawn(async move {
            let _ = events.send(Event::Model(options.model));
            while let Some(command) = inbox.recv().await {
                if let Command::Send { .. } = command {
                    let notice = Notice::Failed("This build cannot reach a model.".into());
                    let _ = events.send(Event::TurnStarted);
                    let _ = events.send(Event::TurnEnded(TurnEnd::Early(notice)));
                }
            }
        });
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
