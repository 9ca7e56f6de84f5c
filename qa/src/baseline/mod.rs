//! What has changed in a site's tools since they were saved, and which changes break callers.

use std::collections::{HashMap, HashSet, VecDeque};

use agent::schema::{alternatives, choices, entries, required, resolve, types};
use serde::Serialize;
use serde_json::Value;
use url::{Position, Url};

use crate::json::{self, Field, brief, join};
use crate::lint::{Finding, Place, Rule};
use crate::tools_file::{SavedTool, tools_in};

const LOWER_BOUNDS: [&str; 5] = [
    "minimum",
    "exclusiveMinimum",
    "minLength",
    "minItems",
    "minProperties",
];
const UPPER_BOUNDS: [&str; 5] = [
    "maximum",
    "exclusiveMaximum",
    "maxLength",
    "maxItems",
    "maxProperties",
];
/// Keywords for which no change is known to be safe, except taking them away.
const OPAQUE: [&str; 12] = [
    "pattern",
    "format",
    "multipleOf",
    "uniqueItems",
    "allOf",
    "not",
    "if",
    "then",
    "else",
    "prefixItems",
    "dependentRequired",
    "patternProperties",
];
/// References can chain further than any file nests.
const MAX_DEPTH: usize = 64;

#[derive(Debug, Serialize)]
pub struct Baseline {
    pub pages: Vec<SavedPage>,
}

#[derive(Debug, Serialize)]
pub struct SavedPage {
    /// Empty for a bare list of tools.
    pub url: String,
    pub tools: Vec<SavedTool>,
}

impl Baseline {
    /// Reads a saved baseline, the JSON report of a check, or a tools file.
    pub fn read(text: &str) -> Result<Self, String> {
        let value = json::parse(text)?;
        let root = Field::root(&value);
        let page = |field: &Field| {
            let url = field.get("url").optional(Field::text)?.unwrap_or_default();
            Ok(SavedPage {
                url,
                tools: tools_in(field)?,
            })
        };
        let pages = if root.has("pages") {
            root.get("pages").list(page)?
        } else {
            vec![page(&root)?]
        };
        Ok(Self { pages })
    }

    /// The page with this address; or with this path, since a preview's host and port vary; or the
    /// only one, if this is the only page that is checked.
    pub fn page(&self, url: &Url, is_only: bool) -> Option<&SavedPage> {
        let path = &url[Position::BeforePath..];
        let has_path = |page: &&SavedPage| {
            Url::parse(&page.url).is_ok_and(|it| it[Position::BeforePath..] == *path)
        };
        let exact = self.pages.iter().find(|page| page.url == url.as_str());
        let only = self
            .pages
            .first()
            .filter(|_| is_only && self.pages.len() == 1);
        exact.or_else(|| self.pages.iter().find(has_path)).or(only)
    }
}

/// One finding for each change.
pub fn changes(before: &[SavedTool], now: &[SavedTool]) -> Vec<Finding> {
    let mut unpaired: HashMap<&str, VecDeque<&SavedTool>> = HashMap::new();
    for tool in now {
        unpaired
            .entry(&tool.definition.name)
            .or_default()
            .push_back(tool);
    }
    let mut found = Vec::new();
    let place = |tool: &SavedTool| Place::default().tool(&tool.definition.name);
    for old in before {
        let namesakes = unpaired.entry(&old.definition.name).or_default();
        let same_origin = namesakes.iter().position(|new| new.origin == old.origin);
        match namesakes.remove(same_origin.unwrap_or(0)) {
            Some(new) => compare_tools(old, new, &place(old), &mut found),
            None => found.push(change(true, place(old), "The tool is gone.")),
        }
    }
    for tool in now {
        if unpaired
            .get_mut(&*tool.definition.name)
            .and_then(VecDeque::pop_front)
            .is_some()
        {
            found.push(change(false, place(tool), "The tool is new."));
        }
    }
    found
}

fn change(breaks: bool, place: Place, message: &str) -> Finding {
    let rule = if breaks {
        Rule::BreakingChange
    } else {
        Rule::CompatibleChange
    };
    Finding::new(rule, place, message)
}

