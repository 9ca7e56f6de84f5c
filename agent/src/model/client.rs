//! One request to a model and its streamed reply. The wire formats are rig-core's.

use std::sync::Arc;
use std::time::Duration;

use futures::TryStreamExt;
use rig_core::DynModel;
use rig_core::completion::{CompletionRequest, ToolDefinition};
use rig_core::message::{AssistantMessage, Message, StopReason, ToolName};
use rig_core::operation::Completion;
use rig_core::streaming::{Item, StreamEvent};
use serde_json::{Value, json};

use super::server::{Client, Server};
use super::{Failure, ModelChoice, Servers};
use crate::protocol::Usage;

/// In tokens. A server with less room says so, and the chat then shrinks to fit.
const ASSUMED_CONTEXT: usize = 128_000;
/// Anthropic needs a limit. This one is for models that rig-core does not know.
const ANTHROPIC_REPLY_TOKENS: u64 = 8192;

/// A tool as a model sees it.
#[derive(Clone, Debug, PartialEq)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    pub parameters: Value,
}

impl ToolSpec {
    /// Roughly its bytes in a request.
    pub fn size(&self) -> usize {
        self.name.len() + self.description.len() + self.parameters.to_string().len() + 64
    }
}

pub struct Prompt {
    pub system: String,
    pub messages: Vec<Message>,
    pub tools: Vec<ToolSpec>,
}

pub struct Reply {
    /// With the signed reasoning that must go back in later requests.
    pub message: AssistantMessage,
    pub usage: Usage,
    /// Whether it ended at the token limit.
    pub cut_off: bool,
}

pub struct Model {
    server: Server,
    wire: DynModel<Completion>,
    parameters: Option<Value>,
    /// In tokens.
    pub context: usize,
    /// How long the server may be silent.
    timeout: Duration,
}

impl Model {
    pub async fn open(
        servers: &Servers,
        choice: &ModelChoice,
        timeout: Duration,
    ) -> Result<Self, Failure> {
        let server = servers.open(&choice.endpoint).await?;
        let name = &choice.name;
        let mut context = ASSUMED_CONTEXT;
        let (wire, parameters) = match server.client() {
            Client::OpenAi(client) if choice.endpoint.base_url.is_some() => {
                (client.chat(name).erase(), None)
            }
            Client::OpenAi(client) => {
                let unstored = json!({ "store": false });
                (client.responses(name).erase(), Some(unstored))
            }
            Client::Anthropic(client) => {
                let mut model = client.completion(name);
                let limit = &mut model.wire.default_max_tokens;
                limit.get_or_insert(ANTHROPIC_REPLY_TOKENS);
                model.wire = model.wire.with_prompt_caching();
                (model.erase(), None)
            }
            Client::Gemini(client) => (client.completion(name).erase(), None),
            Client::Ollama(client) => {
                context = server.ollama_context(name, timeout).await?;
                let sized = json!({ "num_ctx": context, "truncate": false });
                (client.native_completion(name).erase(), Some(sized))
            }
        };
        Ok(Self {
            server,
            wire,
            parameters,
            context,
            timeout,
        })
    }

    /// A reply that the server did not finish is a failure, so none of its calls can run.
    pub async fn reply(
        &self,
        prompt: &Prompt,
        mut on_text: impl FnMut(String),
    ) -> Result<Reply, Failure> {
        let server = &self.server;
        let stream = self.wire.stream(self.request(prompt));
        let mut stream = stream.map_err(|error| server.explain(&error))?;
        while let Some(item) = server.within(self.timeout, stream.try_next()).await? {
            if let Item::Event(StreamEvent::Text { text, .. }) = item {
                on_text(text);
            }
        }
        let response = server.within(self.timeout, stream.finish()).await?;
        let stop = response.stop();
        if let StopReason::Error(why) | StopReason::Aborted(why) = &stop {
            return Err(server.says(&format!("gave up its reply: {why}")).into());
        }
        Ok(Reply {
            usage: Usage {
                input: response.usage.input_tokens.unwrap_or(0),
                output: response.usage.output_tokens.unwrap_or(0),
            },
            cut_off: stop == StopReason::Length,
            message: response.head().with_content(response.choice),
        })
    }

    fn request(&self, prompt: &Prompt) -> CompletionRequest {
        let tools = prompt.tools.iter().filter_map(|tool| {
            let name = ToolName::new(&tool.name).ok()?;
            let parameters = tool.parameters.clone();
            Some(ToolDefinition::new(name, &tool.description, parameters))
        });
        let mut request = CompletionRequest::new(Message::system(&prompt.system))
            .tools(tools)
            .additional_params(self.parameters.clone());
        let messages = prompt.messages.iter().cloned();
        request.chat_history.extend(messages.map(Arc::new));
        request
    }
}
