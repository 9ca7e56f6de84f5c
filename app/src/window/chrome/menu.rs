//! Menus, and the window's main one.

use agent_panel::theme::{Palette, font, size, space};
use agent_panel::widgets::{self, Icon, IconButton};
use egui::{Align2, Popup, PopupCloseBehavior, ScrollArea, Ui, pos2};

use super::Scene;
use super::toolbar::button;
use crate::tabs::InternalPage;
use crate::window::{Action, Command, pages};

const WIDTH: f32 = 264.0;

pub struct Menu<'a> {
    pub ui: &'a mut Ui,
    /// The menu has just opened, and its first item is to take the keyboard.
    fresh: bool,
}

/// Gives whether the menu is open.
pub fn show(popup: Popup, add: impl FnOnce(&mut Menu)) -> bool {
    let (context, id) = (popup.ctx().clone(), popup.get_id());
    let popup = popup
        .width(WIDTH)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let shown = popup.show(|ui| {
        ui.set_width(WIDTH);
        ui.spacing_mut().item_spacing.y = 0.0;
        let fresh = !ui.is_sizing_pass()
            && !ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id), true));
        let height = ui.content_rect().height() - 110.0;
        ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height)
            .show(ui, |ui| add(&mut Menu { ui, fresh }));
    });
    if shown.is_none() {
        context.data_mut(|data| data.remove::<bool>(id));
    }
    shown.is_some()
}

impl Menu<'_> {
    /// Gives whether it was chosen, which closes the menu.
    pub fn item(&mut self, icon: Icon, label: &str, hint: &str) -> bool {
        let (palette, ui) = (Palette::of(self.ui), &mut *self.ui);
        let row = widgets::row(ui, size::CONTROL + 2.0, label);
        if std::mem::take(&mut self.fresh)
            && ui.input(|input| {
                !input.pointer.any_down() && input.pointer.time_since_last_click() > 0.3
            })
        {
            row.request_focus();
        }
        let rect = row.rect.shrink2(egui::vec2(space::S, 0.0));
        if ui.is_rect_visible(rect) {
            widgets::paint_icon(
                ui.painter(),
                pos2(rect.left() + 8.0, rect.center().y),
                icon,
                15.0,
                palette.muted,
            );
            let keys = ui.painter().text(
                rect.right_center(),
                Align2::RIGHT_CENTER,
                hint,
                font::caption(),
                palette.muted,
            );
            widgets::paint_elided(
                ui,
                rect.with_min_x(rect.left() + 26.0).with_max_x(keys.left()),
                label,
                font::text(),
                palette.text,
            );
        }
        if row.clicked() {
            ui.close();
        }
        row.clicked()
    }

    pub fn command(&mut self, icon: Icon, command: Command, actions: &mut Vec<Action>) {
        if self.item(icon, command.label(), &command.hint()) {
            actions.push(command.into());
        }
    }

    pub fn separator(&mut self) {
        self.ui.add_space(space::XS);
        widgets::rule(self.ui);
        self.ui.add_space(space::XS);
    }

    pub fn main(&mut self, scene: &Scene, actions: &mut Vec<Action>) {
        self.command(Icon::Plus, Command::NewTab, actions);
        self.command(Icon::AppWindow, Command::NewWindow, actions);
        self.command(Icon::VenetianMask, Command::NewPrivateWindow, actions);
        self.command(Icon::Undo2, Command::ReopenTab, actions);
        self.separator();
        for page in [
            InternalPage::History,
            InternalPage::Bookmarks,
            InternalPage::Downloads,
        ] {
            self.command(pages::icon(page), Command::Show(page), actions);
        }
        self.separator();
        if let Some(tab) = scene.entry.tab() {
            self.zoom(tab.view().zoom(), actions);
            self.command(Icon::Search, Command::Find, actions);
            self.command(Icon::Printer, Command::Print, actions);
            self.command(Icon::Maximize, Command::Fullscreen, actions);
            self.command(Icon::Code, Command::Inspector, actions);
            self.separator();
        }
        self.command(
            Icon::Settings,
            Command::Show(InternalPage::Settings),
            actions,
        );
        self.command(Icon::LogOut, Command::Quit, actions);
    }

    fn zoom(&mut self, zoom: f64, actions: &mut Vec<Action>) {
        let palette = Palette::of(self.ui);
        let controls = |ui: &mut Ui| {
            button(
                ui,
                IconButton::new(Icon::Plus, Command::ZoomIn.label()),
                Command::ZoomIn,
                actions,
            );
            widgets::paragraph(
                ui,
                &format!("{:.0}%", zoom * 100.0),
                font::chrome(),
                palette.text,
            );
            button(
                ui,
                IconButton::new(Icon::Minus, Command::ZoomOut.label()),
                Command::ZoomOut,
                actions,
            );
        };
        widgets::line(self.ui, size::ROW, controls, |ui| {
            ui.spacing_mut().item_spacing.x = 10.0;
            ui.add_space(space::S);
            widgets::icon(ui, Icon::ZoomIn, palette.muted);
            widgets::paragraph(ui, "Zoom", font::text(), palette.text);
        });
    }
}
