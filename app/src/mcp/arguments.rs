//! A command's arguments, read so that each error names its field.

use anyhow::{Context, Result, bail};
use rmcp::model::JsonObject;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub struct Arguments(JsonObject);

impl Arguments {
    pub fn new(mut fields: JsonObject) -> Self {
        fields.retain(|_, value| !value.is_null());
        Self(fields)
    }

    /// Refuses any other argument that asks for something, rather than ignore the request.
    pub fn allow_only(&self, known: &[&str]) -> Result<()> {
        let mut fields = self.0.iter();
        match fields.find(|(name, value)| !known.contains(&name.as_str()) && **value != false) {
            Some((name, _)) => bail!(
                "\"{name}\" is not supported. The arguments are: [{}].",
                known.join(", ")
            ),
            None => Ok(()),
        }
    }

    pub fn optional<T: DeserializeOwned>(&mut self, name: &str) -> Result<Option<T>> {
        let value = self.0.swap_remove(name).map(serde_json::from_value);
        value.transpose().with_context(|| format!("\"{name}\""))
    }

    pub fn required<T: DeserializeOwned>(&mut self, name: &str) -> Result<T> {
        self.optional(name)?
            .with_context(|| format!("\"{name}\" is required."))
    }

    /// A tool's input as JSON text, given as that or as an object. The gate reads the text.
    pub fn json_text(&mut self, name: &str) -> Result<String> {
        match self.0.swap_remove(name) {
            Some(Value::String(text)) if text.trim_start().starts_with('{') => Ok(text),
            Some(object @ Value::Object(_)) => Ok(object.to_string()),
            Some(Value::String(text)) if text.trim().is_empty() => Ok("{}".into()),
            None => Ok("{}".into()),
            Some(_) => bail!("\"{name}\" must be a JSON object, or the text of one."),
        }
    }
}
