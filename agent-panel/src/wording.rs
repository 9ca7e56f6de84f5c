//! Numbers, times and origins as people read them.

use std::time::Duration;

use webmcp::Origin;

/// "1 tool", "1,200 tools".
pub fn count(number: usize, noun: &str) -> String {
    let plural = if number == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", grouped(number as u64))
}

pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

pub fn bytes(size: u64) -> String {
    match size {
        0..1000 => format!("{size} B"),
        1000..1_000_000 => format!("{} kB", size / 1000),
        1_000_000..1_000_000_000 => format!("{} MB", size / 1_000_000),
        _ => format!("{:.1} GB", size as f64 / 1e9),
    }
}

pub fn duration(time: Duration) -> String {
    match time.as_millis() {
        0 => "<1 ms".into(),
        millis @ 1..1000 => format!("{millis} ms"),
        1000..60_000 => format!("{:.1} s", time.as_secs_f32()),
        _ => format!("{} min", time.as_secs() / 60),
    }
}

pub fn ago(seconds: i64) -> String {
    let (number, unit) = match seconds {
        ..60 => return "Just now".into(),
        60..3600 => (seconds / 60, "minute"),
        3600..86_400 => (seconds / 3600, "hour"),
        _ => (seconds / 86_400, "day"),
    };
    format!("{} ago", count(number as usize, unit))
}

/// An origin in full.
pub fn origin(origin: &Origin) -> &str {
    match origin {
        Origin::Tuple(text) => text,
        Origin::Opaque(_) => "a page with no origin",
    }
}

/// An origin where room is short. Only `https://` goes without saying.
pub fn site(of: &Origin) -> &str {
    let text = origin(of);
    text.strip_prefix("https://").unwrap_or(text)
}

/// Untrusted text of any length as one revealed line, at a cost that does not grow with it.
pub fn line(text: &str, limit: usize) -> String {
    agent::text::one_line(&text[..text.floor_char_boundary(8 * limit)], limit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_naturally() {
        assert_eq!(count(1, "tool"), "1 tool");
        assert_eq!(count(1_002_030, "tool"), "1,002,030 tools");
        assert_eq!(bytes(2_500_000_000), "2.5 GB");
        assert_eq!(duration(Duration::from_micros(150)), "<1 ms");
        assert_eq!(duration(Duration::from_millis(1240)), "1.2 s");
        assert_eq!(ago(-5), "Just now");
        assert_eq!(ago(7300), "2 hours ago");
    }
}
