//! Environment variables and the keyring: where keys and servers' addresses come from.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use crate::lock;
use crate::protocol::Secret;

const KEYRING_SERVICE: &str = "wrybill";

/// The environment variables and the keyring that the agent may read.
#[derive(Clone)]
pub struct Environment {
    /// `None` for the process's own.
    variables: Option<HashMap<String, String>>,
    /// Stands in for the system keyring where that is not used.
    keys: Arc<Mutex<HashMap<String, Secret>>>,
}

impl Environment {
    /// This process's variables and the system keyring. Nothing is read until it is needed.
    pub fn of_process() -> Self {
        Self {
            variables: None,
            keys: Arc::default(),
        }
    }

    /// Only these variables, a keyring in memory, and no server that they do not name.
    pub fn isolated<'a>(variables: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let owned = variables.into_iter().map(|(k, v)| (k.into(), v.into()));
        Self {
            variables: Some(owned.collect()),
            keys: Arc::default(),
        }
    }

    /// A variable that is set and not blank.
    pub(crate) fn variable(&self, name: &str) -> Option<String> {
        let value = self.raw_variable(name)?;
        Some(value.trim().to_owned()).filter(|value| !value.is_empty())
    }

    /// A variable that says where servers are. Set but blank, it names none.
    pub(crate) fn address(&self, name: &str, usual: &str) -> String {
        self.raw_variable(name)
            .or_else(|| self.variables.is_none().then(|| usual.into()))
            .unwrap_or_default()
    }

    fn raw_variable(&self, name: &str) -> Option<String> {
        match &self.variables {
            Some(variables) => variables.get(name).cloned(),
            None => std::env::var(name).ok(),
        }
    }

    pub(crate) async fn stored_key(&self, account: String) -> Result<Option<Secret>, String> {
        if !self.has_system_keyring() {
            return Ok(lock(&self.keys).get(&account).cloned());
        }
        let key = with_keyring(account, |entry| entry.get_password()).await?;
        Ok(key.as_deref().map(Secret::new))
    }

    /// `None` removes the key.
    pub(crate) async fn store_key(
        &self,
        account: String,
        key: Option<Secret>,
    ) -> Result<(), String> {
        if !self.has_system_keyring() {
            match key {
                Some(key) => lock(&self.keys).insert(account, key),
                None => lock(&self.keys).remove(&account),
            };
            return Ok(());
        }
        let change = move |entry: keyring::Entry| match key {
            Some(key) => entry.set_password(key.expose()),
            None => entry.delete_credential(),
        };
        with_keyring(account, change).await.map(drop)
    }

    fn has_system_keyring(&self) -> bool {
        self.variables.is_none() && self.variable("WRYBILL_KEYRING").as_deref() != Some("off")
    }
}

/// `None` if there is no such entry. The keyring blocks for as long as it asks to be unlocked.
async fn with_keyring<T: Send + 'static>(
    account: String,
    act: impl FnOnce(keyring::Entry) -> keyring::Result<T> + Send + 'static,
) -> Result<Option<T>, String> {
    let work = move || keyring::Entry::new(KEYRING_SERVICE, &account).and_then(act);
    let result = tokio::task::spawn_blocking(work).await;
    match result.map_err(|error| error.to_string())? {
        Ok(value) => Ok(Some(value)),
        Err(keyring::Error::NoEntry) => Ok(None),
        Err(keyring::Error::NoDefaultStore) => {
            Err("No system keyring is running. Put the key in an environment variable.".into())
        }
        Err(error) => Err(format!("The system keyring failed: {error}")),
    }
}
