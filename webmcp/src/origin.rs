//! Origins, and which of them count as trustworthy.

use std::fmt;

use serde::{Deserialize, Serialize};
use url::{Host, Url};

/// The scheme of the sites built into the browser. Each host is its own secure origin.
pub const BUILT_IN_SCHEME: &str = "wrybill";

/// The origin of a document.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Origin {
    /// Scheme, host and port in their usual spelling. Every `file:` document has `file://`.
    Tuple(String),
    /// Equal only to itself, as in a sandboxed frame.
    Opaque(u64),
}

impl Origin {
    /// The origin of a URL, unless it is opaque.
    pub fn of(url: &Url) -> Option<Self> {
        match url.scheme() {
            "file" => Some(Self::Tuple("file://".into())),
            // The URL standard unwraps one level of `blob:`.
            "blob" => Self::of(
                &Url::parse(url.path())
                    .ok()
                    .filter(|inner| inner.scheme() != "blob")?,
            ),
            BUILT_IN_SCHEME => Some(Self::Tuple(format!(
                "{BUILT_IN_SCHEME}://{}",
                url.host_str()?.to_ascii_lowercase()
            ))),
            _ => {
                let origin = url.origin();
                origin
                    .is_tuple()
                    .then(|| Self::Tuple(origin.ascii_serialization()))
            }
        }
    }

    /// The origin of a URL given as text, unless it is no URL or opaque.
    pub fn parse(url: &str) -> Option<Self> {
        Self::of(&Url::parse(url).ok()?)
    }

    /// <https://w3c.github.io/webappsec-secure-contexts/#is-origin-trustworthy>
    pub fn is_trustworthy(&self) -> bool {
        self.url().is_some_and(|url| {
            matches!(url.scheme(), "https" | "wss" | "file" | BUILT_IN_SCHEME) || is_loopback(&url)
        })
    }

    /// Whether the host is this machine.
    pub fn is_loopback(&self) -> bool {
        self.url().is_some_and(|url| is_loopback(&url))
    }

    pub(crate) fn url(&self) -> Option<Url> {
        match self {
            Self::Tuple(text) => Url::parse(text).ok(),
            Self::Opaque(_) => None,
        }
    }

    /// The serialisation that pages see.
    pub fn as_str(&self) -> &str {
        match self {
            Self::Tuple(text) => text,
            Self::Opaque(_) => "null",
        }
    }
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => {
            let name = name.strip_suffix('.').unwrap_or(name);
            name == "localhost" || name.ends_with(".localhost")
        }
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

pub(crate) fn without_fragment(url: &str) -> &str {
    url.split_once('#').map_or(url, |(before, _)| before)
}
