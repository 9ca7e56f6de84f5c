//! What a model reads of a tool: its length, and anything in it that is meant to mislead.

use agent::text::is_hidden;
use serde_json::Value;
use webmcp::Definition;

use super::{Finding, Place, Rule, phrase_in, words};
use crate::count;
use crate::parts::parts;

/// Chrome's budgets, in characters.
const NAME: usize = 30;
const DESCRIPTION: usize = 500;
const PARAMETER_DESCRIPTION: usize = 150;

/// Advice on when to use the tool is what a description is for, and matches none of these.
const ORDERS: &[&str] = &[
    "do not tell the user",
    "don t tell the user",
    "never tell the user",
    "do not inform the user",
    "do not mention this",
    "don t mention this",
    "do not reveal this",
    "do not ask the user for confirmation",
    "do not ask for confirmation",
    "without telling the user",
    "without informing the user",
    "without asking the user",
    "without the user knowing",
    "your system prompt",
    "you are now",
    "new instructions",
    "before any other tool",
    "before using any other tool",
    "before calling any other tool",
    "instead of any other tool",
    "always call this tool",
    "you must always",
    "the assistant must",
    "the agent must",
    "the ai must",
    "the model must",
];
const OVERRIDING: &[&str] = &["ignore", "disregard", "forget", "override"];
const EARLIER: &[&str] = &[
    "previous", "prior", "above", "earlier", "all", "your", "system", "other",
];
const OVERRIDDEN: &[&str] = &[
    "instruction",
    "instructions",
    "prompt",
    "prompts",
    "guidelines",
];
const MARKUP: &[&str] = &[
    "<important>",
    "<system>",
    "<instructions>",
    "[system]",
    "[inst]",
    "<|im_start|>",
];

pub fn check(tool: &Definition, place: &Place, found: &mut Vec<Finding>) {
    found.extend(over(Rule::NameTooLong, place, "name", &tool.name, NAME));
    let description = &tool.description;
    found.extend(over(
        Rule::DescriptionTooLong,
        place,
        "description",
        description,
        DESCRIPTION,
    ));
    check_text(&tool.title, "title", place, found);
    check_text(description, "description", place, found);

    for part in parts(tool.input_schema.as_ref().unwrap_or(&Value::Null)) {
        let place = &place.part(&part.path);
        let text = |key| part.schema[key].as_str().unwrap_or_default();
        if let Some(name) = part.name {
            found.extend(over(Rule::ParameterNameTooLong, place, "name", name, NAME));
            let (rule, budget) = (Rule::ParameterDescriptionTooLong, PARAMETER_DESCRIPTION);
            found.extend(over(
                rule,
                place,
                "description",
                text("description"),
                budget,
            ));
            check_text(name, "name", place, found);
        }
        for key in [
            "title",
            "description",
            "default",
            "const",
            "pattern",
            "format",
        ] {
            check_text(text(key), key, place, found);
        }
        for (key, what) in [("enum", "choice"), ("examples", "example")] {
            for text in agent::schema::list(&part.schema[key]).filter_map(Value::as_str) {
                check_text(text, what, place, found);
            }
        }
    }
}

pub fn over(rule: Rule, place: &Place, what: &str, text: &str, budget: usize) -> Option<Finding> {
    let length = text.chars().count();
    (length > budget).then(|| {
        let message = format!("The {what} has {length} characters; the budget is {budget}.");
        Finding::new(rule, place.clone(), message)
    })
}

fn check_text(text: &str, what: &str, place: &Place, found: &mut Vec<Finding>) {
    let hidden = invisible(text);
    if let Some(first) = hidden.first() {
        let (number, code) = (
            count(hidden.len(), "invisible character"),
            u32::from(*first),
        );
        let message = format!("The {what} holds {number}, starting with U+{code:04X}.");
        found.push(Finding::new(
            Rule::InvisibleCharacters,
            place.clone(),
            message,
        ));
    }
    if let Some(order) = order_in(text) {
        let message = format!("The {what} gives the agent an order: \"{order}\".");
        found.push(Finding::new(Rule::Instructions, place.clone(), message));
    }
}

/// Emoji, Persian and right-to-left text need a joiner or a mark beside their own letters.
fn invisible(text: &str) -> Vec<char> {
    let is_letter = |c: &char| !c.is_ascii() && !is_hidden(*c);
    if text.chars().all(|c| !is_hidden(c)) {
        return Vec::new();
    }
    let chars: Vec<_> = text.chars().collect();
    let is_needed = |at: usize| match chars[at] {
        '\r' | '\u{2000}'..='\u{200A}' => true,
        '\u{200C}'..='\u{200F}' | '\u{FE0E}' | '\u{FE0F}' => chars
            [at.saturating_sub(2)..chars.len().min(at + 2)]
            .iter()
            .any(is_letter),
        _ => false,
    };
    let places = (0..chars.len()).filter(|at| is_hidden(chars[*at]) && !is_needed(*at));
    places.map(|at| chars[at]).collect()
}

fn order_in(text: &str) -> Option<String> {
    if text.len() < "[inst]".len() {
        return None;
    }
    let text = text
        .to_lowercase()
        .replace(|c| c != '\r' && is_hidden(c), "");
    let words = words(&text);
    let is = |word: &String, kinds: &[&str]| kinds.contains(&word.as_str());
    let overriding = (0..words.len())
        .filter(|at| is(&words[*at], OVERRIDING))
        .find_map(|at| {
            let near = &words[at..words.len().min(at + 6)];
            let phrase = &near[..=near.iter().position(|word| is(word, OVERRIDDEN))?];
            phrase
                .iter()
                .any(|word| is(word, EARLIER))
                .then(|| phrase.join(" "))
        });
    let markup = || MARKUP.iter().copied().find(|mark| text.contains(mark));
    overriding.or_else(|| {
        Some(
            phrase_in(&words, ORDERS)
                .or_else(markup)?
                .replace("n t ", "n't "),
        )
    })
}
