//! Something worked out from a page, and kept until the page changes.

use std::sync::Arc;

use webmcp::PageSummary;

#[derive(Default)]
pub struct PerPage<T> {
    page: Arc<PageSummary>,
    value: T,
}

impl<T> PerPage<T> {
    pub fn get(&mut self, page: &Arc<PageSummary>, make: impl FnOnce(&PageSummary) -> T) -> &T {
        if !Arc::ptr_eq(&self.page, page) {
            (self.page, self.value) = (page.clone(), make(page));
        }
        &self.value
    }
}
