//! Printing. Text from pages and models must not be able to control a terminal.

use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};

use agent::text::{one_line, reveal};
use anyhow::{Context, Result};
use serde::Serialize;

const LONGEST_COMPLAINT: usize = 1000;

/// One line on standard error.
pub fn complain(cause: &str) {
    remark(&format!("wrybill: {cause}"));
}

pub fn remark(text: &str) {
    // With standard error closed there is nowhere left to report to.
    let _ = writeln!(
        crate::platform::stderr(),
        "{}",
        inert(&one_line(text, LONGEST_COMPLAINT))
    );
}

/// Breaks up what a CI server would take for a command in its log: GitHub's `::name::` at the start
/// of a line, however indented, and `##[name]` or Azure's `##vso[name]` anywhere.
pub fn inert(text: &str) -> String {
    let lines = text
        .split_inclusive('\n')
        .map(|line| match line.trim_start().starts_with("::") {
            true => line.replacen("::", ": :", 1),
            false => line.into(),
        });
    lines
        .collect::<String>()
        .replace("##[", "## [")
        .replace("##vso[", "## vso[")
}

/// A terminal gets hidden characters spelled out. A pipe or a file gets all text but control codes as it is.
pub fn print(text: &str) -> Result<()> {
    let is_code = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
    let text = if io::stdout().is_terminal() {
        reveal(text)
    } else if text.contains(is_code) {
        let pieces = text
            .split_inclusive(is_code)
            .map(|piece| match piece.strip_suffix(is_code) {
                Some(plain) => Cow::Owned(plain.to_owned() + &reveal(&piece[plain.len()..])),
                None => piece.into(),
            });
        pieces.collect::<String>().into()
    } else {
        text.into()
    };
    write(&text)
}

/// Exact, whatever the text holds: control codes are escaped.
pub fn print_json(value: &impl Serialize) -> Result<()> {
    let mut json = serde_json::to_string_pretty(value)? + "\n";
    // JSON lets the C1 codes stand as they are, and some terminals obey them.
    if json.contains(|c| ('\u{7f}'..='\u{9f}').contains(&c)) {
        for code in '\u{7f}'..='\u{9f}' {
            json = json.replace(code, &format!("\\u{:04x}", code as u32));
        }
    }
    write(&json)
}

fn write(text: &str) -> Result<()> {
    let mut output = io::stdout().lock();
    match output
        .write_all(text.as_bytes())
        .and_then(|()| output.flush())
    {
        // The reader, such as `head`, has all that it wants.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write the result"),
    }
}
