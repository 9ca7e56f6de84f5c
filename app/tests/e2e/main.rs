//! Tests of the real binary on the real engine, against servers on loopback.

mod check;
mod chrome;
mod command_line;
mod conformance;
mod eval;
mod isolation;
mod kiosk;
mod processes;
mod real_model;
mod shopping;
mod support;
