//! The assistant's panel: a welcome or the thread, and under it the composer or a confirmation.

use agent::Command;
use agent::view::AgentView;
use agent_panel::Confirmation;
use agent_panel::theme::{Palette, font, space};
use agent_panel::widgets::{Field, Icon, line, paint_icon, paragraph};
use egui::{Frame, Margin, Rect, ScrollArea, Sense, StrokeKind, TextEdit, Ui, Vec2, vec2};

use super::controls::{self, Fill, TARGET, disc};
use super::keyboard;
use super::thread::Thread;
use super::{Action, CORNER, region};
use crate::kiosk::file::Brand;

const LONGEST_MESSAGE: usize = 1000;

#[derive(Default)]
pub struct Chat {
    draft: String,
    thread: Thread,
    confirmation: Confirmation,
    /// Of the confirmation, as last laid out.
    card_height: f32,
    /// The number of messages sent. Each gives the thread a new scroll position, at its end.
    sent: usize,
}

impl Chat {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        brand: &Brand,
        view: &AgentView,
        keyboard_open: &mut bool,
        out: &mut Vec<Action>,
    ) {
        let (panel, palette) = (ui.max_rect(), Palette::of(ui));
        ui.painter().rect(
            panel,
            CORNER,
            palette.panel,
            (1.0, palette.border),
            StrokeKind::Inside,
        );
        self.confirmation.guard_keys(ui);

        let inner = panel.shrink(space::M);
        let dock_height = if view.cards.is_empty() {
            TARGET
        } else {
            self.card_height
        };
        let (above, dock) = inner.split_top_bottom_at_y(inner.bottom() - dock_height);
        let list = ScrollArea::vertical()
            .auto_shrink(false)
            .min_scrolled_height(0.0)
            .content_margin(Margin::same(4));
        let list_ui = &mut region(
            ui,
            "thread",
            above.with_max_y((above.bottom() - space::S).max(above.top())),
        );
        if view.thread.is_empty() {
            list.show(list_ui, |ui| welcome(ui, brand, out));
        } else {
            let list = list
                .id_salt((self.sent, view.cards.len()))
                .stick_to_bottom(true);
            list.show(list_ui, |ui| self.thread.show(ui, view, out));
        }

        let dock_ui = &mut region(ui, "dock", Rect::from_min_size(dock.min, inner.size()));
        if !view.cards.is_empty() {
            dock_ui.spacing_mut().interact_size.y = TARGET;
        }
        out.extend(
            self.confirmation
                .ask(dock_ui, &view.cards, inner.height())
                .into_iter()
                .map(Action::Tell),
        );
        if view.cards.is_empty() {
            self.composer(dock_ui, view.busy, keyboard_open, out);
        } else if (dock_ui.min_rect().height() - self.card_height).abs() > 0.5 {
            self.card_height = dock_ui.min_rect().height();
            ui.request_repaint();
        }
    }

    fn composer(
        &mut self,
        ui: &mut Ui,
        busy: bool,
        keyboard_open: &mut bool,
        out: &mut Vec<Action>,
    ) {
        let has_text = !self.draft.trim().is_empty();
        let (mut tapped, mut entered) = (false, false);
        let button = |ui: &mut Ui| {
            if busy && !has_text {
                out.extend(
                    disc(ui, Icon::Square, "Stop", Fill::Raised)
                        .clicked()
                        .then_some(Action::Tell(Command::Stop)),
                );
            } else {
                tapped = disc(ui, Icon::ArrowUp, "Send", Fill::Accent).clicked();
            }
        };
        line(ui, TARGET, button, |ui| {
            let palette = Palette::of(ui);
            let frame = Frame::new()
                .fill(palette.raised)
                .corner_radius(TARGET / 2.0)
                .inner_margin(Margin::symmetric(16, 13));
            let edit = TextEdit::singleline(&mut self.draft)
                .id(egui::Id::unique("composer"))
                .char_limit(LONGEST_MESSAGE);
            let field = ui.add(
                edit.font(font::regular(15.0))
                    .hint_text("Ask me anything…")
                    .frame(frame)
                    .desired_width(f32::INFINITY),
            );
            let outline = if field.has_focus() {
                (1.5, palette.accent)
            } else {
                (1.0, palette.muted.gamma_multiply(0.5))
            };
            ui.painter()
                .rect_stroke(field.rect, TARGET / 2.0, outline, StrokeKind::Inside);
            *keyboard_open |= field.clicked();
            entered = Field::submitted(&field);
        });
        if tapped || entered {
            *keyboard_open = false;
            if !self.draft.trim().is_empty() {
                self.sent += 1;
                out.push(Action::Say(std::mem::take(&mut self.draft).trim().into()));
            }
        }
    }
}

fn welcome(ui: &mut Ui, brand: &Brand, out: &mut Vec<Action>) {
    let palette = Palette::of(ui);
    if ui.clip_rect().height() > 2.3 * keyboard::HEIGHT {
        ui.add_space(space::M);
        let (_, tile) = ui.allocate_space(Vec2::splat(48.0));
        ui.painter().rect_filled(tile, 16.0, palette.accent);
        paint_icon(
            ui.painter(),
            tile.center(),
            Icon::Sparkles,
            24.0,
            palette.on_accent,
        );
        ui.add_space(space::XS);
    }
    let text = brand
        .welcome
        .as_deref()
        .unwrap_or("How can I help?\nAsk in your own words, and I will work the page for you.")
        .trim();
    let (heading, rest) = text.split_once('\n').unwrap_or((text, ""));
    paragraph(ui, heading.trim(), font::semibold(22.0), palette.text);
    if !rest.is_empty() {
        ui.add_space(-space::XS);
        paragraph(ui, rest.trim(), font::body(), palette.muted);
    }
    ui.add_space(space::S);
    for prompt in &brand.prompts {
        if suggestion(ui, prompt) {
            out.push(Action::Say(prompt.clone()));
        }
    }
}

fn suggestion(ui: &mut Ui, prompt: &str) -> bool {
    let (palette, width) = (Palette::of(ui), ui.available_width());
    let text = ui.painter().layout(
        prompt.into(),
        font::medium(14.0),
        palette.text,
        width - 56.0,
    );
    let (rect, response) = ui.allocate_exact_size(
        vec2(width, (text.size().y + 24.0).max(TARGET)),
        Sense::click(),
    );
    controls::body(ui, &response, prompt, Fill::Raised, 12.0);
    paint_icon(
        ui.painter(),
        rect.right_center() - vec2(22.0, 0.0),
        Icon::ArrowRight,
        16.0,
        palette.accent,
    );
    ui.painter().galley(
        rect.left_center() + vec2(14.0, -text.size().y / 2.0),
        text,
        palette.text,
    );
    response.clicked()
}
