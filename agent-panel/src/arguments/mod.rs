//! A call's arguments, as a form made from the schema and as JSON. An edit to either changes both.

mod choices;
mod form;
mod shape;

use std::sync::Arc;

use agent::{Fault, Schema};
use egui::{Context, Ui};
use serde_json::{Value, json};
use webmcp::Tool;

use self::form::{Draft, Form};
use self::shape::Shape;
use crate::later::{Later, is_small};
use crate::theme::{Palette, font, space};
use crate::widgets::{Field, paragraph};

pub struct Arguments {
    tool: Arc<Tool>,
    schema: Later<Schema>,
    /// Exactly what is sent.
    text: String,
    /// The last that `text` said while it was JSON.
    value: Value,
    not_json: Option<String>,
    /// `None` until the current value has been checked.
    faults: Option<Vec<Fault>>,
    draft: Option<Draft>,
}

impl Arguments {
    pub fn new(ctx: &Context, tool: &Arc<Tool>) -> Self {
        let example = (tool.definition.input_schema.as_ref()).map(|it| Shape::of(it).example());
        let value = example.filter(Value::is_object).unwrap_or(json!({}));
        Self {
            tool: tool.clone(),
            schema: compile(ctx, tool),
            text: format!("{value:#}"),
            value,
            not_json: None,
            faults: None,
            draft: None,
        }
    }

    /// Keeps what was typed for a tool that was registered again.
    pub fn follow(&mut self, ctx: &Context, tool: &Arc<Tool>) {
        if self.tool.definition.input_schema != tool.definition.input_schema {
            (self.schema, self.faults) = (compile(ctx, tool), None);
        }
        self.tool = tool.clone();
    }

    /// The JSON text, unless it is not JSON.
    pub fn text(&self) -> Option<&str> {
        self.not_json.is_none().then(|| or_empty(&self.text))
    }

    /// Empty too while a large schema is being compiled. The gate checks again in any case.
    pub fn faults(&self) -> &[Fault] {
        self.faults.as_deref().unwrap_or_default()
    }

    /// Blank fields are not blamed until `insist`.
    pub fn show(&mut self, ui: &mut Ui, insist: bool) {
        let edited = self.form(ui, insist);
        let changed = edited.is_some();
        if let Some(value) = edited {
            (self.text, self.value) = (format!("{value:#}"), value);
        }
        if self.editor(ui) || changed {
            self.faults = None;
        }
        if let (None, Some(schema)) = (&self.faults, self.schema.get()) {
            self.faults = Some(schema.faults(&self.value));
            ui.request_repaint();
        }
    }

    fn form(&mut self, ui: &mut Ui, insist: bool) -> Option<Value> {
        let shape = Shape::of(self.tool.definition.input_schema.as_ref()?);
        let mut form = Form {
            faults: self.faults.as_deref().unwrap_or_default(),
            draft: &mut self.draft,
            insist,
        };
        // An edit to the form would throw away JSON that is half written.
        let usable = self.not_json.is_none();
        (ui.add_enabled_ui(usable, |ui| form.show(ui, shape, &self.value))).inner
    }

    /// Returns whether the text was edited.
    fn editor(&mut self, ui: &mut Ui) -> bool {
        let palette = Palette::of(ui);
        let shown = ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = space::XS;
            paragraph(ui, "As JSON", font::medium(12.0), palette.muted);
            let field = Field::new(&mut self.text, "Arguments as JSON").code();
            let changed = ui.add(field.invalid(self.not_json.is_some())).changed();
            if changed {
                let parsed = serde_json::from_str(or_empty(&self.text)).map(|it| self.value = it);
                self.not_json = parsed.err().map(|error| format!("Not JSON: {error}."));
            }
            let of_the_whole = self.faults().iter().find(|it| it.pointer.is_empty());
            if let Some(mistake) = self
                .not_json
                .as_ref()
                .or(of_the_whole.map(|it| &it.message))
            {
                form::mistake(ui, mistake);
            }
            changed
        });
        shown.inner
    }
}

fn or_empty(text: &str) -> &str {
    match text.trim() {
        "" => "{}",
        text => text,
    }
}

fn compile(ctx: &Context, tool: &Arc<Tool>) -> Later<Schema> {
    let is_quick = is_small(&tool.definition.input_schema);
    let tool = tool.clone();
    Later::start(ctx, is_quick, move || {
        Schema::compile(tool.definition.input_schema.as_ref())
    })
}
