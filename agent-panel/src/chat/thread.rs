//! The messages and calls of the open chat.

use std::collections::HashMap;

use agent::Command;
use agent::protocol::{CallRecord, Entry, Notice};
use agent::store::ChatId;
use agent::view::AgentView;
use egui::text::LayoutJob;
use egui::{Align, Frame, Label, Layout, Rect, TextFormat, Ui, Vec2, vec2};
use webmcp::Status;

use super::welcome;
use crate::calls::{Detail, call_row};
use crate::lazy_list::{LazyList, Rows};
use crate::markdown::{self, Block};
use crate::per_page::PerPage;
use crate::sidebar::{Inputs, Requests};
use crate::theme::{Palette, font, size, space};
use crate::widgets::{Button, Excerpt, Icon, IconButton, caption, card, line, notice, working};
use crate::{saved_test, wording};

/// A longer message from the user is folded.
const BUBBLE_BYTES: usize = 2000;

#[derive(Default)]
pub struct Thread {
    chat: Option<ChatId>,
    list: LazyList,
    entries: Entries,
    prompts: PerPage<Vec<String>>,
}

/// What is kept about entries between frames, by their place in the thread.
#[derive(Default)]
struct Entries {
    /// With the length of the text that was parsed. A reply only grows.
    replies: HashMap<usize, (usize, Vec<Block>)>,
    unfolded: HashMap<usize, Detail>,
}

impl Thread {
    /// Scrolls to the end, and stays there as the thread grows.
    pub fn follow(&mut self) {
        self.list.jump_to_end();
    }

    pub fn show(&mut self, ui: &mut Ui, inputs: &Inputs, out: &mut Requests) {
        let agent = inputs.agent;
        if self.chat != agent.chat {
            *self = Self {
                chat: agent.chat,
                ..Self::default()
            };
            self.follow();
        }
        let whole = ui.max_rect();
        if agent.thread.is_empty() && !agent.busy {
            self.follow();
            return LazyList::default().show(ui, "welcome", false, |rows| {
                rows.add("welcome", whole.height(), |ui| {
                    let prompts = self.prompts.get(inputs.page, agent::suggest::prompts);
                    welcome::show(ui, inputs, prompts, out)
                });
            });
        }

        if agent.cards.is_empty() {
            self.list.page_by_keys(ui);
        }
        let unfolded = self.entries.unfolded.len();
        self.list.show(ui, "thread", true, |rows| {
            self.entries.add_to(rows, agent, out);
            add_ending(rows, agent, out);
        });
        if self.entries.unfolded.len() > unfolded {
            // The reader wants to see the call, not the end of the thread.
            self.list.stay();
        }
        if !self.list.is_at_end() && jump_button(ui, whole) {
            self.follow();
        }
    }
}

impl Entries {
    fn add_to(&mut self, rows: &mut Rows, agent: &AgentView, out: &mut Requests) {
        rows.each(agent.thread.len(), 60.0, |rows, index| {
            let entry = &agent.thread[index];
            rows.gap(match (agent.thread[..index].last(), entry) {
                (None, _) | (Some(Entry::Call(_)), Entry::Call(_)) => space::XS,
                (_, Entry::User(_)) => space::XL,
                _ => space::M,
            });
            let key = (agent.chat, index);
            match entry {
                Entry::User(text) => rows.add(key, 39.0, |ui| bubble(ui, text)),
                Entry::Reply(text) => {
                    let blocks = self.blocks(index, text);
                    for (place, block) in blocks.iter().enumerate() {
                        if place > 0 {
                            rows.gap(block.gap_after(&blocks[place - 1]));
                        }
                        rows.add((key, place), 2.0 * font::BODY_LINE, |ui| block.show(ui));
                    }
                }
                Entry::Call(call) => {
                    rows.add(key, size::ROW + 2.0, |ui| self.call(ui, index, call))
                }
                Entry::Notice(said) => rows.add(key, 19.0, |ui| {
                    let is_last = index + 1 == agent.thread.len() && !agent.busy;
                    show_notice(ui, said, is_last, out);
                }),
            }
        });
    }

    fn blocks(&mut self, index: usize, text: &str) -> &[Block] {
        let (parsed, blocks) = self.replies.entry(index).or_default();
        if *parsed != text.len() {
            (*parsed, *blocks) = (text.len(), markdown::parse(text));
        }
        blocks
    }

    fn call(&mut self, ui: &mut Ui, index: usize, call: &CallRecord) {
        let frame = card(ui).inner_margin(0).corner_radius(space::S);
        frame.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let site = call.origin.as_ref().map_or("", wording::site);
            let open = self.unfolded.contains_key(&index);
            if call_row(ui, call, site, open).clicked() && self.unfolded.remove(&index).is_none() {
                self.unfolded.insert(index, Detail::default());
            }
            if let Some(detail) = self.unfolded.get_mut(&index) {
                detail.show(ui, call);
            }
        });
    }
}

