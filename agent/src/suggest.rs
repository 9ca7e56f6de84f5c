//! Prompts to offer in an empty chat.

use std::collections::HashSet;

use webmcp::{PageSummary, Tool};

const MAX_FROM_TOOLS: usize = 3;

/// A few prompts made from the top frame's tools, those that only read first.
///
/// A prompt becomes the user's own words, so it holds only a few words of a tool's name: no room
/// for an address or an instruction that the user would overlook.
pub fn prompts(page: &PageSummary) -> Vec<String> {
    let Some(top) = page.top() else {
        return Vec::new();
    };
    let mut tools: Vec<&Tool> = top.tools.iter().map(AsRef::as_ref).collect();
    tools.retain(|tool| {
        let hints = tool.definition.hints();
        !hints.consequential_hint && !hints.debugging
    });
    tools.sort_by_key(|tool| !tool.definition.hints().read_only_hint);
    let opener = if tools.is_empty() {
        "Summarise this page"
    } else {
        "What can you do on this page?"
    };
    let from_tools = tools.iter().filter_map(|it| phrase(&it.definition.name));
    // Three ways to "get" something say less about a page than three verbs do.
    let mut verbs = HashSet::new();
    let from_tools = from_tools.filter(|it| verbs.insert(it.split(' ').nth(2).map(String::from)));
    std::iter::once(opener.into())
        .chain(from_tools.take(MAX_FROM_TOOLS))
        .collect()
}

/// `searchProducts` and `search_products` both give "Help me search products".
fn phrase(name: &str) -> Option<String> {
    let words = crate::text::words(name);
    ((1..=4).contains(&words.len()) && name.len() <= 32)
        .then(|| format!("Help me {}", words.join(" ")))
}
