//! Picking among the values that a schema lists.

use egui::{Popup, PopupCloseBehavior, ScrollArea, Ui};
use serde_json::Value;

use super::form::Edit;
use super::shape::{Choice, brief};
use crate::search;
use crate::theme::{Palette, size, space};
use crate::widgets::{Chip, Field, Icon, chips, option_row};

/// More than this many are picked from a menu that can be searched.
const MAX_CHIPS: usize = 12;
const MENU_ROWS: f32 = 8.0;

pub fn one(ui: &mut Ui, name: &str, all: &[Choice], value: Option<&Value>) -> Option<Edit> {
    let picked = if all.len() <= MAX_CHIPS {
        tick(ui, name, all, |it| Some(it) == value)
    } else {
        menu(ui, name, all, value)
    };
    picked.map(|it| Edit::Set(it.clone()))
}

/// Whether ticks can show this list in full.
pub fn can_tick(all: &[Choice], items: &[Value]) -> bool {
    let is_ticked = |choice: &&Choice| items.contains(choice.value);
    all.len() <= MAX_CHIPS && all.iter().filter(is_ticked).count() == items.len()
}

pub fn several(ui: &mut Ui, name: &str, all: &[Choice], items: &[Value]) -> Option<Edit> {
    let picked = tick(ui, name, all, |it| items.contains(it))?;
    let others = items.iter().filter(|it| *it != picked);
    let added = (!items.contains(picked)).then_some(picked);
    Some(Edit::Set(others.chain(added).cloned().collect()))
}

fn tick<'a>(
    ui: &mut Ui,
    name: &str,
    all: &[Choice<'a>],
    is_on: impl Fn(&Value) -> bool,
) -> Option<&'a Value> {
    let mut picked = None;
    chips(ui, |ui| {
        for choice in all {
            let label = choice.label();
            let chip = ui.add(Chip::new(&label).selected(is_on(choice.value)));
            if chip.accessible_name(format!("{name}: {label}")).clicked() {
                picked = Some(choice.value);
            }
        }
    });
    picked
}

fn menu<'a>(
    ui: &mut Ui,
    name: &str,
    all: &[Choice<'a>],
    value: Option<&Value>,
) -> Option<&'a Value> {
    let current = all.iter().find(|it| Some(it.value) == value);
    let label = current.map(Choice::label).or(value.map(brief));
    let mut chip = Chip::new(label.as_deref().unwrap_or("Choose")).icon(Icon::ChevronsUpDown);
    if current.is_some() {
        chip = chip.color(Palette::of(ui).accent);
    }
    let chip = ui.add(chip.clickable());
    let chip = chip.accessible_name(format!("{name}: {}", label.as_deref().unwrap_or("choose")));
    let menu = Popup::menu(&chip).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let shown = menu.gap(space::XS).accessible_name(name).show(|ui| {
        ui.set_width(240.0);
        ui.spacing_mut().item_spacing.y = 2.0;
        let mut query: String = ui
            .data_mut(|it| it.remove_temp(chip.id))
            .unwrap_or_default();
        let field = ui.add(Field::new(&mut query, "Search the choices").icon(Icon::Search));
        if !Field::submitted(&field) && ui.memory(|it| it.focused().is_none_or(|it| it == chip.id))
        {
            field.request_focus();
        }
        let is_found = |it: &&Choice| query.is_empty() || search::finds(&query, [&*it.label()]);
        let found: Vec<_> = all.iter().filter(is_found).collect();
        let mut picked = found.first().filter(|_| Field::submitted(&field));
        let height = MENU_ROWS * size::CONTROL;
        let area = ScrollArea::vertical()
            .min_scrolled_height(height)
            .max_height(height);
        area.show_rows(ui, size::CONTROL, found.len(), |ui, shown| {
            for choice in &found[shown] {
                let label = choice.label();
                if option_row(ui, &label, &label, Some(choice.value) == value) {
                    picked = Some(choice);
                }
            }
        });
        if picked.is_some() {
            ui.close();
        } else {
            ui.data_mut(|data| data.insert_temp(chip.id, query));
        }
        picked.map(|choice| choice.value)
    });
    shown?.inner
}
