//! Finding one's way in a JSON Schema, which may be any JSON at all.

use serde_json::Value;

use crate::json::join;

const MOST_HOPS: usize = 8;

/// What a local `$ref` names, or else the schema itself.
pub fn resolve<'a>(root: &'a Value, mut schema: &'a Value) -> &'a Value {
    for _ in 0..MOST_HOPS {
        let pointer = schema["$ref"].as_str().and_then(|it| it.strip_prefix('#'));
        match pointer.and_then(|pointer| root.pointer(pointer)) {
            Some(target) => schema = target,
            None => break,
        }
    }
    schema
}

pub fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

pub fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

pub fn required(schema: &Value) -> impl Iterator<Item = &str> {
    list(&schema["required"]).filter_map(Value::as_str)
}

/// Empty where the schema allows any type.
pub fn types(schema: &Value) -> Vec<&str> {
    let names = list(&schema["type"]).chain([&schema["type"]]);
    names.filter_map(Value::as_str).collect()
}

pub fn alternatives(schema: &Value) -> impl Iterator<Item = &Value> {
    list(&schema["anyOf"]).chain(list(&schema["oneOf"]))
}

/// The only values that the schema allows, if it lists them.
pub fn choices(schema: &Value) -> Option<Vec<&Value>> {
    if let Some(only) = schema.get("const") {
        return Some(vec![only]);
    }
    if let Some(values) = schema["enum"].as_array() {
        return Some(values.iter().collect());
    }
    let labelled: Option<Vec<_>> = alternatives(schema).map(|it| it.get("const")).collect();
    labelled.filter(|values| !values.is_empty())
}

/// A schema within another.
pub struct Part<'a> {
    /// As `filter.tags[]`. Empty for the root.
    pub path: String,
    /// Set where the part is a property.
    pub name: Option<&'a str>,
    pub schema: &'a Value,
}

/// Every part, in written order. References are not followed, so each part comes once.
pub fn parts(root: &Value) -> Vec<Part<'_>> {
    let mut found = Vec::new();
    gather(String::new(), None, root, &mut found);
    found
}

fn gather<'a>(path: String, name: Option<&'a str>, schema: &'a Value, found: &mut Vec<Part<'a>>) {
    found.push(Part {
        path: path.clone(),
        name,
        schema,
    });
    for (name, field) in entries(&schema["properties"]) {
        gather(join(&path, name), Some(name), field, found);
    }
    if schema["items"].is_object() {
        gather(format!("{path}[]"), None, &schema["items"], found);
    }
    let others = Some(&schema["additionalProperties"]).filter(|it| it.is_object());
    let inner = alternatives(schema).chain(list(&schema["allOf"]));
    for inner in inner.chain(list(&schema["prefixItems"])).chain(others) {
        gather(path.clone(), None, inner, found);
    }
    for (name, definition) in entries(&schema["$defs"]).chain(entries(&schema["definitions"])) {
        gather(join(&path, name), None, definition, found);
    }
}
