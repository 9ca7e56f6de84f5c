//! The row of tabs.

use agent_panel::theme::{Palette, font, radius, size, space};
use agent_panel::widgets::{self, Chip, Icon, IconButton};
use egui::scroll_area::ScrollBarVisibility;
use egui::{
    Align, Color32, Id, Layout, Popup, Pos2, Rect, Response, Role, ScrollArea, Sense, StrokeKind,
    Ui, UiBuilder, Vec2, WidgetInfo, pos2, vec2,
};

use super::text::in_visual_order;
use super::toolbar::button;
use super::{Scene, menu};
use crate::tabs::Entry;
use crate::window::{Action, Command, TabAction, pages};

pub const HEIGHT: f32 = 36.0;
const WIDEST_TAB: f32 = 200.0;
/// With more tabs than fit at this width, the strip scrolls.
const NARROWEST_TAB: f32 = 88.0;
const GAP: f32 = space::XS;

pub fn show(ui: &mut Ui, scene: &Scene, actions: &mut Vec<Action>) {
    let row = ui
        .max_rect()
        .shrink2(vec2(space::S, 0.0))
        .with_min_y(ui.max_rect().bottom() - size::CONTROL - 1.0);
    let ui = &mut ui.new_child(
        UiBuilder::new()
            .max_rect(row)
            .layout(Layout::right_to_left(Align::Center)),
    );
    ui.spacing_mut().item_spacing.x = GAP;
    if scene.private {
        ui.add(
            Chip::new("Private")
                .icon(Icon::VenetianMask)
                .color(Palette::of(ui).accent),
        );
    }
    let count = scene.tabs.entries().len() as f32;
    if count * (NARROWEST_TAB + GAP) > ui.available_width() - size::CONTROL {
        list_of_all(ui, scene, actions);
    }
    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
        let room = ui.available_width() - size::CONTROL - GAP;
        let width = (room / count - GAP)
            .clamp(NARROWEST_TAB, WIDEST_TAB)
            .floor();
        ui.style_mut().always_scroll_the_only_direction = true;
        let area = ScrollArea::horizontal()
            .max_width(room)
            .scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden);
        area.animated(false)
            .show(ui, |ui| show_tabs(ui, width, scene, actions));
        button(
            ui,
            IconButton::new(Icon::Plus, Command::NewTab.label()),
            Command::NewTab,
            actions,
        );
    });
}

fn show_tabs(ui: &mut Ui, width: f32, scene: &Scene, actions: &mut Vec<Action>) {
    let entries = scene.tabs.entries();
    let (_, all) = ui.allocate_space(vec2(
        (width + GAP) * entries.len() as f32 - GAP,
        size::CONTROL,
    ));
    let slot = |place: usize| {
        Rect::from_min_size(
            pos2(all.left() + (width + GAP) * place as f32, all.top()),
            vec2(width, all.height()),
        )
    };

    let shown = (
        scene.entry.id,
        scene.tabs.place(scene.entry.id).unwrap_or_default(),
        ui.clip_rect().width() as i32,
    );
    if ui.data_mut(|data| {
        data.get_temp_mut_or_default::<Option<_>>(ui.scope_id())
            .replace(shown)
    }) != Some(shown)
    {
        ui.scroll_to_rect(slot(shown.1), None);
    }
    // The tab on show is drawn last, above those that it is dragged past.
    let mut visible: Vec<_> = entries
        .iter()
        .enumerate()
        .filter(|(place, _)| ui.is_rect_visible(slot(*place)))
        .collect();
    let responses: Vec<_> = visible
        .iter()
        .map(|(place, entry)| {
            ui.interact(
                slot(*place),
                Id::unique(("tab", entry.id)),
                Sense::click_and_drag(),
            )
        })
        .collect();
    let mut tabs: Vec<_> = visible.drain(..).zip(responses).collect();
    tabs.sort_by_key(|(_, response)| response.dragged());
    for ((place, entry), response) in tabs {
        let mut rect = slot(place);
        if let Some(pointer) = response
            .interact_pointer_pos()
            .filter(|_| response.dragged())
        {
            let left = (pointer.x - width / 2.0).clamp(all.left(), all.right() - width);
            rect = rect.translate(vec2(left - rect.left(), 0.0));
            let nearest = ((left - all.left()) / (width + GAP)).round() as usize;
            actions.extend(
                (nearest != place).then_some(Action::Tab(entry.id, TabAction::MoveTo(nearest))),
            );
        }
        show_tab(ui, rect, response, entry, scene, actions);
    }
}

