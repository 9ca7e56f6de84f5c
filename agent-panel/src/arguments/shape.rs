//! What a form needs to know of a schema, which may be any JSON.

use serde_json::{Map, Value, json};

use crate::wording;

/// References and wrappers that are followed to reach one value's own schema.
const MAX_HOPS: usize = 8;
const MAX_EXAMPLE_DEPTH: usize = 5;
const MAX_EXAMPLE_BYTES: usize = 32_000;

/// The schema of one value.
#[derive(Clone, Copy)]
pub struct Shape<'a> {
    root: &'a Value,
    /// As written at this place. What it says wins over what it refers to.
    written: &'a Value,
    target: &'a Value,
}

pub enum Kind<'a> {
    Text,
    Number,
    Choice(Vec<Choice<'a>>),
    Object(&'a Map<String, Value>),
    List(Shape<'a>),
    /// Unions, tuples, maps and the untyped are written as JSON.
    Other,
}

pub struct Choice<'a> {
    pub value: &'a Value,
    title: Option<&'a str>,
}

impl Choice<'_> {
    pub fn label(&self) -> String {
        match (self.title, self.value) {
            (Some(title), _) if !title.trim().is_empty() => wording::line(title, 60),
            (_, value) => brief(value),
        }
    }
}

/// A value in a few words.
pub fn brief(value: &Value) -> String {
    match value {
        Value::String(text) if !text.trim().is_empty() => wording::line(text, 60),
        other => wording::line(&other.to_string(), 60),
    }
}

impl<'a> Shape<'a> {
    pub fn of(root: &'a Value) -> Self {
        Self::at(root, root)
    }

    pub fn inner(self, schema: &'a Value) -> Self {
        Self::at(self.root, schema)
    }

    fn at(root: &'a Value, written: &'a Value) -> Self {
        let hops = std::iter::successors(Some(written), |schema| stands_for(root, schema));
        let target = hops.take(MAX_HOPS).last().unwrap_or(written);
        Self {
            root,
            written,
            target,
        }
    }

