//! The window: draws the chrome and the sidebar, and carries out what they ask for.

mod action;
mod address_bar;
mod chrome;
mod page_area;
mod tab_strip;
mod toolbar;

use std::task::{Context, Poll};
use std::time::Instant;

use agent::protocol::{CallRecord, CallState, Caller};
use agent::view::AgentView;
use agent::{Agent, Event};
use agent_panel::theme;
use tokio::sync::mpsc::UnboundedReceiver;
use url::Url;
use webmcp::{CallId, PageCall, TabId};

use crate::platform::Host;
use crate::tabs::{News, Tabs};
use action::Action;
pub use action::shortcuts;
use chrome::{Chrome, Requests};

pub struct Window {
    host: Host,
    chrome: Chrome,
    agent: Agent,
    events: UnboundedReceiver<Event>,
    view: AgentView,
    /// The tab that was last given the keyboard for coming on show.
    focused_tab: Option<TabId>,
    page_wants_keyboard: bool,
}

impl Window {
    pub fn new(host: Host, agent: Agent, events: UnboundedReceiver<Event>) -> Self {
        theme::install(host.context());
        Self {
            host,
            chrome: Chrome::default(),
            agent,
            events,
            view: AgentView::default(),
            focused_tab: None,
            page_wants_keyboard: false,
        }
    }

    /// Takes in what has happened, draws a frame if one is due, and says when the next is.
    pub fn update(
        &mut self,
        tabs: &mut Tabs,
        news: News,
        context: &mut Context,
    ) -> Option<Instant> {
        if news.changed {
            self.host.invalidate();
        }
        for call in news.page_calls {
            self.apply(Event::CallStarted(logged(call)));
        }
        while let Poll::Ready(Some(event)) = self.events.poll_recv(context) {
            self.apply(event);
        }
        for action in self
            .host
            .take_shortcuts()
            .into_iter()
            .filter_map(Action::for_keys)
        {
            self.perform(action, tabs);
        }
        if self
            .host
            .next_frame()
            .is_some_and(|due| due <= Instant::now())
        {
            self.frame(tabs);
        }
        self.host.next_frame()
    }

    fn apply(&mut self, event: Event) {
        if let Event::CardOpened(_) = event {
            self.chrome.sidebar_open = true;
        }
        self.view.apply(event);
        self.host.invalidate();
    }

    fn frame(&mut self, tabs: &mut Tabs) {
        let Some(tab) = tabs.shown() else {
            return;
        };
        // A tab that the agent brings on show must not take the keyboard from the chat.
        if self.focused_tab.replace(tab.id()) != Some(tab.id()) && !self.view.busy {
            self.page_wants_keyboard = self
                .host
                .context()
                .memory(|memory| memory.focused().is_none());
            if tab.view().url().is_empty() && !tab.view().is_loading() {
                self.chrome.address_bar.focus();
                self.host.focus_chrome();
                self.page_wants_keyboard = false;
            }
        }
        let mut requests = Requests::default();
        let links = self
            .host
            .frame(|ui| self.chrome.show(ui, tabs, &self.view, &mut requests));
        self.host
            .set_title(&format!("{} – Wrybill", tab_strip::title(tab)));
        if std::mem::take(&mut self.page_wants_keyboard) {
            tab.view().focus();
        }

        requests
            .commands
            .into_iter()
            .for_each(|command| self.agent.send(command));
        let links = links.iter().filter_map(|link| Url::parse(link).ok());
        let web_links = links.filter(|url| matches!(url.scheme(), "http" | "https"));
        for action in requests
            .actions
            .into_iter()
            .chain(web_links.map(Action::Open))
        {
            self.perform(action, tabs);
        }
    }

    fn perform(&mut self, action: Action, tabs: &mut Tabs) {
        self.host.invalidate();
        let Some(tab) = tabs.shown() else {
            return;
        };
        match action {
            Action::NewTab => self.open(tabs, None),
            Action::Open(url) => self.open(tabs, Some(&url)),
            Action::CloseShownTab => tabs.close(tab.id()),
            Action::CloseTab(id) => tabs.close(id),
            Action::ShowTab(id) => tabs.show(id),
            Action::NextTab => tabs.show_neighbour(1),
            Action::PreviousTab => tabs.show_neighbour(-1),
            Action::Load(url) => {
                tab.load(&url);
                self.page_wants_keyboard = true;
            }
            Action::Back => tab.go_back(),
            Action::Forward => tab.go_forward(),
            Action::Reload => tab.reload(),
            Action::Stop => tab.view().stop(),
            Action::FocusAddress => self.chrome.address_bar.focus(),
            Action::FocusPage => tab.view().focus(),
            Action::SwitchFocus if self.host.chrome_has_keyboard() => tab.view().focus(),
            Action::SwitchFocus => {
                self.host.focus_chrome();
                if self.view.cards.is_empty() {
                    self.chrome.address_bar.focus();
                }
            }
            Action::ToggleSidebar => self.chrome.sidebar_open ^= true,
            Action::ShowTools => self.chrome.open_sidebar().focus_tools(),
            Action::FocusChat => self.chrome.open_sidebar().focus_composer(),
        }
    }

    fn open(&mut self, tabs: &mut Tabs, url: Option<&Url>) {
        if let Err(error) = tabs.open(url) {
            eprintln!("wrybill: {error}");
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
