//! Models, and the servers that offer them.

mod choice;
mod client;
mod failure;
mod ollama;
mod server;

pub use choice::{ChoiceError, Endpoint, ModelChoice, Provider};
pub(crate) use client::{Model, Prompt, Reply, ToolSpec};
pub(crate) use failure::{Failure, FailureKind};
pub(crate) use server::Servers;
