//! Reading JSON files so that every error names its field.

use agent::text::one_line;
use serde_json::Value;

pub fn parse(text: &str) -> Result<Value, String> {
    serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|error| format!("this is not JSON: {error}"))
}

/// A value, cut to fit in a sentence.
pub fn brief(value: &Value) -> String {
    one_line(&value.to_string(), 160)
}

/// A value and the way to it. One that is missing reads as `null`.
#[derive(Clone)]
pub struct Field<'a> {
    pub value: &'a Value,
    path: String,
}

impl<'a> Field<'a> {
    pub fn root(value: &'a Value) -> Self {
        let path = String::new();
        Self { value, path }
    }

    pub fn get(&self, key: &str) -> Self {
        let (value, path) = (&self.value[key], join(&self.path, key));
        Self { value, path }
    }

    pub fn has(&self, key: &str) -> bool {
        self.value.get(key).is_some()
    }

    /// Reads the value unless it is `null`.
    pub fn optional<T>(
        &self,
        read: impl FnOnce(&Self) -> Result<T, String>,
    ) -> Result<Option<T>, String> {
        (!self.value.is_null()).then(|| read(self)).transpose()
    }

    pub fn list<T>(
        &self,
        mut read: impl FnMut(&Self) -> Result<T, String>,
    ) -> Result<Vec<T>, String> {
        let items = self
            .value
            .as_array()
            .ok_or_else(|| self.must_be("a list"))?;
        let items = items.iter().enumerate().map(|(index, value)| {
            let path = format!("{}[{index}]", self.path);
            read(&Self { value, path })
        });
        items.collect()
    }

    pub fn text(&self) -> Result<String, String> {
        let text = self.value.as_str().map(Into::into);
        text.ok_or_else(|| self.must_be("a string"))
    }

    pub fn flag(&self) -> Result<bool, String> {
        let flag = self.optional(|it| {
            it.value
                .as_bool()
                .ok_or_else(|| it.must_be("true or false"))
        });
        flag.map(Option::unwrap_or_default)
    }

    /// Other tools add keys of their own, so those pass. A misspelt one would silently turn a
    /// check off, so a key that starts like a missing known one is an error.
    pub fn object(&self, known: &[&str]) -> Result<(), String> {
        let fields = self.value.as_object();
        let fields = fields.ok_or_else(|| self.must_be("an object"))?;
        for key in fields.keys().filter(|key| !known.contains(&key.as_str())) {
            let start = key.trim().to_lowercase();
            let is_meant = |known: &&&str| start.starts_with(&known[..3]) && !self.has(known);
            if let Some(meant) = known.iter().find(is_meant) {
                return Err(self.get(key).error(&format!("is unknown; write {meant}")));
            }
        }
        Ok(())
    }

    pub fn must_be(&self, wanted: &str) -> String {
        self.error(&match self.value {
            Value::Null => format!("is missing; it must be {wanted}"),
            value => format!("must be {wanted}, not {}", brief(value)),
        })
    }

    pub fn error(&self, fault: &str) -> String {
        let subject = if self.path.is_empty() {
            "it"
        } else {
            &self.path
        };
        format!("{subject} {fault}")
    }
}

/// `a.b`
pub fn join(path: &str, key: &str) -> String {
    let dot = if path.is_empty() { "" } else { "." };
    format!("{path}{dot}{}", one_line(key, 60))
}
