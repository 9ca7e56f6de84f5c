//! The agent under an operator's rules.

use std::sync::Arc;

use agent::Rules;

use crate::support::*;

fn under(tools: Option<&[&str]>, replies: impl IntoIterator<Item = Reply>) -> Session {
    let rules = Rules {
        instructions: "Be brief.".into(),
        tools: tools.map(|names| names.iter().map(|name| name.to_string()).collect()),
        allowance: Arc::new(|| Ok(())),
    };
    let config = Config {
        rules: Some(rules),
        ..Config::default()
    };
    config.start(shop(), ModelServer::script(replies))
}

#[test]
fn only_listed_tools_exist_and_only_consequential_ones_ask() {
    let calls = [
        add_to_cart(),
        call("checkout"),
        call("search_products"),
        call("browser_read_page"),
        done(),
    ];
    let mut session = under(Some(&["add_to_cart", "checkout"]), calls);
    session.chat("Buy it", &[]);
    assert_eq!(
        session.statuses(),
        [
            Status::Completed,
            Status::Denied,
            Status::Invalid,
            Status::Invalid
        ]
    );
    assert_eq!(session.reasons(), [Reason::Consequential]);
    let request = session.last_request();
    assert_eq!(request.tool_names(), ["add_to_cart", "checkout"]);
    assert!(request.system.ends_with("Be brief."));
}

#[test]
fn with_no_list_the_gate_asks_but_offers_no_standing_grant() {
    let mut session = under(None, [add_to_cart(), call("browser_list_tabs"), done()]);
    session.chat("Add it", &[Choice::Always]);
    assert_eq!(
        session.cards[0].choices,
        [Choice::Deny, Choice::Once, Choice::ForChat]
    );
    assert_eq!(session.statuses(), [Status::Denied, Status::Invalid]);
}