fn compare_tools(old: &SavedTool, new: &SavedTool, place: &Place, found: &mut Vec<Finding>) {
    let mut note = |breaks, message: &str| found.push(change(breaks, place.clone(), message));
    match (old.waits_for_user, new.waits_for_user) {
        (Some(false), Some(true)) => note(true, "It now waits for the user to submit it."),
        (Some(true), Some(false)) => note(false, "It no longer waits for the user."),
        _ => {}
    }
    let (old, new) = (&old.definition, &new.definition);
    if old.description != new.description {
        note(
            false,
            &format!(
                "The description is now {}.",
                brief(&new.description.as_str().into())
            ),
        );
    }
    if old.title != new.title {
        note(false, "The title changed.");
    }
    // A call that used to run unasked and now asks is denied where nobody can answer.
    let (was, is) = (old.hints(), new.hints());
    for (hint, was, is, breaks) in [
        (
            "readOnlyHint",
            was.read_only_hint,
            is.read_only_hint,
            was.read_only_hint,
        ),
        (
            "consequentialHint",
            was.consequential_hint,
            is.consequential_hint,
            is.consequential_hint,
        ),
        (
            "untrustedContentHint",
            was.untrusted_content_hint,
            is.untrusted_content_hint,
            false,
        ),
    ] {
        if was != is {
            note(breaks, &format!("{hint} is now {is}."));
        }
    }

    let no_input = serde_json::json!({ "type": "object" });
    let inputs = [old, new].map(|tool| tool.input_schema.as_ref().unwrap_or(&no_input));
    let mut compare = |roots: [&Value; 2], is_input, path| {
        let seen = HashSet::new();
        Comparison {
            roots,
            is_input,
            place,
            seen,
            found,
        }
        .schemas(path, roots[0], roots[1], 0);
    };
    compare(inputs, true, "");
    if let Some(old) = &old.output_schema {
        compare(
            [old, new.output_schema.as_ref().unwrap_or(&Value::Null)],
            false,
            "result",
        );
    }
}

/// An input breaks callers by allowing less, and a result by allowing more.
struct Comparison<'a> {
    roots: [&'a Value; 2],
    is_input: bool,
    place: &'a Place,
    /// References can lead to one pair many times, or for ever.
    seen: HashSet<[*const Value; 2]>,
    found: &'a mut Vec<Finding>,
}

impl<'a> Comparison<'a> {
    fn note(&mut self, path: &str, breaks: bool, message: &str) {
        self.found
            .push(change(breaks, self.place.part(path), message));
    }

    fn shift(&mut self, path: &str, narrows: bool, widens: bool, message: &str) {
        if narrows || widens {
            self.note(path, if self.is_input { narrows } else { widens }, message);
        }
    }

    fn schemas(&mut self, path: &str, old: &'a Value, new: &'a Value, depth: usize) {
        let (old, new) = (resolve(self.roots[0], old), resolve(self.roots[1], new));
        if depth > MAX_DEPTH || !self.seen.insert([old, new]) {
            return;
        }
        self.types(path, old, new);
        self.keywords(path, old, new);
        match (choices(old), choices(new)) {
            (None, None) => self.alternatives(path, old, new, depth),
            (None, Some(_)) => self.shift(path, true, false, "It now has a fixed list of values."),
            (Some(_), None) => self.shift(
                path,
                false,
                true,
                "It no longer has a fixed list of values.",
            ),
            (Some(old), Some(new)) => {
                if let Some(lost) = missing_from(&new, &old) {
                    self.shift(path, true, false, &format!("It no longer allows {lost}."));
                }
                if let Some(gained) = missing_from(&old, &new) {
                    self.shift(path, false, true, &format!("It now also allows {gained}."));
                }
            }
        }
        self.properties(path, old, new, depth);
        // A branch that reads the same may refer to something that has changed.
        let branches = |it: &'a Value| alternatives(it).chain(agent::schema::list(&it["allOf"]));
        let kept: HashSet<_> = branches(new).collect();
        for was in branches(old) {
            if let Some(is) = kept.get(was) {
                self.schemas(path, was, is, depth + 1);
            }
        }
        if old.get("items").or(new.get("items")).is_some() {
            self.schemas(
                &format!("{path}[]"),
                &old["items"],
                &new["items"],
                depth + 1,
            );
        }
    }

