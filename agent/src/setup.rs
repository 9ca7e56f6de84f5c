//! Finding, fetching and testing models. Each command runs in a task of its own.

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use rig_core::message::Message;
use serde_json::json;
use tokio_util::sync::CancellationToken;

use crate::events::Events;
use crate::model::{Endpoint, Failure, Model, ModelChoice, Prompt, Provider, Servers, ToolSpec};
use crate::protocol::{Availability, Event, Pull, Secret, SetupEvent, Source};

const PROBE_TIMEOUT: Duration = Duration::from_secs(2);
const LIST_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Clone)]
pub struct Setup {
    pub servers: Arc<Servers>,
    pub events: Events,
    /// How long a server may be silent during a test or a download.
    pub timeout: Duration,
}

impl Setup {
    /// Asks the local ports, and reads the environment and keyring. No hosted service is contacted.
    pub async fn discover(self) {
        self.send(SetupEvent::Discovering);
        let local = self.servers.local();
        let lists = join_all(local.iter().map(async |endpoint| {
            let server = self.servers.open_without_key(endpoint).await?;
            server.models(PROBE_TIMEOUT).await
        }));
        let (mut sources, mut listed) = (Vec::new(), Vec::new());
        for (models, endpoint) in lists.await.into_iter().zip(local) {
            let availability = match models {
                Ok(models) => {
                    listed.push(SetupEvent::Listed(endpoint.clone(), Ok(models)));
                    Availability::Running
                }
                // Ollama stays on the list, as the way to a first local model.
                Err(_) if endpoint.provider == Provider::Ollama => Availability::NotRunning,
                Err(_) => continue,
            };
            sources.push(Source {
                endpoint,
                availability,
            });
        }
        for endpoint in Servers::hosted() {
            // A missing keyring is worth a message only when a key is to be stored.
            let key = self.servers.key(&endpoint).await.ok().flatten();
            sources.push(Source {
                endpoint,
                availability: key.map_or(Availability::NeedsKey, |(_, place)| place),
            });
        }
        self.send(SetupEvent::Discovered(sources));
        listed.into_iter().for_each(|event| self.send(event));
    }

    pub async fn list(self, endpoint: Endpoint) {
        self.send(SetupEvent::Listing(endpoint.clone()));
        let list = async {
            let server = self.servers.open(&endpoint).await?;
            server.models(LIST_TIMEOUT).await
        };
        let models = list.await;
        self.send(SetupEvent::Listed(endpoint, models));
    }

    pub async fn pull(self, model: ModelChoice, cancel: CancellationToken) {
        self.send(SetupEvent::Pulling(Pull {
            model: model.name.clone(),
            ..Pull::default()
        }));
        let pull = async {
            let server = self.servers.open(&model.endpoint).await?;
            let progress = |pull| self.send(SetupEvent::Pulling(pull));
            server.pull(&model.name, self.timeout, progress).await
        };
        let result = cancel.run_until_cancelled(pull).await;
        let complete = matches!(result, Some(Ok(())));
        let result = result.unwrap_or(Ok(())).map_err(|failure| failure.cause);
        self.send(SetupEvent::PullEnded(result));
        if complete {
            self.list(model.endpoint).await;
        }
    }

    pub async fn test(self, model: ModelChoice) {
        self.send(SetupEvent::Testing(model.clone()));
        let result = self.try_tool_call(&model).await;
        self.send(SetupEvent::Tested(model, result.map_err(|it| it.cause)));
    }

    /// `None` forgets the key.
    pub async fn store_key(self, endpoint: Endpoint, key: Option<Secret>) {
        match self.servers.store_key(&endpoint, key).await {
            Ok(()) => self.discover().await,
            Err(cause) => self.send(SetupEvent::KeyringFailed(cause)),
        }
    }

    async fn try_tool_call(&self, choice: &ModelChoice) -> Result<(), Failure> {
        let prompt = Prompt {
            system: "Use the tool to do what the user asks.".into(),
            messages: vec![Message::user("Search for a red hat")],
            tools: vec![ToolSpec {
                name: "search".into(),
                description: "Search the shop.".into(),
                parameters: json!({
                    "type": "object",
                    "properties": { "query": { "type": "string" } },
                    "required": ["query"],
                }),
            }],
        };
        let model = Model::open(&self.servers, choice, self.timeout).await?;
        let reply = model.reply(&prompt, drop).await?;
        let called = reply.message.tool_calls().any(|call| {
            let function = &call.function;
            function.name == "search"
                && function.invalid_arguments.is_none()
                && function.arguments_value()["query"].is_string()
        });
        let cause = || format!("{} answered, but did not call the tool.", choice.name).into();
        called.ok_or_else(cause)
    }

    fn send(&self, event: SetupEvent) {
        self.events.send(Event::Setup(event));
    }
}
