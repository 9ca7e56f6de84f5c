//! Makes up arguments that satisfy both what a case expects and the tool's schema.

use agent::Schema;
use agent::schema::{alternatives, choices, list, required, resolve, types};
use chrono::{Days, Local};
use regex_syntax::hir::{Class, Hir, HirKind};
use serde_json::{Map, Value, json};

use super::Pattern;
use super::pattern::Constraint;
use crate::json::{brief, join};

/// A page's schema may require itself, or a million items.
const MOST_VALUES: usize = 2000;
const MAX_DEPTH: usize = 16;
const LONGEST_TEXT: usize = 10_000;

/// With no pattern, gives the required parameters alone. Where no value suits both, the pattern
/// wins, and the gate says what the schema has against it.
pub fn sample_arguments(
    pattern: Option<&Pattern>,
    schema: Option<&Value>,
) -> Result<Value, String> {
    let root = schema.unwrap_or(&Value::Null);
    let mut sampler = Sampler {
        root,
        left: MOST_VALUES,
        depth: 0,
    };
    sampler.value(
        "arguments",
        pattern.unwrap_or(&Pattern::Object(Vec::new())),
        root,
    )
}

struct Sampler<'a> {
    root: &'a Value,
    left: usize,
    depth: usize,
}

impl<'a> Sampler<'a> {
    fn value(&mut self, path: &str, pattern: &Pattern, schema: &'a Value) -> Result<Value, String> {
        let schema = resolve(self.root, schema);
        match pattern {
            Pattern::Equal(value) => Ok(value.clone()),
            Pattern::Object(fields) => self.object(path, fields, schema),
            Pattern::Array(items) => {
                let items = items
                    .iter()
                    .map(|item| self.value(path, item, &schema["items"]));
                items.collect()
            }
            Pattern::Constraints(all, written) => self.free(path, all, schema).ok_or_else(|| {
                format!(
                    "no sample for {path} satisfies {}; write a plain value",
                    brief(written)
                )
            }),
        }
    }

    fn object(
        &mut self,
        path: &str,
        fields: &[(String, Pattern)],
        schema: &'a Value,
    ) -> Result<Value, String> {
        let root = self.root;
        let parts = list(&schema["allOf"]).map(|part| resolve(root, part));
        let parts: Vec<_> = std::iter::once(schema).chain(parts).collect();
        let schema_of = |name: &str| {
            parts
                .iter()
                .find_map(|it| it["properties"].get(name))
                .unwrap_or(&Value::Null)
        };
        let mut object = Map::new();
        for (name, pattern) in fields {
            object.insert(
                name.clone(),
                self.value(&join(path, name), pattern, schema_of(name))?,
            );
        }
        for name in parts.iter().flat_map(|part| required(part)) {
            if !object.contains_key(name) {
                let value = self.free(&join(path, name), &[], schema_of(name));
                object.extend(value.map(|value| (name.into(), value)));
            }
        }
        Ok(object.into())
    }

    /// The first candidate that the constraints and the schema both accept.
    fn free(&mut self, path: &str, constraints: &[Constraint], schema: &'a Value) -> Option<Value> {
        if self.left == 0 || self.depth == MAX_DEPTH {
            return None;
        }
        self.left -= 1;
        self.depth += 1;
        let schema = resolve(self.root, schema);
        let mut candidates = self.candidates(path, constraints, schema);
        self.depth -= 1;
        candidates.retain(|value| constraints.iter().all(|it| it.holds(value)));
        let checker = Schema::compile(Some(schema));
        let valid = candidates
            .iter()
            .position(|value| checker.objection(value, "").is_none());
        candidates.into_iter().nth(valid.unwrap_or(0))
    }

    fn candidates(
        &mut self,
        path: &str,
        constraints: &[Constraint],
        schema: &'a Value,
    ) -> Vec<Value> {
        let offered = schema
            .get("default")
            .into_iter()
            .chain(list(&schema["examples"]));
        let mut found: Vec<_> = offered
            .chain(choices(schema).into_iter().flatten())
            .cloned()
            .collect();
        if choices(schema).is_none() {
            found.extend(alternatives(schema).filter_map(|it| self.free(path, constraints, it)));
        }
        let mut kinds = types(schema);
        kinds.extend(
            constraints
                .iter()
                .filter_map(|constraint| match constraint {
                    Constraint::Type(name) => Some(*name),
                    Constraint::Compares(..) => Some("number"),
                    Constraint::Matches(..) | Constraint::Contains(_) => Some("string"),
                    Constraint::Any => None,
                }),
        );
        if kinds.is_empty() {
            kinds.push(if schema.get("properties").is_some() {
                "object"
            } else {
                "string"
            });
        }
        kinds.sort_by_key(|kind| (*kind == "null", *kind));
        kinds.dedup();
        for kind in kinds {
            match kind {
                "string" => found.extend(
                    texts(path, constraints, schema)
                        .into_iter()
                        .map(Value::from),
                ),
                "number" | "integer" => found.extend(numbers(constraints, schema)),
                "boolean" => found.push(true.into()),
                "object" => found.extend(self.object(path, &[], schema)),
                "array" => {
                    let length = schema["minItems"]
                        .as_u64()
                        .unwrap_or(1)
                        .min(MOST_VALUES as u64) as usize;
                    let repeated =
                        (0..length).map_while(|_| self.free(path, &[], &schema["items"]));
                    found.push(repeated.collect());
                    let distinct =
                        choices(resolve(self.root, &schema["items"])).unwrap_or_default();
                    found.extend([
                        distinct.into_iter().take(length).cloned().collect(),
                        json!([]),
                    ]);
                }
                _ => found.push(Value::Null),
            }
        }
        found
    }
}

