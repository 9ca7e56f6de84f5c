//! What a visitor sees around the page. State in, actions out.

mod bar;
mod chat;
mod controls;
mod interlude;
mod keyboard;
mod thread;
pub mod touch;

use std::time::Duration;

use agent::view::AgentView;
use agent_panel::theme::{Palette, space};
use agent_panel::widgets::region;
use egui::{Rect, TextureHandle, Ui};
use engine_glue::Question;

use super::file::Brand;
use bar::Bar;
use chat::Chat;
pub use interlude::PinPad;
use keyboard::Keyboard;

pub const CORNER: f32 = 14.0;
const GAP: f32 = 10.0;

pub struct Scene<'a> {
    pub brand: &'a Brand,
    pub logo: Option<&'a TextureHandle>,
    /// The page's, which stands in for a name.
    pub title: &'a str,
    /// `None` in a kiosk with no model.
    pub chat: Option<&'a AgentView>,
    pub can_go_back: bool,
    pub loading: bool,
    pub outage: bool,
    pub question: Option<&'a Question>,
    /// What is left of the countdown, and its whole length.
    pub countdown: Option<(Duration, Duration)>,
    pub has_keyboard: bool,
}

pub enum Action {
    Back,
    Home,
    StartOver,
    Say(String),
    Tell(agent::Command),
    /// From the on-screen keyboard.
    Press(char),
    /// Answers the page's question.
    Answer(bool),
    AskForPin,
    TryPin(String),
}

/// Where things ended up, in points.
#[derive(Clone, Copy)]
pub struct Places {
    pub page: Option<Rect>,
    pub keyboard: Rect,
}

impl Places {
    pub const NONE: Self = Self {
        page: None,
        keyboard: Rect::NOTHING,
    };
}

/// Lasts for one visit.
#[derive(Default)]
pub struct Screen {
    pub bar: Bar,
    pub keyboard: Keyboard,
    pub pin_pad: Option<PinPad>,
    chat: Chat,
}

impl Screen {
    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, out: &mut Vec<Action>) -> Places {
        let whole = ui.max_rect();
        if let Some((left, length)) = scene.countdown {
            interlude::countdown(ui, left, length);
            return Places::NONE;
        }
        if let Some(pad) = &mut self.pin_pad {
            if !pad.show(ui, out) {
                self.pin_pad = None;
                ui.request_repaint();
            }
            return Places::NONE;
        }

        let (top, mut body) = whole
            .shrink2([GAP, 0.0].into())
            .split_top_bottom_at_y(whole.top() + bar::HEIGHT);
        body.max.y -= GAP;
        self.bar.show(&mut region(ui, "bar", top), scene, out);

        let mut places = Places::NONE;
        let asks =
            scene.question.is_some() || scene.chat.is_some_and(|chat| !chat.cards.is_empty());
        self.keyboard.open &= scene.has_keyboard && !asks;
        let was_open = self.keyboard.open;
        if was_open {
            (body, places.keyboard) = body.split_top_bottom_at_y(body.bottom() - keyboard::HEIGHT);
            body.max.y -= GAP;
            self.keyboard
                .show(&mut region(ui, "keyboard", places.keyboard), out);
        }
        let mut page = body;
        if let Some(view) = scene.chat {
            let panel;
            (page, panel) = split(body, whole.height() > whole.width());
            self.chat.show(
                &mut region(ui, "chat", panel),
                scene.brand,
                view,
                &mut self.keyboard.open,
                out,
            );
        }
        if was_open != self.keyboard.open {
            ui.request_repaint();
        }

        ui.painter()
            .rect_filled(page, CORNER, Palette::of(ui).panel);
        let page_ui = &mut region(ui, "page", page);
        match scene.question {
            Some(question) => interlude::question(page_ui, question, out),
            None if scene.outage => interlude::outage(page_ui),
            None => places.page = Some(page),
        }
        places
    }
}

/// The page, and the chat below it or beside it.
fn split(body: Rect, portrait: bool) -> (Rect, Rect) {
    if portrait {
        let (page, chat) =
            body.split_top_bottom_at_y(body.bottom() - (body.height() * 0.4).max(330.0));
        (page.with_max_y(page.bottom() - GAP), chat)
    } else {
        let (page, chat) = body.split_left_right_at_x(body.right() - 320.0 - space::XL);
        (page.with_max_x(page.right() - GAP), chat)
    }
}
