//! An unfolded tool, which can be run by hand.

use std::sync::Arc;

use agent::Command;
use agent::protocol::{CallRecord, CallState};
use egui::{Context, Frame, Key, Margin, Modifiers, Ui, Vec2};
use qa::lint::{Finding, result_findings};
use webmcp::{CallId, PageSummary, Status, Tool, ToolId};

use super::{lint, provenance};
use crate::arguments::Arguments;
use crate::calls::{Detail, Standing};
use crate::later::{Later, is_small};
use crate::lazy_list::{reveal, when_near};
use crate::sidebar::{Inputs, Requests};
use crate::theme::{Palette, font, size, space};
use crate::widgets::{
    Button, Icon, IconButton, caption, line, notice, paragraph, quote, rule, tinted,
};
use crate::wording;

const FAULTS_LISTED: usize = 3;

pub struct Runner {
    /// The latest registration under this name in this document.
    tool: Arc<Tool>,
    is_offered: bool,
    arguments: Arguments,
    /// Run was pressed, and nothing was sent because the arguments break the schema.
    held_back: bool,
    /// The registration that was last run from here.
    ran: Option<ToolId>,
    result: Detail,
    /// What lint says of the result of this call.
    verdict: Option<(CallId, Later<Vec<Finding>>)>,
    /// The call, and whether it had ended, when the answer was last scrolled into view.
    revealed: Option<(CallId, bool)>,
}

impl Runner {
    pub fn new(ctx: &Context, tool: &Arc<Tool>) -> Self {
        Self {
            tool: tool.clone(),
            is_offered: true,
            arguments: Arguments::new(ctx, tool),
            held_back: false,
            ran: None,
            result: Detail::default(),
            verdict: None,
            revealed: None,
        }
    }

    pub fn tool(&self) -> Arc<Tool> {
        self.tool.clone()
    }

    pub fn has_run(&self) -> bool {
        self.ran.is_some()
    }

    pub fn is_for(&self, tool: &Tool) -> bool {
        self.tool.document == tool.document && self.tool.definition.name == tool.definition.name
    }

    pub fn is_offered(&self) -> bool {
        self.is_offered
    }

