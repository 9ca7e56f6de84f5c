//! A call's arguments as a list of values, each folded by itself so that none can bury another.

use agent::text::reveal;
use egui::{Layout, Ui, vec2};
use serde_json::Value;

use crate::theme::{Palette, space};
use crate::widgets::{Chip, Excerpt, caption, well};
use crate::wording;

const VALUES_PER_PAGE: usize = 40;
const FOLDED_BYTES: usize = 120;
/// Paths repeat their keys, so past this much the JSON is shown as it is.
const MAX_PATH_BYTES: usize = 1 << 20;

pub struct Arguments {
    /// Paths and their values as JSON, both revealed. A value with no path is the whole text.
    values: Vec<(String, String)>,
    page: usize,
}

impl Arguments {
    pub fn new(json: &str) -> Self {
        let whole = || vec![(String::new(), reveal(json).into_owned())];
        let values = list(json).unwrap_or_else(whole);
        Self { values, page: 0 }
    }

    /// Returns whether any part is folded or on another page.
    pub fn show(&mut self, ui: &mut Ui) -> bool {
        let palette = Palette::of(ui);
        let pages = self.values.len().div_ceil(VALUES_PER_PAGE);
        let mut hidden = pages > 1;
        well(ui, |ui| {
            ui.spacing_mut().item_spacing.y = space::XS;
            let Some(values) = self.values.chunks(VALUES_PER_PAGE).nth(self.page) else {
                caption(ui, "No arguments");
                return;
            };
            let longest = values.iter().map(|(path, _)| path.len()).max();
            let path_width = longest.unwrap_or(0) as f32 * 7.25 + 1.0;
            let side_by_side = path_width < ui.available_width() * 0.45;
            for (index, (path, value)) in values.iter().enumerate() {
                let path_text = Excerpt::code(path, palette.muted).folded_at(FOLDED_BYTES, 1);
                let value = Excerpt::code(value, palette.text).folded_at(FOLDED_BYTES, 8);
                ui.push_id((self.page, index), |ui| {
                    if path.is_empty() {
                        hidden |= value.show(ui);
                    } else if side_by_side {
                        ui.horizontal_top(|ui| {
                            hidden |= column(ui, path_width, path_text);
                            hidden |= column(ui, ui.available_width(), value);
                        });
                    } else {
                        ui.spacing_mut().item_spacing.y = 0.0;
                        hidden |= path_text.show(ui) | value.show(ui);
                    }
                });
            }
            if pages > 1 {
                let total = wording::count(self.values.len(), "value");
                let label = format!("Part {} of {pages} · {total} · Next", self.page + 1);
                if (ui.add(Chip::new(&label).color(palette.accent).clickable())).clicked() {
                    self.page = (self.page + 1) % pages;
                }
            }
        });
        hidden
    }
}

fn column(ui: &mut Ui, width: f32, text: Excerpt) -> bool {
    let shown = ui.allocate_ui_with_layout(vec2(width, 0.0), Layout::default(), |ui| {
        ui.set_width(width);
        text.show(ui)
    });
    shown.inner
}

/// `None` unless the list says exactly what the text does: parsing drops a repeated key,
/// and can round a number.
fn list(json: &str) -> Option<Vec<(String, String)>> {
    let value: Value = serde_json::from_str(json).ok()?;
    if !value.is_object() || format!("{value:#}") != json {
        return None;
    }
    let (mut values, mut budget) = (Vec::new(), MAX_PATH_BYTES);
    flatten("", &value, &mut values, &mut budget)?;
    Some(values)
}

fn flatten(
    path: &str,
    value: &Value,
    values: &mut Vec<(String, String)>,
    budget: &mut usize,
) -> Option<()> {
    *budget = budget.checked_sub(path.len())?;
    match value {
        Value::Object(fields) if !fields.is_empty() || path.is_empty() => {
            let dot = if path.is_empty() { "" } else { "." };
            for (key, value) in fields {
                flatten(&format!("{path}{dot}{}", step(key)), value, values, budget)?;
            }
        }
        Value::Array(items) if !items.is_empty() => {
            for (index, item) in items.iter().enumerate() {
                flatten(&format!("{path}[{index}]"), item, values, budget)?;
            }
        }
        leaf => values.push((reveal(path).into(), reveal(&leaf.to_string()).into())),
    }
    Some(())
}

/// A key that could pass for a path of its own is quoted.
fn step(key: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
    if !key.is_empty() && key.chars().all(is_plain) {
        key.into()
    } else {
        Value::from(key).to_string()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn lines(json: &str) -> Vec<String> {
        let values = Arguments::new(json).values.into_iter();
        values
            .map(|(path, value)| format!("{path}={value}"))
            .collect()
    }

    #[test]
    fn every_value_is_listed_under_an_unambiguous_path() {
        let value = json!({"a": {"b": 1}, "a.b": "1", "c": [true, []], "": {}});
        assert_eq!(
            lines(&format!("{value:#}")),
            ["a.b=1", r#""a.b"="1""#, "c[0]=true", "c[1]=[]", r#"""={}"#]
        );
    }

    #[test]
    fn text_that_parsing_would_change_is_shown_as_it_is() {
        let repeated = "{\n  \"to\": \"a\",\n  \"to\": \"b\"\n}";
        assert_eq!(lines(repeated), [format!("={repeated}")]);
    }
}
