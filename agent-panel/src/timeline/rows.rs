//! One moment of the timeline, and what can be done with a call.

use std::sync::Arc;
use std::time::SystemTime;

use agent::Command;
use agent::protocol::{CallRecord, CallState, Caller};
use egui::{Frame, Margin, Rect, Role, Sense, Ui, WidgetInfo, vec2};
use jiff::ZonedDateTime;
use webmcp::{CallId, Change, PageSummary, Tool, ToolEvent};

use super::{Call, command};
use crate::calls::{Detail, call_row};
use crate::lazy_list::reveal;
use crate::per_page::PerPage;
use crate::sidebar::{Inputs, Requests};
use crate::theme::{Palette, font, size, space};
use crate::widgets::{
    Button, Icon, IconButton, caption, card, elided, line, paint_elided, paint_icon,
};
use crate::{saved_test, wording};

pub const TOOL_HEIGHT: f32 = 22.0;

pub fn caller(caller: Caller) -> &'static str {
    match caller {
        Caller::Model => "by the model",
        Caller::Person => "by you",
        Caller::CommandLine => "by a command",
        Caller::McpClient => "by an MCP client",
        Caller::Page => "by the page",
    }
}

pub fn change(change: Change) -> &'static str {
    match change {
        Change::Registered => "registered",
        Change::Unregistered => "unregistered",
        Change::Lost => "lost",
    }
}

/// The time of day, above what happened then.
pub fn clock(ui: &mut Ui, time: SystemTime) {
    if let Ok(time) = ZonedDateTime::try_from(time) {
        caption(ui, &time.strftime("%H:%M:%S").to_string());
    }
}

pub fn tool_event(ui: &mut Ui, event: &ToolEvent) {
    let palette = Palette::of(ui);
    let (icon, color, words) = match event.change {
        Change::Registered => (Icon::Plus, palette.accent, "registered"),
        Change::Unregistered => (Icon::Minus, palette.muted, "unregistered"),
        Change::Lost => (Icon::Minus, palette.muted, "went with its page"),
    };
    let name = wording::line(&event.name, 128);
    let response = ui.allocate_response(vec2(ui.available_width(), TOOL_HEIGHT), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{name} {words}")));
    let rect = response.rect;
    paint_icon(
        ui.painter(),
        rect.left_center() + vec2(17.0, 0.0),
        icon,
        size::SMALL_ICON,
        color,
    );
    let aside = elided(ui, words, font::caption(), palette.muted, rect.width());
    let room = rect.left() + 33.0..=rect.right() - aside.size().x - space::S;
    let room = Rect::from_x_y_ranges(room, rect.y_range());
    let taken = paint_elided(ui, room, &name, font::code(), palette.text);
    let rest = rect.with_min_x(taken.right() + space::S - 1.0);
    paint_elided(ui, rest, words, font::caption(), palette.muted);
    response.on_hover_text(wording::origin(&event.origin));
}

/// The one call that is unfolded.
pub struct Unfolded {
    call: CallId,
    detail: Detail,
    command: Option<String>,
    /// The tool that would run again.
    tool: PerPage<Option<Arc<Tool>>>,
}

/// Returns whether it was clicked.
pub fn call(
    ui: &mut Ui,
    call: &Call,
    unfolded: &mut Option<Unfolded>,
    inputs: &Inputs,
    out: &mut Requests,
) -> bool {
    let record = &call.record;
    let frame = card(ui).inner_margin(0).corner_radius(space::S);
    let shown = frame.show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let is_open = unfolded.as_ref().is_some_and(|it| it.call == record.id);
        let clicked = call_row(ui, record, caller(record.caller), is_open).clicked();
        if clicked {
            *unfolded = (!is_open).then(|| Unfolded {
                call: record.id,
                detail: Detail::default(),
                command: command::of(call),
                tool: PerPage::default(),
            });
        }
        if let Some(unfolded) = unfolded.as_mut().filter(|it| it.call == record.id) {
            unfolded.detail.show(ui, record);
            let margin = Margin {
                top: 0,
                ..Margin::same(space::S as i8)
            };
            (Frame::new().inner_margin(margin))
                .show(ui, |ui| unfolded.actions(ui, record, inputs, out));
        }
        clicked
    });
    if shown.inner {
        reveal(ui, shown.response.rect);
    }
    shown.inner
}

impl Unfolded {
    fn actions(&mut self, ui: &mut Ui, call: &CallRecord, inputs: &Inputs, out: &mut Requests) {
        let tool = self.tool.get(inputs.page, |page| successor(call, page));
        let (mut save, mut command) = (false, None);
        let right = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let button = IconButton::new(Icon::FlaskConical, "Save this call as a test");
            let why = "Only a call that ran on a page can be a test";
            save = ui
                .add(button.disabled_if(!qa::eval::can_be_expected(call), why))
                .clicked();
            let button = IconButton::new(Icon::SquareTerminal, "Copy as a wrybill call command");
            let why = "Only a call to a page's tool, with JSON arguments, can be a command";
            if ui
                .add(button.disabled_if(self.command.is_none(), why))
                .clicked()
            {
                ui.copy_text(self.command.clone().unwrap_or_default());
            }
        };
        line(ui, size::CONTROL, right, |ui| {
            // A call that was run by hand can outlast its tool's place in the list.
            if call.caller == Caller::Person && call.state == CallState::Running {
                let cancel = ui.add(Button::outlined("Cancel").icon(Icon::X));
                command = cancel.clicked().then_some(Command::CancelCall(call.id));
                return;
            }
            let again = Button::outlined("Run again").icon(Icon::RotateCw);
            let why = "The page on show does not offer this tool";
            if ui.add(again.disabled_if(tool.is_none(), why)).clicked() {
                let input = call.arguments.to_string();
                command = tool.clone().map(|tool| Command::RunTool { tool, input });
            }
        });
        command.into_iter().for_each(|command| out.send(command));
        if save {
            out.errand(saved_test::of_calls([call]));
        }
    }
}

/// The registration that was called, or else one with its name and origin.
fn successor(call: &CallRecord, page: &PageSummary) -> Option<Arc<Tool>> {
    let (_, id) = call.registration?;
    let namesakes = page.tools().filter(|tool| {
        tool.definition.name == call.tool && Some(&tool.origin) == call.origin.as_ref()
    });
    namesakes.min_by_key(|tool| tool.id != id).cloned()
}
