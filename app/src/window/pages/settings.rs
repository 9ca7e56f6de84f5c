//! The settings page.

use std::time::Duration;

use agent_panel::theme::{Palette, font, size, space};
use agent_panel::widgets::{self, Button, Chip, Icon, IconButton};
use egui::{Role, ScrollArea, Sense, Ui, WidgetInfo, lerp, pos2, vec2};

use super::{Scene, heading};
use crate::profile::settings::{self, Kind, Setting, Settings};
use crate::tabs::InternalPage;
use crate::window::{Action, Clearing, LibraryAction};

const PERIODS: [(&str, Option<Duration>); 3] = [
    ("Last hour", Some(Duration::from_hours(1))),
    ("Last day", Some(Duration::from_hours(24))),
    ("All time", None),
];

pub struct SettingsPage {
    clearing: Clearing,
    confirming: bool,
}

impl Default for SettingsPage {
    fn default() -> Self {
        Self {
            clearing: Clearing {
                period: PERIODS[0].1,
                history: true,
                cookies: false,
                cache: true,
                site_settings: false,
            },
            confirming: false,
        }
    }
}

impl SettingsPage {
    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, actions: &mut Vec<Action>) {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            heading(ui, InternalPage::Settings, |_| {});
            card(ui, |ui| {
                for (place, setting) in settings::ALL.into_iter().enumerate() {
                    if place > 0 {
                        widgets::rule(ui);
                    }
                    actions.extend(setting_row(ui, setting, scene.library.settings()).map(Action::from));
                }
            });
            section(ui, "Clear browsing data", |ui| self.clear_data(ui, actions));
            section(ui, "Site permissions", |ui| {
                if scene.library.permissions.is_empty() {
                    widgets::caption(ui, "Sites ask before they use your camera, microphone or location, show notifications or open an application. Your lasting answers are listed here.");
                }
                for (key, &allowed) in &scene.library.permissions {
                    permission_row(ui, &format!("{} · {}", key.1, key.0), key, allowed, actions);
                }
            });
            ui.add_space(space::XL);
        });
    }

    fn clear_data(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let clearing = &mut self.clearing;
        let current = PERIODS
            .iter()
            .find(|(_, period)| *period == clearing.period)
            .map_or("", |(name, _)| name);
        if let Some(place) = choices(ui, &PERIODS.map(|(name, _)| name), current) {
            clearing.period = PERIODS[place].1;
        }
        for (label, on) in [
            ("History and the list of downloads", &mut clearing.history),
            (
                "All cookies and site data, which signs you out",
                &mut clearing.cookies,
            ),
            ("Cached files", &mut clearing.cache),
            (
                "All permissions and zoom levels",
                &mut clearing.site_settings,
            ),
        ] {
            *on ^= switch_line(ui, label, *on);
        }
        let is_idle =
            !(clearing.history || clearing.cookies || clearing.cache || clearing.site_settings);
        ui.horizontal_wrapped(|ui| {
            let label = if self.confirming {
                "Clear for good"
            } else {
                "Clear…"
            };
            let button = if self.confirming {
                Button::primary(label)
            } else {
                Button::outlined(label)
            };
            if ui
                .add(
                    button
                        .icon(Icon::Trash2)
                        .disabled_if(is_idle, "Choose what to clear"),
                )
                .clicked()
            {
                actions.extend(
                    self.confirming
                        .then_some(LibraryAction::Clear(*clearing).into()),
                );
                self.confirming ^= true;
            }
            self.confirming &= !(self.confirming && ui.add(Button::plain("Cancel")).clicked());
        });
    }
}

fn card(ui: &mut Ui, add: impl FnOnce(&mut Ui)) {
    widgets::card(ui)
        .inner_margin(space::L)
        .outer_margin(egui::Margin {
            right: 8,
            ..egui::Margin::ZERO
        })
        .show(ui, |ui| {
            ui.take_available_width();
            ui.spacing_mut().item_spacing.y = space::M;
            add(ui);
        });
}

