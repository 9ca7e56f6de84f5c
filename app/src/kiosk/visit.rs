//! All that belongs to one visitor. A reset drops it and makes another.

use std::collections::VecDeque;
use std::rc::Rc;
use std::task::{Context, Waker};
use std::time::{Duration, Instant};

use engine_glue::{Engine, Input, Options, Prompt, Question, Request, Stage};
use url::Url;

use super::assistant::Assistant;
use super::idle::Idle;
use super::screen::Screen;
use super::warden::Warden;
use super::watchdog::Watchdog;
use super::{Kiosk, log};
use crate::tabs::Tabs;

pub struct Visit {
    pub assistant: Option<Assistant>,
    /// The page's open dialogs, oldest first.
    pub dialogs: VecDeque<Prompt>,
    /// The first is home's. The rest are popups.
    pub tabs: Tabs,
    pub screen: Screen,
    pub idle: Idle,
    pub watchdog: Watchdog,
    pub warden: Rc<Warden>,
    kiosk: Rc<Kiosk>,
}

impl Visit {
    /// With an engine of its own, which keeps nothing on disk.
    pub fn new(
        kiosk: Rc<Kiosk>,
        assistant: Option<Assistant>,
        options: Options,
        stage: Stage,
        waker: Waker,
    ) -> Self {
        let warden = Rc::new(Warden::new(kiosk.clone(), waker.clone()));
        let options = Options {
            storage: None,
            warden: Some(warden.clone()),
            ..options
        };
        let settings = &kiosk.settings;
        let [patience, countdown] = [settings.idle_reset_seconds, settings.countdown_seconds]
            .map(|it| Duration::from_secs(it.0.into()));
        Self {
            assistant,
            dialogs: VecDeque::new(),
            tabs: Tabs::new(Engine::new(&options), options, stage, waker),
            screen: Screen::default(),
            idle: Idle::new(patience, countdown),
            watchdog: Watchdog::default(),
            warden,
            kiosk,
        }
    }

    /// Gives whether there is something new to draw.
    pub fn update(&mut self, context: &mut Context, now: Instant) -> bool {
        let (tabs, kiosk) = (&mut self.tabs, &self.kiosk);
        let mut changed = self
            .assistant
            .as_mut()
            .is_some_and(|it| it.update(tabs, &kiosk.allowlist, context));
        if changed {
            self.idle.extend(now);
        }
        let news = self.tabs.update(context);
        changed |= news.changed || !news.requests.is_empty();
        news.requests
            .into_iter()
            .for_each(|(_, request)| self.consider(request));
        if self.tabs.is_empty()
            && let Err(error) = self.tabs.open(Some(&self.kiosk.home))
        {
            log(&error.to_string());
        }
        if self.is_on_empty_popup() {
            self.go_back();
        }
        if let Some(tab) = self.tabs.shown() {
            let outage = self.watchdog.outage;
            self.watchdog
                .watch(tab, &self.kiosk.home, !self.dialogs.is_empty(), now);
            changed |= outage != self.watchdog.outage;
        }
        if self.watchdog.outage {
            self.dialogs.clear();
        }
        if self.warden.refused.take() {
            self.screen.bar.explain_refusal();
            changed = true;
        }
        changed
    }

    /// All but a plain dialog is dropped, and so refused: downloads, menus, logins and permissions.
    fn consider(&mut self, request: Request) {
        if let Request::Prompt(prompt) = request {
            match prompt.question {
                Question::Alert(_) | Question::Confirm(_) => self.dialogs.push_back(prompt),
                Question::Leave => prompt.accept(Input::default()),
                _ => {}
            }
        }
    }

    /// As when its first address led off the list.
    fn is_on_empty_popup(&self) -> bool {
        let view = self
            .tabs
            .shown()
            .map(|tab| tab.view())
            .filter(|_| self.tabs.iter().count() > 1);
        view.is_some_and(|view| {
            view.has_navigated() && !view.is_loading() && view.committed_url().is_empty()
        })
    }

    pub fn can_go_back(&self) -> bool {
        self.tabs.iter().count() > 1
            || self
                .tabs
                .shown()
                .is_some_and(|tab| tab.view().can_go_back())
    }

    /// From the start of a popup's history, this closes the popup.
    pub fn go_back(&mut self) {
        self.dialogs.clear();
        match self.tabs.shown() {
            Some(tab) if tab.view().can_go_back() => tab.go_back(),
            Some(tab) => self.tabs.close(tab.id()),
            None => {}
        }
    }

    /// Closes the popups and goes to `url`, if it is on the list.
    pub fn go_to(&mut self, url: &Url) {
        if !self.kiosk.allowlist.lists(url) {
            return self.screen.bar.explain_refusal();
        }
        self.dialogs.clear();
        let popups: Vec<_> = self.tabs.iter().skip(1).map(|tab| tab.id()).collect();
        popups.into_iter().for_each(|popup| self.tabs.close(popup));
        self.tabs.iter().for_each(|tab| tab.load(url));
    }
}

impl Drop for Visit {
    /// A page gets no last word, and a hung one does not linger.
    fn drop(&mut self) {
        self.tabs.iter().for_each(|tab| tab.view().end_process());
    }
}
