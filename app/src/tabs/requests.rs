//! Answers what the agent asks of the browser.

use agent::browser::{PageText, Reply, Request, TabInfo};
use engine_glue::Tab;
use webmcp::{Outcome, Status, TabId};

use super::{Tabs, Waiter};

pub const CLOSED: &str = "The tab is closed.";

impl Tabs {
    pub fn answer(&mut self, request: Request) {
        match request {
            Request::ListTabs(reply) => answer(
                reply,
                Ok(self.iter().map(|tab| self.describe(tab)).collect()),
            ),
            Request::Inspect { tab, wait, reply } => {
                self.waiters.push(Waiter::new(tab, wait, reply))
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
            Request::PlainForms { tab, reply } => {
                self.with_tab(tab, reply, |tab, reply| {
                    tab.plain_forms(|forms| answer(reply, Ok(forms)))
                });
            }
            Request::ReadText { tab, reply } => self.with_tab(tab, reply, read_text),
            Request::Navigate { tab, url, reply } => self.with_tab(tab, reply, |tab, reply| {
                tab.load(&url);
                answer(reply, Ok(()));
            }),
            Request::OpenTab { url, reply } => answer(
                reply,
                self.open(Some(&url)).map_err(|error| error.to_string()),
            ),
            Request::ShowTab { tab, reply } => {
                self.show(tab);
                self.with_tab(tab, reply, |_, reply| answer(reply, Ok(())));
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
            None => answer(reply, Err(CLOSED.into())),
        }
    }

    fn describe(&self, tab: &Tab) -> TabInfo {
        TabInfo {
            id: tab.id(),
            url: tab.view().url(),
            title: tab.view().title(),
            shown: self.shown == Some(tab.id()),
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
        answer(
            reply,
            page.ok_or_else(|| "The tab has no page to read.".into()),
        );
    });
}

/// Whoever asked may have stopped waiting.
pub fn answer<T>(reply: Reply<T>, result: Result<T, String>) {
    let _ = reply.send(result);
}
