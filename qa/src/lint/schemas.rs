//! Whether a tool's schemas are sound, and tell a model enough.

use std::collections::HashSet;

use agent::Schema;
use agent::schema::{required, resolve};
use serde_json::Value;
use webmcp::{Tool, ToolKind};

use super::{Finding, Place, Rule};
use crate::parts::parts;

pub fn check(tool: &Tool, place: &Place, found: &mut Vec<Finding>) {
    let (input, output) = (
        &tool.definition.input_schema,
        &tool.definition.output_schema,
    );
    for (member, schema) in [("inputSchema", input), ("outputSchema", output)] {
        if let Some(Err(cause)) = schema.as_ref().map(Schema::try_compile) {
            let message = format!("This is not a usable JSON Schema: {cause}.");
            found.push(Finding::new(
                Rule::InvalidSchema,
                place.part(member),
                message,
            ));
        }
    }
    let Some(root) = input else { return };
    if let Some(why) = agent::why_no_model_can_use(root) {
        let message = format!("No model can use the tool: {why}.");
        found.push(Finding::new(
            Rule::UnusableSchema,
            place.part("inputSchema"),
            message,
        ));
    }

    let parts = parts(root);
    let declared: HashSet<_> = parts.iter().filter_map(|part| part.name).collect();
    let is_open = root.get("$ref").is_some() || root.get("patternProperties").is_some();
    for name in required(root).filter(|name| !is_open && !declared.contains(name)) {
        let message = "It is required, and missing from properties.";
        found.push(Finding::new(
            Rule::UnknownRequired,
            place.part(name),
            message,
        ));
    }
    let is_described = |schema: &Value| {
        schema["description"]
            .as_str()
            .is_some_and(|it| !it.trim().is_empty())
    };
    for part in parts.iter().filter(|part| part.name.is_some()) {
        if !is_described(part.schema) && !is_described(resolve(root, part.schema)) {
            let message = "The parameter has no description.";
            let finding = Finding::new(Rule::UndescribedParameter, place.part(&part.path), message);
            found.push(match tool.kind {
                ToolKind::Script => finding,
                _ => finding.fixed_by("Give the field a <label> or a toolparamdescription attribute; for a group, put the attribute on its <fieldset>."),
            });
        }
    }
}
