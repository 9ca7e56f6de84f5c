//! A browser window: its tabs, its agent, and the chrome that shows them.

mod action;
mod all;
mod chrome;
mod command;
mod inspector;
#[cfg(test)]
mod manual;
mod pages;
mod perform;
mod perform_library;
mod tab_state;

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver};
use std::task::{Context, Poll, Waker};
use std::time::Instant;

use agent::protocol::{CallRecord, CallState, Caller};
use agent::view::AgentView;
use agent::{Agent, Event};
use agent_panel::theme;
use engine_glue::Download;
use tokio::sync::mpsc::UnboundedReceiver;
use url::Url;
use webmcp::{CallId, PageCall, TabId};

use crate::platform::Host;
use crate::profile::SavedTab;
use crate::tabs::{InternalPage, Tabs};
use action::{Action, Clearing, LibraryAction, Mailbox, TabAction};
pub use all::Windows;
use all::{Shared, Wish};
use chrome::{Chrome, Scene};
use command::{Command, shortcuts};
use inspector::Inspector;
use tab_state::TabState;

/// Fields drop in order: prompts and downloads are answered while their views live.
pub struct Window {
    states: HashMap<TabId, TabState>,
    /// Of a private window.
    downloads: Vec<Download>,
    pub tabs: Tabs,
    pub agent: Agent,
    events: UnboundedReceiver<Event>,
    view: AgentView,
    inspector: Inspector,
    chrome: Chrome,
    host: Host,
    private: bool,
    /// With the places that they had, oldest first.
    closed_tabs: Vec<(usize, SavedTab)>,
    /// The tab that was on show in the last frame, and whether it had a web view.
    last_shown: Option<(TabId, bool)>,
    page_wants_keyboard: bool,
    last_active: Instant,
    mailbox: Mailbox,
    mail: Receiver<Action>,
}

impl Window {
    fn new(
        host: Host,
        tabs: Tabs,
        (agent, events): (Agent, UnboundedReceiver<Event>),
        private: bool,
        waker: Waker,
    ) -> Self {
        theme::install(host.context());
        // Zooming is for pages.
        host.context()
            .options_mut(|options| options.zoom_with_keyboard = false);
        let (sender, mail) = mpsc::channel();
        Self {
            states: HashMap::new(),
            downloads: Vec::new(),
            tabs,
            agent,
            events,
            view: AgentView::default(),
            inspector: Inspector::default(),
            chrome: Chrome::default(),
            host,
            private,
            closed_tabs: Vec::new(),
            last_shown: None,
            page_wants_keyboard: false,
            last_active: Instant::now(),
            mailbox: Mailbox(sender, waker),
            mail,
        }
    }

    /// Takes in what has happened, and draws a frame if one is due. Gives whether the tabs changed.
    fn update(&mut self, shared: &mut Shared, context: &mut Context) -> bool {
        if self.host.is_active() {
            self.last_active = Instant::now();
        }
        let news = self.tabs.update(context);
        if news.changed {
            self.inspector.follow_tools(&self.tabs);
            self.follow_tabs(&news.closed, shared);
            self.host.invalidate();
        }
        for (tab, request) in news.requests {
            self.take_request(tab, request, shared);
            self.host.invalidate();
        }
        for call in news.page_calls {
            self.apply(Event::CallStarted(logged(call)));
        }
        while let Poll::Ready(Some(event)) = self.events.poll_recv(context) {
            self.apply(event);
        }
        while let Ok(action) = self.mail.try_recv() {
            self.perform(action, shared);
        }
        if self
            .host
            .next_frame()
            .is_some_and(|due| due <= Instant::now())
        {
            if let Some(pressed) = self.host.take_shortcut() {
                match Command::for_keys(pressed.keys) {
                    Some(Command::SwitchFocus)
                        if !pressed.in_page && self.tabs.shown().is_some() =>
                    {
                        self.page_wants_keyboard = true
                    }
                    Some(command) => self.perform(command.into(), shared),
                    None => {}
                }
            }
            self.frame(shared);
        }
        news.changed
    }

    fn apply(&mut self, event: Event) {
        if let Event::CardOpened(_) = event {
            self.chrome.sidebar_open = true;
            self.set_fullscreen(false);
        }
        self.inspector.follow_calls(&event, &self.tabs);
        self.view.apply(event);
        self.host.invalidate();
    }

    fn set_fullscreen(&mut self, on: bool) {
        if std::mem::replace(&mut self.chrome.fullscreen, on) != on {
            self.host.set_fullscreen(on);
        }
    }

    fn frame(&mut self, shared: &mut Shared) {
        self.place_keyboard();
        let Some(entry) = self.tabs.shown_entry() else {
            return;
        };
        let scene = Scene {
            tabs: &self.tabs,
            entry,
            states: &self.states,
            agent: &self.view,
            timeline: &self.inspector.timeline,
            library: &shared.library,
            downloads: if self.private {
                &self.downloads
            } else {
                &shared.downloads
            },
            private: self.private,
        };
        let mut actions = Vec::new();
        let links = self
            .host
            .frame(|ui| self.chrome.show(ui, &scene, &mut actions));
        self.host.set_title(&format!(
            "{} – Wrybill{}",
            entry.title(),
            if self.private { " (private)" } else { "" }
        ));
        // The view can take the keyboard only now that it has been laid out.
        if let Some(tab) = entry
            .tab()
            .filter(|_| std::mem::take(&mut self.page_wants_keyboard))
        {
            tab.view().focus();
        }
        if std::mem::take(&mut self.chrome.wants_keyboard) {
            self.host.focus_chrome();
        }

        self.run_errands();
        let links = links.iter().filter_map(|link| Url::parse(link).ok());
        let web_links = links.filter(|url| matches!(url.scheme(), "http" | "https"));
        for action in actions.into_iter().chain(web_links.map(Action::Open)) {
            self.perform(action, shared);
        }
    }

    /// A tab that comes on show gets the keyboard, unless the agent brought it or a field has that.
    fn place_keyboard(&mut self) {
        let Some(entry) = self.tabs.shown_entry() else {
            return;
        };
        let shown = Some((entry.id, entry.tab().is_some()));
        let before = std::mem::replace(&mut self.last_shown, shown);
        if before == shown {
            return;
        }
        if let Some(left) = before.and_then(|(id, _)| self.tabs.get(id)) {
            left.view().find("");
        }
        self.chrome.leave_tab(self.host.context());
        match entry.page() {
            _ if self.view.busy => {}
            None => self.page_wants_keyboard |= !self.chrome.keeps_keyboard(self.host.context()),
            Some(page) => {
                self.host.focus_chrome();
                match page {
                    InternalPage::NewTab => self.chrome.address_bar.focus(),
                    _ => self.chrome.pages.focus_search(),
                }
            }
        }
    }
}

fn logged(call: PageCall) -> CallRecord {
    let state = CallState::Ended {
        outcome: call.outcome.into(),
        duration: call.duration,
    };
    CallRecord {
        state,
        ..CallRecord::new(CallId::next(), Caller::Page, &call.tool, &call.input)
    }
}
