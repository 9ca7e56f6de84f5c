//! Passes the engine's events to the page's state, and carries out its effects.

use std::time::Instant;

use webmcp::{Effect, Outcome, Status, TabId};

use super::{Failure, State, Tab, TabEvent};
use crate::platform::ViewEvent;

impl State {
    pub fn handle(&mut self, event: ViewEvent) {
        let mut poster = None;
        match event {
            ViewEvent::Post(packet, reply) => {
                if let Some((token, batch)) = self.bridge.accept(packet, reply) {
                    self.page.receive(token, batch, Instant::now());
                    poster = Some(token);
                }
            }
            ViewEvent::Response { url, top, headers } => self.page.response(url, top, headers),
            ViewEvent::StyleSheet { url, css } => self.page.style_sheet(url, css),
            ViewEvent::Html(source) => self.page.html(source),
            ViewEvent::Script(source) => self.page.script(source),
            ViewEvent::Started => self.failure = None,
            ViewEvent::Committed => {
                (self.user_navigates, self.destination) = (false, None);
                self.page.committed();
            }
            ViewEvent::Finished => self.revision.1 = Instant::now(),
            ViewEvent::NoContent => {
                (self.user_navigates, self.destination) = (false, None);
                self.page.navigation_dropped(None);
            }
            ViewEvent::NoFrameContent(url) => self.page.frame_navigation_dropped(url),
            ViewEvent::Failed(failure) => {
                self.page.navigation_dropped(Some(&failure.to_string()));
                (self.failure, self.destination) = (Some(failure), None);
                self.notify(TabEvent::Changed);
            }
            ViewEvent::Terminated(how) => {
                let cause = format!(
                    "The page's process {how} before the tool answered. The call may have taken effect."
                );
                self.page.clear(&Outcome::error(Status::Unknown, cause));
                // The engine forgets an address that it had yet to reach.
                self.failure = Some(match self.destination.take() {
                    Some(url) => Failure::Load {
                        url,
                        cause: Failure::Crash(how).to_string(),
                    },
                    None => Failure::Crash(how),
                });
            }
            ViewEvent::Changed => self.notify(TabEvent::Changed),
            ViewEvent::Opened(view) => self.notify(TabEvent::Opened(Tab::with_view(
                TabId::next(),
                view,
                self.listener.clone(),
            ))),
            ViewEvent::Request(request) => self.notify(TabEvent::Request(request)),
            ViewEvent::Closed => self.notify(TabEvent::Closed),
        }
        self.apply(poster);
    }

    pub fn apply(&mut self, poster: Option<webmcp::protocol::Token>) {
        // Whoever learns that a call has ended must find the tools that it left.
        if self.revision.0 != self.page.revision() {
            self.revision = (self.page.revision(), Instant::now());
            self.summary = None;
            self.notify(TabEvent::Changed);
        }
        for effect in self.page.take_effects() {
            match effect {
                Effect::Send(token, message) => self.bridge.send(token, message),
                Effect::Forget(token) => self.bridge.close(token),
                Effect::PageCall(call) => self.notify(TabEvent::PageCall(call)),
                Effect::Outcome {
                    call,
                    outcome,
                    last,
                } => {
                    if let Some(report) = self.calls.remove(&call) {
                        report(outcome);
                        if !last {
                            self.calls.insert(call, report);
                        }
                    }
                }
                Effect::Answer { query, text } => {
                    if let Some(then) = self.queries.remove(&query) {
                        then(&self.page, text);
                    }
                }
            }
        }
        self.bridge.flush(poster);
    }

    fn notify(&self, event: TabEvent) {
        (self.listener)(self.id, event);
    }
}