    pub fn get(self, keyword: &str) -> Option<&'a Value> {
        self.written.get(keyword).or(self.target.get(keyword))
    }

    pub fn text(self, keyword: &str) -> Option<&'a str> {
        self.get(keyword)?.as_str()
    }

    pub fn requires(self, name: &str) -> bool {
        let names = self.get("required").and_then(Value::as_array);
        names.is_some_and(|names| names.iter().any(|it| it == name))
    }

    /// The one type that it allows, apart from null.
    fn type_name(self) -> Option<&'a str> {
        match self.get("type")? {
            Value::Array(names) => only(names.iter().filter(|it| *it != "null"))?.as_str(),
            name => name.as_str(),
        }
    }

    pub fn kind(self) -> Kind<'a> {
        if let Some(choices) = self.choices().filter(|it| !it.is_empty()) {
            return Kind::Choice(choices);
        }
        match (self.type_name(), self.get("properties"), self.get("items")) {
            (Some("string"), ..) => Kind::Text,
            (Some("integer" | "number"), ..) => Kind::Number,
            (Some("object") | None, Some(Value::Object(properties)), _) => Kind::Object(properties),
            (Some("array"), _, Some(items @ Value::Object(_)))
                if self.get("prefixItems").is_none() =>
            {
                Kind::List(self.inner(items))
            }
            _ => Kind::Other,
        }
    }

    fn choices(self) -> Option<Vec<Choice<'a>>> {
        static BOOLEANS: [Value; 2] = [Value::Bool(true), Value::Bool(false)];
        let titled = ["oneOf", "anyOf"].into_iter().find_map(|keyword| {
            let branches = self.get(keyword)?.as_array()?.iter();
            let choice = |branch: &'a Value| {
                let (value, title) = (branch.get("const")?, branch["title"].as_str());
                Some(Choice { value, title })
            };
            branches.map(choice).collect()
        });
        titled.or_else(|| {
            let values: &[Value] = match (self.get("const"), self.get("enum")) {
                (Some(value), _) => std::slice::from_ref(value),
                (_, Some(values)) => values.as_array()?,
                _ if self.type_name() == Some("boolean") => &BOOLEANS,
                _ => return None,
            };
            let untitled = |value| Choice { value, title: None };
            Some(values.iter().map(untitled).collect())
        })
    }

    /// The type and the bounds: "integer, 1 to 10".
    pub fn summary(self) -> String {
        let number = |keyword| self.get(keyword).filter(|it| it.is_number());
        let span = |low, high, unit| match (number(low), number(high)) {
            (Some(low), Some(high)) if low == high => Some(format!("{low}{unit}")),
            (Some(low), Some(high)) => Some(format!("{low} to {high}{unit}")),
            (Some(low), None) => Some(format!("{low} or more{unit}")),
            (None, Some(high)) => Some(format!("up to {high}{unit}")),
            (None, None) => None,
        };
        let name = self.text("format").or(self.type_name());
        let facts = [
            name.map(|name| wording::line(name, 20)),
            span("minimum", "maximum", ""),
            number("exclusiveMinimum").map(|it| format!("above {it}")),
            number("exclusiveMaximum").map(|it| format!("below {it}")),
            (number("multipleOf").filter(|it| **it != 1)).map(|it| format!("in steps of {it}")),
            span("minLength", "maxLength", " characters"),
            span("minItems", "maxItems", " items"),
        ];
        Vec::from_iter(facts.into_iter().flatten()).join(", ")
    }

    /// What an empty field suggests.
    pub fn hint(self) -> String {
        let default = self
            .get("default")
            .map(|it| format!("Default: {}", brief(it)));
        let example = || self.get("examples")?.get(0).map(brief);
        let form = || match self.text("format") {
            Some("date") => Some("YYYY-MM-DD"),
            Some("date-time") => Some("YYYY-MM-DDThh:mm:ssZ"),
            _ => self.text("pattern"),
        };
        let hint = default.or_else(example);
        (hint.or_else(|| form().map(|it| wording::line(it, 60)))).unwrap_or_default()
    }

    /// A value to start from, which holds only what is required.
    pub fn example(self) -> Value {
        self.example_within(0, &mut { MAX_EXAMPLE_BYTES })
    }

    /// References can describe endless values, so each is paid for from a budget of bytes.
    fn example_within(self, depth: usize, budget: &mut usize) -> Value {
        if depth > MAX_EXAMPLE_DEPTH {
            return Value::Null;
        }
        let kind = self.kind();
        let first_choice = match &kind {
            Kind::Choice(_) if self.type_name() == Some("boolean") => self.get("const"),
            Kind::Choice(choices) => Some(choices[0].value),
            _ => None,
        };
        let given = self.get("default").or_else(|| self.get("examples")?.get(0));
        if let Some(value) = given.or(first_choice)
            && pay(budget, value.to_string().len())
        {
            return value.clone();
        }
        match (kind, self.type_name()) {
            (Kind::Object(properties), _) => {
                let names = self.get("required").and_then(Value::as_array);
                let names = names.into_iter().flatten().filter_map(Value::as_str);
                let required = names.filter_map(|name| properties.get_key_value(name));
                let members = required.map_while(|(name, schema)| {
                    let shape = pay(budget, name.len() + 16).then(|| self.inner(schema))?;
                    Some((name.clone(), shape.example_within(depth + 1, budget)))
                });
                members.collect()
            }
            (Kind::List(item), _) if self.get("minItems").and_then(Value::as_u64) > Some(0) => {
                json!([item.example_within(depth + 1, budget)])
            }
            (Kind::Number, _) => {
                let least = self.get("minimum").filter(|it| it.is_number());
                least.cloned().unwrap_or(json!(0))
            }
            (_, Some("string")) => json!(""),
            (_, Some("boolean")) => json!(false),
            (_, Some("array")) => json!([]),
            (_, Some("object")) => json!({}),
            _ => Value::Null,
        }
    }
}

/// The schema that this one refers to, or wraps with nothing else but null.
fn stands_for<'a>(root: &'a Value, schema: &'a Value) -> Option<&'a Value> {
    if let Some(reference) = schema["$ref"].as_str() {
        return agent::schema::pointed_to(root, reference);
    }
    let keywords = ["allOf", "anyOf", "oneOf"];
    let branches = keywords.iter().find_map(|it| schema[it].as_array())?;
    only(branches.iter().filter(|branch| branch["type"] != "null"))
}

/// Returns whether the budget could bear it. One that could not is spent.
fn pay(budget: &mut usize, cost: usize) -> bool {
    *budget = budget.saturating_sub(cost);
    *budget > 0
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn required_properties_get_a_fitting_value() {
        let schema = json!({
            "properties": {
                "size": {"enum": ["S", "M"]},
                "count": {"anyOf": [{"type": "integer", "minimum": 1}, {"type": "null"}]},
                "tags": {"type": "array", "minItems": 1, "items": {"$ref": "#/$defs/tag"}},
                "note": {"type": "string"},
            },
            "required": ["size", "count", "tags"],
            "$defs": {"tag": {"type": ["string", "null"]}},
        });
        let expected = json!({"size": "S", "count": 1, "tags": [""]});
        assert_eq!(Shape::of(&schema).example(), expected);
    }

    #[test]
    fn endless_and_huge_schemas_give_a_small_example() {
        let names = ["a", "b", "c", "d", "e", "f", "g", "h"];
        let properties = Value::from_iter(names.map(|name| (name, json!({"$ref": "#"}))));
        for schema in [
            json!({"$ref": "#"}),
            json!({"properties": properties, "required": names}),
            json!({"default": "x".repeat(1_000_000)}),
        ] {
            assert!(Shape::of(&schema).example().to_string().len() < MAX_EXAMPLE_BYTES);
        }
    }
}
