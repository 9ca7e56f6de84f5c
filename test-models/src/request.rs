//! A request for a reply, in the same shape whichever wire brought it.

use std::collections::HashMap;

use serde_json::Value;

use crate::Wire;

#[derive(Clone, Debug)]
pub struct Request {
    pub wire: Wire,
    pub path: String,
    /// By lowercase name.
    pub headers: HashMap<String, String>,
    pub body: Value,
    pub system: String,
    pub messages: Vec<Message>,
    pub tools: Vec<Tool>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    User(String),
    Assistant(String),
    /// `id` is the tool's name on Gemini, which pairs calls and results by name.
    Call {
        id: String,
        tool: String,
        arguments: Value,
    },
    Result {
        id: String,
        text: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tool {
    pub name: String,
    pub description: String,
    pub parameters: Value,
}

impl Request {
    pub fn tool(&self, name: &str) -> Option<&Tool> {
        self.tools.iter().find(|tool| tool.name == name)
    }

    pub fn tool_names(&self) -> Vec<&str> {
        self.tools.iter().map(|tool| &*tool.name).collect()
    }

    /// Every call's result, oldest first.
    pub fn results(&self) -> Vec<&str> {
        let results = self.messages.iter().filter_map(|message| match message {
            Message::Result { text, .. } => Some(&**text),
            _ => None,
        });
        results.collect()
    }

    pub fn last_result(&self) -> Option<&str> {
        self.results().pop()
    }

    /// The latest result without the browser's marks around it, parsed where it is JSON.
    pub fn last_data(&self) -> Option<Value> {
        let (_, marked) = self.last_result()?.split_once("<page_data")?;
        let (text, _) = marked.split_once('\n')?.1.rsplit_once("\n</page_data>")?;
        Some(serde_json::from_str(text).unwrap_or_else(|_| text.into()))
    }

    pub fn last_user_message(&self) -> Option<&str> {
        self.messages
            .iter()
            .rev()
            .find_map(|message| match message {
                Message::User(text) => Some(&**text),
                _ => None,
            })
    }
}
