//! The response headers that bear on WebMCP, kept until their document appears.

use std::collections::HashMap;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Headers {
    pub permissions_policy: Option<String>,
    pub origin_agent_cluster: Option<String>,
    pub content_security_policy: Option<String>,
}

impl Headers {
    /// The `sandbox` directives of its content security policies.
    pub(crate) fn sandboxes(&self) -> impl Iterator<Item = &str> {
        let directives = self
            .content_security_policy
            .iter()
            .flat_map(|policies| policies.split([';', ',']));
        directives.filter(|directive| {
            directive
                .split_ascii_whitespace()
                .next()
                .is_some_and(|name| name.eq_ignore_ascii_case("sandbox"))
        })
    }

    pub(crate) fn declines_origin_keying(&self) -> bool {
        let value = self.origin_agent_cluster.as_deref().unwrap_or_default();
        let item = sfv::Parser::new(value).parse::<sfv::Item>();
        item.is_ok_and(|item| item.bare_item.as_boolean() == Some(false))
    }
}

/// The engine reports a subframe's response by URL, not by frame. Where several responses for one
/// URL are open, each of their documents is held to all of them.
#[derive(Debug, Default)]
pub(crate) struct Responses {
    provisional: Headers,
    top: Headers,
    subframes: HashMap<String, Unclaimed>,
}

#[derive(Debug, Default)]
struct Unclaimed {
    count: usize,
    variants: Vec<Headers>,
}

impl Responses {
    pub fn record_top(&mut self, headers: Headers) {
        self.provisional = headers;
    }

    pub fn record_subframe(&mut self, url: &str, headers: Headers) {
        let unclaimed = self
            .subframes
            .entry(without_fragment(url).into())
            .or_default();
        unclaimed.count += 1;
        if !unclaimed.variants.contains(&headers) {
            unclaimed.variants.push(headers);
        }
    }

    pub fn commit_top(&mut self) {
        self.top = std::mem::take(&mut self.provisional);
        self.subframes.clear();
    }

    pub fn claim_top(&self) -> Vec<Headers> {
        vec![self.top.clone()]
    }

    pub fn claim_subframe(&mut self, url: &str) -> Vec<Headers> {
        let url = without_fragment(url);
        let Some(unclaimed) = self.subframes.get_mut(url) else {
            return Vec::new();
        };
        let variants = unclaimed.variants.clone();
        unclaimed.count -= 1;
        if unclaimed.count == 0 {
            self.subframes.remove(url);
        }
        variants
    }
}

fn without_fragment(url: &str) -> &str {
    url.split_once('#').map_or(url, |(before, _)| before)
}
