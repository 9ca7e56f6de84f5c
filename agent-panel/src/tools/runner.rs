//! An unfolded tool, which can be run by hand.

use std::sync::Arc;

use agent::Command;
use agent::protocol::{CallRecord, CallState};
use agent::view::AgentView;
use egui::text::LayoutJob;
use egui::{Frame, Key, Label, Margin, Modifiers, TextFormat, Ui, Vec2};
use serde_json::Value;
use webmcp::{PageSummary, Status, Tool, ToolId};

use super::example;
use crate::calls::{Detail, Standing};
use crate::sidebar::Requests;
use crate::theme::{Palette, font, size, space};
use crate::widgets::{Button, Field, Icon, IconButton, caption, line, notice, quote};
use crate::wording;

const MAX_PARAMETERS: usize = 30;

pub struct Runner {
    /// The latest registration under this name in this document.
    tool: Arc<Tool>,
    is_offered: bool,
    input: String,
    /// Why the input was not sent.
    mistake: Option<String>,
    /// The registration that was last run from here.
    ran: Option<ToolId>,
    result: Detail,
}

impl Runner {
    pub fn new(tool: &Arc<Tool>) -> Self {
        Self {
            tool: tool.clone(),
            is_offered: true,
            input: example::arguments(tool.definition.input_schema.as_ref()),
            mistake: None,
            ran: None,
            result: Detail::default(),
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

    /// Follows the tool when the page registers it again. Returns whether the page still has it.
    pub fn rejoin(&mut self, page: &PageSummary) -> bool {
        let current = page.tools().find(|tool| self.is_for(tool));
        self.is_offered = current.is_some();
        if let Some(tool) = current {
            self.tool = tool.clone();
        }
        self.is_offered
    }

    pub fn show(&mut self, ui: &mut Ui, agent: &AgentView, out: &mut Requests) {
        let palette = Palette::of(ui);
        let last = agent.last_run(self.ran.unwrap_or(self.tool.id));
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
                if let Some(schema) = &self.tool.definition.input_schema {
                    parameters(ui, schema);
                }
                let editor = ui.add(Field::new(&mut self.input, "Arguments as JSON").code());
                self.mistake.take_if(|_| editor.changed());
                entered = editor.has_focus()
                    && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Enter));
            } else {
                notice(
                    ui,
                    Icon::Info,
                    palette.muted,
                    "The page no longer offers this tool.",
                );
            }
            if self.controls(ui, last, out) || (entered && !last.is_some_and(is_pending)) {
                self.run(out);
            }
            if let Some(mistake) = &self.mistake {
                notice(ui, Icon::CircleAlert, palette.error, mistake);
            } else if let Some(call) = last {
                ui.push_id(call.id, |ui| self.result.show_outcome(ui, call));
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
                let button = ui.add(Button::primary("Run").icon(Icon::Play));
                run = button.on_hover_text("Ctrl+Enter").clicked();
            }
            // A form that waits says so at more length, below.
            if let Some(call) = last.filter(|it| self.mistake.is_none() && !awaits_user(it)) {
                standing(ui, call);
            }
        });
        run
    }

    fn run(&mut self, out: &mut Requests) {
        let input = match self.input.trim() {
            "" => "{}",
            input => input,
        };
        let parsed = serde_json::from_str::<Value>(input);
        self.mistake = parsed.err().map(|error| format!("Not JSON: {error}."));
        if self.mistake.is_none() {
            self.ran = Some(self.tool.id);
            let (tool, input) = (self.tool.clone(), input.into());
            out.send(Command::RunTool { tool, input });
        }
    }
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

/// The schema's top-level properties, one to a line.
fn parameters(ui: &mut Ui, schema: &Value) {
    let palette = Palette::of(ui);
    let Some(properties) = schema["properties"].as_object() else {
        return;
    };
    let format = |font, color| TextFormat {
        line_height: Some(17.0),
        valign: egui::Align::Center,
        ..TextFormat::simple(font, color)
    };
    for (name, property) in properties.iter().take(MAX_PARAMETERS) {
        let mut job = LayoutJob::default();
        job.append(
            &wording::line(name, 60),
            0.0,
            format(font::code(), palette.text),
        );
        let mut kind = kind(property);
        if example::required(schema).any(|it| it == name) {
            kind.push_str(", required");
        }
        job.append(&kind, space::S, format(font::caption(), palette.accent));
        if let Some(text) = property["description"].as_str() {
            let text = format!("\n{}", wording::line(text, 200));
            job.append(&text, 0.0, format(font::caption(), palette.muted));
        }
        ui.add(Label::new(job).wrap().selectable(true));
    }
    if properties.len() > MAX_PARAMETERS {
        caption(
            ui,
            &format!("and {} more", properties.len() - MAX_PARAMETERS),
        );
    }
}

fn kind(property: &Value) -> String {
    let Some(choices) = property["enum"].as_array() else {
        return wording::line(property["type"].as_str().unwrap_or("any"), 20);
    };
    let names = choices.iter().take(20).map(|choice| match choice {
        Value::String(text) => wording::line(text, 30),
        Value::Array(_) | Value::Object(_) => "…".into(),
        plain => plain.to_string(),
    });
    wording::line(&names.collect::<Vec<_>>().join(" | "), 120)
}
