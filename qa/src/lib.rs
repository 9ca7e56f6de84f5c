//! Testing a site's tools. This crate knows no toolkit or engine.
//!
//! [`lint`] judges a page's tools and [`baseline`] tells how they changed. [`eval`] reads, writes
//! and scores eval files, [`run`] takes their cases through the gate, and [`report`] presents it all.

pub mod baseline;
pub mod eval;
mod json;
pub mod lint;
mod parts;
pub mod report;
pub mod run;
pub mod tools_file;

/// `1 tool`, `2 tools`
fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
