//! The kiosk's window: draws the visit, carries out what it asks for, and replaces it.

use std::rc::Rc;
use std::sync::Arc;
use std::task::{Context, Waker};
use std::time::{Duration, Instant};

use agent::Command;
use agent_panel::theme::{self, Palette};
use anyhow::Result;
use egui::{TextureHandle, TextureOptions, ThemePreference};
use engine_glue::Input;
use tao::event_loop::EventLoopWindowTarget;
use tokio::runtime::Handle;
use url::Url;

use super::assistant::Assistant;
use super::budget::Budget;
use super::idle::Presence;
use super::pin::Lock;
use super::screen::{self, Action, PinPad, Places, Scene, touch};
use super::visit::Visit;
use super::{Kiosk, log};
use crate::platform::{Appearance, Booth, Host, PageLayout};
use crate::shell::Services;
use crate::tabs::Tabs;

/// The watchdog and the idle clock are looked at this often.
const TICK: Duration = Duration::from_millis(250);
/// Pages are drawn for small type, and are magnified this much less than the rest.
const PAGE_LAG: f32 = 1.3;

pub struct Window {
    visit: Visit,
    venue: Venue,
    booth: Booth,
    host: Host,
    logo: Option<TextureHandle>,
    lock: Option<Lock>,
    unlocked: bool,
    _appearance: Rc<Appearance>,
}

/// What each visit is made from.
struct Venue {
    kiosk: Rc<Kiosk>,
    budget: Option<Arc<Budget>>,
    engine_options: engine_glue::Options,
    runtime: Handle,
    waker: Waker,
}

impl Venue {
    fn new_visit(&self, host: &Host) -> Visit {
        let assistant = self
            .budget
            .as_ref()
            .and_then(|budget| Assistant::start(&self.kiosk, budget.for_visitor(), &self.runtime));
        Visit::new(
            self.kiosk.clone(),
            assistant,
            self.engine_options.clone(),
            host.stage(),
            self.waker.clone(),
        )
    }
}

impl Window {
    pub fn new(
        kiosk: Kiosk,
        services: &Services,
        event_loop: &EventLoopWindowTarget<()>,
    ) -> Result<Self> {
        let capped = kiosk
            .settings
            .agent
            .as_ref()
            .zip(services.options.profile.home());
        let budget =
            capped.map(|(agent, folder)| Budget::open(folder.join("kiosk-requests.json"), agent));
        let venue = Venue {
            budget: budget.transpose()?,
            kiosk: Rc::new(kiosk),
            engine_options: services.engine_options.clone(),
            runtime: services.runtime.handle().clone(),
            waker: services.waker.clone(),
        };
        let host = Host::new(event_loop, venue.waker.clone(), Vec::new())?;
        let (kiosk, context) = (&venue.kiosk, host.context());
        let brand = &kiosk.settings.brand;
        if let Some(accent) = brand.accent {
            Palette::brand(accent.0);
        }
        theme::install(context);
        touch::install(context);
        context.set_theme(brand.theme.0.map_or(ThemePreference::System, Into::into));
        let appearance = Appearance::follow_desktop();
        appearance.force(brand.theme.0);
        let smooth = TextureOptions::LINEAR.with_mipmap_mode(Some(egui::TextureFilter::Linear));
        Ok(Self {
            booth: Booth::new(&host, venue.waker.clone()),
            logo: kiosk
                .logo
                .as_ref()
                .map(|(_, picture)| context.load_texture("logo", picture.clone(), smooth)),
            lock: kiosk.settings.pin.clone().map(Lock::new),
            unlocked: false,
            _appearance: appearance,
            visit: venue.new_visit(&host),
            venue,
            host,
        })
    }

    /// `None` once the operator has left.
    pub fn tabs(&mut self) -> Option<&mut Tabs> {
        (!self.unlocked).then_some(&mut self.visit.tabs)
    }

