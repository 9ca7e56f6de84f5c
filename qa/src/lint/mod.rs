//! Judges a page's tools. Nothing here calls one, and the work grows with the size of the page.

mod forms;
mod hints;
mod names;
mod providers;
mod results;
mod rules;
mod schemas;
#[cfg(test)]
mod tests;
mod wording;

use std::cmp::Reverse;
use std::fmt;

use agent::model::Provider;
use agent::text::one_line;
pub(crate) use agent::text::words;
use serde::Serialize;
use webmcp::protocol::Note;
use webmcp::{FormFacts, FrameSummary, PageSummary, Tool, ToolId};

pub use results::{is_safe_to_call, result_findings};
pub use rules::{Rule, Severity};

const MOST_TOOLS: usize = 40;
const LONGEST_SENTENCE: usize = 600;

/// Its sentences are single lines that may quote the page, with hidden characters spelled out.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    #[serde(rename = "id")]
    pub rule: Rule,
    pub severity: Severity,
    pub place: Place,
    pub message: String,
    pub fix: String,
}

impl Finding {
    pub(crate) fn new(rule: Rule, place: Place, message: impl AsRef<str>) -> Self {
        Self {
            rule,
            severity: rule.severity(),
            place,
            message: one_line(message.as_ref(), LONGEST_SENTENCE),
            fix: rule.fix().into(),
        }
    }

    pub fn not_loaded(cause: &str) -> Self {
        Self::new(Rule::PageNotLoaded, Place::default(), cause)
    }

    /// With a fix that suits this place better than the rule's own.
    fn fixed_by(self, fix: impl AsRef<str>) -> Self {
        let fix = one_line(fix.as_ref(), LONGEST_SENTENCE);
        Self { fix, ..self }
    }
}

/// With nothing set, the page as a whole. `Display` gives `tool › part`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Place {
    /// The frame's URL, unless it is the top frame.
    pub frame: Option<String>,
    pub tool: Option<String>,
    /// A parameter, a member of the definition, or a form.
    pub part: Option<String>,
    #[serde(skip)]
    pub registration: Option<ToolId>,
}

impl Place {
    fn of_frame(frame: &FrameSummary) -> Self {
        let frame = (frame.depth > 0).then(|| one_line(&frame.url, 200));
        Self {
            frame,
            ..Self::default()
        }
    }

    fn of_tool(frame: &FrameSummary, tool: &Tool) -> Self {
        Self {
            registration: Some(tool.id),
            ..Self::of_frame(frame).tool(&tool.definition.name)
        }
    }

    pub(crate) fn tool(self, name: &str) -> Self {
        let tool = Some(one_line(name, 128));
        Self { tool, ..self }
    }

    pub(crate) fn part(&self, part: &str) -> Self {
        let part = (!part.is_empty()).then(|| one_line(part, 200));
        Self {
            part,
            ..self.clone()
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps = [&self.frame, &self.tool, &self.part].map(Option::as_deref);
        match Vec::from_iter(steps.into_iter().flatten()).join(" › ") {
            steps if steps.is_empty() => f.write_str("page"),
            steps => f.write_str(&steps),
        }
    }
}

/// Every finding, the gravest first.
///
/// `forms` are from `Tab::form_facts`. What one of `providers` would refuse is
/// an error; with none named, what any hosted provider would refuse is a warning.
pub fn findings(page: &PageSummary, forms: &[FormFacts], providers: &[Provider]) -> Vec<Finding> {
    let mut found = Vec::new();
    let forms_in = |frame| Vec::from_iter(forms.iter().filter(|it| it.frame == frame).cloned());
    let top_forms = forms_in(None);
    check_page(page, &top_forms, &mut found);
    names::check(page, &mut found);
    for frame in &page.frames {
        let forms = forms_in((frame.depth > 0).then_some(frame.document));
        for tool in &frame.tools {
            let place = Place::of_tool(frame, tool);
            wording::check(&tool.definition, &place, &mut found);
            schemas::check(tool, &place, &mut found);
            providers::check(&tool.definition, providers, &place, &mut found);
            hints::check(tool, &place, &mut found);
            forms::check_tool(tool, &forms, &place, &mut found);
        }
    }
    found.extend(forms::unannotated(&top_forms));
    sort(&mut found);
    found
}

/// The gravest first, and otherwise as they were.
pub fn sort(findings: &mut [Finding]) {
    findings.sort_by_key(|finding| Reverse(finding.severity));
}

fn check_page(page: &PageSummary, forms: &[FormFacts], found: &mut Vec<Finding>) {
    let whole = |rule, message: &str| Finding::new(rule, Place::default(), message);
    match (page.top().and_then(|top| top.blocked), page.tools().count()) {
        (Some(blocked), _) => found.push(whole(Rule::ToolsBlocked, &blocked.to_string())),
        (None, 0) => found.push(whole(Rule::NoTools, "The page has no tools.")),
        (None, 1..=MOST_TOOLS) => {}
        (None, tools) => {
            let message = format!(
                "The page has {tools} tools; models choose badly among more than {MOST_TOOLS}."
            );
            found.push(whole(Rule::TooManyTools, &message));
        }
    }
    let undescribed = Note::UndescribedForm.to_string();
    for frame in &page.frames {
        // The facts tell which form it is, and get a finding of their own.
        let has_facts = frame.depth == 0 && !forms.is_empty();
        let notes = frame
            .notes
            .iter()
            .filter(|note| !has_facts || **note != undescribed);
        found.extend(
            notes.map(|note| Finding::new(Rule::MissingTool, Place::of_frame(frame), note)),
        );
    }
}

/// The first of `phrases` that the words spell.
fn phrase_in<'a>(words: &[String], phrases: &[&'a str]) -> Option<&'a str> {
    let text = format!(" {} ", words.join(" "));
    let is_whole = |at: usize, phrase: &str| {
        text[..at].ends_with(' ') && text[at + phrase.len()..].starts_with(' ')
    };
    let mut phrases = phrases.iter().copied();
    phrases.find(|phrase| {
        text.contains(phrase)
            && text
                .match_indices(phrase)
                .any(|(at, _)| is_whole(at, phrase))
    })
}