fn texts(path: &str, constraints: &[Constraint], schema: &Value) -> Vec<String> {
    let asked: Vec<_> = constraints
        .iter()
        .filter_map(|constraint| match constraint {
            Constraint::Matches(_, source) => matching(source),
            Constraint::Contains(text) => Some(text.clone()),
            _ => None,
        })
        .collect();
    let tomorrow = Local::now().date_naive() + Days::new(1);
    let name = path.rsplit('.').next().unwrap_or_default();
    let format = schema["format"].as_str().unwrap_or_default();
    let is_date = crate::lint::words(name).iter().any(|word| word == "date")
        || schema["description"]
            .as_str()
            .is_some_and(|it| it.contains("YYYY-MM-DD"));
    let formatted = match format {
        "date-time" => Some(format!("{tomorrow}T12:00:00Z")),
        "time" => Some("12:00:00Z".into()),
        "email" => Some("sample@example.com".into()),
        "uri" | "url" => Some("https://example.com/".into()),
        "uuid" => Some("00000000-0000-4000-8000-000000000000".into()),
        // A form gives the pattern of a time, month or colour as its format.
        _ if format.starts_with('^') => matching(format),
        _ => (format == "date" || is_date).then(|| tomorrow.to_string()),
    };
    let shaped = schema["pattern"].as_str().and_then(matching);

    let mut texts = Vec::from_iter(formatted.clone());
    texts.extend(asked.iter().cloned());
    let joined = [asked.concat(), asked.iter().rev().cloned().collect()];
    for text in joined.into_iter().filter(|text| !text.is_empty()) {
        for frame in shaped.iter().chain(&formatted) {
            let length = text.chars().count();
            let overlaid = text.chars().chain(frame.chars().skip(length)).collect();
            texts.extend([overlaid, format!("{text}{frame}"), format!("{frame}{text}")]);
        }
        texts.push(text);
    }
    texts.extend(
        shaped
            .into_iter()
            .chain(["sample".into(), "a".into(), String::new()]),
    );
    let shortest = schema["minLength"]
        .as_u64()
        .unwrap_or(0)
        .min(LONGEST_TEXT as u64) as usize;
    let padded = texts
        .iter()
        .filter(|text| text.chars().count() < shortest)
        .map(|text| {
            let filler = std::iter::repeat(text.chars().last().unwrap_or('a'));
            text.chars().chain(filler).take(shortest).collect()
        });
    let padded: Vec<_> = padded.collect();
    [texts, padded].concat()
}

/// 1, then the steps on and beside each bound, then the points between bounds.
fn numbers(constraints: &[Constraint], schema: &Value) -> Vec<Value> {
    let asked = constraints
        .iter()
        .filter_map(|constraint| match constraint {
            Constraint::Compares(bound, _) => Some(*bound),
            _ => None,
        });
    let own = ["minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum"]
        .map(|key| schema[key].as_f64());
    let bounds: Vec<_> = asked.chain(own.into_iter().flatten()).collect();
    let step = schema["multipleOf"]
        .as_f64()
        .filter(|step| *step > 0.0)
        .unwrap_or(1.0);
    let beside =
        |bound: &f64| [0.0, 1.0, -1.0].map(|steps| ((bound / step).floor() + steps) * step);
    // 0.1 × 3 is not quite 0.3.
    let near = bounds.iter().flat_map(beside).map(|it| {
        if it.abs() < 1e6 {
            (it * 1e9).round() / 1e9
        } else {
            it
        }
    });
    let between = bounds
        .iter()
        .flat_map(|a| bounds.iter().map(move |b| a.midpoint(*b)));
    let numbers = [1.0, step].into_iter().chain(near).chain(between);
    let as_json = |it: f64| {
        if it.fract() == 0.0 && it.abs() < 9e15 {
            json!(it as i64)
        } else {
            json!(it)
        }
    };
    numbers.map(as_json).collect()
}

/// A short text that a regular expression matches. `.*` becomes one space.
fn matching(source: &str) -> Option<String> {
    fn write(hir: &Hir, text: &mut String, steps: &mut usize) -> Option<()> {
        *steps = steps.checked_sub(1)?;
        match hir.kind() {
            HirKind::Empty | HirKind::Look(_) => {}
            HirKind::Literal(literal) => text.push_str(str::from_utf8(&literal.0).ok()?),
            HirKind::Class(Class::Unicode(class)) => {
                let has = |c: &char| {
                    class
                        .iter()
                        .any(|range| (range.start()..=range.end()).contains(c))
                };
                text.push(
                    "a1A "
                        .chars()
                        .find(has)
                        .or(class.iter().next().map(|range| range.start()))?,
                );
            }
            HirKind::Class(Class::Bytes(_)) => return None,
            HirKind::Repetition(it)
                if it.min == 0 && *it.sub == Hir::dot(regex_syntax::hir::Dot::AnyCharExceptLF) =>
            {
                text.push(' ')
            }
            HirKind::Repetition(it) => (0..it.min).try_for_each(|_| write(&it.sub, text, steps))?,
            HirKind::Capture(it) => write(&it.sub, text, steps)?,
            HirKind::Concat(all) => all.iter().try_for_each(|it| write(it, text, steps))?,
            HirKind::Alternation(any) => write(any.first()?, text, steps)?,
        }
        (text.len() <= LONGEST_TEXT).then_some(())
    }
    let (mut text, mut steps) = (String::new(), 4 * LONGEST_TEXT);
    write(&regex_syntax::parse(source).ok()?, &mut text, &mut steps)?;
    Some(text)
}
