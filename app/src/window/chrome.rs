//! The window's layout: tabs and toolbar above, the page beside the sidebar below.

use agent::Command;
use agent::view::AgentView;
use agent_panel::theme::{Palette, space};
use agent_panel::{Inputs, Sidebar};
use egui::{CursorIcon, Id, Rect, Sense, Ui, UiBuilder, pos2};

use super::address_bar::AddressBar;
use super::{Action, page_area, tab_strip, toolbar};
use crate::platform::PageLayout;
use crate::tabs::Tabs;

const SIDEBAR_WIDTHS: std::ops::RangeInclusive<f32> = 320.0..=560.0;
const NARROWEST_PAGE: f32 = 120.0;

/// What the user asked for during a frame.
#[derive(Default)]
pub struct Requests {
    pub actions: Vec<Action>,
    pub commands: Vec<Command>,
}

pub struct Chrome {
    pub address_bar: AddressBar,
    pub sidebar_open: bool,
    sidebar: Sidebar,
    sidebar_width: f32,
}

impl Default for Chrome {
    fn default() -> Self {
        Self {
            address_bar: AddressBar::default(),
            sidebar_open: true,
            sidebar: Sidebar::default(),
            sidebar_width: 380.0,
        }
    }
}

impl Chrome {
    pub fn open_sidebar(&mut self) -> &mut Sidebar {
        self.sidebar_open = true;
        &mut self.sidebar
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        tabs: &Tabs,
        agent: &AgentView,
        requests: &mut Requests,
    ) -> Option<PageLayout> {
        let tab = tabs.shown()?;
        let page = tab.summary();
        let window = ui.max_rect();
        let (strip, rest) = window.split_top_bottom_at_y(window.top() + tab_strip::HEIGHT);
        let (bar, body) = rest.split_top_bottom_at_y(rest.top() + toolbar::HEIGHT);
        let mut body = body.shrink(space::S).with_min_y(body.top());

        let actions = &mut requests.actions;
        tab_strip::show(&mut region(ui, "tabs", strip), tabs, agent.tab, actions);
        toolbar::show(
            &mut region(ui, "toolbar", bar),
            tab,
            &mut self.address_bar,
            self.sidebar_open,
            actions,
        );

        let sidebar = self.sidebar_open.then(|| {
            let width = self
                .sidebar_width
                .min(body.width() - NARROWEST_PAGE)
                .round();
            let sidebar = body.with_min_x(body.right() - width);
            body.set_right(sidebar.left() - space::S);
            sidebar
        });
        let shows_page = page_area::show(&mut region(ui, "page", body), tab, actions);
        if let Some(sidebar) = sidebar {
            self.resize_sidebar(ui, sidebar);
            let title = tab_strip::title(tab);
            let inputs = Inputs {
                agent,
                tab: tab.id(),
                title: &title,
                page: &page,
                loading: tab.view().is_loading(),
            };
            requests.commands.extend(
                self.sidebar
                    .show(&mut region(ui, "sidebar", sidebar), &inputs),
            );
        }
        shows_page.then(|| page_area::layout(ui, body))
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

/// A child whose ids depend on nothing but its name.
pub fn region(ui: &mut Ui, name: &str, rect: Rect) -> Ui {
    ui.new_child(
        UiBuilder::new()
            .scope_id(Id::unique(("chrome", name)))
            .max_rect(rect),
    )
}
