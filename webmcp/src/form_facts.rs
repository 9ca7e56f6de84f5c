//! What a document's forms look like, whether or not they are tools. All of it is untrusted.

use serde::Deserialize;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FormFacts {
    /// `None` for the top document.
    #[serde(skip)]
    pub frame: Option<crate::DocumentId>,
    pub id: String,
    pub name: String,
    /// Its `aria-label`, or the words on its submit button.
    pub label: String,
    pub tool_name: Option<String>,
    /// Whether it has a `tooldescription`.
    pub described: bool,
    pub fields: Vec<FieldFacts>,
}

/// A field that is, or would be, a parameter.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct FieldFacts {
    pub name: String,
    /// The control's `type`.
    pub kind: String,
    pub autocomplete: String,
    pub description: String,
}

impl FormFacts {
    /// Reads the answer to `Question::FormFacts`.
    pub fn from_answer(answer: &str, frame: Option<crate::DocumentId>) -> Vec<Self> {
        let forms: Vec<Self> = crate::protocol::parse(answer).unwrap_or_default();
        forms
            .into_iter()
            .map(|form| Self { frame, ..form })
            .collect()
    }
}