/// What follows the last entry: a sign of life, the messages that wait, and the token count.
fn add_ending(rows: &mut Rows, agent: &AgentView, out: &mut Requests) {
    if is_thinking(agent) {
        rows.gap(space::M);
        rows.add("thinking", 19.0, |ui| working(ui, "Thinking…"));
    }
    for (place, text) in agent.queued.iter().enumerate() {
        rows.gap(space::M);
        rows.add(("queued", place), 60.0, |ui| {
            ui.multiply_opacity(0.7);
            ui.spacing_mut().item_spacing.y = space::XS;
            bubble(ui, text);
            ui.with_layout(Layout::top_down(Align::Max), |ui| caption(ui, "Queued"));
        });
    }
    if !agent.busy {
        rows.gap(space::S);
        rows.add("footer", 20.0, |ui| footer(ui, agent, out));
    }
    rows.gap(space::XS);
}

/// Whether the turn waits for the model, and nothing else in the thread shows it.
fn is_thinking(agent: &AgentView) -> bool {
    let shows_progress = match agent.thread.last() {
        Some(Entry::Reply(_)) => true,
        Some(Entry::Call(call)) => {
            (call.outcome()).is_none_or(|it| it.status == Status::AwaitingUser)
        }
        _ => false,
    };
    agent.busy && agent.cards.is_empty() && !shows_progress
}

fn footer(ui: &mut Ui, agent: &AgentView, out: &mut Requests) {
    let tokens = |ui: &mut Ui| {
        let [input, output] = [agent.usage.input, agent.usage.output].map(wording::grouped);
        if agent.usage != Default::default() {
            caption(ui, &format!("{input} tokens in · {output} out"));
        }
    };
    line(ui, 20.0, tokens, |ui| {
        if let Some(Entry::Reply(text)) = agent.thread.last()
            && (ui.add(IconButton::new(Icon::Copy, "Copy reply").small())).clicked()
        {
            ui.copy_text(text.clone());
        }
        let save = IconButton::new(Icon::FlaskConical, "Save this chat as a test");
        if ui.add(save.small()).clicked() {
            out.errand(saved_test::of_chat(&agent.thread));
        }
    });
}

fn bubble(ui: &mut Ui, text: &str) {
    let palette = Palette::of(ui);
    let frame = Frame::new()
        .fill(Palette::tint(palette.accent))
        .corner_radius(14)
        .inner_margin(vec2(space::M, space::S));
    if text.len() > BUBBLE_BYTES {
        frame.show(ui, |ui| Excerpt::prose(text, palette.text).show(ui));
        return;
    }
    let format = TextFormat {
        line_height: Some(font::BODY_LINE),
        valign: Align::Center,
        ..TextFormat::simple(font::body(), palette.text)
    };
    let mut job = LayoutJob::simple_format(text.into(), format);
    job.wrap.max_width = ui.available_width() - 2.0 * space::M - space::XL;
    let galley = ui.painter().layout_job(job);
    ui.with_layout(Layout::top_down(Align::Max), |ui| {
        frame.show(ui, |ui| ui.add(Label::new(galley).selectable(true)));
    });
}

fn show_notice(ui: &mut Ui, said: &Notice, is_last: bool, out: &mut Requests) {
    let palette = Palette::of(ui);
    let (icon, color) = match said {
        Notice::Failed(_) => (Icon::CircleAlert, palette.error),
        Notice::Stopped => (Icon::CircleStop, palette.muted),
        Notice::StepCap(_) | Notice::CutOff => (Icon::CirclePause, palette.muted),
        Notice::Retrying { .. } => (Icon::RotateCw, palette.muted),
        Notice::FormSubmitted => (Icon::CircleCheck, palette.muted),
        Notice::Trimmed | Notice::SetAside { .. } => (Icon::Info, palette.muted),
    };
    notice(ui, icon, color, &wording::line(&said.to_string(), 600));
    if let Some(label) = said.resume_label().filter(|_| is_last) {
        let icon = match said {
            Notice::Failed(_) => Icon::RotateCw,
            _ => Icon::Play,
        };
        if ui.add(Button::outlined(label).icon(icon)).clicked() {
            out.send(Command::Resume);
        }
    }
}

/// Floats over the foot of the thread.
fn jump_button(ui: &mut Ui, thread: Rect) -> bool {
    let palette = Palette::of(ui);
    let center = thread.center_bottom() - vec2(0.0, 24.0);
    let spot = Rect::from_center_size(center, Vec2::splat(size::CONTROL));
    ui.painter().add(palette.popup_shadow().as_shape(spot, 14));
    let button = IconButton::new(Icon::ArrowDown, "Jump to the latest");
    ui.place(spot, button.primary()).clicked()
}
