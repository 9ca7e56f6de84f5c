//! Arguments to start from, made from a tool's schema, which may be any JSON.

use serde_json::{Map, Value, json};

const MAX_DEPTH: usize = 5;
const MAX_VALUES: usize = 100;
const MAX_BYTES: usize = 8000;

/// An object with the required properties, or with all of them where none is required.
pub fn arguments(schema: Option<&Value>) -> String {
    let example = schema.map(|root| {
        let budget = MAX_VALUES;
        Maker { root, budget }.value(root, 0)
    });
    let text = (example.filter(Value::is_object)).map(|it| format!("{it:#}"));
    (text.filter(|text| text.len() <= MAX_BYTES)).unwrap_or_else(|| "{}".into())
}

/// The names in a schema's `required`.
pub fn required(schema: &Value) -> impl Iterator<Item = &str> {
    let names = schema["required"].as_array().into_iter().flatten();
    names.filter_map(Value::as_str).take(MAX_VALUES)
}

struct Maker<'a> {
    root: &'a Value,
    /// How many more values may be made. References can describe endless ones.
    budget: usize,
}

impl Maker<'_> {
    fn value(&mut self, schema: &Value, depth: usize) -> Value {
        if depth > MAX_DEPTH || self.budget == 0 {
            return Value::Null;
        }
        self.budget -= 1;
        let given = ["/const", "/default", "/examples/0", "/enum/0"];
        if let Some(value) = given.into_iter().find_map(|path| schema.pointer(path)) {
            return value.clone();
        }
        let target = schema["$ref"].as_str().and_then(|it| it.strip_prefix('#'));
        let branches = ["/anyOf/0", "/oneOf/0", "/allOf/0"].into_iter();
        let inner = (target.and_then(|path| self.root.pointer(path)))
            .or_else(|| branches.filter_map(|path| schema.pointer(path)).next());
        if let Some(inner) = inner.filter(|_| schema.get("properties").is_none()) {
            return self.value(inner, depth + 1);
        }
        match schema["type"].as_str().or(schema["type"][0].as_str()) {
            Some("string") => json!(""),
            Some("boolean") => json!(false),
            Some("integer" | "number") => schema.get("minimum").cloned().unwrap_or(json!(0)),
            Some("array") if schema["minItems"].as_u64() > Some(0) => {
                json!([self.value(&schema["items"], depth + 1)])
            }
            Some("array") => json!([]),
            Some("null") => Value::Null,
            _ => self.object(schema, depth).into(),
        }
    }

    fn object(&mut self, schema: &Value, depth: usize) -> Map<String, Value> {
        let required: Vec<_> = required(schema).collect();
        let properties = schema["properties"].as_object().into_iter().flatten();
        properties
            .filter(|(name, _)| required.is_empty() || required.contains(&name.as_str()))
            .take(self.budget)
            .map(|(name, schema)| (name.clone(), self.value(schema, depth + 1)))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn example(schema: Value) -> Value {
        serde_json::from_str(&arguments(Some(&schema))).unwrap()
    }

    #[test]
    fn required_properties_get_a_fitting_value() {
        let schema = json!({
            "properties": {
                "size": {"enum": ["S", "M"]},
                "count": {"type": "integer", "minimum": 1},
                "tags": {"type": "array", "minItems": 1, "items": {"$ref": "#/$defs/tag"}},
                "note": {"type": "string"},
            },
            "required": ["size", "count", "tags"],
            "$defs": {"tag": {"type": ["string", "null"]}},
        });
        assert_eq!(
            example(schema),
            json!({"size": "S", "count": 1, "tags": [""]})
        );
    }

    #[test]
    fn odd_and_endless_schemas_still_give_an_object() {
        let endless = json!({"properties": {"a": {"$ref": "#"}, "b": {"$ref": "#"}}});
        for schema in [
            json!(7),
            json!({"type": "string"}),
            json!({"$ref": "#"}),
            endless,
        ] {
            assert!(example(schema).is_object());
        }
    }
}
