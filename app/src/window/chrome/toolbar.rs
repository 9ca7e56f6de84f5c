//! Back, forward, reload, the address bar, downloads, the sidebar's switch and the menu.

use agent_panel::theme::{Palette, size, space};
use agent_panel::widgets::{Icon, IconButton};
use egui::{Align, Layout, Popup, Response, Ui, UiBuilder, vec2};
use engine_glue::DownloadState;

use super::{Chrome, Scene, menu};
use crate::tabs::InternalPage;
use crate::window::{Action, Command, pages};

pub const HEIGHT: f32 = 44.0;

pub fn show(ui: &mut Ui, scene: &Scene, chrome: &mut Chrome, actions: &mut Vec<Action>) {
    let row = ui.max_rect().shrink2(vec2(space::S, 0.0));
    let ui = &mut ui.new_child(
        UiBuilder::new()
            .max_rect(row)
            .layout(Layout::left_to_right(Align::Center)),
    );
    ui.spacing_mut().item_spacing.x = space::XS;
    let view = scene.entry.tab().map(|tab| tab.view());
    let icon = |icon, command: Command| IconButton::new(icon, command.label());

    let back = icon(Icon::ArrowLeft, Command::Back).disabled_if(
        !view.is_some_and(|view| view.can_go_back()),
        "No earlier page",
    );
    button(ui, back, Command::Back, actions);
    let forward = icon(Icon::ArrowRight, Command::Forward).disabled_if(
        !view.is_some_and(|view| view.can_go_forward()),
        "No later page",
    );
    button(ui, forward, Command::Forward, actions);
    let (sign, command) = if view.is_some_and(|view| view.is_loading()) {
        (Icon::X, Command::Stop)
    } else {
        (Icon::RotateCw, Command::Reload)
    };
    button(
        ui,
        icon(sign, command).disabled_if(view.is_none(), "This page is always current"),
        command,
        actions,
    );

    let buttons = if scene.downloads.is_empty() { 2.0 } else { 3.0 };
    let (_, rect) = ui.allocate_space(vec2(
        ui.available_width() - buttons * (size::CONTROL + space::XS),
        30.0,
    ));
    chrome
        .address_bar
        .show(ui, rect.shrink2(vec2(space::XS, 0.0)), scene, actions);

    downloads(ui, scene, actions);
    button(
        ui,
        icon(Icon::PanelRight, Command::ToggleSidebar).selected(chrome.sidebar_open),
        Command::ToggleSidebar,
        actions,
    );
    let opener =
        ui.add(icon(Icon::EllipsisVertical, Command::Menu).shortcut(&Command::Menu.hint()));
    if std::mem::take(&mut chrome.opens_menu) {
        Popup::toggle_id(ui, Popup::default_response_id(&opener));
    }
    menu::show(Popup::menu(&opener).gap(space::XS), |menu| {
        menu.main(scene, actions)
    });
}

pub fn button(
    ui: &mut Ui,
    button: IconButton,
    command: Command,
    actions: &mut Vec<Action>,
) -> Response {
    let response = ui.add(button.shortcut(&command.hint()));
    actions.extend(response.clicked().then_some(command.into()));
    response
}

/// Appears with the first download, and shows how the latest is doing.
fn downloads(ui: &mut Ui, scene: &Scene, actions: &mut Vec<Action>) {
    let running = scene
        .downloads
        .iter()
        .rfind(|download| download.is_running());
    let Some(latest) = running.or(scene.downloads.last()) else {
        return;
    };
    let command = Command::Show(InternalPage::Downloads);
    let rect = button(
        ui,
        IconButton::new(Icon::Download, command.label()),
        command,
        actions,
    )
    .rect;
    let (palette, corner) = (Palette::of(ui), rect.right_top() + vec2(-6.0, 6.0));
    match latest.state() {
        DownloadState::Running => pages::paint_progress(
            ui,
            rect.shrink2(vec2(space::XS, 0.0))
                .with_min_y(rect.bottom() - 3.0),
            latest,
        ),
        DownloadState::Done => drop(ui.painter().circle_filled(corner, 3.0, palette.accent)),
        DownloadState::Failed(_) => drop(ui.painter().circle_filled(corner, 3.0, palette.error)),
        DownloadState::Cancelled => {}
    }
}
