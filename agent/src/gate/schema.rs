//! Checks arguments against a tool's own schema.

use jsonschema::Validator;
use jsonschema::error::ValidationErrorKind;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::schema::pointed_to;
use crate::text::one_line;

const MAX_ERRORS: usize = 3;
const MAX_FAULTS: usize = 100;
/// A few references that each repeat the last can ask for years of checking.
const MAX_EXPANDED_NODES: usize = 200_000;
const MAX_EXPANDED_DEPTH: usize = 200;

/// A compiled schema. One that is missing, invalid or too costly accepts any JSON.
pub struct Schema(Option<Validator>);

/// One way in which arguments break their schema.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// A JSON pointer to the value at fault, or to where a missing one belongs.
    pub pointer: String,
    /// A sentence to show beside that value.
    pub message: String,
}

impl Schema {
    pub fn compile(schema: Option<&Value>) -> Self {
        let compiled = schema.and_then(|root| Self::try_compile(root).ok());
        compiled.unwrap_or(Self(None))
    }

    /// The error says why nothing can be checked against the schema.
    pub fn try_compile(root: &Value) -> Result<Self, String> {
        let mut budget = MAX_EXPANDED_NODES;
        if !expands_within(root, root, &mut Vec::new(), &mut budget) {
            return Err("it is too large once its references are followed".into());
        }
        match jsonschema::validator_for(root) {
            Ok(validator) => Ok(Self(Some(validator))),
            Err(error) => Err(match error.instance_path().as_str() {
                "" => one_line(&error.to_string(), 300),
                path => one_line(&format!("at {path}, {error}"), 300),
            }),
        }
    }

    /// The error names the fields at fault.
    pub fn check(&self, input: Option<&str>) -> Result<(), String> {
        let input = input.ok_or("The arguments are cut off, or are not a JSON object.")?;
        let not_json = |error| format!("The arguments are not JSON: {error}.");
        if self.0.is_none() {
            serde_json::from_str::<IgnoredAny>(input).map_err(not_json)?;
            return Ok(());
        }
        let arguments: Value = serde_json::from_str(input).map_err(not_json)?;
        let faults = self.objection(&arguments, "the input");
        faults.map_or(Ok(()), |it| Err(format!("Invalid arguments: {it}.")))
    }

    /// What is wrong with a value, if anything. `whole` is what to call the value itself.
    pub fn objection(&self, value: &Value, whole: &str) -> Option<String> {
        let validator = self.0.as_ref().filter(|it| !it.is_valid(value))?;
        let errors = validator.iter_errors(value).take(MAX_ERRORS);
        let faults: Vec<_> = errors
            .map(|error| match error.instance_path().as_str() {
                "" => error.masked_with(whole).to_string(),
                path => error.masked_with(format!("\"{}\"", &path[1..])).to_string(),
            })
            .map(|fault| one_line(&fault, 300))
            .collect();
        Some(faults.join("; "))
    }

    /// What `check` would refuse, field by field.
    pub fn faults(&self, arguments: &Value) -> Vec<Fault> {
        let errors = self.0.iter().flat_map(|it| it.iter_errors(arguments));
        let faults = errors.take(MAX_FAULTS).map(|error| {
            let path = error.instance_path();
            let (path, message) = match error.kind() {
                ValidationErrorKind::Required {
                    property: Value::String(name),
                } => (path.join(name), "This is required".into()),
                _ => (path.clone(), error.masked_with("This").to_string()),
            };
            Fault {
                pointer: path.as_str().into(),
                message: one_line(&message, 300) + ".",
            }
        });
        faults.collect()
    }
}

/// Walks a schema as a validator would, through its references but not around their cycles.
fn expands_within<'a>(
    root: &'a Value,
    node: &'a Value,
    path: &mut Vec<&'a Value>,
    budget: &mut usize,
) -> bool {
    if *budget == 0 || path.len() > MAX_EXPANDED_DEPTH {
        return false;
    }
    *budget -= 1;
    let children: Vec<&Value> = match node {
        _ if path.iter().any(|outer| std::ptr::eq(*outer, node)) => return true,
        Value::Array(items) => items.iter().collect(),
        Value::Object(fields) => {
            let references = ["$ref", "$dynamicRef"].map(|key| node[key].as_str());
            let targets = references.into_iter().flatten();
            let targets = targets.filter_map(|reference| resolve(root, reference, budget));
            fields.values().chain(targets).collect()
        }
        _ => return true,
    };
    path.push(node);
    let fits = children
        .into_iter()
        .all(|child| expands_within(root, child, path, budget));
    path.pop();
    fits
}

/// What a reference names, by JSON pointer, anchor or id. Searching is paid from the budget.
fn resolve<'a>(root: &'a Value, reference: &str, budget: &mut usize) -> Option<&'a Value> {
    let name = reference.rsplit('#').next()?;
    if let Some(target) = pointed_to(root, &format!("#{name}")) {
        return Some(target);
    }
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        *budget = budget.checked_sub(1)?;
        let names = ["$anchor", "$dynamicAnchor", "$id"].map(|key| &node[key]);
        if names.iter().any(|it| *it == name || *it == reference) {
            return Some(node);
        }
        pending.extend(node.as_array().into_iter().flatten());
        pending.extend(node.as_object().into_iter().flat_map(|it| it.values()));
    }
    None
}
