//! A load that is asked for while another is underway.
//!
//! If the earlier one has yet to start, WebKit loses track of the later one, and reports the view
//! as loaded for a moment before that starts.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gtk::prelude::*;
use url::Url;
use webkit2gtk::{
    LoadEvent, NavigationPolicyDecision, NavigationPolicyDecisionExt, PolicyDecision,
    URIRequestExt, WebView, WebViewExt,
};

#[derive(Default)]
pub struct Overtaking {
    /// Its address, until it starts.
    url: RefCell<Option<Url>>,
    /// Whether WebKit has asked leave for it, which makes the next start its own.
    is_next: Cell<bool>,
}

impl Overtaking {
    pub fn watch(view: &WebView) -> Rc<Self> {
        let this = Rc::new(Self::default());
        let (on_decision, on_load, on_end) = (this.clone(), this.clone(), this.clone());
        view.connect_decide_policy(move |_, decision, _| {
            on_decision.notice(decision);
            false
        });
        view.connect_load_changed(move |_, event| {
            if event == LoadEvent::Started && on_load.is_next.get() {
                on_load.forget();
            }
        });
        view.connect_web_process_terminated(move |_, _| on_end.forget());
        this
    }

    pub fn load(&self, view: &WebView, url: &str) {
        let overtakes = view.is_loading() || self.is_pending();
        self.url.replace(Url::parse(url).ok().filter(|_| overtakes));
        self.is_next.set(false);
        view.load_uri(url);
    }

    pub fn is_pending(&self) -> bool {
        self.url.borrow().is_some()
    }

    pub fn forget(&self) {
        self.url.take();
    }

    fn notice(&self, decision: &PolicyDecision) -> Option<()> {
        let navigation = decision.downcast_ref::<NavigationPolicyDecision>()?;
        let url = Url::parse(&navigation.navigation_action()?.request()?.uri()?).ok()?;
        self.is_next
            .set(self.is_next.get() || *self.url.borrow().as_ref()? == url);
        // A move within the document is never reported as a start.
        if self.is_next.get() && url.fragment().is_some() {
            self.forget();
        }
        Some(())
    }
}
