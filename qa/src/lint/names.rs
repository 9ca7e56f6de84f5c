//! Names that a model could take for one another.

use std::collections::HashMap;

use webmcp::PageSummary;

use super::{Finding, Place, Rule, words};

pub fn check(page: &PageSummary, found: &mut Vec<Finding>) {
    let (mut owners, mut shapes) = (HashMap::new(), HashMap::new());
    for frame in &page.frames {
        for tool in &frame.tools {
            let name = tool.definition.name.as_str();
            let mut report = |rule, message| {
                found.push(Finding::new(rule, Place::of_tool(frame, tool), message))
            };
            if let Some(url) = owners.get(name) {
                report(
                    Rule::DuplicateName,
                    format!("{url} also has a tool with this name."),
                );
                continue;
            }
            owners.insert(name, &frame.url);
            let others = shapes_of(name).map(|shape| *shapes.entry(shape).or_insert(name));
            if let Some(other) = others.into_iter().find(|other| *other != name) {
                report(
                    Rule::ConfusableName,
                    format!("The name is easily taken for {other}."),
                );
            }
        }
    }
}

/// The name without its case, separators, plurals and look-alike characters; and also without the
/// order of its words, unless that gives a direction, as in `usd_to_eur`.
fn shapes_of(name: &str) -> [String; 2] {
    let plain = |word: &String| match word.trim_end_matches('s') {
        number if number.chars().all(|c| c.is_ascii_digit()) => format!("{word}#"),
        word => word
            .replace('0', "o")
            .replace(['1', 'i'], "l")
            .replace("rn", "m"),
    };
    let mut words: Vec<_> = words(name).iter().map(plain).collect();
    let in_order = words.concat();
    if !words
        .iter()
        .any(|word| word.ends_with('#') || ["to", "from", "by"].contains(&word.as_str()))
    {
        words.sort();
    }
    [in_order, words.concat()]
}
