//! Which tools a model is offered, under which names.

mod adapt;
mod alias;
mod browser_tool;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;

use serde_json::json;
use webmcp::{Origin, Tool, ToolId, ToolKind};

pub use adapt::Adapted;
pub use alias::{Aliases, plain_name};
pub use browser_tool::BrowserTool;

use crate::gate::ChatState;
use crate::model::ToolSpec;
use crate::protocol::Notice;
use crate::text::{one_line, shorten};

/// OpenAI's limit, and the lowest.
const MAX_TOOLS: usize = 128;
const MAX_DESCRIPTION: usize = 1000;
const MAX_MATCHES: usize = 8;
const MAX_NOTICES: usize = 10;

/// Whether the browser itself offers a tool by this name.
pub fn is_browser_tool(name: &str) -> bool {
    BrowserTool::named(name).is_some()
}

/// Why a tool with this input schema is set aside, if it is.
pub fn why_no_model_can_use(schema: &serde_json::Value) -> Option<&'static str> {
    Adapted::new(Some(schema)).err()
}

/// A page's tool that a model can use.
pub struct Offer {
    pub tool: Arc<Tool>,
    pub alias: String,
    pub schema: Adapted,
    /// Listed by name alone, because the chat holds nothing from its origin yet. Otherwise a
    /// third-party frame's words could steer calls to the top page, or leak to it, unasked.
    veiled: bool,
}

impl Offer {
    fn spec(&self) -> ToolSpec {
        if self.veiled {
            let (origin, finder) = (&self.tool.origin, BrowserTool::FindTools.name());
            return ToolSpec {
                name: self.alias.clone(),
                description: format!("[From {origin}] Look it up with {finder} before use."),
                parameters: json!({ "type": "object", "properties": {} }),
            };
        }
        let kind = match self.tool.kind {
            ToolKind::Script | ToolKind::AutoSubmitForm => "",
            ToolKind::WaitingForm | ToolKind::PlainForm => "; fills a form for the user to submit",
        };
        let description = shorten(&self.tool.definition.description, MAX_DESCRIPTION);
        ToolSpec {
            name: self.alias.clone(),
            description: format!("[From {}{kind}] {description}", self.tool.origin),
            parameters: self.schema.parameters.clone(),
        }
    }
}

/// The current page's tools as one chat knows them.
#[derive(Default)]
pub struct Catalog {
    site: Option<Origin>,
    offers: Vec<Offer>,
    aliases: Aliases,
    /// Aliases that the model has searched for, the latest last.
    wanted: Vec<String>,
    /// Registrations that the model's server would not accept.
    refused: HashSet<ToolId>,
    /// Tools that the user has been told are set aside.
    reported: HashSet<(Origin, String)>,
}

impl Catalog {
    /// Takes the page's tools as they are now. The notices tell of those newly set aside.
    pub fn update(
        &mut self,
        site: Option<Origin>,
        tools: &[Arc<Tool>],
        chat: &ChatState,
    ) -> Vec<Notice> {
        self.site = site;
        self.offers.clear();
        let mut notices = Vec::new();
        for (tool, alias) in tools.iter().zip(self.aliases.assign(tools)) {
            match Adapted::new(tool.definition.input_schema.as_ref()) {
                Ok(_) if self.refused.contains(&tool.id) => {}
                Ok(schema) => self.offers.push(Offer {
                    tool: tool.clone(),
                    alias,
                    schema,
                    veiled: !chat.holds(&tool.origin),
                }),
                Err(why) => notices.extend(self.report(tool, why)),
            }
        }
        notices
    }

    /// The tools for one request: the page's first, as many as fit in `budget` bytes.
    /// There is always room left for `ReadMore`.
    pub fn specs(&self, budget: usize) -> Vec<ToolSpec> {
        let mut ranked: Vec<_> = self.offers.iter().enumerate().collect();
        let wanted = |offer: &Offer| self.wanted.iter().rposition(|it| *it == offer.alias);
        ranked.sort_by_cached_key(|(_, offer)| Reverse(wanted(offer)));
        let (mut listed, mut spent) = (Vec::new(), 0);
        for (place, offer) in ranked {
            if listed.len() == MAX_TOOLS - BrowserTool::ALL.len() {
                break;
            }
            let spec = offer.spec();
            if spent + spec.size() <= budget {
                spent += spec.size();
                listed.push((place, spec));
            }
        }
        listed.sort_by_key(|(place, _)| *place);

        let is_abridged = |offer: &Offer| {
            offer.veiled || offer.tool.definition.description.chars().count() > MAX_DESCRIPTION
        };
        let is_partial = listed.len() < self.offers.len() || self.offers.iter().any(is_abridged);
        let own = BrowserTool::ALL.into_iter().filter(|tool| match tool {
            BrowserTool::FindTools => is_partial,
            BrowserTool::ReadMore => false,
            _ => true,
        });
        let own = own.map(|tool| tool.spec(self.site.as_ref()));
        listed.into_iter().map(|it| it.1).chain(own).collect()
    }

