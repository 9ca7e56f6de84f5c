//! A tool's name, description and hints.

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align, Color32, FontId, Frame, Label, Margin, PointerButton, Response, Role, Sense, TextFormat,
    Ui, UiBuilder, WidgetInfo, vec2,
};
use qa::lint::Finding;
use webmcp::{Tool, ToolKind};

use super::lint;
use crate::theme::{Palette, font, radius, size, space};
use crate::widgets::{Chip, Icon, chevron, elided, focus_ring, interaction_fill};
use crate::wording;

/// The part of a tool that is clicked to unfold it. Unfolded, it leaves out the description.
pub fn show(ui: &mut Ui, tool: &Tool, findings: &[Finding], open: bool) -> Response {
    let palette = Palette::of(ui);
    let name = wording::line(&tool.definition.name, 128);
    let fill = ui.painter().add(egui::Shape::Noop);
    let shown = ui.scope_builder(UiBuilder::new().sense(Sense::click()), |ui| {
        Frame::new()
            .inner_margin(Margin::symmetric(12, 10))
            .show(ui, |ui| {
                ui.take_available_width();
                ui.spacing_mut().item_spacing = vec2(space::XS, space::XS);
                let room = ui.available_width() - size::ICON;
                let title = elided(ui, &name, FontId::monospace(13.0), palette.text, room);
                ui.add(Label::new(title).show_tooltip_when_elided(false));
                if !open && !tool.definition.description.is_empty() {
                    summary(ui, &tool.definition.description);
                }
                let count = wording::count(findings.len(), "finding");
                let mut hints = hints(tool, palette);
                if let Some(gravest) = findings.first() {
                    let (icon, color) = lint::mark(gravest.severity, palette);
                    hints.push((icon, color, &count));
                }
                if !hints.is_empty() {
                    ui.add_space(2.0);
                    ui.spacing_mut().interact_size.y = size::CHIP;
                    ui.horizontal_wrapped(|ui| {
                        for (icon, color, label) in hints {
                            ui.add(Chip::new(label).icon(icon).color(color));
                        }
                    });
                }
            });
    });
    let response = shown.response;
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Tool {name}")));
    let corners = radius::CARD - 1.0;
    let color = interaction_fill(ui, &response).gamma_multiply(if open { 0.0 } else { 0.5 });
    (ui.painter()).set(
        fill,
        egui::Shape::rect_filled(response.rect, corners, color),
    );
    chevron(
        ui,
        &response,
        response.rect.right_top() + vec2(-16.0, 19.0),
        open,
    );
    // After a click, Tab goes on from here into the form. That needs no ring.
    let clicked = response.clicked_by(PointerButton::Primary);
    if clicked {
        response.request_focus();
    }
    let had_click = ui.data(|data| data.get_temp(response.id)) == Some(true);
    let by_click = clicked || (had_click && response.has_focus());
    ui.data_mut(|data| data.insert_temp(response.id, by_click));
    if !by_click {
        focus_ring(ui, &response, corners);
    }
    response
}

fn summary(ui: &mut Ui, description: &str) {
    let format = TextFormat {
        line_height: Some(18.0),
        valign: Align::Center,
        ..TextFormat::simple(font::text(), Palette::of(ui).muted)
    };
    let mut job = LayoutJob::simple_format(wording::line(description, 240), format);
    job.wrap = TextWrapping {
        max_rows: 2,
        ..TextWrapping::wrap_at_width(ui.available_width())
    };
    let galley = ui.painter().layout_job(job);
    ui.add(Label::new(galley).show_tooltip_when_elided(false));
}

fn hints(tool: &Tool, palette: &Palette) -> Vec<(Icon, Color32, &'static str)> {
    let hints = tool.definition.hints();
    let form = match tool.kind {
        ToolKind::Script => None,
        ToolKind::AutoSubmitForm => Some("Form, submits itself"),
        ToolKind::WaitingForm | ToolKind::PlainForm => Some("Form, you submit"),
    };
    let all = [
        (hints.consequential_hint).then_some((Icon::ShieldAlert, palette.warning, "Consequential")),
        (hints.read_only_hint).then_some((Icon::Eye, palette.accent, "Read-only")),
        (hints.untrusted_content_hint).then_some((Icon::Quote, palette.muted, "Untrusted content")),
        form.map(|label| (Icon::TextCursorInput, palette.muted, label)),
        (hints.debugging).then_some((Icon::Bug, palette.muted, "Debugging")),
    ];
    all.into_iter().flatten().collect()
}
