//! The origins that a kiosk may show.

use std::fmt;

use serde::Deserialize;
use url::Url;
use webmcp::{BUILT_IN_SCHEME, Origin};

#[derive(Clone, Debug)]
pub struct Allowlist(Vec<Pattern>);

/// One origin, or every subdomain of one.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern {
    origin: Url,
    subdomains: bool,
}

impl Allowlist {
    /// The origin of `home` is always on the list.
    pub fn new(home: &Url, mut patterns: Vec<Pattern>) -> Self {
        patterns.push(Pattern {
            origin: home.clone(),
            subdomains: false,
        });
        Self(patterns)
    }

    /// Whether the agent, or a link in the chat, may lead here.
    pub fn lists(&self, url: &Url) -> bool {
        self.0.iter().any(|pattern| pattern.matches(url))
    }

    /// Whether a frame may go here. A document that a page makes itself needs no request.
    pub fn admits(&self, url: &Url) -> bool {
        match url.scheme() {
            "about" => matches!(url.path(), "blank" | "srcdoc"),
            "data" => true,
            "blob" => Url::parse(url.path()).is_ok_and(|maker| self.lists(&maker)),
            _ => self.lists(url),
        }
    }
}

impl fmt::Display for Allowlist {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let origins = self.0.iter().map(|Pattern { origin, subdomains }| {
            let star = if *subdomains { "*." } else { "" };
            format!(
                "{}://{star}{}",
                origin.scheme(),
                &origin[url::Position::BeforeHost..url::Position::AfterPort]
            )
        });
        f.write_str(&Vec::from_iter(origins).join(", "))
    }
}

impl Pattern {
    fn matches(&self, url: &Url) -> bool {
        let [host, own] =
            [url, &self.origin].map(|url| url.host_str().unwrap_or_default().to_ascii_lowercase());
        let host_fits = match host.strip_suffix(&own) {
            Some(front) if self.subdomains => front.len() > 1 && front.ends_with('.'),
            front => front == Some(""),
        };
        host_fits && url.scheme() == self.origin.scheme() && url.port() == self.origin.port()
    }
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (scheme, place) = text
            .trim()
            .split_once("://")
            .unwrap_or(("https", text.trim()));
        let (subdomains, place) = place
            .strip_prefix("*.")
            .map_or((false, place), |rest| (true, rest));
        let origin = Url::parse(&format!("{scheme}://{place}"))
            .ok()
            .filter(|url| {
                is_site(url)
                    && !place.contains(['*', '@'])
                    && (!subdomains || url.domain().is_some())
            });
        let origin = origin.ok_or_else(|| {
            format!(
                "{text:?} is not an origin such as https://example.com or https://*.example.com"
            )
        })?;
        if !matches!(&origin[url::Position::BeforePath..], "" | "/") {
            return Err(format!(
                "{text:?} is more than an origin: leave out all after the host and port"
            ));
        }
        Ok(Self { origin, subdomains })
    }
}

/// Whether a kiosk could show this address at all.
pub fn is_site(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https" | BUILT_IN_SCHEME) && Origin::of(url).is_some()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn list(patterns: &[&str]) -> Allowlist {
        let patterns = patterns
            .iter()
            .map(|text| text.to_string().try_into().unwrap());
        Allowlist::new(
            &"https://home.test/start?x".parse().unwrap(),
            patterns.collect(),
        )
    }

    #[test]
    fn scheme_host_and_port_must_all_fit() {
        let list = list(&[
            "HTTPS://*.Shop.test",
            "http://localhost:8080/",
            "bücher.test",
            "wrybill://courier",
        ]);
        for (url, admitted) in [
            ("https://home.test:443/other", true),
            ("http://home.test/", false),
            ("https://home.test:8443/", false),
            ("https://www.home.test/", false),
            ("https://home.test@evil.test/", false),
            ("https://a.b.shop.test/", true),
            ("https://shop.test/", false),
            ("https://myshop.test/", false),
            ("https://a.shop.test.evil.test/", false),
            ("http://localhost:8080/x", true),
            ("http://localhost/", false),
            ("https://xn--bcher-kva.test/", true),
            ("wrybill://COURIER/", true),
            ("wrybill://shop/", false),
            ("blob:https://home.test/1", true),
            ("blob:https://evil.test/1", false),
            ("about:blank", true),
            ("about:gpu", false),
            ("webkit://gpu", false),
            ("file:///etc/", false),
            ("mailto:a@home.test", false),
        ] {
            assert_eq!(list.admits(&url.parse().unwrap()), admitted, "{url}");
        }
    }

    #[test]
    fn what_is_not_an_origin_is_refused() {
        for text in [
            "",
            "*",
            "https://*",
            "https://a.*.test",
            "https://a.test/shop",
            "https://a.test?x",
            "file:///",
            "http://*.127.0.0.1",
            "https://me@a.test",
        ] {
            assert!(Pattern::try_from(text.to_owned()).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_wildcard_covers_whole_labels_only(labels in prop::collection::vec("a|b|ab", 1..5)) {
            let url = format!("https://{}/a.b", labels.join(".")).parse().unwrap();
            let below = labels.len() > 2 && labels.ends_with(&["a".into(), "b".into()]);
            prop_assert_eq!(list(&["*.a.b"]).lists(&url), below);
        }
    }
}
