//! The providers' wire formats. Each module reads a request, checks it, and writes a stream.

mod anthropic;
mod gemini;
mod ollama;
mod openai_chat;
mod openai_responses;

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::http::Incoming;
use crate::{Message, Reply, Request, Tool};

/// The token counts that every reply reports.
const INPUT_TOKENS: u64 = 100;
const OUTPUT_TOKENS: u64 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wire {
    /// With the refusals of both OpenAI and llama.cpp.
    OpenAiChat,
    OpenAiResponses,
    Anthropic,
    Gemini,
    /// Refuses what the real server would silently drop, so that a test notices.
    Ollama,
}

/// The error is the provider's message.
type Checked = Result<(), String>;
/// A stream up to the end of the reply's text, and the rest.
type Stream = (String, String);

impl Wire {
    pub const ALL: [Self; 5] = [
        Self::OpenAiChat,
        Self::OpenAiResponses,
        Self::Anthropic,
        Self::Gemini,
        Self::Ollama,
    ];

    pub(crate) fn at(route: &str) -> Option<Self> {
        match route {
            "/v1/chat/completions" => Some(Self::OpenAiChat),
            "/v1/responses" => Some(Self::OpenAiResponses),
            "/v1/messages" => Some(Self::Anthropic),
            "/api/chat" => Some(Self::Ollama),
            _ => route
                .ends_with(":streamGenerateContent")
                .then_some(Self::Gemini),
        }
    }

    pub(crate) fn parse(self, incoming: Incoming) -> Request {
        let body = incoming.body;
        let (system, messages, tools) = match self {
            Self::OpenAiChat | Self::Ollama => openai_chat::parse(&body),
            Self::OpenAiResponses => openai_responses::parse(&body),
            Self::Anthropic => anthropic::parse(&body),
            Self::Gemini => gemini::parse(&body),
        };
        Request {
            wire: self,
            path: incoming.path,
            headers: incoming.headers,
            body,
            system,
            messages,
            tools,
        }
    }

    pub(crate) fn check(self, request: &Request) -> Checked {
        check_conversation(&request.messages)?;
        let names: HashSet<_> = request.tool_names().into_iter().collect();
        require(
            names.len() == request.tools.len(),
            "Tool names must be unique.",
        )?;
        match self {
            Self::OpenAiChat => openai_chat::check(request),
            Self::OpenAiResponses => openai_responses::check(request),
            Self::Anthropic => anthropic::check(request),
            Self::Gemini => gemini::check(request),
            Self::Ollama => ollama::check(request),
        }
    }

    /// `serial` keeps the ids of calls apart.
    pub(crate) fn stream(self, request: &Request, reply: &Reply, serial: usize) -> Stream {
        match self {
            Self::OpenAiChat => openai_chat::stream(reply, serial),
            Self::OpenAiResponses => openai_responses::stream(request, reply, serial),
            Self::Anthropic => anthropic::stream(request, reply, serial),
            Self::Gemini => gemini::stream(reply),
            Self::Ollama => ollama::stream(reply),
        }
    }

    pub(crate) fn content_type(self) -> &'static str {
        match self {
            Self::Ollama => "application/x-ndjson",
            _ => "text/event-stream",
        }
    }

    pub(crate) fn error(self, status: u16, message: &str) -> Value {
        let error = json!({ "type": "invalid_request_error", "message": message });
        match self {
            Self::OpenAiChat | Self::OpenAiResponses => json!({ "error": error }),
            Self::Anthropic => json!({ "type": "error", "error": error }),
            Self::Gemini => json!({ "error": { "code": status, "message": message } }),
            Self::Ollama => json!({ "error": message }),
        }
    }

    pub(crate) fn too_long(self) -> &'static str {
        match self {
            Self::OpenAiChat => "the request exceeds the available context size, try increasing it",
            Self::OpenAiResponses => "Your input exceeds the context window of this model.",
            Self::Anthropic => "prompt is too long",
            Self::Gemini => "The input token count exceeds the maximum number of tokens allowed.",
            Self::Ollama => "the input length exceeds the context length",
        }
    }
}

/// It starts with the user, does not end with the model, and every call has its result next.
fn check_conversation(messages: &[Message]) -> Checked {
    let (first, last) = (messages.first(), messages.last());
    require(
        matches!(first, Some(Message::User(_))),
        "The user must speak first.",
    )?;
    require(
        !matches!(last, Some(Message::Assistant(_))),
        "Prefill is not supported.",
    )?;
    let mut open = Vec::new();
    for message in messages {
        match message {
            Message::Call { id, .. } => open.push(id),
            Message::Result { id, .. } => {
                let call = open.iter().position(|open| *open == id);
                open.remove(call.ok_or("A result follows no call.")?);
            }
            Message::User(text) | Message::Assistant(text) => {
                require(open.is_empty(), "A call has no result.")?;
                require(!text.trim().is_empty(), "Text must not be empty.")?;
            }
        }
    }
    require(open.is_empty(), "A call has no result.")
}

fn require(holds: bool, message: impl Into<String>) -> Checked {
    holds.ok_or_else(|| message.into())
}

/// Up to 64 letters, digits and characters from `others`.
fn is_name(name: &str, others: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || others.contains(c);
    (1..=64).contains(&name.len()) && name.chars().all(is_allowed)
}

/// An object, with none of the combinators.
fn has_plain_root(schema: &Value) -> bool {
    let combinators = ["oneOf", "anyOf", "allOf", "enum", "not"];
    schema["type"] == "object" && combinators.iter().all(|it| schema.get(it).is_none())
}

/// A schema and all the schemas inside it.
fn subschemas(schema: &Value) -> Vec<&Value> {
    let fields = schema["properties"].as_object().into_iter();
    let inner = fields
        .flat_map(|fields| fields.values())
        .chain(schema.get("items"))
        .chain(
            ["anyOf", "oneOf", "allOf"]
                .iter()
                .flat_map(|it| list(&schema[it])),
        );
    std::iter::once(schema)
        .chain(inner.flat_map(subschemas))
        .collect()
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// A string, or the joined text of a list of parts.
fn text(value: &Value) -> String {
    let parts = || list(value).map(|part| text(&part["text"])).collect();
    value.as_str().map_or_else(parts, Into::into)
}

/// Arguments, whether they come as an object or as JSON text.
fn arguments(value: &Value) -> Value {
    let parsed = value.as_str().and_then(|it| serde_json::from_str(it).ok());
    parsed.unwrap_or_else(|| value.clone())
}

fn tool(declaration: &Value, schema_key: &str) -> Tool {
    Tool {
        name: text(&declaration["name"]),
        description: text(&declaration["description"]),
        parameters: declaration[schema_key].clone(),
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(' ')
}

fn halves(text: &str) -> [&str; 2] {
    text.split_at(text.floor_char_boundary(text.len() / 2))
        .into()
}

/// One server-sent event, named after its `type` if it has one.
fn event(data: Value) -> String {
    match data["type"].as_str() {
        Some(name) => format!("event: {name}\ndata: {data}\n\n"),
        None => format!("data: {data}\n\n"),
    }
}
