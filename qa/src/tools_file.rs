//! Tools kept in a file: for evals without a page, and as a baseline.

use serde::Serialize;
use serde_json::Value;
use webmcp::{Annotations, Definition, Tool, ToolKind};

use crate::json::{self, Field};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SavedTool {
    #[serde(flatten)]
    pub definition: Definition,
    pub origin: Option<String>,
    /// Whether a person has to submit it, where the file says.
    pub waits_for_user: Option<bool>,
}

impl From<&Tool> for SavedTool {
    fn from(tool: &Tool) -> Self {
        Self {
            definition: tool.definition.clone(),
            origin: Some(tool.origin.to_string()),
            waits_for_user: Some(tool.kind == ToolKind::WaitingForm),
        }
    }
}

/// Reads `{ "tools": […] }`, or the bare list that `wrybill tools --json` prints.
pub fn read(text: &str) -> Result<Vec<SavedTool>, String> {
    tools_in(&Field::root(&json::parse(text)?))
}

pub(crate) fn tools_in(holder: &Field) -> Result<Vec<SavedTool>, String> {
    if holder.value.is_array() {
        return holder.list(tool);
    }
    holder.object(&["tools"])?;
    holder.get("tools").list(tool)
}

fn tool(field: &Field) -> Result<SavedTool, String> {
    field.object(&[
        "name",
        "description",
        "inputSchema",
        "outputSchema",
        "annotations",
    ])?;
    let text = |key| field.get(key).optional(Field::text);
    let definition = Definition {
        name: field.get("name").text()?,
        title: text("title")?.unwrap_or_default(),
        description: text("description")?.unwrap_or_default(),
        input_schema: field.get("inputSchema").optional(schema)?,
        output_schema: field.get("outputSchema").optional(schema)?,
        annotations: field.get("annotations").optional(hints)?,
    };
    Ok(SavedTool {
        definition,
        origin: text("origin")?,
        waits_for_user: field.get("waitsForUser").optional(Field::flag)?,
    })
}

/// `getTools()` gives a schema as JSON text, and so do the files that are saved from it.
fn schema(field: &Field) -> Result<Value, String> {
    match field.value {
        Value::String(text) => json::parse(text).map_err(|_| field.must_be("a JSON Schema")),
        schema => Ok(schema.clone()),
    }
}

fn hints(field: &Field) -> Result<Annotations, String> {
    field.object(&["readOnlyHint", "untrustedContentHint", "consequentialHint"])?;
    Ok(Annotations {
        read_only_hint: field.get("readOnlyHint").flag()?,
        untrusted_content_hint: field.get("untrustedContentHint").flag()?,
        consequential_hint: field.get("consequentialHint").flag()?,
        debugging: field.get("debugging").flag()?,
    })
}
