//! Finding one's way in a JSON Schema, which may be any JSON at all.

use percent_encoding::percent_decode_str;
use serde_json::Value;

const MOST_HOPS: usize = 8;

/// What a reference such as `#/$defs/a%20b` points to.
pub fn pointed_to<'a>(root: &'a Value, reference: &str) -> Option<&'a Value> {
    root.pointer(&percent_decode_str(reference.strip_prefix('#')?).decode_utf8_lossy())
}

/// What the schema's own local `$ref` names.
pub fn target<'a>(root: &'a Value, schema: &Value) -> Option<&'a Value> {
    pointed_to(root, schema["$ref"].as_str()?)
}

/// Where its references end, or else the schema itself.
pub fn resolve<'a>(root: &'a Value, schema: &'a Value) -> &'a Value {
    let hops = std::iter::successors(Some(schema), |schema| target(root, schema));
    hops.take(1 + MOST_HOPS).last().unwrap_or(schema)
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
