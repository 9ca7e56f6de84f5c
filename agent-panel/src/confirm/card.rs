//! Draws a confirmation. The browser's words come first, so that no page text can displace them.

use agent::protocol::{Caller, Card, Choice};

use egui::{FontId, Key, Response, Role, ScrollArea, Ui, vec2};

use super::arguments::Arguments;
use crate::theme::{Palette, font, space};
use crate::widgets::{self, Button, Icon, caption, line, notice, paragraph, quote};
use crate::wording;

/// Returns the button of each choice, Deny first.
pub fn show(
    ui: &mut Ui,
    card: &Card,
    arguments: &mut Arguments,
    waiting: usize,
    armed: bool,
    room: f32,
) -> Vec<(Choice, Response)> {
    let palette = Palette::of(ui);
    ui.accesskit_node_builder(ui.unique_id(), |node| {
        node.set_role(Role::AlertDialog);
        node.set_label("Confirmation");
    });
    let frame = widgets::card(ui)
        .stroke((1.0, palette.warning))
        .corner_radius(12)
        .shadow(palette.card_shadow());
    let shown = frame.show(ui, |ui| {
        heading(ui, card, waiting);
        let button_lines = card.choices.len().div_ceil(2) as f32;
        let below = button_lines * (ui.spacing().interact_size.y + space::S) + 60.0;
        let height = (room - ui.min_rect().height() - below).clamp(48.0, 380.0);
        if details(ui, card, arguments, height) {
            let text = "Not all of it is in view. Read on first.";
            notice(ui, Icon::ChevronsDown, palette.warning, text);
        }
        ui.add_space(space::XS);
        choices(ui, &card.choices, armed)
    });
    shown.inner
}

fn heading(ui: &mut Ui, card: &Card, waiting: usize) {
    let palette = Palette::of(ui);
    let count = |ui: &mut Ui| {
        if waiting > 1 {
            caption(ui, &format!("1 of {waiting}"));
        }
    };
    line(ui, 20.0, count, |ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        widgets::icon(ui, Icon::ShieldAlert, palette.warning);
        let title = match card.caller {
            Caller::Model => "The model wants to run",
            Caller::Person => "You are about to run",
            Caller::CommandLine => "A command wants to run",
            Caller::McpClient => "An MCP client wants to run",
            Caller::Page => "The page wants to run",
        };
        paragraph(ui, title, font::semibold(13.0), palette.warning);
    });
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let name = wording::line(&card.tool, 128);
        paragraph(ui, &name, FontId::monospace(15.0), palette.text);
        if let Some(origin) = &card.origin {
            // Wrapped, never elided: the end of a host says whose it is.
            let place = format!("on\u{A0}{}", wording::origin(origin));
            paragraph(ui, &place, font::chrome(), palette.text);
        }
    });
}

/// Returns whether any argument is folded, or below the visible part.
fn details(ui: &mut Ui, card: &Card, arguments: &mut Arguments, height: f32) -> bool {
    let area = ScrollArea::vertical()
        .max_height(height)
        .min_scrolled_height(height);
    ui.spacing_mut().scroll.floating_allocated_width = space::S;
    let shown = area.show(ui, |ui| {
        let presses = |key| ui.input(|input| input.num_presses(key)) as f32;
        let pages = presses(Key::PageUp) - presses(Key::PageDown);
        if pages != 0.0 {
            ui.scroll_with_delta(vec2(0.0, pages * height * 0.8));
        }
        let reasons: Vec<_> = card.reasons.iter().map(ToString::to_string).collect();
        paragraph(ui, &reasons.join(" "), font::text(), Palette::of(ui).muted);
        let folded = arguments.show(ui);
        let end = ui.min_rect().bottom();
        if !card.description.is_empty() {
            ui.spacing_mut().item_spacing.y = space::XS;
            paragraph(
                ui,
                "The site describes it as",
                font::medium(12.0),
                Palette::of(ui).muted,
            );
            quote(ui, &card.description);
        }
        (folded, end - ui.min_rect().top())
    });
    let (folded, arguments_end) = shown.inner;
    // Not tied to the scroll position, so that the card keeps its shape while it is read.
    folded || arguments_end > height + 1.0
}

/// Two to a line. The Allow choices take focus even before they are armed, so Tab is predictable.
fn choices(ui: &mut Ui, choices: &[Choice], armed: bool) -> Vec<(Choice, Response)> {
    let mut buttons = Vec::new();
    // Its ids must not depend on how much is shown above it.
    let builder = egui::UiBuilder::new().scope_id(ui.scope_id().with("choices"));
    ui.scope_builder(builder, |ui| {
        for pair in choices.chunks(2) {
            let gaps = (pair.len() - 1) as f32 * space::S;
            let width = (ui.available_width() - gaps) / pair.len() as f32;
            ui.horizontal(|ui| {
                for &choice in pair {
                    let (button, opacity) = match choice {
                        Choice::Deny => (Button::neutral(choice.label()), 1.0),
                        _ => (
                            Button::outlined(choice.label()),
                            if armed { 1.0 } else { 0.4 },
                        ),
                    };
                    ui.set_opacity(opacity);
                    buttons.push((choice, ui.add(button.width(width))));
                }
            });
        }
    });
    for (_, button) in buttons.iter().filter(|it| !armed && it.0 != Choice::Deny) {
        ui.accesskit_node_builder(button.id, |node| node.set_disabled());
    }
    buttons
}
