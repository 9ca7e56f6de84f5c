//! Tests of the real binary on the real engine, against servers on loopback.

mod accessibility;
mod browsing;
mod call_endings;
mod check;
mod chrome;
mod clients;
mod command_line;
mod conformance;
mod contexts;
mod eval;
mod inspector;
mod isolation;
mod kiosk;
mod limits;
mod mcp;
mod processes;
mod profile;
mod prompts;
mod real_model;
mod shopping;
mod sidebar;
mod stress;
mod support;