fn show_tab(
    ui: &mut Ui,
    rect: Rect,
    response: Response,
    entry: &Entry,
    scene: &Scene,
    actions: &mut Vec<Action>,
) {
    let (palette, title, is_shown) = (Palette::of(ui), entry.title(), entry.id == scene.entry.id);
    let mut act = |action| actions.push(Action::Tab(entry.id, action));
    response.widget_info(|| WidgetInfo::selected(Role::Tab, true, is_shown, &title));
    if is_shown {
        ui.painter().rect(
            rect,
            radius::CONTROL,
            palette.raised,
            (1.0, palette.border),
            StrokeKind::Inside,
        );
    } else {
        ui.painter().rect_filled(
            rect,
            radius::CONTROL,
            widgets::interaction_fill(ui, &response),
        );
    }
    widgets::focus_ring(ui, &response, radius::CONTROL);
    paint_mark(ui, pos2(rect.left() + 16.0, rect.center().y), entry, scene);

    let mut label = rect
        .with_min_x(rect.left() + 30.0)
        .with_max_x(rect.right() - space::XS);
    let mut trailing = |ui: &mut Ui, icon, name| {
        let spot = Rect::from_center_size(
            pos2(label.right() - 10.0, rect.center().y),
            Vec2::splat(20.0),
        );
        label.set_right(spot.left());
        ui.new_child(
            UiBuilder::new()
                .scope_id(Id::unique((entry.id, name)))
                .max_rect(spot),
        )
        .add(IconButton::new(icon, name).small())
        .clicked()
    };
    if (is_shown || response.contains_pointer()) && trailing(ui, Icon::X, "Close tab") {
        act(TabAction::Close);
    }
    let view = entry.tab().map(|tab| tab.view());
    let muted = view.is_some_and(|view| view.is_muted());
    let (speaker, mute) = if muted {
        (Icon::VolumeX, "Unmute tab")
    } else {
        (Icon::Volume2, "Mute tab")
    };
    if (muted || view.is_some_and(|view| view.is_playing_audio())) && trailing(ui, speaker, mute) {
        act(TabAction::ToggleMute);
    }
    let visual = in_visual_order(&title);
    widgets::paint_elided(
        ui,
        label,
        &visual,
        font::chrome(),
        if is_shown {
            palette.text
        } else {
            palette.muted
        },
    );

    menu::show(Popup::context_menu(&response), |menu| {
        let items = [
            (Icon::Copy, "Duplicate tab", TabAction::Duplicate),
            (speaker, mute, TabAction::ToggleMute),
            (Icon::X, "Close tab", TabAction::Close),
            (Icon::ListX, "Close other tabs", TabAction::CloseOthers),
        ];
        for (icon, name, action) in items {
            if menu.item(icon, name, "") {
                act(action);
            }
        }
    });
    if response.middle_clicked() {
        act(TabAction::Close);
    } else if response.drag_started() || response.on_hover_text(&*visual).clicked() {
        act(TabAction::Show);
    }
}

/// The favicon or what stands in for it, with a dot where the chat works or a prompt waits.
fn paint_mark(ui: &Ui, center: Pos2, entry: &Entry, scene: &Scene) {
    let (palette, state) = (Palette::of(ui), scene.states.get(&entry.id));
    let asks = state.is_some_and(|state| !state.prompts.is_empty());
    let icon = |icon, color| widgets::paint_icon(ui.painter(), center, icon, 14.0, color);
    match (entry.tab(), state.and_then(|state| state.favicon.as_ref())) {
        (Some(tab), _) if tab.view().is_loading() && !asks => {
            widgets::paint_spinner(ui, center, size::ICON, palette.accent)
        }
        (Some(tab), _) if tab.failure().is_some() => icon(Icon::CircleAlert, palette.error),
        (_, Some((_, texture))) => {
            let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
            ui.painter().image(
                texture.id(),
                Rect::from_center_size(center, Vec2::splat(size::ICON)),
                whole,
                Color32::WHITE,
            );
        }
        _ if entry.address().starts_with(webmcp::BUILT_IN_SCHEME) => {
            icon(Icon::Bird, palette.accent)
        }
        _ => icon(entry.page().map_or(Icon::Globe, pages::icon), palette.muted),
    }
    let dot = [
        (asks, palette.warning),
        (scene.agent.tab == Some(entry.id), palette.accent),
    ]
    .into_iter()
    .find(|(on, _)| *on);
    if let Some((_, color)) = dot {
        ui.painter()
            .circle(center + vec2(6.0, 6.0), 3.5, color, (1.5, palette.raised));
    }
}

fn list_of_all(ui: &mut Ui, scene: &Scene, actions: &mut Vec<Action>) {
    let count = format!("{} tabs", scene.tabs.entries().len());
    let opener = ui.add(Chip::new(&count).icon(Icon::ChevronDown).clickable());
    menu::show(Popup::menu(&opener), |menu| {
        for entry in scene.tabs.entries() {
            let icon = if entry.id == scene.entry.id {
                Icon::Check
            } else {
                entry.page().map_or(Icon::Globe, pages::icon)
            };
            if menu.item(icon, &in_visual_order(&entry.title()), "") {
                actions.push(Action::Tab(entry.id, TabAction::Show));
            }
        }
    });
}
