//! Back, forward, reload, the address bar and the sidebar's switch.

use agent_panel::theme::{size, space};
use agent_panel::widgets::{Icon, IconButton};
use egui::{Align, Layout, Ui, UiBuilder, vec2};
use engine_glue::Tab;

use super::Action;
use super::address_bar::AddressBar;

pub const HEIGHT: f32 = 44.0;

pub fn show(
    ui: &mut Ui,
    tab: &Tab,
    address_bar: &mut AddressBar,
    sidebar_open: bool,
    actions: &mut Vec<Action>,
) {
    let row = ui.max_rect().shrink2(vec2(space::S, 0.0));
    let ui = &mut ui.new_child(
        UiBuilder::new()
            .max_rect(row)
            .layout(Layout::left_to_right(Align::Center)),
    );
    ui.spacing_mut().item_spacing.x = space::XS;
    let view = tab.view();

    let back = IconButton::new(Icon::ArrowLeft, "Back")
        .disabled_if(!view.can_go_back(), "No earlier page");
    button(ui, back, Action::Back, actions);
    let forward = IconButton::new(Icon::ArrowRight, "Forward")
        .disabled_if(!view.can_go_forward(), "No later page");
    button(ui, forward, Action::Forward, actions);
    if view.is_loading() {
        button(
            ui,
            IconButton::new(Icon::X, "Stop loading"),
            Action::Stop,
            actions,
        );
    } else {
        button(
            ui,
            IconButton::new(Icon::RotateCw, "Reload"),
            Action::Reload,
            actions,
        );
    }

    let (_, rect) = ui.allocate_space(vec2(ui.available_width() - size::CONTROL - space::XS, 30.0));
    address_bar.show(ui, rect.shrink2(vec2(space::XS, 0.0)), tab, actions);
    button(
        ui,
        IconButton::new(Icon::PanelRight, "Sidebar").selected(sidebar_open),
        Action::ToggleSidebar,
        actions,
    );
}

fn button(ui: &mut Ui, button: IconButton, action: Action, actions: &mut Vec<Action>) {
    if ui.add(button.shortcut(&action.keys(ui))).clicked() {
        actions.push(action);
    }
}
