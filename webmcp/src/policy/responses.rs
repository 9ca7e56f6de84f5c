//! The response headers that bear on WebMCP.

use std::collections::HashMap;
use std::time::Instant;

use super::Allowlist;
use crate::Origin;
use crate::origin::without_fragment;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Headers {
    pub permissions_policy: Option<String>,
    /// The older header, which counts where the newer one is silent.
    pub feature_policy: Option<String>,
    pub origin_agent_cluster: Option<String>,
    pub content_security_policy: Option<String>,
}

impl Headers {
    /// Whom they let use `tools`, if they say.
    pub(crate) fn allowlist(&self, own: &Origin) -> Option<Allowlist> {
        let newer = || Allowlist::from_header(self.permissions_policy.as_ref()?, own);
        let older = || {
            let directives = self.feature_policy.as_ref()?.replace(',', ";");
            Allowlist::from_attribute(&directives, own, Some(own))
        };
        newer().or_else(older)
    }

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

    fn may_restrict(&self) -> bool {
        let mut policies = self.permissions_policy.iter().chain(&self.feature_policy);
        policies.any(|policy| policy.contains("tools"))
            || self.declines_origin_keying()
            || self.sandboxes().count() > 0
    }

    pub(crate) fn declines_origin_keying(&self) -> bool {
        let value = self.origin_agent_cluster.as_deref().unwrap_or_default();
        let item = sfv::Parser::new(value).parse::<sfv::Item>();
        item.is_ok_and(|item| item.bare_item.as_boolean() == Some(false))
    }
}

/// The responses for a page's subframes. The engine reports them by URL, not by frame, so a document
/// is held to every one for its URL since it began to load.
#[derive(Debug, Default)]
pub(crate) struct Responses {
    /// Each variant with when it last came, in that order. Only URLs that ever restricted are here.
    by_url: HashMap<String, Vec<(Headers, Instant)>>,
}

impl Responses {
    pub fn record(&mut self, url: &str, headers: Headers, now: Instant) {
        let url = without_fragment(url);
        let restricting = Some(headers).filter(Headers::may_restrict);
        if restricting.is_some() || self.by_url.contains_key(url) {
            let headers = restricting.unwrap_or_default();
            let variants = self.by_url.entry(url.into()).or_default();
            variants.retain(|(other, _)| *other != headers);
            variants.push((headers, now));
        }
    }

    /// The latest response always counts.
    pub fn since(&self, url: &str, start: Instant) -> Vec<Headers> {
        let variants = self.by_url.get(without_fragment(url)).into_iter().flatten();
        let recent = variants.rev().enumerate();
        recent
            .take_while(|(place, (_, came))| *place == 0 || *came >= start)
            .map(|(_, (headers, _))| headers.clone())
            .collect()
    }
}
