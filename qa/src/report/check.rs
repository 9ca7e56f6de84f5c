//! What a check found.

use serde::Serialize;

use crate::baseline::SavedPage;
use crate::count;
use crate::lint::{Finding, Severity};

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CheckReport {
    pub passed: bool,
    /// The least severity that fails. With `None`, nothing does.
    pub fail_on: Option<Severity>,
    pub pages: Vec<CheckedPage>,
}

#[derive(Debug, Serialize)]
pub struct CheckedPage {
    /// With this in it, the JSON report serves as a baseline.
    #[serde(flatten)]
    pub page: SavedPage,
    pub findings: Vec<Finding>,
    /// A PNG.
    #[serde(skip)]
    pub screenshot: Option<Vec<u8>>,
}

impl Finding {
    pub fn fails(&self, fail_on: Option<Severity>) -> bool {
        fail_on.is_some_and(|least| self.severity >= least)
    }
}

impl CheckReport {
    pub fn new(pages: Vec<CheckedPage>, fail_on: Option<Severity>) -> Self {
        let passed = !pages
            .iter()
            .flat_map(|page| &page.findings)
            .any(|it| it.fails(fail_on));
        Self {
            passed,
            fail_on,
            pages,
        }
    }

    /// `1 error, 2 warnings`
    pub(super) fn headline(&self) -> String {
        let findings = || self.pages.iter().flat_map(|page| &page.findings);
        let kinds = [
            (Severity::Error, "error"),
            (Severity::Warning, "warning"),
            (Severity::Info, "note"),
        ];
        let numbers = kinds.map(|(severity, noun)| {
            (
                findings().filter(|it| it.severity == severity).count(),
                noun,
            )
        });
        let phrases = Vec::from_iter(
            numbers
                .iter()
                .filter(|it| it.0 > 0)
                .map(|it| count(it.0, it.1)),
        );
        if phrases.is_empty() {
            "No findings".into()
        } else {
            phrases.join(", ")
        }
    }
}
