//! The schemas within a schema.

use agent::schema::{alternatives, entries, list};
use serde_json::Value;

use crate::json::join;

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