    /// By alias, or by the page's own name for it where only one tool has that, and no other has
    /// had it as its alias.
    pub fn get(&self, name: &str) -> Option<&Offer> {
        self.offers.iter().find(|it| it.alias == name).or_else(|| {
            let offers = self.offers.iter();
            let mut named = offers.filter(|offer| offer.tool.definition.name == name);
            named
                .next()
                .filter(|_| named.next().is_none() && !self.aliases.is_taken(name))
        })
    }

    /// Describes the best matches in full, and lists them from the next request on.
    pub fn find(&mut self, query: &str, chat: &mut ChatState) -> String {
        let query = query.to_lowercase();
        let words = query.split(|c: char| !c.is_alphanumeric());
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        let score = |offer: &Offer| {
            let definition = &offer.tool.definition;
            let name = format!("{} {}", offer.alias, definition.title).to_lowercase();
            let description = definition.description.to_lowercase();
            let count = |text: &str| words.iter().filter(|word| text.contains(**word)).count();
            let is_named = offer.alias.eq_ignore_ascii_case(&query);
            match (is_named, offer.veiled) {
                (true, _) => usize::MAX,
                // A frame is not brought into the chat by a chance word.
                (false, true) => usize::from(query.contains(&offer.alias.to_lowercase())),
                (false, false) => 2 * count(&name) + count(&description),
            }
        };
        let mut matches: Vec<_> = self.offers.iter().map(|it| (score(it), it)).collect();
        matches.retain(|(score, _)| *score > 0);
        matches.sort_by_key(|(score, _)| Reverse(*score));
        matches.truncate(MAX_MATCHES);
        let best_last = matches.iter().rev().map(|(_, offer)| offer.alias.clone());
        self.wanted.extend(best_last);
        for (_, offer) in &matches {
            chat.note_descriptions(&offer.tool.origin);
        }

        let count = format!("{} of {} tools:", matches.len(), self.offers.len());
        let lines = matches.iter().map(|(_, Offer { tool, alias, .. })| {
            format!(
                "{alias} [From {}] {}",
                tool.origin, tool.definition.description
            )
        });
        let lines: Vec<_> = std::iter::once(count).chain(lines).collect();
        lines.join("\n")
    }

    /// Sets aside the tool that a server's refusal names, by quoted name or by index in `sent`.
    pub fn set_aside_blamed(&mut self, refusal: &str, sent: &[ToolSpec]) -> Option<Notice> {
        let by_name = sent.iter().find(|spec| {
            let is_quoted = |mark| refusal.contains(&format!("{mark}{}{mark}", spec.name));
            refusal.contains("schema") && ['\'', '"', '`'].into_iter().any(is_quoted)
        });
        let index = ["declarations[", "tools[", "tools."].iter().find_map(|it| {
            let after = refusal.split_once(it)?.1;
            let digits = after.split(|c: char| !c.is_ascii_digit()).next()?;
            digits.parse::<usize>().ok()
        });
        let blamed = index.and_then(|index| sent.get(index)).or(by_name)?;
        let place = self.offers.iter().position(|it| it.alias == blamed.name)?;
        let tool = self.offers.remove(place).tool;
        self.refused.insert(tool.id);
        Some(set_aside(&tool, "the model's server refuses its schema"))
    }

    fn report(&mut self, tool: &Tool, why: &str) -> Option<Notice> {
        let key = (tool.origin.clone(), tool.definition.name.clone());
        (self.reported.len() < MAX_NOTICES && self.reported.insert(key))
            .then(|| set_aside(tool, why))
    }
}

fn set_aside(tool: &Tool, why: &str) -> Notice {
    Notice::SetAside {
        tool: one_line(&tool.definition.name, 128),
        why: why.into(),
    }
}