    /// Follows the tool when the page registers it again.
    pub fn rejoin(&mut self, ctx: &Context, page: &PageSummary) {
        let current = page.tools().find(|tool| self.is_for(tool));
        self.is_offered = current.is_some();
        if let Some(tool) = current.filter(|tool| tool.id != self.tool.id) {
            self.tool = tool.clone();
            self.arguments.follow(ctx, tool);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, inputs: &Inputs, findings: &[Finding], out: &mut Requests) {
        let last = inputs.agent.last_run(self.ran.unwrap_or(self.tool.id));
        let margin = Margin {
            top: 0,
            ..Margin::same(space::M as i8)
        };
        Frame::new().inner_margin(margin).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = space::S;
            let mut entered = false;
            if self.is_offered {
                if !self.tool.definition.description.is_empty() {
                    quote(ui, &self.tool.definition.description);
                }
                provenance::show(ui, &self.tool, out);
                self.arguments.show(ui, self.held_back);
                self.held_back &= !self.arguments.faults().is_empty();
                entered = holds_keyboard(ui)
                    && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Enter));
            } else {
                let text = "The page no longer offers this tool.";
                notice(ui, Icon::Info, Palette::of(ui).muted, text);
            }
            let top = ui.cursor().top();
            let run = self.controls(ui, last, out) || (entered && !last.is_some_and(is_pending));
            if run {
                self.held_back = !self.arguments.faults().is_empty();
                if !self.held_back {
                    self.send(out, |tool, input| Command::RunTool { tool, input });
                }
                ui.request_repaint();
            }
            if self.held_back && self.is_offered {
                self.offer_to_send_anyway(ui, out);
            } else if let Some(call) = last {
                ui.push_id(call.id, |ui| self.result.show_outcome(ui, call));
                self.judge_result(ui, call, inputs.page);
            }
            let progress = last.map(|call| (call.id, call.outcome().is_some()));
            let is_news = std::mem::replace(&mut self.revealed, progress) != progress;
            if run || (is_news && self.has_run()) {
                reveal(ui, ui.min_rect().with_min_y(top));
            }
            if !findings.is_empty() {
                rule(ui);
            }
            for (place, finding) in findings.iter().enumerate() {
                when_near(ui, place, 70.0, |ui| {
                    lint::show(ui, finding, finding.place.part.as_deref())
                });
            }
        });
    }

    /// Returns whether Run was pressed.
    fn controls(&self, ui: &mut Ui, last: Option<&CallRecord>, out: &mut Requests) -> bool {
        let mut run = false;
        ui.horizontal(|ui| {
            if let Some(call) = last.filter(|call| is_pending(call)) {
                if ui.add(Button::outlined("Cancel").icon(Icon::X)).clicked() {
                    out.send(Command::CancelCall(call.id));
                }
            } else if self.is_offered {
                let button = Button::primary("Run").icon(Icon::Play);
                let not_json = self.arguments.text().is_none();
                let button = ui.add(button.disabled_if(not_json, "The arguments are not JSON"));
                run = button.on_hover_text("Ctrl+Enter").clicked();
            }
            // A form that waits says so at more length, below.
            if let Some(call) = last.filter(|it| !self.held_back && !awaits_user(it)) {
                standing(ui, call);
            }
        });
        run
    }

    fn judge_result(&mut self, ui: &mut Ui, call: &CallRecord, page: &Arc<PageSummary>) {
        let Some(outcome) = call.outcome().filter(|it| it.status == Status::Completed) else {
            return;
        };
        self.verdict.take_if(|(judged, _)| *judged != call.id);
        let (_, verdict) = self.verdict.get_or_insert_with(|| {
            let is_quick = is_small(&(&self.tool.definition.output_schema, &outcome.output));
            let (page, tool) = (page.clone(), self.tool.clone());
            let (input, outcome) = (call.arguments.clone(), outcome.clone());
            let judge = move || result_findings(&page, &tool, &input, &outcome);
            (call.id, Later::start(ui, is_quick, judge))
        });
        for finding in verdict.get().into_iter().flatten() {
            lint::show(ui, finding, None);
        }
    }

    fn offer_to_send_anyway(&mut self, ui: &mut Ui, out: &mut Requests) {
        let palette = Palette::of(ui);
        tinted(ui, palette.warning, |ui| {
            ui.spacing_mut().item_spacing.y = space::XS;
            let text = "Not sent: it breaks the schema.";
            notice(ui, Icon::TriangleAlert, palette.warning, text);
            for fault in self.arguments.faults().iter().take(FAULTS_LISTED) {
                let text = match fault.pointer.strip_prefix('/') {
                    Some(path) => &format!("{}: {}", wording::line(path, 80), fault.message),
                    None => &fault.message,
                };
                paragraph(ui, text, font::caption(), palette.text);
            }
            ui.add_space(space::XS);
            let button = ui.add(Button::outlined("Send anyway"));
            if (button.on_hover_text("See how the page copes with bad arguments")).clicked() {
                self.send(out, |tool, input| Command::RunToolAnyway { tool, input });
            }
        });
    }

    fn send(&mut self, out: &mut Requests, command: fn(Arc<Tool>, String) -> Command) {
        if let Some(input) = self.arguments.text() {
            out.send(command(self.tool.clone(), input.into()));
            (self.ran, self.held_back) = (Some(self.tool.id), false);
        }
    }
}

/// Whether the keyboard is in something that has been added to this `ui`.
fn holds_keyboard(ui: &Ui) -> bool {
    let focused = ui.memory(|memory| memory.focused());
    (focused.and_then(|id| ui.read_response(id)))
        .is_some_and(|it| ui.min_rect().intersects(it.rect))
}

fn is_pending(call: &CallRecord) -> bool {
    call.outcome().is_none() || awaits_user(call)
}

fn awaits_user(call: &CallRecord) -> bool {
    call.outcome()
        .is_some_and(|it| it.status == Status::AwaitingUser)
}

fn standing(ui: &mut Ui, call: &CallRecord) {
    let standing = Standing::of(&call.state, Palette::of(ui));
    let copy = |ui: &mut Ui| {
        if let Some(output) = call.outcome().and_then(|it| it.output.as_ref())
            && (ui.add(IconButton::new(Icon::Copy, "Copy result").small())).clicked()
        {
            ui.copy_text(output.clone());
        }
    };
    line(ui, size::CONTROL, copy, |ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        let (_, mark) = ui.allocate_space(Vec2::splat(size::ICON));
        standing.paint_mark(ui, mark.center());
        match &call.state {
            CallState::Ended { .. } if standing.brief != standing.words => {
                caption(ui, &format!("{} in {}", standing.words, standing.brief))
            }
            _ => caption(ui, standing.words),
        };
    });
}
