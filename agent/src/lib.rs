//! The gate, the conversation loop and the model providers. This crate knows no toolkit or engine.
//!
//! [`Agent::start`] runs the agent: [`Command`]s go in and [`Event`]s come out, and
//! [`view::AgentView`] folds them into what the sidebar draws.
//! [`Road`] makes one call with no chat.

pub mod browser;
mod chat;
mod environment;
mod events;
mod gate;
pub mod model;
pub mod parts;
pub mod protocol;
mod road;
mod rules;
pub mod schema;
mod service;
mod setup;
pub mod store;
pub mod suggest;
pub mod text;
mod tools;
pub mod view;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use environment::Environment;
pub use gate::{Fault, Schema, is_web};
pub use model::ModelChoice;
pub use protocol::{Command, Event};
pub use road::{Approver, DirectCall, Road};
pub use rules::{Allowance, Rules};
pub use service::{Agent, Limits, Options};
pub use tokio_util::sync::CancellationToken;
pub use tools::{Adapted, Aliases, is_browser_tool, why_no_model_can_use};

/// No lock here guards an update that a panic could leave half done.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
