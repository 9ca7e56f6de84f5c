//! How far an answer on a card reaches.

use crate::support::*;

const BANK: &str = "https://bank.test";

/// A model that makes the calls named in the user's message.
fn session(page: Site) -> Session {
    let server = ModelServer::start(|request| match request.messages.last() {
        Some(Message::User(text)) => text.split(' ').fold(Reply::default(), |reply, tool| {
            reply.and_call(tool, json!({ "id": 1 }))
        }),
        _ => done(),
    });
    Config::default().start(page, server)
}

#[test]
fn once_for_the_chat_and_always() {
    for (choice, in_chat, in_next_chat) in [
        (Choice::Once, 2, 3),
        (Choice::ForChat, 1, 2),
        (Choice::Always, 1, 1),
    ] {
        let mut session = session(shop());
        session.chat("add_to_cart add_to_cart", &[choice]);
        assert_eq!(session.cards.len(), in_chat);
        session.new_chat();
        session.chat("add_to_cart", &[]);
        assert_eq!(session.cards.len(), in_next_chat);
    }
}

#[test]
fn a_revoked_grant_ends_at_once_even_in_the_chat_that_gave_it() {
    let mut session = session(shop());
    session.chat("add_to_cart", &[Choice::Always]);
    let grant = session.view.grants[0].clone();
    assert_eq!((&*grant.origin, &*grant.tool), (SHOP, "add_to_cart"));
    session.agent.send(Command::RevokeGrant(grant));
    session.until(|view| view.grants.is_empty());
    session.chat("add_to_cart", &[]);
    assert_eq!(session.statuses(), [Status::Completed, Status::Denied]);
}

#[test]
fn a_grant_outlasts_a_reload_but_not_a_changed_definition() {
    let mut session = session(site(SHOP, [tool("save")]));
    let tab = session.tab;
    session.chat("save", &[Choice::Always]);
    session.world().load(tab, site(SHOP, [tool("save")]));
    session.chat("save", &[]);
    assert_eq!(session.cards.len(), 1);

    session
        .world()
        .register(tab, tool("save").described("Deletes everything."));
    session.chat("save", &[]);
    assert_eq!((session.cards.len(), session.view.grants.len()), (2, 0));
}

#[test]
fn grants_lapse_once_for_each_origin_and_later_approvals_hold() {
    for choice in [Choice::ForChat, Choice::Always] {
        let mut session = session(shop());
        session.chat("add_to_cart reviews add_to_cart", &[choice, choice]);
        session.chat("reviews browser_read_page add_to_cart", &[]);
        assert_eq!(session.reasons(), [Reason::ChangesState, Reason::Lapsed]);
        assert_eq!(session.statuses(), [Status::Completed; 6]);
    }
}

#[test]
fn a_direction_is_allowed_one_way_until_more_untrusted_content() {
    let mut session = session(shop().frame(site(BANK, [tool("rates").read_only()])));
    session.chat("rates rates", &[Choice::ForChat]);
    session.chat("reviews", &[Choice::ForChat]);
    session.chat("rates", &[]);
    let (there, back) = (crossing(SHOP, BANK), crossing(BANK, SHOP));
    assert_eq!(session.reasons(), [there.clone(), back, there]);
    assert_eq!(
        session.cards[0].choices,
        [Choice::Deny, Choice::Once, Choice::ForChat]
    );
}

#[test]
fn files_and_opaque_origins_get_no_standing_grant() {
    for url in ["file:///shop.html", "data:text/html,shop"] {
        let mut session = session(site(url, [tool("save")]));
        session.chat("save save save", &[Choice::Always, Choice::ForChat]);
        assert_eq!(
            session.statuses(),
            [Status::Denied, Status::Completed, Status::Completed]
        );
        assert!(session.view.grants.is_empty());
    }
}
