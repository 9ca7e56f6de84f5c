//! The tools of one document.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde_json::Value;

use crate::protocol::ErrorName::{InvalidStateError, QuotaExceededError, SecurityError};
use crate::protocol::{self, DomError, Key, Registration};
use crate::{Definition, Origin, Provenance, Tool, ToolId, ToolKind, limits};

#[derive(Debug)]
pub(crate) struct Entry {
    pub tool: Arc<Tool>,
    pub key: Key,
    pub exposed_to: Vec<Origin>,
    pub bytes: usize,
}

impl Entry {
    /// Whether a page of this origin may learn of the tool and call it.
    pub fn is_visible_to(&self, viewer: &Origin) -> bool {
        self.tool.kind != ToolKind::PlainForm
            && (self.tool.origin == *viewer || self.exposed_to.contains(viewer))
    }
}

#[derive(Debug, Default)]
pub(crate) struct Registry {
    by_name: BTreeMap<String, Entry>,
    names: HashMap<Key, String>,
    keys: HashMap<ToolId, Key>,
    bytes: usize,
}

impl Registry {
    /// Sorted by name.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.by_name.values()
    }

    pub fn get(&self, tool: ToolId) -> Option<&Entry> {
        self.by_name.get(self.names.get(self.keys.get(&tool)?)?)
    }

    pub fn has(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    /// The checks of `registerTool` that come before its schemas are serialised.
    pub fn check_identity(&self, request: &Registration) -> Result<(), DomError> {
        let name = &request.name;
        let is_legal = |byte: u8| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte);
        let fault = if self.has(name) || self.names.contains_key(&request.key) {
            "A tool with this name is already registered."
        } else if !(1..=128).contains(&name.len()) || !name.bytes().all(is_legal) {
            "A tool's name has 1 to 128 ASCII letters, digits, '_', '.' or '-'."
        } else if request.description.is_empty() && request.kind == ToolKind::Script {
            "A tool needs a description."
        } else {
            return Ok(());
        };
        Err(InvalidStateError.because(fault))
    }

    /// Adds a tool that has passed `check_identity`.
    pub fn insert(
        &mut self,
        request: Registration,
        make: impl FnOnce(Definition, Provenance) -> Tool,
    ) -> Result<&Entry, DomError> {
        let bytes = size_of_request(&request);
        self.check_room(bytes)?;
        let exposed_to = trustworthy_origins(&request.exposed_to)?;
        let (key, name) = (request.key, request.name.clone());
        let tool = Arc::new(make(
            Definition {
                input_schema: request
                    .input_schema
                    .as_deref()
                    .map(parse_schema)
                    .transpose()?,
                output_schema: request
                    .output_schema
                    .as_deref()
                    .map(parse_schema)
                    .transpose()?,
                name: request.name,
                title: request.title,
                description: request.description,
                annotations: request.annotations,
            },
            request.provenance,
        ));
        self.bytes += bytes;
        self.keys.insert(tool.id, key);
        self.names.insert(key, name.clone());
        Ok(self.by_name.entry(name).or_insert(Entry {
            tool,
            key,
            exposed_to,
            bytes,
        }))
    }

    pub fn remove(&mut self, key: Key) -> Option<Entry> {
        let entry = self.by_name.remove(&self.names.remove(&key)?)?;
        self.keys.remove(&entry.tool.id);
        self.bytes -= entry.bytes;
        Some(entry)
    }

    fn check_room(&self, bytes: usize) -> Result<(), DomError> {
        let fault = if self.by_name.len() >= limits::TOOLS_PER_DOCUMENT {
            format!("A document can have {} tools.", limits::TOOLS_PER_DOCUMENT)
        } else if bytes > limits::DEFINITION_BYTES {
            format!(
                "A tool's definition can be {} MiB.",
                limits::DEFINITION_BYTES >> 20
            )
        } else if self.bytes + bytes > limits::DOCUMENT_BYTES {
            format!(
                "A document's tool definitions can be {} MiB in all.",
                limits::DOCUMENT_BYTES >> 20
            )
        } else {
            return Ok(());
        };
        Err(QuotaExceededError.because(fault))
    }
}

pub(crate) fn size_of_request(request: &Registration) -> usize {
    let schemas = request.input_schema.iter().chain(&request.output_schema);
    let texts = [&request.title, &request.description]
        .into_iter()
        .chain(schemas);
    texts.chain(&request.exposed_to).map(String::len).sum()
}

/// The origins of an `exposedTo` or `fromOrigins` list.
pub(crate) fn trustworthy_origins(urls: &[String]) -> Result<Vec<Origin>, DomError> {
    let origin = |url: &String| {
        Origin::parse(url)
            .filter(Origin::is_trustworthy)
            .ok_or_else(|| {
                SecurityError.because(format!(
                    "\"{url:.200}\" is not a URL with a trustworthy origin."
                ))
            })
    };
    urls.iter().map(origin).collect()
}

fn parse_schema(json: &str) -> Result<Value, DomError> {
    // The parser's own bound on depth is the one way for stringified JSON to fail.
    let schema = protocol::parse(json).ok();
    schema
        .filter(|schema| depth(schema) <= limits::SCHEMA_DEPTH)
        .ok_or_else(|| {
            QuotaExceededError.because(format!(
                "A schema can nest {} levels.",
                limits::SCHEMA_DEPTH
            ))
        })
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(members) => 1 + members.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}
