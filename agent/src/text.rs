//! Showing untrusted text for what it is.

use std::borrow::Cow;
use std::fmt::Write;

/// Longer runs of blanks could push what follows them out of sight.
const MAX_BLANKS: usize = 40;
const MAX_LINE_BREAKS: usize = 3;

/// Spells out control, invisible and direction-changing characters as `⟨U+202E⟩`, and long runs
/// of blanks as `⟨300 blanks⟩`. Line breaks and tabs stay. Safe for a terminal too.
pub fn reveal(text: &str) -> Cow<'_, str> {
    let is_blank = |c| matches!(c, ' ' | '\t' | '\n');
    let is_padding =
        |run: &str| run.len() > MAX_BLANKS || run.matches('\n').count() > MAX_LINE_BREAKS;
    if !text.contains(is_hidden) && !text.split(|c| !is_blank(c)).any(is_padding) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(c) = rest.chars().next() {
        let blanks = rest.len() - rest.trim_start_matches(is_blank).len();
        let (piece, after) = rest.split_at(blanks.max(c.len_utf8()));
        // Writing to a string cannot fail.
        let _ = if is_hidden(c) {
            write!(shown, "⟨U+{:04X}⟩", u32::from(c))
        } else if is_padding(piece) {
            write!(shown, "⟨{blanks} blanks⟩")
        } else {
            shown.write_str(piece)
        };
        rest = after;
    }
    shown.into()
}

/// Controls, Unicode's default-ignorable code points, and blanks that pass for a space.
pub fn is_hidden(c: char) -> bool {
    (c.is_control() && !matches!(c, '\n' | '\t'))
        || matches!(c,
            '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{115F}' | '\u{1160}' | '\u{1680}' | '\u{17B4}'
            | '\u{17B5}' | '\u{180B}'..='\u{180F}' | '\u{2000}'..='\u{200F}'
            | '\u{2028}'..='\u{202E}' | '\u{205F}'..='\u{206F}' | '\u{2800}' | '\u{3164}'
            | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}' | '\u{FFA0}' | '\u{FFF0}'..='\u{FFFB}'
            | '\u{1BCA0}'..='\u{1BCA3}' | '\u{1D173}'..='\u{1D17A}' | '\u{E0000}'..='\u{E0FFF}')
}

/// The lowercase words of a name or a sentence: `getURLs_now` has `get`, `urls` and `now`.
pub fn words(text: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(text.len());
    let mut after_lowercase = false;
    for c in text.chars() {
        if after_lowercase && c.is_uppercase() {
            spaced.push(' ');
        }
        after_lowercase = c.is_lowercase();
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// At most `limit` characters on one line, revealed, with an ellipsis where some are left out.
pub fn one_line(text: &str, limit: usize) -> String {
    let words: Vec<_> = text.split_whitespace().take(limit + 1).collect();
    reveal(&shorten(&words.join(" "), limit)).into_owned()
}

/// At most `limit` characters, and an ellipsis where some are left out.
pub fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}
