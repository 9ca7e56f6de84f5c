//! Whether a tool's hints fit each other, and what its words say that it does.

use webmcp::{Definition, Tool, ToolKind};

use super::{Finding, Place, Rule, phrase_in, words};

const READING: &[&str] = &[
    "get",
    "list",
    "search",
    "find",
    "show",
    "view",
    "read",
    "check",
    "estimate",
    "preview",
    "can",
    "is",
    "has",
    "lookup",
    "fetch",
    "calculate",
    "validate",
    "filter",
    "open",
    "count",
    "track",
];
const CHANGING: &[&str] = &[
    "add", "create", "update", "remove", "save", "submit", "cancel", "edit", "upload",
];
const RISKY: &[&str] = &[
    "buy",
    "purchase",
    "pay",
    "checkout",
    "transfer",
    "withdraw",
    "donate",
    "refund",
    "delete",
    "destroy",
    "erase",
    "wipe",
    "send",
    "publish",
    "place order",
    "submit order",
    "confirm order",
    "cancel order",
    "make payment",
    "submit payment",
    "confirm booking",
    "complete booking",
    "cancel booking",
    "cancel subscription",
    "close account",
    "change password",
    "reset password",
];
/// Nouns too, so they count only where a verb stands.
const RISKY_AT_START: &[&str] = &["book", "charge", "sell"];
/// After one of the above, these make it the name of a thing: `checkout_status`.
const THINGS: &[&str] = &[
    "status", "history", "details", "info", "summary", "options", "list", "search",
];
/// `delete_history` is no thing.
const ONLY_VERBS: &[&str] = &["delete", "destroy", "erase", "wipe", "send", "publish"];
const FINAL: &[&str] = &[
    "permanently",
    "irreversible",
    "irreversibly",
    "cannot be undone",
    "can t be undone",
];

pub fn check(tool: &Tool, place: &Place, found: &mut Vec<Finding>) {
    let hints = tool.definition.hints();
    let finding = |rule, message: &str| Finding::new(rule, place.clone(), message);
    if hints.read_only_hint && hints.consequential_hint {
        found.push(finding(
            Rule::ContradictoryHints,
            "The tool is marked both read-only and consequential.",
        ));
    } else if let Some(sign) = sign_of_change(&tool.definition).filter(|_| hints.read_only_hint) {
        let message = format!(
            "The tool is marked read-only, yet \"{sign}\" suggests that it changes something."
        );
        found.push(finding(Rule::DoubtfulReadOnly, &message));
    }
    if let Some(sign) = sign_of_risk(&tool.definition).filter(|_| !hints.consequential_hint) {
        let message = format!(
            "\"{sign}\" suggests an action that is hard to undo, and nothing marks it as one."
        );
        let finding = finding(Rule::UnmarkedRisk, &message);
        match tool.kind {
            ToolKind::Script => found.push(finding),
            ToolKind::AutoSubmitForm => {
                found.push(finding.fixed_by(Rule::SensitiveAutoSubmit.fix()))
            }
            ToolKind::WaitingForm | ToolKind::PlainForm => {}
        }
    }
}

pub fn sign_of_change(tool: &Definition) -> Option<&'static str> {
    sign_of_risk(tool).or_else(|| phrase_in(words(&tool.name).get(..1)?, CHANGING))
}

fn sign_of_risk(tool: &Definition) -> Option<&'static str> {
    let name = words(&tool.name);
    let (first, last) = (name.get(..1)?, &name[name.len() - 1..]);
    let reads = phrase_in(first, READING).is_some() && phrase_in(&name, &["and"]).is_none();
    if reads || (phrase_in(last, THINGS).is_some() && phrase_in(first, ONLY_VERBS).is_none()) {
        return None;
    }
    let description = words(&tool.description);
    let verb = description
        .first()
        .map(|it| it.trim_end_matches('s').to_owned());
    let in_name = phrase_in(&name, RISKY).or_else(|| phrase_in(first, RISKY_AT_START));
    let in_description =
        || phrase_in(verb.as_slice(), RISKY).or_else(|| phrase_in(&description, FINAL));
    in_name.or_else(in_description)
}
