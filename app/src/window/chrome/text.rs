//! Titles and addresses as they are shown.

use std::borrow::Cow;

use unicode_bidi::ParagraphBidiInfo;
use url::{Position, Url};

/// egui shapes each right-to-left word properly, but places all words from left to right.
pub fn in_visual_order(line: &str) -> Cow<'_, str> {
    let info = ParagraphBidiInfo::new(line, None);
    if !info.has_rtl() {
        return line.into();
    }
    let (levels, runs) = info.visual_runs(0..line.len());
    let place = |run: std::ops::Range<usize>| match levels[run.start].is_rtl() {
        true => Vec::from_iter(line[run].rsplit(' ')).join(" "),
        false => line[run].to_owned(),
    };
    runs.into_iter().map(place).collect::<String>().into()
}

/// An address in three parts: what comes before the host, the host with its port, and the rest.
/// A user name, which can pose as a host, is left out. Hosts stay in Punycode, where no letter of
/// another script can pass for a Latin one.
pub fn address_parts(address: &str) -> [String; 3] {
    let Some(url) = Url::parse(address).ok().filter(Url::has_host) else {
        return [String::new(), address.into(), String::new()];
    };
    let scheme = if url.scheme() == "https" {
        String::new()
    } else {
        format!("{}://", url.scheme())
    };
    let rest = Some(&url[Position::BeforePath..])
        .filter(|rest| *rest != "/")
        .unwrap_or_default();
    [
        scheme,
        url[Position::BeforeHost..Position::AfterPort].into(),
        rest.into(),
    ]
}

pub fn short_address(address: &str) -> String {
    address_parts(address).concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_host_cannot_be_disguised() {
        assert_eq!(
            address_parts("https://bank.example:x@evil.example/a"),
            ["", "evil.example", "/a"]
        );
        assert_eq!(
            address_parts("http://аpple.example:81/"),
            ["http://", "xn--pple-43d.example:81", ""]
        );
    }

    #[test]
    fn right_to_left_words_are_put_in_reading_order() {
        assert_eq!(in_visual_order("one two"), "one two");
        assert_eq!(in_visual_order("אב גד News"), "News גד אב");
        assert_eq!(in_visual_order("News אב גד"), "News גד אב");
    }
}
