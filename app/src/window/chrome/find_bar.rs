//! Find in page.

use agent_panel::theme::{Palette, font, size, space};
use agent_panel::widgets::{self, Icon, IconButton};
use egui::{Align2, Area, Frame, Id, Key, Order, Rect, TextEdit, Ui, vec2};
use engine_glue::MOST_MATCHES;

use super::Scene;
use super::toolbar::button;
use crate::window::{Action, Command};

const WIDTH: f32 = 360.0;

#[derive(Default)]
pub struct FindBar {
    text: String,
    is_open: bool,
    opening: bool,
}

impl FindBar {
    pub fn open(&mut self) {
        (self.is_open, self.opening) = (true, true);
    }

    pub fn close(&mut self) {
        self.is_open = false;
    }

    pub fn show(&mut self, ui: &Ui, page: Rect, scene: &Scene, actions: &mut Vec<Action>) {
        let Some(tab) = scene.entry.tab().filter(|_| self.is_open) else {
            return;
        };
        let width = WIDTH.min(page.width() - 2.0 * space::L);
        let area = Area::new(Id::unique("find"))
            .order(Order::Middle)
            .fade_in(false)
            .sizing_pass(false)
            .default_size(vec2(width, size::ROW));
        area.fixed_pos(page.right_top() + vec2(-width - space::XL, space::S))
            .show(ui, |ui| {
                Frame::menu(ui.style()).show(ui, |ui| {
                    ui.spacing_mut().item_spacing.x = space::XS;
                    ui.horizontal(|ui| {
                        self.contents(ui, width, tab.view().facts().matches, actions)
                    });
                });
            });
    }

    fn contents(
        &mut self,
        ui: &mut Ui,
        width: f32,
        matches: Option<u32>,
        actions: &mut Vec<Action>,
    ) {
        let (palette, id) = (Palette::of(ui), Id::unique("find field"));
        let opening = !ui.is_sizing_pass() && std::mem::take(&mut self.opening);
        if opening {
            widgets::select_all(ui, id, &self.text);
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        ui.add_space(space::S);
        let field = TextEdit::singleline(&mut self.text)
            .id(id)
            .frame(Frame::NONE)
            .font(font::text())
            .align(Align2::LEFT_CENTER);
        let field = field
            .hint_text(Command::Find.label())
            .return_key(None)
            .desired_width(width - 190.0)
            .min_size(vec2(0.0, size::CONTROL));
        let field = ui.add(field).accessible_name(Command::Find.label());
        if opening || field.changed() {
            actions.push(Action::Find(self.text.clone()));
        }
        if field.has_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            actions.push(
                if ui.input(|input| input.modifiers.shift) {
                    Command::FindPrevious
                } else {
                    Command::FindNext
                }
                .into(),
            );
        }

        let (count, color) = match matches.filter(|_| !self.text.is_empty()) {
            None => (String::new(), palette.muted),
            Some(0) => ("None found".into(), palette.error),
            Some(count @ ..MOST_MATCHES) => (format!("{count} found"), palette.muted),
            Some(_) => (format!("{MOST_MATCHES}+"), palette.muted),
        };
        ui.add_sized(vec2(72.0, size::CONTROL), |ui: &mut Ui| {
            widgets::paragraph(ui, &count, font::caption(), color)
        });
        for (icon, command) in [
            (Icon::ChevronUp, Command::FindPrevious),
            (Icon::ChevronDown, Command::FindNext),
        ] {
            button(ui, IconButton::new(icon, command.label()), command, actions);
        }
        let escaped = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape));
        if ui
            .add(IconButton::new(Icon::X, "Close").shortcut("Escape"))
            .clicked()
            || escaped
        {
            self.close();
            actions.extend([Action::Find(String::new()), Action::FocusPage]);
        }
    }
}