    fn types(&mut self, path: &str, old: &Value, new: &Value) {
        let (old, new) = (types(old), types(new));
        let covers = |wide: &[&str], narrow: &[&str]| {
            let has = |name: &&str| {
                wide.contains(name) || (*name == "integer" && wide.contains(&"number"))
            };
            wide.is_empty() || (!narrow.is_empty() && narrow.iter().all(has))
        };
        let [from, to] = [&old, &new].map(|it| {
            if it.is_empty() {
                "any".into()
            } else {
                it.join(" or ")
            }
        });
        let message = format!("Its type changed from {from} to {to}.");
        self.shift(path, !covers(&new, &old), !covers(&old, &new), &message);
    }

    fn keywords(&mut self, path: &str, old: &Value, new: &Value) {
        let others = ["additionalProperties", "default", "description"];
        for keyword in LOWER_BOUNDS
            .into_iter()
            .chain(UPPER_BOUNDS)
            .chain(OPAQUE)
            .chain(others)
        {
            let (was, is) = (&old[keyword], &new[keyword]);
            if was == is || was.as_f64().is_some_and(|was| Some(was) == is.as_f64()) {
                continue;
            }
            let message = match (was, is) {
                (Value::Null, _) => format!("It now has {keyword} {}.", brief(is)),
                (_, Value::Null) => format!("It no longer has {keyword} {}.", brief(was)),
                _ => format!(
                    "Its {keyword} changed from {} to {}.",
                    brief(was),
                    brief(is)
                ),
            };
            let is_bound = LOWER_BOUNDS.contains(&keyword) || UPPER_BOUNDS.contains(&keyword);
            match (keyword, was.as_f64().zip(is.as_f64()).filter(|_| is_bound)) {
                ("description", _) => self.note(path, false, &message),
                ("default", _) => self.note(
                    path,
                    self.is_input && !was.is_null() && !is.is_null(),
                    &message,
                ),
                ("additionalProperties", _) => {
                    self.note(path, self.is_input && *is == false, &message)
                }
                (_, Some((was, is))) => {
                    let narrows = (is > was) == LOWER_BOUNDS.contains(&keyword);
                    self.shift(path, narrows, !narrows, &message);
                }
                _ => self.shift(path, !is.is_null(), !was.is_null(), &message),
            }
        }
    }

    fn alternatives(&mut self, path: &str, old: &'a Value, new: &'a Value, depth: usize) {
        let [old, new] = [old, new].map(|it| Vec::from_iter(alternatives(it)));
        if old.len() == new.len() && missing_from(&new, &old).is_some() {
            return old
                .iter()
                .zip(new)
                .for_each(|(old, new)| self.schemas(path, old, new, depth + 1));
        }
        let loses = |from: &[&Value], to: &[&Value]| {
            !to.is_empty() && (from.is_empty() || missing_from(to, from).is_some())
        };
        self.shift(
            path,
            loses(&old, &new),
            loses(&new, &old),
            "Its alternatives changed.",
        );
    }

    fn properties(&mut self, path: &str, old: &'a Value, new: &'a Value, depth: usize) {
        let [was_required, is_required] =
            [old, new].map(|it| HashSet::<_>::from_iter(required(it)));
        for (name, was) in entries(&old["properties"]) {
            let path = &join(path, name);
            let Some(is) = new["properties"].get(name) else {
                self.note(path, true, "It is gone.");
                continue;
            };
            match (
                was_required.contains(&**name),
                is_required.contains(&**name),
            ) {
                (false, true) => self.shift(path, true, false, "It is now required."),
                (true, false) => self.shift(path, false, true, "It is now optional."),
                _ => {}
            }
            self.schemas(path, was, is, depth + 1);
        }
        for (name, _) in
            entries(&new["properties"]).filter(|(name, _)| old["properties"].get(name).is_none())
        {
            let breaks = self.is_input && is_required.contains(&**name);
            self.note(
                &join(path, name),
                breaks,
                if breaks {
                    "It is new, and required."
                } else {
                    "It is new."
                },
            );
        }
    }
}

/// Those of `values` that `list` lacks, as text.
fn missing_from(list: &[&Value], values: &[&Value]) -> Option<String> {
    let list: HashSet<_> = list.iter().collect();
    let missing: Vec<_> = values
        .iter()
        .filter(|value| !list.contains(value))
        .map(|it| brief(it))
        .collect();
    (!missing.is_empty()).then(|| missing.join(", "))
}

#[cfg(test)]
mod tests;
