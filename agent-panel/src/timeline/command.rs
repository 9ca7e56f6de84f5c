//! A call as a `wrybill call` command for a POSIX shell.

use std::fmt::Write;

use agent::text::reveal;
use serde::de::IgnoredAny;
use url::Url;
use webmcp::Origin;

use super::Call;

/// One line with nothing hidden in it, so that it is safe to paste into a terminal.
///
/// `None` unless the arguments are JSON: the command reads other text, such as `@name`, as a file.
pub fn of(call: &Call) -> Option<String> {
    let url = Url::parse(call.url.as_deref()?).ok()?;
    let record = &call.record;
    serde_json::from_str::<IgnoredAny>(&record.arguments).ok()?;
    let arguments = printable(record.arguments.trim());

    let mut words = vec!["wrybill", "call"];
    if let Some(origin @ Origin::Tuple(text)) = &record.origin
        && Origin::of(&url).as_ref() != Some(origin)
    {
        words.extend(["--origin", text]);
    }
    if record.tool.starts_with('-') || arguments.starts_with('-') {
        words.push("--");
    }
    words.extend([url.as_str(), &record.tool, &arguments]);
    let is_plain = |word: &&str| !word.chars().any(is_hidden);
    shlex::try_join(words.iter().copied())
        .ok()
        .filter(|_| words.iter().all(is_plain))
}

/// The same JSON. It has line breaks and tabs only between values, and the rest only in strings.
fn printable(json: &str) -> String {
    let lines = json
        .split(['\n', '\r', '\t'])
        .map(|it| it.trim_matches(' '));
    let mut text = String::with_capacity(json.len());
    for c in lines.flat_map(str::chars) {
        if is_hidden(c) {
            for unit in c.encode_utf16(&mut [0; 2]) {
                // Writing to a string cannot fail.
                let _ = write!(text, "\\u{unit:04x}");
            }
        } else {
            text.push(c);
        }
    }
    text
}

fn is_hidden(c: char) -> bool {
    c.is_control() || reveal(c.encode_utf8(&mut [0; 4])).len() != c.len_utf8()
}
