//! The latest calls by every caller, the newest first.

use agent::Command;
use agent::protocol::{CallRecord, CallState, Caller};
use egui::Ui;
use webmcp::CallId;

use super::{Detail, call_row};
use crate::lazy_list::LazyList;
use crate::sidebar::{Inputs, Requests};
use crate::theme::{size, space};
use crate::widgets::{Button, Icon, card, empty_state};

#[derive(Default)]
pub struct CallLog {
    list: LazyList,
    open: Option<(CallId, Detail)>,
}

impl CallLog {
    pub fn show(&mut self, ui: &mut Ui, inputs: &Inputs, out: &mut Requests) {
        let log = &inputs.agent.log;
        self.list.show(ui, "calls", false, |rows| {
            if log.is_empty() {
                rows.add("empty", 0.0, |ui| {
                    let text = "Every tool call shows up here, whether you, the model or the \
                                page itself makes it.";
                    empty_state(ui, Icon::Activity, "No calls yet", text, |_| {});
                });
            }
            for call in log.iter().rev() {
                rows.add(call.id, size::ROW + 2.0, |ui| {
                    entry(ui, call, &mut self.open, out);
                });
                rows.gap(space::XS);
            }
        });
    }
}

fn entry(ui: &mut Ui, call: &CallRecord, open: &mut Option<(CallId, Detail)>, out: &mut Requests) {
    let caller = match call.caller {
        Caller::Model => "by the model",
        Caller::Person => "by you",
        Caller::CommandLine => "by a command",
        Caller::McpClient => "by an MCP client",
        Caller::Page => "by the page",
    };
    card(ui)
        .inner_margin(0)
        .corner_radius(space::S)
        .show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let is_open = open.as_ref().is_some_and(|(id, _)| *id == call.id);
            if call_row(ui, call, caller, is_open).clicked() {
                *open = (!is_open).then(|| (call.id, Detail::default()));
            }
            let Some((_, detail)) = open.as_mut().filter(|(id, _)| *id == call.id) else {
                return;
            };
            detail.show(ui, call);
            // A call that was run by hand can outlast its tool's place in the list.
            let can_cancel = call.caller == Caller::Person && call.state == CallState::Running;
            if can_cancel && ui.add(Button::plain("Cancel").icon(Icon::X)).clicked() {
                out.send(Command::CancelCall(call.id));
            }
        });
}
