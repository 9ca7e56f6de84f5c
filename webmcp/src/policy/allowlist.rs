//! The origins that a header or an `allow` attribute admits to the `tools` feature.

use sfv::{Dictionary, ListEntry, Parser};

use crate::Origin;

const FEATURE: &str = "tools";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Allowlist(Vec<Entry>);

#[derive(Clone, Debug, PartialEq)]
enum Entry {
    Everyone,
    AnyOpaque,
    Exactly(Origin),
    /// A header's source expression, where the host may start with `*` and the port may be `*`.
    Pattern {
        scheme: String,
        host: String,
        port: Option<String>,
    },
}

impl Allowlist {
    /// The `tools` directive of an `allow` attribute, if it has one. `src` is the origin that the
    /// element was meant to load; `None` for an opaque one.
    ///
    /// <https://w3c.github.io/webappsec-permissions-policy/#algo-parse-policy-directive>
    pub fn from_attribute(allow: &str, parent: &Origin, src: Option<&Origin>) -> Option<Self> {
        let src = || src.cloned().map_or(Entry::AnyOpaque, Entry::Exactly);
        let mut words = allow
            .split(';')
            .map(str::split_ascii_whitespace)
            .find_map(|mut words| (words.next()? == FEATURE).then_some(words))?
            .peekable();
        if words.peek().is_none() {
            return Some(Self(vec![src()]));
        }
        let entry = |word: &str| match word.to_ascii_lowercase().as_str() {
            "*" => Some(Entry::Everyone),
            "'self'" => Some(Entry::Exactly(parent.clone())),
            "'src'" => Some(src()),
            _ => Origin::parse(word).map(Entry::Exactly),
        };
        Some(Self(words.filter_map(entry).collect()))
    }

    /// The `tools` member of a `Permissions-Policy` header. A malformed header declares nothing.
    pub fn from_header(header: &str, own: &Origin) -> Option<Self> {
        let members: Dictionary = Parser::new(header).parse().ok()?;
        let items = match members.get(FEATURE)? {
            ListEntry::Item(item) => std::slice::from_ref(item),
            ListEntry::InnerList(list) => &list.items,
        };
        let entries = items.iter().filter_map(|item| {
            match item.bare_item.as_token().map(|token| token.as_str()) {
                Some("*") => Some(Entry::Everyone),
                Some("self") => Some(Entry::Exactly(own.clone())),
                _ => Entry::from_source(item.bare_item.as_string()?.as_str()),
            }
        });
        Some(Self(entries.collect()))
    }

    pub fn admits(&self, origin: &Origin) -> bool {
        self.0.iter().any(|entry| entry.admits(origin))
    }
}

impl Entry {
    fn from_source(source: &str) -> Option<Self> {
        if source == "*" {
            return Some(Self::Everyone);
        }
        if !source.contains('*') && !source.ends_with(':') {
            return Origin::parse(source).map(Self::Exactly);
        }
        let source = source.to_ascii_lowercase();
        let (scheme, rest) = source.split_once(':')?;
        let authority = match rest {
            "" => "*:*",
            _ => rest.strip_prefix("//")?.split('/').next()?,
        };
        let (host, port) = match authority.rsplit_once(':') {
            Some((host, port)) => (host, Some(port.to_owned())),
            None => (authority, None),
        };
        Some(Self::Pattern {
            scheme: scheme.into(),
            host: host.into(),
            port,
        })
    }

    fn admits(&self, origin: &Origin) -> bool {
        match self {
            Self::Everyone => true,
            Self::AnyOpaque => matches!(origin, Origin::Opaque(_)),
            Self::Exactly(listed) => listed == origin,
            Self::Pattern { scheme, host, port } => origin.url().is_some_and(|url| {
                let actual = url.host_str().unwrap_or_default();
                let host_matches = match host.strip_prefix('*') {
                    Some(suffix) => {
                        (suffix.is_empty() || suffix.starts_with('.')) && actual.ends_with(suffix)
                    }
                    None => actual == host,
                };
                let port_matches = match port.as_deref() {
                    Some("*") => true,
                    Some(port) => port.parse().ok() == url.port_or_known_default(),
                    None => url.port().is_none(),
                };
                url.scheme() == scheme && host_matches && port_matches
            }),
        }
    }
}
