//! The tools that the model may call unasked.

use agent::Command;
use agent::store::Grant;
use egui::{Margin, Ui};

use crate::lazy_list::Rows;
use crate::sidebar::Requests;
use crate::theme::{Palette, font, space};
use crate::widgets::{Button, caption, card, line, paragraph, section};
use crate::wording;

pub fn add_to(rows: &mut Rows, grants: &[Grant], out: &mut Requests) {
    rows.add("grants", 60.0, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        section(ui, "Always allowed");
        let text = match grants {
            [] => "Nothing yet. Tools that you allow “Always on this site” are listed here.",
            _ => "These run unasked, until the site changes them.",
        };
        caption(ui, text);
    });
    rows.gap(space::S);
    for grant in grants {
        rows.add((&grant.origin, &grant.tool), 54.0, |ui| {
            entry(ui, grant, out)
        });
        rows.gap(6.0);
    }
}

fn entry(ui: &mut Ui, grant: &Grant, out: &mut Requests) {
    let tool = wording::line(&grant.tool, 128);
    let revoke = |ui: &mut Ui| {
        let button = ui.add(Button::outlined("Revoke"));
        let name = format!("Revoke {tool} on {}", grant.origin);
        if button.accessible_name(name).clicked() {
            out.send(Command::RevokeGrant(grant.clone()));
        }
    };
    card(ui)
        .inner_margin(Margin::symmetric(12, 8))
        .show(ui, |ui| {
            line(ui, 34.0, revoke, |ui| {
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    paragraph(ui, &tool, font::code(), Palette::of(ui).text);
                    caption(ui, &grant.origin);
                });
            });
        });
}
