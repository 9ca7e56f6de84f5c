//! Models, and the servers that offer them.

mod choice;

pub use choice::{ChoiceError, Endpoint, ModelChoice, Provider};
