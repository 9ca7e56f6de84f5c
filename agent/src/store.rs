//! What the agent keeps in the profile. No key ever passes through here.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard};

use webmcp::Tool;

use crate::lock;
use crate::model::ModelChoice;

/// An error is one line that names the cause.
pub type StoreResult<T> = Result<T, String>;

/// Called from tokio's threads, never from the window's.
pub trait Store: Send + Sync {
    fn model(&self) -> StoreResult<Option<ModelChoice>>;
    fn set_model(&self, model: &ModelChoice) -> StoreResult<()>;

    fn grants(&self) -> StoreResult<Vec<Grant>>;
    /// Replaces any grant with the same origin and tool.
    fn add_grant(&self, grant: &Grant) -> StoreResult<()>;
    fn remove_grant(&self, origin: &str, tool: &str) -> StoreResult<()>;

    /// In any order.
    fn chats(&self) -> StoreResult<Vec<ChatSummary>>;
    fn load_chat(&self, id: ChatId) -> StoreResult<Option<String>>;
    /// Adds or replaces a chat. `body` is versioned JSON that only the agent reads.
    fn save_chat(&self, summary: &ChatSummary, body: &str) -> StoreResult<()>;
    fn delete_chat(&self, id: ChatId) -> StoreResult<()>;
}

/// Leave for the model to call one tool on one site unasked.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Grant {
    pub origin: String,
    pub tool: String,
    /// The tool's kind and definition as JSON. The grant holds only while they stay the same.
    pub definition: String,
}

impl Grant {
    pub fn for_tool(tool: &Tool) -> Self {
        Self {
            origin: tool.origin.to_string(),
            tool: tool.definition.name.clone(),
            definition: serde_json::json!([tool.kind, tool.definition]).to_string(),
        }
    }
}

/// Unique within a profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ChatId(pub i64);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChatSummary {
    pub id: ChatId,
    /// The start of the first message.
    pub title: String,
    /// Seconds since the Unix epoch.
    pub updated: i64,
}

/// A store that lasts as long as the process.
#[derive(Default)]
pub struct MemoryStore(Mutex<Contents>);

#[derive(Default)]
struct Contents {
    model: Option<ModelChoice>,
    grants: BTreeMap<(String, String), Grant>,
    chats: BTreeMap<ChatId, (ChatSummary, String)>,
}

impl MemoryStore {
    fn contents(&self) -> MutexGuard<'_, Contents> {
        lock(&self.0)
    }
}

impl Store for MemoryStore {
    fn model(&self) -> StoreResult<Option<ModelChoice>> {
        Ok(self.contents().model.clone())
    }

    fn set_model(&self, model: &ModelChoice) -> StoreResult<()> {
        self.contents().model = Some(model.clone());
        Ok(())
    }

    fn grants(&self) -> StoreResult<Vec<Grant>> {
        Ok(self.contents().grants.values().cloned().collect())
    }

    fn add_grant(&self, grant: &Grant) -> StoreResult<()> {
        let key = (grant.origin.clone(), grant.tool.clone());
        self.contents().grants.insert(key, grant.clone());
        Ok(())
    }

    fn remove_grant(&self, origin: &str, tool: &str) -> StoreResult<()> {
        self.contents().grants.remove(&(origin.into(), tool.into()));
        Ok(())
    }

    fn chats(&self) -> StoreResult<Vec<ChatSummary>> {
        let contents = self.contents();
        Ok(contents.chats.values().map(|chat| chat.0.clone()).collect())
    }

    fn load_chat(&self, id: ChatId) -> StoreResult<Option<String>> {
        Ok(self.contents().chats.get(&id).map(|chat| chat.1.clone()))
    }

    fn save_chat(&self, summary: &ChatSummary, body: &str) -> StoreResult<()> {
        let chat = (summary.clone(), body.into());
        self.contents().chats.insert(summary.id, chat);
        Ok(())
    }

    fn delete_chat(&self, id: ChatId) -> StoreResult<()> {
        self.contents().chats.remove(&id);
        Ok(())
    }
}
