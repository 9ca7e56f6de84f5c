//! The window's layout: tabs and toolbar above, the page beside the sidebar below.

mod address_bar;
mod connection;
mod find_bar;
mod menu;
mod notice_bar;
mod page_area;
mod page_menu;
mod prompt;
mod suggestions;
mod tab_strip;
pub mod text;
mod toolbar;

use std::collections::HashMap;

use agent::view::AgentView;
use agent_panel::theme::{Palette, space};
use agent_panel::widgets::region;
use agent_panel::{Inputs, Sidebar, Timeline};
use egui::{Context, CursorIcon, Id, Popup, Rect, Sense, Ui, pos2};
use engine_glue::Download;
use webmcp::TabId;

use super::pages::Pages;
use super::{Action, TabState};
use crate::platform::PageLayout;
use crate::profile::Library;
use crate::tabs::{Entry, Tabs};
use address_bar::AddressBar;
use find_bar::FindBar;
use page_menu::PageMenu;
use prompt::PromptCard;

const SIDEBAR_WIDTHS: std::ops::RangeInclusive<f32> = 320.0..=560.0;
/// In a window too narrow for both, the sidebar takes the page's place.
const NARROWEST_PAGE: f32 = 280.0;

/// What the chrome draws.
pub struct Scene<'a> {
    pub tabs: &'a Tabs,
    /// The tab on show.
    pub entry: &'a Entry,
    pub states: &'a HashMap<TabId, TabState>,
    pub agent: &'a AgentView,
    pub timeline: &'a Timeline,
    pub library: &'a Library,
    pub downloads: &'a [Download],
    pub private: bool,
}

/// Only what is being typed, and what is open.
pub struct Chrome {
    pub address_bar: AddressBar,
    pub find_bar: FindBar,
    pub page_menu: PageMenu,
    pub prompt: PromptCard,
    pub pages: Pages,
    pub message: Option<String>,
    pub sidebar_open: bool,
    pub fullscreen: bool,
    pub opens_menu: bool,
    /// Something has appeared that must have the keyboard.
    pub wants_keyboard: bool,
    pub sidebar: Sidebar,
    sidebar_width: f32,
    sidebar_rect: Rect,
}

impl Default for Chrome {
    fn default() -> Self {
        Self {
            address_bar: AddressBar::default(),
            find_bar: FindBar::default(),
            page_menu: PageMenu::default(),
            prompt: PromptCard::default(),
            pages: Pages::default(),
            message: None,
            sidebar_open: true,
            fullscreen: false,
            opens_menu: false,
            wants_keyboard: false,
            sidebar: Sidebar::default(),
            sidebar_width: 380.0,
            sidebar_rect: Rect::NOTHING,
        }
    }
}

impl Chrome {
    pub fn open_sidebar(&mut self) -> &mut Sidebar {
        self.sidebar_open = true;
        &mut self.sidebar
    }

    /// Closes what belonged to the tab that was on show.
    pub fn leave_tab(&mut self, context: &Context) {
        self.find_bar.close();
        self.address_bar.abandon();
        Popup::close_all(context);
    }

    /// Whether the user is working in the sidebar.
    pub fn keeps_keyboard(&self, context: &Context) -> bool {
        let focused = context
            .memory(|memory| memory.focused())
            .and_then(|id| context.read_response(id));
        focused.is_some_and(|widget| self.sidebar_rect.contains(widget.rect.center()))
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        scene: &Scene,
        actions: &mut Vec<Action>,
    ) -> Option<PageLayout> {
        let window = ui.max_rect();
        let immersed = scene
            .entry
            .tab()
            .is_some_and(|tab| tab.view().facts().fullscreen);
        let (page, sidebar) = if self.fullscreen || immersed {
            (Some(window), None)
        } else {
            self.show_bars(ui, scene, actions)
        };

        let shows_view = page.is_some_and(|page| {
            page_area::show(
                &mut region(ui, "page", page),
                scene,
                &mut self.pages,
                actions,
            )
        });
        if let Some(page) = page {
            self.find_bar.show(ui, page, scene, actions);
            self.page_menu.show(ui, page, scene, actions);
            page_area::show_status(ui, page, scene);
        }
        self.wants_keyboard |= self.prompt.show(ui, page.unwrap_or(window), scene, actions);
        self.sidebar_rect = sidebar.unwrap_or(Rect::NOTHING);
        if let Some(sidebar) = sidebar {
            self.show_sidebar(ui, sidebar, scene, actions);
        }
        page.filter(|_| shows_view)
            .map(|page| page_area::layout(ui, page))
    }

    /// Gives the room that is left for the page and for the sidebar.
    fn show_bars(
        &mut self,
        ui: &mut Ui,
        scene: &Scene,
        actions: &mut Vec<Action>,
    ) -> (Option<Rect>, Option<Rect>) {
        let window = ui.max_rect();
        let (strip, rest) = window.split_top_bottom_at_y(window.top() + tab_strip::HEIGHT);
        let (bar, body) = rest.split_top_bottom_at_y(rest.top() + toolbar::HEIGHT);
        tab_strip::show(&mut region(ui, "tabs", strip), scene, actions);
        toolbar::show(&mut region(ui, "toolbar", bar), scene, self, actions);

        let mut body = body.shrink(space::S).with_min_y(body.top());
        body.min.y += notice_bar::show(
            &mut region(ui, "notice", body),
            scene,
            self.message.as_deref(),
            actions,
        );
        let room = body.width() - NARROWEST_PAGE - space::S;
        if !self.sidebar_open {
            (Some(body), None)
        } else if room < *SIDEBAR_WIDTHS.start() {
            (None, Some(body))
        } else {
            let sidebar = body.with_min_x(body.right() - self.sidebar_width.min(room).round());
            self.resize_sidebar(ui, sidebar);
            (
                Some(body.with_max_x(sidebar.left() - space::S)),
                Some(sidebar),
            )
        }
    }

    fn show_sidebar(&mut self, ui: &mut Ui, rect: Rect, scene: &Scene, actions: &mut Vec<Action>) {
        let tab = scene.entry.tab();
        let (title, page) = (
            scene.entry.title(),
            tab.filter(|tab| tab.failure().is_none())
                .map(|tab| tab.summary())
                .unwrap_or_default(),
        );
        let loading = tab.is_some_and(|tab| tab.view().is_loading());
        let inputs = Inputs {
            agent: scene.agent,
            timeline: scene.timeline,
            tab: scene.entry.id,
            title: &title,
            page: &page,
            loading,
        };
        let commands = self.sidebar.show(&mut region(ui, "sidebar", rect), &inputs);
        actions.extend(commands.into_iter().map(Action::Agent));
    }

    fn resize_sidebar(&mut self, ui: &Ui, sidebar: Rect) {
        let gap = Rect::from_min_max(
            pos2(sidebar.left() - space::S, sidebar.top()),
            sidebar.left_bottom(),
        );
        let handle = ui
            .interact(gap, Id::unique("sidebar handle"), Sense::DRAG)
            .on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        if let Some(pointer) = handle.interact_pointer_pos() {
            let width = sidebar.right() - pointer.x - space::XS;
            self.sidebar_width = width.clamp(*SIDEBAR_WIDTHS.start(), *SIDEBAR_WIDTHS.end());
            ui.request_repaint();
        }
        if handle.hovered() || handle.dragged() {
            let grip = Rect::from_center_size(gap.center(), egui::vec2(3.0, 40.0));
            ui.painter().rect_filled(grip, 1.5, Palette::of(ui).accent);
        }
    }
}
