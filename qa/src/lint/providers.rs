//! What providers refuse of a tool that is sent as it stands. Wrybill's own agent adapts such
//! tools; many others do not.

use agent::model::Provider::{self, Anthropic, Gemini, Ollama, OpenAi};
use agent::schema::{entries, types};
use serde_json::Value;
use webmcp::Definition;

use super::{Finding, Place, Rule, Severity};
use crate::parts::parts;

const LONGEST_NAME: usize = 64;
const DROPPED_BY_OLLAMA: [&str; 10] = [
    "minimum",
    "maximum",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "pattern",
    "format",
    "const",
    "oneOf",
];

pub fn check(tool: &Definition, named: &[Provider], place: &Place, found: &mut Vec<Finding>) {
    let mut refuse = |by: &[Provider], part: &str, what: &str, fix: &str| {
        let by = by
            .iter()
            .filter(|it| named.is_empty() || named.contains(it));
        let by = Vec::from_iter(by.map(|provider| provider.label())).join(" and ");
        if !by.is_empty() {
            let message = format!("{by} would refuse {what}.");
            let mut finding =
                Finding::new(Rule::ProviderRefuses, place.part(part), message).fixed_by(fix);
            if !named.is_empty() {
                finding.severity = Severity::Error;
            }
            found.push(finding);
        }
    };
    let is_made_of = |name: &str, marks: &str| {
        name.chars()
            .all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
    };

    if tool.name.len() > LONGEST_NAME {
        refuse(
            &[OpenAi, Anthropic, Gemini],
            "",
            "a name of more than 64 characters",
            "Shorten the name.",
        );
    }
    if !is_made_of(&tool.name, "_-") {
        refuse(
            &[OpenAi, Anthropic],
            "",
            "the name",
            "Use only letters, digits, _ and -.",
        );
    }
    if !tool
        .name
        .starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
    {
        refuse(&[Gemini], "", "the name", "Start it with a letter or _.");
    }

    let Some(root) = &tool.input_schema else {
        return;
    };
    let plain_root = "Make the root { \"type\": \"object\", \"properties\": … }, with alternatives inside its properties.";
    if root["type"] != "object" {
        refuse(
            &[OpenAi, Anthropic],
            "inputSchema",
            "a root whose type is not \"object\"",
            plain_root,
        );
    }
    for keyword in ["oneOf", "anyOf", "allOf", "enum", "not"] {
        if root.get(keyword).is_some() {
            let by: &[_] = if keyword.ends_with("Of") {
                &[OpenAi, Anthropic]
            } else {
                &[OpenAi]
            };
            refuse(
                by,
                "inputSchema",
                &format!("{keyword} at the root"),
                plain_root,
            );
        }
    }
    for (name, _) in entries(&root["properties"]) {
        if !is_made_of(name, "_.-") || !(1..=LONGEST_NAME).contains(&name.len()) {
            refuse(
                &[Anthropic],
                name,
                "the parameter's name",
                "Use 1 to 64 letters, digits, _, . and -.",
            );
        }
    }
    let parts = parts(root);
    for part in &parts {
        if types(part.schema).contains(&"array") && part.schema.get("items").is_none() {
            refuse(
                &[OpenAi],
                &part.path,
                "an array with no items",
                "Add items, with the schema of one element.",
            );
        }
    }

    for part in parts
        .iter()
        .filter(|part| part.name.is_some() && named.contains(&Ollama))
    {
        let is_set = |keyword: &&str| part.schema[keyword] != Value::Null;
        let dropped = Vec::from_iter(DROPPED_BY_OLLAMA.into_iter().filter(is_set)).join(", ");
        if !dropped.is_empty() {
            let message = format!("Ollama does not show the model {dropped}.");
            found.push(Finding::new(
                Rule::ProviderIgnores,
                place.part(&part.path),
                message,
            ));
        }
    }
}
