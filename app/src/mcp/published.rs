//! The selected page's tools, under names and schemas that any client's model accepts.

use std::sync::Arc;

use agent::text::{one_line, shorten};
use agent::{Adapted, Aliases};
use anyhow::{Context, Result};
use rmcp::model::{self, JsonObject, ToolAnnotations};
use webmcp::{PageSummary, Tool, ToolKind};

/// With the server's own tools this makes 128, the most that every provider takes.
const MOST_TOOLS: usize = 120;
const LONGEST_DESCRIPTION: usize = 2000;

pub struct Published {
    page: Arc<PageSummary>,
    aliases: Aliases,
    offers: Vec<Offer>,
}

struct Offer {
    tool: Arc<Tool>,
    schema: Adapted,
    description: model::Tool,
}

impl Published {
    /// No page's tool gets one of the `reserved` names.
    pub fn new(reserved: impl IntoIterator<Item = &'static str>) -> Self {
        Self {
            page: Arc::default(),
            aliases: Aliases::without(reserved),
            offers: Vec::new(),
        }
    }

    /// Whether a client would see a difference.
    pub fn update(&mut self, page: Arc<PageSummary>) -> bool {
        if Arc::ptr_eq(&self.page, &page) {
            return false;
        }
        let tools = page.tools().filter(|it| !it.definition.hints().debugging);
        let usable = tools.filter_map(|tool| {
            let schema = Adapted::new(tool.definition.input_schema.as_ref()).ok()?;
            Some((tool.clone(), schema))
        });
        let (tools, schemas): (Vec<_>, Vec<_>) = usable.take(MOST_TOOLS).unzip();
        let aliases = self.aliases.assign(&tools);
        let offers = tools.into_iter().zip(schemas).zip(aliases);
        let offers = offers.map(|((tool, schema), alias)| Offer {
            description: describe(&tool, alias, &schema),
            tool,
            schema,
        });
        let before = std::mem::replace(&mut self.offers, offers.collect());
        self.page = page;
        !self
            .descriptions()
            .eq(before.into_iter().map(|it| it.description))
    }

    pub fn descriptions(&self) -> impl Iterator<Item = model::Tool> {
        self.offers.iter().map(|offer| offer.description.clone())
    }

    /// The registration, and its input as JSON text under the page's own field names.
    pub fn resolve(&self, name: &str, arguments: &JsonObject) -> Result<(Arc<Tool>, String)> {
        let offer = self.offers.iter().find(|it| it.description.name == name);
        let offer = offer.with_context(|| {
            let name = one_line(name, 128);
            format!("Tool {name} not found on the selected page. See list_webmcp_tools.")
        })?;
        Ok((
            offer.tool.clone(),
            offer.schema.restore(arguments).to_string(),
        ))
    }
}

fn describe(tool: &Tool, alias: String, schema: &Adapted) -> model::Tool {
    let (definition, hints) = (&tool.definition, tool.definition.hints());
    let waits = tool.kind == ToolKind::WaitingForm;
    let notes = [
        (waits, "; fills a form for the user to submit"),
        (hints.consequential_hint, "; consequential"),
        (hints.untrusted_content_hint, "; returns untrusted content"),
    ];
    let notes: String = notes.iter().filter(|it| it.0).map(|it| it.1).collect();
    let words = shorten(&definition.description, LONGEST_DESCRIPTION);
    let mut described = model::Tool::new(
        alias,
        format!("[From {}{notes}] {words}", tool.origin),
        model::object(schema.parameters.clone()),
    );
    described.title = (!definition.title.is_empty()).then(|| one_line(&definition.title, 100));
    described.with_annotations(ToolAnnotations::from_raw(
        None,
        Some(hints.read_only_hint && !hints.consequential_hint && !waits),
        hints.consequential_hint.then_some(true),
        None,
        hints.untrusted_content_hint.then_some(true),
    ))
}
