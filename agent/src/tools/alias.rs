//! Names that every provider accepts: `^[A-Za-z][A-Za-z0-9_]{0,63}$`.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use webmcp::{Origin, Tool};

use super::BrowserTool;

const MAX_LENGTH: usize = 64;

/// One chat's aliases. None is ever reused, so it never comes to mean another site's tool.
#[derive(Default)]
pub struct Aliases {
    /// By origin, name, and place among the tools on a page that share both.
    given: HashMap<(Origin, String, usize), String>,
    taken: HashSet<String>,
}

impl Aliases {
    /// Aliases that are never one of these names.
    pub fn without(reserved: impl IntoIterator<Item = &'static str>) -> Self {
        Self {
            given: HashMap::new(),
            taken: reserved.into_iter().map(Into::into).collect(),
        }
    }

    pub(super) fn is_taken(&self, alias: &str) -> bool {
        self.taken.contains(alias)
    }

    /// An alias for each tool, in order.
    pub fn assign(&mut self, tools: &[Arc<Tool>]) -> Vec<String> {
        let mut seen = HashMap::new();
        let keys: Vec<_> = tools
            .iter()
            .map(|tool| {
                let name = &tool.definition.name;
                let count = seen.entry((&tool.origin, name)).or_insert(0);
                *count += 1;
                (tool.origin.clone(), name.clone(), *count)
            })
            .collect();
        // A name that needs no change goes first, so that a look-alike cannot take it.
        let (exact, changed): (Vec<_>, Vec<_>) =
            keys.iter().partition(|it| plain_name(&it.1) == it.1);
        for key in exact.into_iter().chain(changed) {
            if !self.given.contains_key(key) {
                let alias = unique(&key.1, |alias| {
                    self.taken.contains(alias) || BrowserTool::named(alias).is_some()
                });
                self.taken.insert(alias.clone());
                self.given.insert(key.clone(), alias);
            }
        }
        keys.iter().map(|key| self.given[key].clone()).collect()
    }
}

/// An acceptable name that is as close to `name` as it can be.
pub fn unique(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let stem = plain_name(name);
    let mut alias = stem.clone();
    let mut number = 1;
    while is_taken(&alias) {
        number += 1;
        let suffix = format!("_{number}");
        let room = stem.len().min(MAX_LENGTH - suffix.len());
        alias = format!("{}{suffix}", &stem[..room]);
    }
    alias
}

pub fn plain_name(name: &str) -> String {
    let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic());
    let prefix = if starts_well { "" } else { "x_" };
    let rest = name.chars().map(|c| match c {
        c if c.is_ascii_alphanumeric() => c,
        _ => '_',
    });
    prefix.chars().chain(rest).take(MAX_LENGTH).collect()
}
