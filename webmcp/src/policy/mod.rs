//! Whether a document may use WebMCP: secure context, origin isolation and permissions policy.

mod allowlist;
mod responses;

pub use allowlist::Allowlist;
pub use responses::Headers;
pub(crate) use responses::Responses;

use crate::protocol::Adoption;
use crate::{Blocked, Origin};

#[derive(Debug)]
pub(crate) struct Policy {
    pub secure: bool,
    pub origin_keyed: bool,
    pub domain_relaxed: bool,
    /// No sandbox forbids submitting forms.
    pub submits_forms: bool,
    /// Nor running scripts, without which its relay can answer nothing.
    pub runs_scripts: bool,
    /// Why the permissions policy refuses `tools`, if it does.
    pub denial: Option<Blocked>,
    /// From the document's own headers. All of them bind its frames.
    declared: Vec<Allowlist>,
}

impl Policy {
    /// The policy of a document by its own headers, before it inherits from a parent.
    pub fn new(origin: &Origin, secure: bool, headers: &[Headers]) -> Self {
        let declared: Vec<_> = headers
            .iter()
            .filter_map(|headers| headers.allowlist(origin))
            .collect();
        let admitted = declared.iter().all(|list| list.admits(origin));
        let allows = |keyword| {
            let mut sandboxes = headers.iter().flat_map(Headers::sandboxes);
            !sandboxes.any(|sandbox| withholds(Some(sandbox), keyword))
        };
        Self {
            secure,
            origin_keyed: !headers.iter().any(Headers::declines_origin_keying),
            domain_relaxed: false,
            submits_forms: allows("allow-forms"),
            runs_scripts: allows("allow-scripts"),
            denial: (!admitted).then_some(Blocked::OwnHeader),
            declared,
        }
    }

    /// Narrows the policy of a frame's document by its parent's, and by the element that holds it.
    pub fn inherit(&mut self, own: &Origin, parent: (&Self, &Origin), element: &Adoption) {
        let (parent, parent_origin) = parent;
        self.denial = parent
            .denial_for_child(parent_origin, own, element)
            .or(self.denial);
        self.secure &= parent.secure;
        let allows = |keyword| !withholds(element.sandbox.as_deref(), keyword);
        self.submits_forms &= parent.submits_forms && allows("allow-forms");
        self.runs_scripts &= parent.runs_scripts && allows("allow-scripts");
    }

    /// Why a frame of this document may not use `tools`, if it may not.
    ///
    /// <https://w3c.github.io/webappsec-permissions-policy/#algo-define-inherited-policy-in-container>
    fn denial_for_child(
        &self,
        own: &Origin,
        child: &Origin,
        element: &Adoption,
    ) -> Option<Blocked> {
        if self.denial.is_some() {
            return Some(Blocked::ParentBlocked);
        }
        if !self.declared.iter().all(|list| list.admits(child)) {
            return Some(Blocked::ParentHeader);
        }
        let src = match element.src.as_deref() {
            _ if element.is_opaque() => None,
            Some(src) if !src.starts_with("about:") && !src.starts_with("javascript:") => {
                Origin::parse(src)
            }
            _ => Some(own.clone()),
        };
        match Allowlist::from_attribute(&element.allow, own, src.as_ref()) {
            Some(list) => (!list.admits(child)).then_some(Blocked::AllowAttribute),
            None => (child != own).then_some(Blocked::NeedsAllow),
        }
    }

    pub fn blocked(&self) -> Option<Blocked> {
        if !self.secure {
            Some(Blocked::Insecure)
        } else if !self.origin_keyed {
            Some(Blocked::NotOriginKeyed)
        } else if self.domain_relaxed {
            Some(Blocked::DomainRelaxed)
        } else {
            self.denial
        }
    }
}

impl Adoption {
    /// Whether the element's sandbox gives its document an origin of its own.
    pub(crate) fn is_opaque(&self) -> bool {
        withholds(self.sandbox.as_deref(), "allow-same-origin")
    }
}

/// Whether there is a sandbox, and it lacks this `allow-` keyword.
fn withholds(sandbox: Option<&str>, keyword: &str) -> bool {
    sandbox.is_some_and(|sandbox| {
        !sandbox
            .split_ascii_whitespace()
            .any(|word| word.eq_ignore_ascii_case(keyword))
    })
}