fn section(ui: &mut Ui, title: &str, add: impl FnOnce(&mut Ui)) {
    ui.add_space(space::L);
    widgets::paragraph(ui, title, font::heading(), Palette::of(ui).text);
    card(ui, add);
}

fn setting_row(
    ui: &mut Ui,
    setting: &'static Setting,
    settings: &Settings,
) -> Option<LibraryAction> {
    let row = ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        if setting.kind == Kind::Switch {
            let (on, toggled) = (
                settings.is_on(setting),
                switch_line(ui, setting.label, settings.is_on(setting)),
            );
            widgets::caption(ui, setting.help);
            return toggled.then(|| LibraryAction::Set(setting, (!on).into()));
        }
        widgets::paragraph(ui, setting.label, font::chrome(), Palette::of(ui).text);
        widgets::caption(ui, setting.help);
        ui.add_space(space::S);
        if let Kind::Choice(names) = setting.kind {
            return choices(ui, names, settings.choice(setting))
                .map(|place| LibraryAction::Set(setting, names[place].into()));
        }
        let folder = settings.download_folder();
        ui.add(Button::outlined(&folder.to_string_lossy()).icon(Icon::Folder))
            .clicked()
            .then_some(LibraryAction::ChooseFolder(setting))
    });
    row.inner
}

/// Gives the place of the one that was clicked.
fn choices(ui: &mut Ui, names: &[&str], current: &str) -> Option<usize> {
    let row = ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(6.0, 6.0);
        let clicks = names.iter().map(|&name| {
            let response = ui.add(if name == current {
                Button::primary(name)
            } else {
                Button::outlined(name)
            });
            response.widget_info(|| {
                WidgetInfo::selected(Role::RadioButton, true, name == current, name)
            });
            response.clicked()
        });
        Vec::from_iter(clicks).iter().position(|clicked| *clicked)
    });
    row.inner
}

/// Gives whether it was toggled.
fn switch_line(ui: &mut Ui, label: &str, on: bool) -> bool {
    let (palette, response) = (
        Palette::of(ui),
        ui.allocate_response(vec2(ui.available_width(), 20.0), Sense::click()),
    );
    response.widget_info(|| WidgetInfo::selected(Role::Switch, true, on, label));
    let (track, shift) = (
        response.rect.with_min_x(response.rect.right() - 34.0),
        ui.animate_bool(response.id, on),
    );
    widgets::paint_elided(
        ui,
        response.rect.with_max_x(track.left() - space::S),
        label,
        font::chrome(),
        palette.text,
    );
    ui.painter().rect_filled(
        track,
        10.0,
        palette
            .muted
            .gamma_multiply(0.45)
            .lerp_to_gamma(palette.accent, shift),
    );
    ui.painter().circle_filled(
        pos2(
            lerp(track.left() + 10.0..=track.right() - 10.0, shift),
            track.center().y,
        ),
        7.0,
        palette.raised,
    );
    widgets::focus_ring(ui, &response.clone().with_new_rect(track.expand(3.0)), 13.0);
    response.clicked()
}

pub fn permission_row(
    ui: &mut Ui,
    label: &str,
    (origin, permission): &(String, String),
    allowed: bool,
    actions: &mut Vec<Action>,
) {
    let palette = Palette::of(ui);
    let controls = |ui: &mut Ui| {
        if ui.add(IconButton::new(Icon::X, "Ask again")).clicked() {
            actions.push(
                LibraryAction::ResetPermission {
                    origin: origin.clone(),
                    permission: permission.clone(),
                }
                .into(),
            );
        }
        ui.add(if allowed {
            Chip::new("Allowed").color(palette.accent)
        } else {
            Chip::new("Blocked")
        });
    };
    widgets::line(ui, size::CONTROL, controls, |ui| {
        ui.label(widgets::elided(
            ui,
            label,
            font::text(),
            palette.text,
            ui.available_width(),
        ));
    });
}
