//! Rewrites any schema into the subset that every provider accepts.
//!
//! The result only guides the model. Arguments are still checked against the original.

use serde_json::{Map, Value, json};

use super::alias::unique;
use crate::schema::{self, alternatives, list, required};
use crate::text::shorten;

type Object = Map<String, Value>;

const TYPES: [&str; 7] = [
    "string", "number", "integer", "boolean", "object", "array", "null",
];
/// Keywords that some provider drops or refuses. They move into the description.
const CONSTRAINTS: [&str; 14] = [
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "pattern",
    "format",
    "minItems",
    "maxItems",
    "uniqueItems",
    "default",
    "examples",
];
/// Levels of nesting and references, beyond which any value is allowed.
const MAX_DEPTH: usize = 10;
const MAX_NODES: usize = 2000;
const BYTES_PER_NODE: usize = 4000;
/// Longer lists of choices, such as every city in a country, are described instead.
const MAX_CHOICES: usize = 300;
const MAX_NOTE: usize = 600;
const MAX_LABELS: usize = 6000;
const MAX_BYTES: usize = 32_000;

#[derive(Debug)]
pub struct Adapted {
    pub parameters: Value,
    /// Top-level fields that were renamed, as (the model's name, the page's name).
    renamed: Vec<(String, String)>,
}

impl Adapted {
    /// The error says why no model can use the tool.
    pub fn new(schema: Option<&Value>) -> Result<Self, &'static str> {
        let root = schema.unwrap_or(&Value::Null);
        let mut adapter = Adapter { root, nodes: 0 };
        let mut adapted = adapter.adapt(root, 0);
        if adapted.contains_key("enum") || !may_be_object(&adapted) {
            return Err("its input is not an object");
        }
        merge_alternatives(&mut adapted)?;
        let renamed = rename_fields(&mut adapted);
        adapted.insert("type".into(), "object".into());
        adapted.entry("properties").or_insert(json!({}));
        let parameters = Value::from(adapted);
        if adapter.nodes > MAX_NODES || parameters.to_string().len() > MAX_BYTES {
            return Err("its schema is too large");
        }
        Ok(Self {
            parameters,
            renamed,
        })
    }

    /// The model's arguments under the page's own field names.
    pub fn restore(&self, arguments: &Object) -> Value {
        let restored = arguments.iter().map(|(name, value)| {
            let renamed = self.renamed.iter().find(|(alias, _)| alias == name);
            (renamed.map_or(name, |it| &it.1).clone(), value.clone())
        });
        Value::Object(restored.collect())
    }
}

struct Adapter<'a> {
    root: &'a Value,
    nodes: usize,
}

impl Adapter<'_> {
    /// Builds the schema anew from the keywords that make sense, so nothing malformed gets through.
    fn adapt(&mut self, schema: &Value, depth: usize) -> Object {
        let mut adapted = Object::new();
        self.nodes += 1;
        if depth > MAX_DEPTH || self.nodes > MAX_NODES {
            return adapted;
        }
        let depth = depth + 1;
        let mut notes = Vec::new();
        let description = schema["description"].as_str().or(schema["title"].as_str());
        notes.extend(description.map(|text| shorten(text, MAX_NOTE).into_owned()));

        let named = schema::types(schema);
        let types: Vec<_> = TYPES.iter().filter(|it| named.contains(it)).collect();
        match types[..] {
            [only] | [only, &"null"] => drop(adapted.insert("type".into(), json!(only))),
            [] => {}
            _ => notes.push(format!("(type: {})", json!(types))),
        }
        if let Some(fields) = schema["properties"].as_object() {
            let fields = fields
                .iter()
                .map(|(name, field)| (name.clone(), self.adapt(field, depth).into()));
            adapted.insert("properties".into(), Value::Object(fields.collect()));
        }
        let required: Vec<_> = required(schema).collect();
        if !required.is_empty() {
            adapted.insert("required".into(), json!(required));
        }
        if schema["items"].is_object() {
            adapted.insert("items".into(), self.adapt(&schema["items"], depth).into());
        }
        let others = &schema["additionalProperties"];
        if others.is_object() {
            let others = self.adapt(others, depth).into();
            adapted.insert("additionalProperties".into(), others);
        }

        let branches: Vec<_> = alternatives(schema).collect();
        let labelled = !branches.is_empty() && branches.iter().all(|it| it.get("const").is_some());
        let choices: Vec<_> = match schema.get("const") {
            Some(only) => vec![only],
            None if labelled => branches.iter().map(|branch| &branch["const"]).collect(),
            None => list(&schema["enum"]).collect(),
        };
        add_choices(&choices, &mut adapted, &mut notes);
        if labelled {
            notes.extend(labels(&branches));
        } else if !branches.is_empty() {
            let branches = branches.iter().map(|it| Value::from(self.adapt(it, depth)));
            adapted.insert("anyOf".into(), branches.collect());
        }

        for keyword in CONSTRAINTS {
            if let Some(value) = schema.get(keyword) {
                let value = value.as_str().map_or_else(|| value.to_string(), Into::into);
                notes.push(format!("({keyword}: {})", shorten(&value, MAX_NOTE)));
            }
        }
        if !notes.is_empty() {
            adapted.insert("description".into(), notes.join(" ").into());
        }

        let target = schema::target(self.root, schema);
        // References can repeat a large part many times, so size counts too.
        self.nodes += target.map_or(0, |target| target.to_string().len() / BYTES_PER_NODE);
        // Each turn of a recursive schema counts double, which keeps wide ones small.
        let parts = target.map(|target| (target, depth + 1)).into_iter();
        for (part, depth) in parts.chain(list(&schema["allOf"]).map(|part| (part, depth))) {
            merge(&mut adapted, self.adapt(part, depth));
        }
        complete(&mut adapted);
        adapted
    }
}