    /// Says when to call it again.
    pub fn update(&mut self, context: &mut Context) -> Option<Instant> {
        let now = Instant::now();
        if self.booth.take_touch() {
            self.visit.idle.touch(now);
        }
        if self.booth.take_exit_request() {
            self.perform(Action::AskForPin);
        }
        match self.visit.idle.presence(now) {
            Presence::Here => {}
            Presence::Leaving(_) if self.host.next_frame().is_none() => self.host.invalidate(),
            Presence::Leaving(_) => {}
            Presence::Gone => self.perform(Action::StartOver),
        }
        if self.visit.update(context, now) {
            self.host.invalidate();
        }
        if let Some(editing) = self
            .visit
            .warden
            .editing
            .take()
            .filter(|_| !self.host.chrome_has_keyboard())
        {
            self.visit.screen.keyboard.open = editing;
            self.host.invalidate();
        }
        if self
            .host
            .next_frame()
            .is_some_and(|due| due <= Instant::now())
        {
            self.frame(now);
        }
        let due = [
            self.host.next_frame(),
            self.visit.tabs.deadline(),
            Some(now + TICK),
        ];
        due.into_iter().flatten().min()
    }

    fn frame(&mut self, now: Instant) {
        let (visit, settings) = (&mut self.visit, &self.venue.kiosk.settings);
        let can_go_back = visit.can_go_back();
        let Some(view) = visit.tabs.shown().map(|tab| tab.view()) else {
            return;
        };
        let scene = Scene {
            brand: &settings.brand,
            logo: self.logo.as_ref(),
            title: &view.title(),
            chat: visit.assistant.as_ref().map(|assistant| &assistant.view),
            can_go_back,
            loading: view.is_loading(),
            outage: visit.watchdog.outage,
            question: visit.dialogs.front().map(|dialog| &dialog.question),
            countdown: match visit.idle.presence(now) {
                Presence::Leaving(left) => Some((
                    left,
                    Duration::from_secs(settings.countdown_seconds.0.into()),
                )),
                Presence::Here | Presence::Gone => None,
            },
            has_keyboard: settings.keyboard,
        };
        let (mut actions, mut places, mut scale) = (Vec::new(), Places::NONE, 1.0);
        let links = self.host.frame(|ui| {
            (places, scale) = (
                visit.screen.show(ui, &scene, &mut actions),
                touch::magnification(ui),
            );
            let palette = Palette::of(ui);
            places.page.map(|page| PageLayout {
                rect: page * scale,
                radius: screen::CORNER * scale,
                surround: palette.frame,
                outline: palette.border,
                holes: Vec::new(),
            })
        });
        self.host.set_title(scene.title);
        self.booth.set_keyboard_area(places.keyboard * scale);
        view.set_zoom((scale / PAGE_LAG).max(1.0).into());
        if visit.screen.pin_pad.is_some() || scene.countdown.is_some() {
            self.host.focus_chrome();
        } else if !self.booth.has_focus() {
            view.focus();
        }
        links
            .iter()
            .filter_map(|link| Url::parse(link).ok())
            .for_each(|url| visit.go_to(&url));
        actions.into_iter().for_each(|action| self.perform(action));
    }

    fn perform(&mut self, action: Action) {
        self.host.invalidate();
        let visit = &mut self.visit;
        match action {
            Action::Back => visit.go_back(),
            Action::Home => visit.go_to(&self.venue.kiosk.home),
            Action::StartOver => self.reset(),
            Action::Say(text) => {
                if let Some(tab) = visit.tabs.shown().map(|tab| tab.id()) {
                    self.perform(Action::Tell(Command::Send { text, tab }));
                }
            }
            Action::Tell(command) => {
                if let Some(assistant) = &visit.assistant {
                    assistant.agent.send(command);
                }
            }
            Action::Press(character) => self.booth.press(character),
            Action::Answer(yes) => {
                if let Some(dialog) = visit.dialogs.pop_front().filter(|_| yes) {
                    dialog.accept(Input::default());
                }
            }
            Action::AskForPin if self.lock.is_none() => {}
            Action::AskForPin => {
                visit.screen.pin_pad = Some(PinPad::default());
                visit.idle.touch(Instant::now());
                self.host.focus_chrome();
            }
            Action::TryPin(digits) => {
                if let Some((lock, pad)) = self.lock.as_mut().zip(visit.screen.pin_pad.as_mut()) {
                    pad.complaint = lock.open(&digits, Instant::now()).err();
                    self.unlocked = pad.complaint.is_none();
                }
            }
        }
    }

    fn reset(&mut self) {
        self.visit = self.venue.new_visit(&self.host);
        self.booth.forget_visitor();
        // egui keeps what was typed, for Undo.
        self.host.context().memory_mut(|memory| {
            memory.data.clear();
            memory.stop_text_input();
        });
        self.venue.waker.wake_by_ref();
        log("ready for the next visitor");
    }
}
