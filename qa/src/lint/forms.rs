//! Forms that should be tools, and forms that should not submit themselves.

use std::collections::HashSet;

use agent::schema::entries;
use serde_json::Value;
use webmcp::{FieldFacts, FormFacts, Tool, ToolKind};

use super::{Finding, Place, Rule, phrase_in, words};

const SECRETS: &[&str] = &[
    "password",
    "passwd",
    "pwd",
    "passcode",
    "passphrase",
    "one time code",
    "otp",
    "cc number",
    "cc num",
    "ccnum",
    "cc exp",
    "cc csc",
    "card number",
    "cardnumber",
    "card no",
    "credit card",
    "debit card",
    "cvv",
    "cvc",
    "csc",
    "security code",
    "iban",
];
const MOST_FIELDS_NAMED: usize = 8;

pub fn check_tool(tool: &Tool, forms: &[FormFacts], place: &Place, found: &mut Vec<Finding>) {
    if tool.kind != ToolKind::AutoSubmitForm {
        return;
    }
    let is_secret = |text: &str| phrase_in(&words(text), SECRETS).is_some();
    let own = forms
        .iter()
        .filter(|form| form.tool_name.as_ref() == Some(&tool.definition.name));
    let mut fields = own.flat_map(|form| &form.fields);
    let by_markup = fields.find(|field| is_secret(&field.kind) || is_secret(&field.autocomplete));
    let schema = tool
        .definition
        .input_schema
        .as_ref()
        .unwrap_or(&Value::Null);
    let by_words = entries(&schema["properties"]).find(|(name, field)| {
        field["type"] != "boolean"
            && (is_secret(name) || field["description"].as_str().is_some_and(is_secret))
    });
    if let Some(name) = by_markup
        .map(|field| &field.name)
        .or(by_words.map(|it| it.0))
    {
        let message = "The form takes a password or payment details, and submits without the user.";
        found.push(Finding::new(
            Rule::SensitiveAutoSubmit,
            place.part(name),
            message,
        ));
    }
}

/// A list repeats one form for each of its rows, which makes one finding.
pub fn unannotated(forms: &[FormFacts]) -> impl Iterator<Item = Finding> {
    let mut seen = HashSet::new();
    forms.iter().enumerate().filter_map(move |(index, form)| {
        let (rule, message) = match (&form.tool_name, form.described) {
            (Some(_), true) => return None,
            (None, false) if form.fields.is_empty() => return None,
            (None, false) => (Rule::UnannotatedForm, "The form is not a tool."),
            (Some(_), false) => (
                Rule::MissingTool,
                "The form has toolname but no tooldescription.",
            ),
            (None, true) => (
                Rule::MissingTool,
                "The form has tooldescription but no toolname.",
            ),
        };
        let fields = Vec::from_iter(form.fields.iter().map(|field| &field.name));
        let place = Place::default().part(&selector(form, index));
        let is_new = seen.insert((&form.tool_name, &form.label, fields));
        is_new.then(|| Finding::new(rule, place, message).fixed_by(attributes_to_add(form)))
    })
}

fn selector(form: &FormFacts, index: usize) -> String {
    match (form.id.as_str(), form.name.as_str()) {
        ("", "") => format!("form {}", index + 1),
        ("", name) => format!("form[name={name:?}]"),
        (id, _) => format!("form#{id}"),
    }
}

/// Made of letters and digits only, so that it is safe to paste.
fn attributes_to_add(form: &FormFacts) -> String {
    let mut attributes = Vec::new();
    if form.tool_name.is_none() {
        let names = [&form.label, &form.name, &form.id].map(|text| {
            let words = words(text).into_iter().filter(|word| word.is_ascii());
            Vec::from_iter(words.take(3)).join("_")
        });
        let name = names
            .iter()
            .find(|name| name.starts_with(char::is_alphabetic) && name.len() <= 30);
        attributes.push(format!(
            "toolname=\"{}\"",
            name.map_or("submit_form", String::as_str)
        ));
    }
    if !form.described {
        let label = words(&form.label).join(" ");
        let space = if label.is_empty() { "" } else { " " };
        attributes.push(format!(
            "tooldescription=\"Fill in the {label}{space}form\""
        ));
    }
    let is_bare = |field: &&FieldFacts| field.description.is_empty();
    let bare = form.fields.iter().filter(is_bare).take(MOST_FIELDS_NAMED);
    let fields = match Vec::from_iter(bare.map(|field| field.name.as_str())).join(", ") {
        names if names.is_empty() => names,
        names => format!(", and toolparamdescription=\"…\" to {names}"),
    };
    format!("Add {} to the form{fields}.", attributes.join(" "))
}
