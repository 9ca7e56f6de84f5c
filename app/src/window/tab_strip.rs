//! The row of tabs.

use agent::text::one_line;
use agent_panel::theme::{Palette, font, radius, size, space};
use agent_panel::widgets::{self, Icon, IconButton};
use egui::{Align, Layout, Rect, Role, ScrollArea, Sense, Ui, UiBuilder, WidgetInfo, pos2, vec2};
use engine_glue::Tab;
use webmcp::TabId;

use super::Action;
use crate::tabs::Tabs;

pub const HEIGHT: f32 = 36.0;
const WIDEST_TAB: f32 = 200.0;
const NARROWEST_TAB: f32 = 36.0;
const LONGEST_TITLE: usize = 200;

pub fn title(tab: &Tab) -> String {
    let names = [tab.view().title(), tab.view().url()];
    names
        .iter()
        .find(|name| !name.trim().is_empty())
        .map_or("New tab".into(), |name| one_line(name, LONGEST_TITLE))
}

/// `agents` is the tab that the chat works in.
pub fn show(ui: &mut Ui, tabs: &Tabs, agents: Option<TabId>, actions: &mut Vec<Action>) {
    let row = ui
        .max_rect()
        .shrink2(vec2(space::S, 0.0))
        .with_min_y(ui.max_rect().bottom() - size::CONTROL - 1.0);
    let ui = &mut ui.new_child(
        UiBuilder::new()
            .max_rect(row)
            .layout(Layout::left_to_right(Align::Center)),
    );
    ui.spacing_mut().item_spacing.x = space::XS;
    let room = row.width() - size::CONTROL - space::XS;
    let width = (room / tabs.iter().len() as f32 - space::XS)
        .clamp(NARROWEST_TAB, WIDEST_TAB)
        .floor();
    let shown = tabs.shown().map(Tab::id);
    let area = ScrollArea::horizontal().max_width(room).auto_shrink(true);
    area.scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden)
        .show(ui, |ui| {
            for tab in tabs.iter() {
                let (_, rect) = ui.allocate_space(vec2(width, size::CONTROL));
                let is_shown = shown == Some(tab.id());
                if is_shown
                    && ui.data_mut(|data| {
                        std::mem::replace(data.get_temp_mut_or_default(ui.scope_id()), shown)
                            != shown
                    })
                {
                    ui.scroll_to_rect(rect, None);
                }
                if ui.is_rect_visible(rect) {
                    show_tab(ui, rect, tab, is_shown, agents == Some(tab.id()), actions);
                }
            }
        });
    if ui
        .add(IconButton::new(Icon::Plus, "New tab").shortcut(&Action::NewTab.keys(ui)))
        .clicked()
    {
        actions.push(Action::NewTab);
    }
}

fn show_tab(
    ui: &mut Ui,
    rect: Rect,
    tab: &Tab,
    is_shown: bool,
    is_agents: bool,
    actions: &mut Vec<Action>,
) {
    let (palette, title) = (Palette::of(ui), title(tab));
    let response = ui.interact(rect, egui::Id::unique(("tab", tab.id())), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_shown, &title));
    if is_shown {
        ui.painter().rect(
            rect,
            radius::CONTROL,
            palette.raised,
            (1.0, palette.border),
            egui::StrokeKind::Inside,
        );
    } else {
        ui.painter().rect_filled(
            rect,
            radius::CONTROL,
            widgets::interaction_fill(ui, &response),
        );
    }
    widgets::focus_ring(ui, &response, radius::CONTROL);

    let mark = pos2(rect.left() + NARROWEST_TAB / 2.0 - 2.0, rect.center().y);
    match tab.failure() {
        _ if tab.view().is_loading() => widgets::paint_spinner(ui, mark, 14.0, palette.accent),
        Some(_) => widgets::paint_icon(ui.painter(), mark, Icon::CircleAlert, 14.0, palette.error),
        None => widgets::paint_icon(ui.painter(), mark, Icon::Globe, 14.0, palette.muted),
    }
    if is_agents {
        ui.painter().circle(
            mark + vec2(6.0, 6.0),
            4.0,
            palette.accent,
            (1.5, palette.raised),
        );
    }

    let mut label = rect.shrink2(vec2(space::S, 0.0)).with_min_x(mark.x + 14.0);
    if rect.width() > 2.0 * NARROWEST_TAB && (is_shown || response.contains_pointer()) {
        let spot =
            Rect::from_center_size(pos2(rect.right() - 14.0, rect.center().y), vec2(20.0, 20.0));
        label.set_right(spot.left());
        let button = IconButton::new(Icon::X, "Close tab").small();
        if ui
            .new_child(UiBuilder::new().id_salt(tab.id()).max_rect(spot))
            .add(button)
            .clicked()
        {
            actions.push(Action::CloseTab(tab.id()));
        }
    }
    if label.width() > space::M {
        widgets::paint_elided(
            ui,
            label,
            &title,
            font::chrome(),
            if is_shown {
                palette.text
            } else {
                palette.muted
            },
        );
    }
    if response.middle_clicked() {
        actions.push(Action::CloseTab(tab.id()));
    } else if response.on_hover_text(title).clicked() {
        actions.push(Action::ShowTab(tab.id()));
    }
}
