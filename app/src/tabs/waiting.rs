//! Requests for a tab's tools that are answered once the page has got far enough.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use agent::browser::{Reply, Wait};
use engine_glue::Tab;
use webmcp::{PageSummary, TabId};

use super::Tabs;
use super::requests::answer;

/// Frameworks register their tools some tens of milliseconds after the page has loaded.
const QUIET: Duration = Duration::from_millis(300);
/// A page with no tools yet may still be starting.
const QUIET_WITHOUT_TOOLS: Duration = Duration::from_secs(1);
/// For pages whose tools or frames never stop changing.
const LONGEST_QUIET_WAIT: Duration = Duration::from_secs(3);
const LONGEST_BUSY_WAIT: Duration = Duration::from_secs(7);

pub struct Waiter {
    tab: TabId,
    wait: Wait,
    reply: Reply<Arc<PageSummary>>,
    ready_since: Option<Instant>,
    /// Whether the page has answered that its silence is not that of a busy one.
    caught_up: Option<Rc<Cell<bool>>>,
    pub deadline: Option<Instant>,
}

impl Waiter {
    pub fn new(tab: TabId, wait: Wait, reply: Reply<Arc<PageSummary>>) -> Self {
        Self {
            tab,
            wait,
            reply,
            ready_since: None,
            caught_up: None,
            deadline: None,
        }
    }

    /// Answers if the time has come, and otherwise gives itself back.
    pub fn poll(mut self, tabs: &Tabs) -> Option<Self> {
        let result = match tabs.get(self.tab) {
            _ if self.reply.is_closed() => return None,
            None => tabs.check_open(self.tab).map(|()| Arc::default()),
            Some(tab) => match tab.failure() {
                Some(failure) => Err(failure.to_string()),
                None if self.is_due(tab) => Ok(tabs.browser.board.post(self.tab, tab.summary())),
                None => return Some(self),
            },
        };
        answer(self.reply, result);
        None
    }

    fn is_due(&mut self, tab: &Tab) -> bool {
        self.deadline = None;
        match &self.wait {
            Wait::Now => true,
            Wait::Ready => tab.is_ready(),
            Wait::Idle => self.caught_up.get_or_insert_with(|| tab.catch_up()).get(),
            Wait::Tool { name, origin } => tab.has_tool(name, origin.as_ref()),
            Wait::Quiet if !tab.is_ready() => false,
            Wait::Quiet => {
                let now = Instant::now();
                let quiet = if tab.summary().tools().next().is_some() {
                    QUIET
                } else {
                    QUIET_WITHOUT_TOOLS
                };
                let limit = *self.ready_since.get_or_insert(now) + LONGEST_QUIET_WAIT;
                if now < *self.deadline.insert(limit.min(tab.last_change() + quiet)) {
                    self.caught_up = None;
                    return false;
                }
                if tab.has_caught_up() {
                    return true;
                }
                let caught_up = self.caught_up.get_or_insert_with(|| tab.catch_up());
                caught_up.get() || now >= *self.deadline.insert(limit + LONGEST_BUSY_WAIT)
            }
        }
    }
}