fn may_be_object(schema: &Object) -> bool {
    schema.get("type").is_none_or(|name| name == "object")
}

fn add_choices(choices: &[&Value], adapted: &mut Object, notes: &mut Vec<String>) {
    if choices.len() > MAX_CHOICES {
        let (count, examples) = (choices.len(), json!(choices[..10]).to_string());
        let examples = shorten(&examples, MAX_NOTE);
        notes.push(format!("(one of {count} values, such as {examples})"));
    } else if !choices.is_empty() {
        adapted.insert("enum".into(), distinct(choices.iter().copied()));
    }
    if !choices.is_empty() && choices.iter().all(|choice| choice.is_string()) {
        adapted.insert("type".into(), "string".into());
    }
}

/// `("s" = Small, "m" = Medium)`
fn labels(branches: &[&Value]) -> Option<String> {
    let labels: Vec<_> = branches
        .iter()
        .filter_map(|branch| {
            let label = branch["title"].as_str().or(branch["description"].as_str());
            let (label, value) = (label?.trim(), &branch["const"]);
            (!label.is_empty() && value != label).then(|| format!("{value} = {label}"))
        })
        .collect();
    (!labels.is_empty()).then(|| format!("({})", shorten(&labels.join(", "), MAX_LABELS)))
}

fn distinct<'a>(values: impl Iterator<Item = &'a Value>) -> Value {
    let mut seen = std::collections::HashSet::new();
    let values = values.filter(|value| seen.insert(value.to_string()));
    values.cloned().collect()
}

/// Adds what `part` asks to what `schema` already does.
fn merge(schema: &mut Object, part: Object) {
    for (keyword, value) in part {
        match (keyword.as_str(), schema.get_mut(&keyword), value) {
            ("properties", Some(Value::Object(fields)), Value::Object(more)) => {
                for (name, field) in more {
                    fields.entry(name).or_insert(field);
                }
            }
            ("required", Some(Value::Array(names)), Value::Array(more)) => names.extend(more),
            ("description", Some(Value::String(text)), Value::String(more)) => {
                *text = format!("{text} {more}");
            }
            (_, Some(_), _) => {}
            (_, None, value) => drop(schema.insert(keyword, value)),
        }
    }
}

/// Supplies what providers insist on: `items` for an array, and a field for each required name.
fn complete(schema: &mut Object) {
    if let Some(required) = schema.get_mut("required") {
        *required = distinct(list(required));
        let names = required.clone();
        let fields = schema.entry("properties").or_insert(json!({}));
        for name in list(&names).filter_map(Value::as_str) {
            if fields[name].is_null() {
                fields[name] = json!({});
            }
        }
    }
    if schema.contains_key("properties") {
        schema.entry("type").or_insert("object".into());
    }
    if schema.get("type").is_some_and(|name| name == "array") {
        schema.entry("items").or_insert(json!({}));
    }
}

/// A root may not have alternatives. It gets all their fields, and says which go together.
fn merge_alternatives(root: &mut Object) -> Result<(), &'static str> {
    let Some(branches) = root.shift_remove("anyOf") else {
        return Ok(());
    };
    let objects = list(&branches).filter(|it| it.as_object().is_some_and(may_be_object));
    let objects: Vec<_> = objects.collect();
    if objects.is_empty() {
        return Err("its input is not an object");
    }
    let mut fields = root.shift_remove("properties").unwrap_or(json!({}));
    for branch in &objects {
        for (name, field) in branch["properties"].as_object().into_iter().flatten() {
            widen(&mut fields[name], field);
        }
    }
    root.insert("properties".into(), fields);
    let groups = distinct(objects.iter().map(|branch| &branch["required"]));
    if list(&groups).all(Value::is_array) {
        let old = root.get("description").and_then(Value::as_str);
        let note = format!(
            "{} Give one of these sets of fields: {groups}",
            old.unwrap_or("")
        );
        root.insert("description".into(), note.trim().into());
    }
    Ok(())
}

/// Lets a field also take what another alternative allows for it.
fn widen(field: &mut Value, other: &Value) {
    if field.as_object().is_none_or(Object::is_empty) {
        *field = other.clone();
    } else if field["enum"].is_array() && other["enum"].is_array() {
        field["enum"] = distinct(list(&field["enum"]).chain(list(&other["enum"])));
    } else if field != other && *other != json!({}) {
        *field = json!({ "anyOf": [field.take(), other] });
    }
}

/// Anthropic refuses top-level names such as `items[]`.
fn rename_fields(root: &mut Object) -> Vec<(String, String)> {
    let Some(Value::Object(fields)) = root.get_mut("properties") else {
        return Vec::new();
    };
    let is_acceptable = |name: &str| {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
        (1..=64).contains(&name.len()) && name.chars().all(is_allowed)
    };
    let mut renamed = Vec::new();
    let names: Vec<_> = fields.keys().cloned().collect();
    for name in names.into_iter().filter(|name| !is_acceptable(name)) {
        let alias = unique(&name, |alias| fields.contains_key(alias));
        let mut field = fields.shift_remove(&name).unwrap_or_default();
        let old = field["description"].as_str().unwrap_or_default();
        let note = format!("{old} (the field {:?})", shorten(&name, MAX_NOTE));
        field["description"] = note.trim().into();
        fields.insert(alias.clone(), field);
        renamed.push((alias, name));
    }
    let required = root.get_mut("required").and_then(Value::as_array_mut);
    for name in required.into_iter().flatten() {
        if let Some((alias, _)) = renamed.iter().find(|(_, original)| name == original) {
            *name = alias.as_str().into();
        }
    }
    renamed
}
