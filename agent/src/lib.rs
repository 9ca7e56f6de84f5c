//! The gate, the conversation loop and the model providers. This crate knows no toolkit or engine.

pub mod browser;
