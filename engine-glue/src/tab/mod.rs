//! A tab: one web view, joined to the WebMCP state of its page.

mod events;
mod questions;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use url::Url;
use webmcp::{CallId, Origin, Outcome, Page, PageCall, PageSummary, Status, TabId, Tool};

use crate::bridge::Bridge;
use crate::platform::{Engine, Stage, View};

pub enum TabEvent {
    /// The address, title, loading state or tools have changed.
    Changed,
    PageCall(PageCall),
    Request(crate::Request),
    /// The page opened another tab.
    Opened(Tab),
    /// The page closed its own tab.
    Closed,
}

/// Why a tab shows no page.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error("{url} did not load: {cause}")]
    Load { url: String, cause: String },
    #[error("{url} did not load: its certificate {fault}")]
    Certificate { url: String, fault: &'static str },
    #[error("the page's process {0}")]
    Crash(&'static str),
}

/// Events may come from within a tab's own methods, so a listener only queues them.
type Listener = Rc<dyn Fn(TabId, TabEvent)>;

type Asker = Box<dyn FnOnce(&Page, Option<String>)>;

pub struct Tab {
    id: TabId,
    view: View,
    state: Rc<RefCell<State>>,
}

struct State {
    id: TabId,
    listener: Listener,
    page: Page,
    bridge: Bridge,
    failure: Option<Failure>,
    /// Where the user sent the tab, until it arrives.
    destination: Option<String>,
    /// The navigation under way was not the page's own idea.
    user_navigates: bool,
    calls: HashMap<CallId, Box<dyn Fn(Outcome)>>,
    queries: HashMap<u64, Asker>,
    last_query: u64,
    /// When it was asked, and whether it has been answered.
    last_catch_up: Option<(Instant, Rc<Cell<bool>>)>,
    /// The page's revision as last reported, and when that was.
    revision: (u64, Instant),
    summary: Option<Arc<PageSummary>>,
}

impl Tab {
    /// A blank tab with a web process of its own.
    pub fn open(
        id: TabId,
        engine: &Engine,
        stage: &Stage,
        listener: impl Fn(TabId, TabEvent) + 'static,
    ) -> Result<Self, crate::Error> {
        Ok(Self::with_view(id, engine.view(stage)?, Rc::new(listener)))
    }

    fn with_view(id: TabId, view: View, listener: Listener) -> Self {
        let state = Rc::new(RefCell::new(State {
            id,
            listener,
            page: Page::new(id),
            bridge: Bridge::default(),
            failure: None,
            destination: None,
            user_navigates: false,
            calls: HashMap::new(),
            queries: HashMap::new(),
            last_query: 0,
            last_catch_up: None,
            revision: (0, Instant::now()),
            summary: None,
        }));
        let weak = Rc::downgrade(&state);
        view.listen(move |event| {
            if let Some(state) = weak.upgrade() {
                state.borrow_mut().handle(event);
            }
        });
        Self { id, view, state }
    }

    pub fn id(&self) -> TabId {
        self.id
    }

    /// The address and the other things that the engine tracks, and its plain commands.
    pub fn view(&self) -> &View {
        &self.view
    }

    pub fn failure(&self) -> Option<Failure> {
        self.state.borrow().failure.clone()
    }

    /// The address to show. A page that starts a slow navigation must not wear the next one's.
    pub fn address(&self) -> String {
        let state = self.state.borrow();
        match &state.failure {
            Some(Failure::Load { url, .. } | Failure::Certificate { url, .. }) => url.clone(),
            _ if state.user_navigates => self.view.url(),
            _ => self.view.committed_url(),
        }
    }

    pub fn load(&self, url: &Url) {
        self.leave();
        self.state.borrow_mut().destination = Some(url.to_string());
        self.view.load(url.as_str());
    }

    /// Goes back to where a view's trail ended, or to `url` if the engine cannot read it.
    pub fn resume(&self, trail: &[u8], url: &Url) {
        self.leave();
        self.state.borrow_mut().destination = Some(url.to_string());
        if !self.view.resume(trail) {
            self.view.load(url.as_str());
        }
    }

    /// `from_network` passes the cache by. A hung page is ended first.
    pub fn reload(&self, from_network: bool) {
        if self.view.is_hung() {
            self.view.end_process();
        }
        match self.leave() {
            Some(Failure::Load { url, .. } | Failure::Certificate { url, .. }) => {
                self.view.load(&url)
            }
            _ => self.view.reload(from_network),
        }
    }

    pub fn go_back(&self) {
        if self.view.can_go_back() {
            self.leave();
            self.view.go_back();
        }
    }

    pub fn go_forward(&self) {
        if self.view.can_go_forward() {
            self.leave();
            self.view.go_forward();
        }
    }

    fn leave(&self) -> Option<Failure> {
        self.update(Page::leaving);
        let state = &mut *self.state.borrow_mut();
        state.user_navigates = true;
        state.destination = None;
        state.failure.take()
    }

    /// Whether the page has loaded and has no `waitForToolsUntil` pending.
    pub fn is_ready(&self) -> bool {
        !self.view.is_loading() && self.state.borrow().page.is_settled()
    }

    /// When the frames, the tools or the loading state last changed.
    pub fn last_change(&self) -> Instant {
        self.state.borrow().revision.1
    }

    pub fn summary(&self) -> Arc<PageSummary> {
        let State { page, summary, .. } = &mut *self.state.borrow_mut();
        summary
            .get_or_insert_with(|| Arc::new(page.summary()))
            .clone()
    }

    pub fn top_document(&self) -> Option<webmcp::DocumentId> {
        self.state.borrow().page.top_document()
    }

    pub fn has_tool(&self, name: &str, origin: Option<&Origin>) -> bool {
        self.state.borrow().page.has_tool(name, origin)
    }

    /// The latest registrations and removals numbered above `after`. [`TabEvent::Changed`] follows each.
    pub fn tool_events(&self, after: u64) -> Vec<webmcp::ToolEvent> {
        self.state.borrow().page.tool_events(after)
    }

    /// Scrolls to a form tool and outlines it for a moment.
    pub fn highlight(&self, tool: &Tool) {
        self.update(|page| page.highlight(tool));
    }

    /// Calls a tool as the browser's agent. `report` is dropped after the last outcome.
    pub fn call(
        &self,
        call: CallId,
        tool: &Tool,
        input: String,
        report: impl Fn(Outcome) + 'static,
    ) {
        self.state.borrow_mut().calls.insert(call, Box::new(report));
        self.update(|page| page.call(call, tool, input));
    }

    /// Aborts a call, which then reports nothing more.
    pub fn cancel(&self, call: CallId) {
        self.state.borrow_mut().calls.remove(&call);
        self.update(|page| page.cancel(call));
    }

    fn update(&self, change: impl FnOnce(&mut Page)) {
        let state = &mut *self.state.borrow_mut();
        change(&mut state.page);
        state.apply(None);
    }
}

impl Drop for Tab {
    fn drop(&mut self) {
        let cause = "The tab was closed before the tool answered. The call may have taken effect.";
        self.update(|page| page.clear(&Outcome::error(Status::Cancelled, cause)));
    }
}
