//! What the agent can ask of the browser. The window's thread answers these requests.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use tokio::sync::{mpsc, oneshot};
use url::Url;
use webmcp::{CallId, DocumentId, Origin, Outcome, PageSummary, TabId, Tool};

use crate::lock;

/// Where the browser's answer goes. An error is a sentence that names the cause.
pub type Reply<T> = oneshot::Sender<Result<T, String>>;

/// The browser sets no deadlines: whoever asks gives up by dropping the receiving end.
#[derive(Debug)]
pub enum Request {
    ListTabs(Reply<Vec<TabInfo>>),
    /// The tab's frames and tools. Fails if the tab is closed or crashed, or its page did not load.
    Inspect {
        tab: TabId,
        wait: Wait,
        reply: Reply<Arc<PageSummary>>,
    },
    /// Runs exactly this registration, or fails without running anything if it is gone.
    /// `outcomes` gets one outcome and closes, except that a site's form tool which reports
    /// `AwaitingUser` sends a second when the user has acted.
    Call {
        call: CallId,
        tool: Arc<Tool>,
        /// JSON text.
        input: String,
        outcomes: mpsc::UnboundedSender<Outcome>,
    },
    /// Aborts the tool's signal. The call's `outcomes` closes with nothing more sent.
    Cancel {
        tab: TabId,
        call: CallId,
    },
    /// The top document's ordinary forms as fill-only tools. An unchanged form keeps its id.
    PlainForms {
        tab: TabId,
        reply: Reply<Vec<Arc<Tool>>>,
    },
    /// The top document's visible text.
    ReadText {
        tab: TabId,
        reply: Reply<PageText>,
    },
    /// Starts a navigation. A later `Inspect` waits for the new page.
    Navigate {
        tab: TabId,
        url: Url,
        reply: Reply<()>,
    },
    /// Opens a tab, shows it and starts loading.
    OpenTab {
        url: Url,
        reply: Reply<TabId>,
    },
    ShowTab {
        tab: TabId,
        reply: Reply<()>,
    },
}

/// When an `Inspect` is answered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Wait {
    Now,
    /// Once the page has loaded and its `waitForToolsUntil` promises have settled.
    Ready,
    /// Once it is ready and registrations have paused for a moment.
    Quiet,
    /// Once the page's scripts have paused, which those of a hung page never do.
    Idle,
    /// Once a tool has this name, and this origin if one is given.
    Tool {
        name: String,
        origin: Option<Origin>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct TabInfo {
    pub id: TabId,
    pub url: String,
    /// Untrusted.
    pub title: String,
    /// Whether this is the tab on show.
    pub shown: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PageText {
    /// The document that was really read, which may be newer than the one that was meant.
    pub document: DocumentId,
    pub origin: Origin,
    pub url: String,
    /// Untrusted.
    pub text: String,
}

/// The asking end of the channel of requests.
#[derive(Clone, Debug)]
pub struct Browser {
    requests: mpsc::UnboundedSender<Request>,
    pub board: Board,
}

/// The tabs whose frames and tools are as they were last reported. Reading them here saves each
/// call a trip to the window's thread, which takes a page down before it tells anyone of a change.
#[derive(Clone, Debug, Default)]
pub struct Board(Arc<Mutex<HashMap<TabId, Arc<PageSummary>>>>);

impl Board {
    pub fn get(&self, tab: TabId) -> Option<Arc<PageSummary>> {
        lock(&self.0).get(&tab).cloned()
    }

    pub fn post(&self, tab: TabId, page: Arc<PageSummary>) -> Arc<PageSummary> {
        lock(&self.0).insert(tab, page.clone());
        page
    }

    pub fn take_down(&self, tab: TabId) {
        lock(&self.0).remove(&tab);
    }
}

impl Browser {
    pub fn new(requests: mpsc::UnboundedSender<Request>) -> Self {
        Self {
            requests,
            board: Board::default(),
        }
    }

    /// Sends the request that `make` builds around a reply, and waits for the answer.
    pub async fn ask<T>(&self, make: impl FnOnce(Reply<T>) -> Request) -> Result<T, String> {
        let (reply, answer) = oneshot::channel();
        self.send(make(reply));
        answer.await.map_err(|_| "The browser has closed.")?
    }

    pub async fn inspect(&self, tab: TabId, wait: Wait) -> Result<Arc<PageSummary>, String> {
        match self.board.get(tab) {
            Some(page) if wait == Wait::Now => Ok(page),
            _ => {
                self.ask(|reply| Request::Inspect { tab, wait, reply })
                    .await
            }
        }
    }

    /// A closed browser drops the request, which its sender sees as a closed reply.
    pub fn send(&self, request: Request) {
        let _ = self.requests.send(request);
    }
}
