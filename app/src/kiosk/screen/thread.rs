//! The conversation, for someone who has never heard of tools or tokens.

use std::collections::HashMap;

use agent::Command;
use agent::protocol::{CallRecord, CallState, Entry, Notice};
use agent::text::one_line;
use agent::view::AgentView;
use agent_panel::markdown::{self, Block};
use agent_panel::theme::{Palette, font, space};
use agent_panel::widgets::{Icon, notice, working};
use egui::{Align, Frame, Layout, Ui, vec2};
use webmcp::Status;

use super::Action;
use super::controls::{Fill, pill};
use crate::kiosk::budget::{DAY_SPENT, VISIT_SPENT};

#[derive(Default)]
pub struct Thread {
    /// By place in the thread, with the length of the text that was parsed. A reply only grows.
    replies: HashMap<usize, (usize, Vec<Block>)>,
}

impl Thread {
    pub fn show(&mut self, ui: &mut Ui, view: &AgentView, out: &mut Vec<Action>) {
        for (index, entry) in view.thread.iter().enumerate() {
            ui.push_id(index, |ui| match entry {
                Entry::User(text) => bubble(ui, text),
                Entry::Reply(text) => self.reply(ui, index, text),
                Entry::Call(call) => step(ui, call),
                Entry::Notice(said) => {
                    explain(ui, said, index + 1 == view.thread.len() && !view.busy, out)
                }
            });
        }
        let shows_progress = match view.thread.last() {
            Some(Entry::Call(call)) => call.outcome().is_none(),
            last => matches!(last, Some(Entry::Reply(_))),
        };
        if view.busy && !shows_progress {
            working(ui, "Thinking…");
        }
        view.queued.iter().for_each(|text| bubble(ui, text));
    }

    fn reply(&mut self, ui: &mut Ui, index: usize, text: &str) {
        let (parsed, blocks) = self.replies.entry(index).or_default();
        if *parsed != text.len() {
            (*parsed, *blocks) = (text.len(), markdown::parse(text));
        }
        for (place, block) in blocks.iter().enumerate() {
            ui.push_id(place, |ui| block.show(ui));
        }
    }
}

fn bubble(ui: &mut Ui, text: &str) {
    let palette = Palette::of(ui);
    let text = ui.painter().layout(
        text.into(),
        font::medium(14.0),
        palette.on_accent,
        ui.available_width() - 60.0,
    );
    ui.add_space(space::XS);
    ui.with_layout(Layout::top_down(Align::Max), |ui| {
        let frame = Frame::new()
            .fill(palette.accent)
            .corner_radius(16)
            .inner_margin(vec2(14.0, 10.0));
        frame.show(ui, |ui| ui.label(text));
    });
    ui.add_space(space::XS);
}

fn step(ui: &mut Ui, call: &CallRecord) {
    let (palette, name) = (Palette::of(ui), in_words(&call.tool));
    let (icon, color, ending) = match call.outcome().map(|outcome| outcome.status) {
        None if call.state == CallState::Asking => {
            (Icon::Hand, palette.warning, ": please confirm")
        }
        None => return working(ui, &name),
        Some(Status::Completed) => (Icon::CircleCheck, palette.accent, ""),
        Some(Status::AwaitingUser) => (
            Icon::Hand,
            palette.warning,
            ": check the form, then send it",
        ),
        Some(Status::Denied | Status::Cancelled) => (Icon::Ban, palette.muted, ": stopped"),
        Some(Status::Unknown | Status::Timeout) => {
            (Icon::CircleHelp, palette.warning, ": no answer")
        }
        Some(Status::Failed | Status::Invalid) => (Icon::CircleX, palette.muted, ": did not work"),
    };
    notice(ui, icon, color, &format!("{name}{ending}"));
}

/// `add_to_cart` and `addToCart` both give "Add to cart".
fn in_words(tool: &str) -> String {
    use heck::ToSnakeCase;
    let mut words = one_line(tool.trim_start_matches("browser_"), 60)
        .to_snake_case()
        .replace('_', " ");
    if let Some(first) = words.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    words
}

/// A failure's real cause may name servers and keys, so it goes to the operator's log instead.
fn explain(ui: &mut Ui, said: &Notice, is_last: bool, out: &mut Vec<Action>) {
    let (text, remedy) = match said {
        Notice::Failed(cause) if [VISIT_SPENT, DAY_SPENT].contains(&cause.as_str()) => {
            (cause.as_str(), None)
        }
        Notice::Failed(_) => (
            "The assistant cannot be reached just now. You can still use the page.",
            Some("Try again"),
        ),
        Notice::Stopped => ("Stopped.", None),
        Notice::StepCap(_) | Notice::CutOff => ("Paused.", Some("Continue")),
        Notice::Retrying { .. }
        | Notice::Trimmed
        | Notice::FormSubmitted
        | Notice::SetAside { .. } => return,
    };
    notice(ui, Icon::Info, Palette::of(ui).muted, text);
    if remedy
        .is_some_and(|label| is_last && pill(ui, Icon::RotateCw, label, Fill::Raised).clicked())
    {
        out.push(Action::Tell(Command::Resume));
    }
}
