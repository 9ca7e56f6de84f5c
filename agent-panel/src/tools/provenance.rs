//! Where a tool was registered.

use std::sync::Arc;

use egui::{Label, RichText, Ui};
use webmcp::{Provenance, Tool, ToolKind};

use crate::sidebar::{Errand, Requests};
use crate::theme::{Palette, font, size, space};
use crate::widgets::{Chip, Icon, IconButton, line, paint_icon};
use crate::wording;

pub fn show(ui: &mut Ui, tool: &Arc<Tool>, out: &mut Requests) {
    let palette = Palette::of(ui);
    let (icon, brief, whole) = match &tool.provenance {
        Provenance::Script { url, line, column } => {
            let url = wording::line(url, 1000);
            let path = url.split(['?', '#']).next().unwrap_or_default();
            let file = path
                .rsplit('/')
                .find(|it| !it.is_empty())
                .unwrap_or_default();
            (
                Icon::FileCode,
                format!("{file}:{line}"),
                format!("{url}:{line}:{column}"),
            )
        }
        Provenance::Form { path } => {
            let path = wording::line(path, 1000);
            let form = path.rsplit("> ").next().unwrap_or_default();
            (Icon::Code, form.into(), path.clone())
        }
        Provenance::Unknown => (
            Icon::FileCode,
            "A script with no address".into(),
            String::new(),
        ),
    };
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = space::XS;
        let copy = IconButton::new(Icon::Copy, "Copy where it was registered").small();
        if !whole.is_empty() && ui.add(copy).clicked() {
            ui.copy_text(whole.clone());
        }
        let show = Chip::new("Show on the page")
            .icon(Icon::Crosshair)
            .color(palette.accent);
        if tool.kind != ToolKind::Script && ui.add(show.clickable()).clicked() {
            out.errand(Errand::Highlight(tool.clone()));
        }
    };
    line(ui, size::CHIP, buttons, |ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        let (_, spot) = ui.allocate_space(egui::Vec2::splat(size::SMALL_ICON));
        paint_icon(
            ui.painter(),
            spot.center(),
            icon,
            size::SMALL_ICON,
            palette.muted,
        );
        let text = RichText::new(brief)
            .font(font::caption())
            .color(palette.muted);
        let label = ui.add(Label::new(text).truncate().show_tooltip_when_elided(false));
        if !whole.is_empty() {
            label.on_hover_text(format!("Registered at {whole}"));
        }
    });
}
