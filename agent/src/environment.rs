//! Where keys and servers' addresses come from.

use std::collections::HashMap;

/// The environment variables and the keyring that the agent may read.
#[derive(Clone)]
pub struct Environment {
    /// `None` for the process's own.
    variables: Option<HashMap<String, String>>,
}

impl Environment {
    /// This process's variables and the system keyring. Nothing is read until it is needed.
    pub fn of_process() -> Self {
        Self { variables: None }
    }

    /// Only these variables, a keyring in memory, and no server that they do not name.
    pub fn isolated<'a>(variables: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let owned = variables.into_iter().map(|(k, v)| (k.into(), v.into()));
        Self {
            variables: Some(owned.collect()),
        }
    }

    pub fn variable(&self, name: &str) -> Option<String> {
        match &self.variables {
            Some(variables) => variables.get(name).cloned(),
            None => std::env::var(name).ok(),
        }
    }
}
