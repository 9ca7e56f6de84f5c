//! Choosing a model.

use std::fmt;

use crate::model::{Endpoint, ModelChoice};

/// A small model that can call tools, by its name in Ollama's library.
pub const RECOMMENDED_MODEL: &str = "qwen3:4b";

#[derive(Clone, Debug, PartialEq)]
pub enum SetupCommand {
    /// Looks for keys and local servers. Send it only when the user opens the set-up.
    Discover,
    /// An endpoint that is not yet among the sources joins them.
    ListModels(Endpoint),
    /// Downloads a model through Ollama, then lists that server's models again.
    Pull(ModelChoice),
    CancelPull,
    /// Has the model make a real tool call.
    Test(ModelChoice),
    Choose(ModelChoice),
    /// Puts a key in the system keyring, then discovers again.
    StoreKey {
        endpoint: Endpoint,
        key: Secret,
    },
    ForgetKey(Endpoint),
}

/// An error is one line that names the cause.
#[derive(Clone, Debug, PartialEq)]
pub enum SetupEvent {
    Discovering,
    Discovered(Vec<Source>),
    Listing(Endpoint),
    Listed(Endpoint, Result<Vec<String>, String>),
    Pulling(Pull),
    /// A cancelled pull ends with `Ok`.
    PullEnded(Result<(), String>),
    Testing(ModelChoice),
    Tested(ModelChoice, Result<(), String>),
    KeyringFailed(String),
}

/// Somewhere that models can come from. `Endpoint::label` names it.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub endpoint: Endpoint,
    pub availability: Availability,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Availability {
    /// The key is in this environment variable.
    KeyInEnvironment(String),
    KeyInKeyring,
    NeedsKey,
    /// A server that answers. Its models follow unasked.
    Running,
    NotRunning,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pull {
    pub model: String,
    /// Ollama's word for the current stage.
    pub status: String,
    /// In bytes. `total` is 0 until it is known.
    pub completed: u64,
    pub total: u64,
}

/// An API key. It cannot be printed or serialised.
#[derive(Clone, PartialEq, Eq)]
pub struct Secret(String);

impl Secret {
    pub fn new(key: &str) -> Self {
        Self(key.trim().into())
    }

    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(…)")
    }
}
