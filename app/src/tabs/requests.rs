//! Answers what the agent asks of the browser.

use agent::browser::{PageText, Reply, Request, TabInfo};
use engine_glue::Tab;
use webmcp::{Outcome, Status, TabId};

use super::{Entry, Tabs, Waiter};

const CLOSED: &str = "The tab is closed.";
const NO_PAGE: &str = "The tab shows no web page.";

impl Tabs {
    pub fn answer(&mut self, request: Request) {
        match request {
            Request::ListTabs(reply) => answer(
                reply,
                Ok(self.list.iter().map(|entry| self.describe(entry)).collect()),
            ),
            Request::Inspect { tab, wait, reply } => {
                self.wake(tab);
                self.waiters.push(Waiter::new(tab, wait, reply));
            }
            Request::Call {
                call,
                tool,
                input,
                outcomes,
            } => {
                let report = move |outcome| drop(outcomes.send(outcome));
                match self.get(tool.tab) {
                    Some(tab) => tab.call(call, &tool, input, report),
                    None => report(Outcome::error(Status::Failed, CLOSED)),
                }
            }
            Request::Cancel { tab, call } => {
                if let Some(tab) = self.get(tab) {
                    tab.cancel(call);
                }
            }
            Request::PlainForms { tab, reply } => match self.get(tab) {
                Some(tab) => tab.plain_forms(|forms| answer(reply, Ok(forms))),
                None => answer(reply, Ok(Vec::new())),
            },
            Request::ReadText { tab, reply } => self.with_tab(tab, reply, read_text),
            Request::Navigate { tab, url, reply } => {
                let result = self
                    .check_open(tab)
                    .and_then(|()| self.load(tab, &url).map_err(|error| error.to_string()));
                answer(reply, result);
            }
            Request::OpenTab { url, reply } => answer(
                reply,
                self.open(Some(&url)).map_err(|error| error.to_string()),
            ),
            Request::ShowTab { tab, reply } => {
                self.show(tab);
                answer(reply, self.check_open(tab));
            }
        }
    }

    pub(super) fn with_tab<T>(
        &self,
        id: TabId,
        reply: Reply<T>,
        action: impl FnOnce(&Tab, Reply<T>),
    ) {
        match self.get(id) {
            Some(tab) => action(tab, reply),
            None => answer(reply, self.check_open(id).and(Err(NO_PAGE.into()))),
        }
    }

    pub(super) fn check_open(&self, id: TabId) -> Result<(), String> {
        self.entry(id).map(drop).ok_or(CLOSED.into())
    }

    fn describe(&self, entry: &Entry) -> TabInfo {
        TabInfo {
            id: entry.id,
            url: entry.address(),
            title: entry.title(),
            shown: self.shown == Some(entry.id),
        }
    }
}

/// A text comes only from the document that was there when it was asked for.
fn read_text(tab: &Tab, reply: Reply<PageText>) {
    let top = tab
        .summary()
        .top()
        .map(|top| (top.document, top.origin.clone(), top.url.clone()));
    tab.read_text(move |text| {
        let page = top
            .zip(text)
            .map(|((document, origin, url), text)| PageText {
                document,
                origin,
                url,
                text,
            });
        answer(reply, page.ok_or_else(|| NO_PAGE.into()));
    });
}

/// Whoever asked may have stopped waiting.
pub fn answer<T>(reply: Reply<T>, result: Result<T, String>) {
    let _ = reply.send(result);
}
