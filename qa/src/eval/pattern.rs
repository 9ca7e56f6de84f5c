//! What an eval file expects of a value.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use regress::Regex;
use serde_json::{Map, Value};

use crate::count;
use crate::json::{Field, brief, join};

const TYPES: [&str; 6] = ["string", "number", "boolean", "array", "object", "null"];

#[derive(Debug)]
pub enum Pattern {
    /// Neither an object nor an array.
    Equal(Value),
    /// The value may have more fields.
    Object(Vec<(String, Pattern)>),
    Array(Vec<Pattern>),
    /// All must hold. The value is how the file wrote them.
    Constraints(Vec<Constraint>, Value),
}

#[derive(Debug)]
pub enum Constraint {
    /// With its source, without the flags.
    Matches(Box<Regex>, String),
    Contains(String),
    /// How the value may compare with the number.
    Compares(f64, &'static [Ordering]),
    Type(&'static str),
    Any,
}

pub(super) fn is_constraint(fields: &Map<String, Value>) -> bool {
    !fields.is_empty() && fields.keys().all(|key| key.starts_with('$'))
}

impl Pattern {
    pub(crate) fn read(field: &Field) -> Result<Self, String> {
        Ok(match field.value {
            Value::Object(fields) if is_constraint(fields) => {
                let constraints = fields
                    .keys()
                    .map(|key| Constraint::read(key, &field.get(key)));
                Self::Constraints(constraints.collect::<Result<_, _>>()?, field.value.clone())
            }
            Value::Object(fields) => {
                let fields = fields
                    .keys()
                    .map(|key| Ok((key.clone(), Self::read(&field.get(key))?)));
                Self::Object(fields.collect::<Result<_, String>>()?)
            }
            Value::Array(_) => Self::Array(field.list(Self::read)?),
            value => Self::Equal(value.clone()),
        })
    }

    pub fn matches(&self, value: &Value) -> bool {
        self.mismatch("", value).is_none()
    }

    /// The first way in which the value at `path` differs, as a clause.
    pub fn mismatch(&self, path: &str, value: &Value) -> Option<String> {
        let differs = |wanted: &str| Some(format!("{path} is {}, expected {wanted}", brief(value)));
        match (self, value) {
            (Self::Equal(wanted), _) if is_same(wanted, value) => None,
            (Self::Equal(wanted), _) => differs(&brief(wanted)),
            (Self::Constraints(all, _), _) if all.iter().all(|it| it.holds(value)) => None,
            (Self::Constraints(_, written), _) => differs(&brief(written)),
            (Self::Object(wanted), Value::Object(fields)) => {
                wanted.iter().find_map(|(key, pattern)| {
                    let path = join(path, key);
                    match fields.get(key) {
                        Some(value) => pattern.mismatch(&path, value),
                        None => Some(format!("{path} is missing")),
                    }
                })
            }
            (Self::Object(_), _) => differs("an object"),
            (Self::Array(wanted), Value::Array(items)) if wanted.len() == items.len() => {
                let mut pairs = wanted.iter().zip(items).enumerate();
                pairs.find_map(|(at, (pattern, item))| {
                    pattern.mismatch(&format!("{path}[{at}]"), item)
                })
            }
            (Self::Array(wanted), _) => {
                differs(&format!("a list of {}", count(wanted.len(), "item")))
            }
        }
    }
}

/// As in JavaScript, `2` and `2.0` are one number.
fn is_same(wanted: &Value, value: &Value) -> bool {
    wanted == value || ((wanted.is_f64() || value.is_f64()) && wanted.as_f64() == value.as_f64())
}

impl Constraint {
    fn read(key: &str, field: &Field) -> Result<Self, String> {
        let compares = |orders| {
            let number = field
                .value
                .as_f64()
                .ok_or_else(|| field.must_be("a number"));
            number.map(|number| Self::Compares(number, orders))
        };
        match key {
            "$pattern" => {
                let written = field.text()?;
                let flagged = written
                    .strip_prefix("(?")
                    .and_then(|rest| rest.split_once(')'));
                let flagged = flagged
                    .filter(|(flags, _)| flags.chars().all(|flag| "dgimsuvy".contains(flag)));
                let (flags, source) = flagged.unwrap_or(("", &written));
                let regex = Regex::with_flags(source, flags);
                let regex = regex.map_err(|cause| {
                    field.error(&format!("is not a regular expression: {cause}"))
                })?;
                Ok(Self::Matches(regex.into(), source.into()))
            }
            "$contains" => field.text().map(Self::Contains),
            "$gt" => compares(&[Greater]),
            "$gte" => compares(&[Greater, Equal]),
            "$lt" => compares(&[Less]),
            "$lte" => compares(&[Less, Equal]),
            "$type" => {
                let name = TYPES.into_iter().find(|name| field.value == name);
                name.map(Self::Type)
                    .ok_or_else(|| field.must_be(&format!("one of {}", TYPES.join(", "))))
            }
            "$any" => Ok(Self::Any),
            _ => Err(field.error(
                "is not a constraint; use $pattern, $contains, $gt, $gte, $lt, $lte, $type or $any",
            )),
        }
    }

    pub(super) fn holds(&self, value: &Value) -> bool {
        match self {
            Self::Matches(regex, _) => value
                .as_str()
                .is_some_and(|text| regex.find(text).is_some()),
            Self::Contains(part) => value.as_str().is_some_and(|text| text.contains(part)),
            Self::Compares(bound, orders) => {
                let order = value.as_f64().and_then(|number| number.partial_cmp(bound));
                order.is_some_and(|order| orders.contains(&order))
            }
            Self::Type(name) => *name == type_of(value),
            Self::Any => true,
        }
    }
}

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::String(_) => "string",
        Value::Number(_) => "number",
        Value::Bool(_) => "boolean",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
        Value::Null => "null",
    }
}
