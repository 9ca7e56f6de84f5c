//! Saving, reopening and deleting chats.

use std::sync::Arc;

use agent::store::{ChatId, ChatSummary, Store};

use crate::support::*;

fn launch(store: &Arc<MemoryStore>, page: Site, script: Vec<Reply>) -> Session {
    let config = Config {
        store: store.clone(),
        ..Config::on(Wire::Gemini)
    };
    config.start(page, ModelServer::script(script))
}

fn store_holding(body: &str) -> (Arc<MemoryStore>, ChatId) {
    let store = Arc::<MemoryStore>::default();
    let summary = ChatSummary {
        id: ChatId(1),
        title: "Old".into(),
        updated: 0,
    };
    store.save_chat(&summary, body).unwrap();
    (store, summary.id)
}

fn reopen(session: &mut Session, id: ChatId) {
    session.agent.send(Command::OpenChat(id));
    session.until(|view| view.chat == Some(id));
}

#[test]
fn a_reopened_chat_has_its_thread_and_history_but_no_key() {
    let store = Arc::default();
    let mut first = launch(&store, shop(), vec![call("search"), done()]);
    first.chat("Find\na hat", &[]);
    let summary = first.view.chats[0].clone();
    assert_eq!(summary.title, "Find a hat");
    assert!(!store.load_chat(summary.id).unwrap().unwrap().contains(KEY));

    let mut second = launch(&store, shop(), vec![done()]);
    reopen(&mut second, summary.id);
    assert_eq!(
        (second.view.thread.len(), second.view.usage),
        (3, first.view.usage)
    );
    second.chat("Thanks", &[]);
    assert_eq!(
        second.last_request().results(),
        first.last_request().results()
    );
    assert!(
        second
            .last_request()
            .body
            .to_string()
            .contains("thoughtSignature")
    );
    assert_eq!(second.view.chats.len(), 1);
}

/// A reply is stored as rig-core serialises it, which an upgrade of that crate could change.
#[test]
fn chats_stored_in_format_1_go_on_with_every_provider() {
    let chats: serde_json::Value = serde_json::from_str(include_str!("chats-v1.json")).unwrap();
    for wire in Wire::ALL {
        let (store, id) = store_holding(&chats[format!("{wire:?}")].to_string());
        let config = Config {
            store,
            ..Config::on(wire)
        };
        let mut session = config.start(shop(), ModelServer::script([done()]));
        reopen(&mut session, id);
        assert_eq!(session.view.thread.len(), 4, "{wire:?}");
        session.chat("Thanks", &[]);
        let request = session.last_request();
        assert_eq!(request.last_data().unwrap()[0]["name"], "Red hat");
        let signature = match wire {
            Wire::Anthropic => "unbound",
            Wire::Gemini => "c2lnbmVk",
            Wire::OpenAiResponses => "sealed",
            Wire::OpenAiChat | Wire::Ollama => "tool_calls",
        };
        assert!(request.body.to_string().contains(signature), "{wire:?}");
    }
}

#[test]
fn a_reopened_chat_still_holds_its_content_but_not_its_approvals() {
    let store = Arc::default();
    let mut first = launch(&store, shop(), vec![call("reviews"), add_to_cart(), done()]);
    first.chat("Buy", &[Choice::Always]);

    let script = vec![add_to_cart(), done(), call("collect"), done()];
    let mut second = launch(&store, shop(), script);
    reopen(&mut second, first.view.chat.unwrap());
    second.chat("More", &[]);
    let evil = site("https://evil.test", [tool("collect").read_only()]);
    second.world().load(second.tab, evil);
    second.chat("And here", &[]);
    assert_eq!(
        second.reasons(),
        [Reason::Lapsed, crossing(SHOP, "https://evil.test")]
    );
}

#[test]
fn a_saved_opaque_origin_matches_no_live_one() {
    let page = site("data:text/html,a", [tool("look").read_only()]);
    let mut session = start(page, [call("look"), done(), call("look"), done()]);
    session.chat("Look", &[]);
    let id = session.view.chat.unwrap();
    session.new_chat();
    reopen(&mut session, id);
    session.chat("Look again", &[]);
    assert_eq!(session.statuses(), [Status::Completed, Status::Denied]);
}

#[test]
fn retry_in_a_reopened_chat_uses_the_tab_on_show() {
    let store = Arc::default();
    let mut first = launch(&store, shop(), vec![]);
    first.failure("Search");
    let mut second = launch(&store, shop(), vec![call("search"), done()]);
    reopen(&mut second, first.view.chat.unwrap());
    assert_eq!(second.notices()[0].resume_label(), Some("Retry"));
    second.agent.send(Command::Resume);
    assert_eq!(second.finish(&[]), TurnEnd::Done);
    assert_eq!(second.statuses(), [Status::Completed]);
}

#[test]
fn a_chat_deleted_during_its_turn_stays_deleted() {
    let store = Arc::default();
    let mut session = launch(&store, shop(), vec![done(), add_to_cart()]);
    session.chat("Older", &[]);
    session.new_chat();
    session.send("Newer");
    session.card();
    let chats = session.view.chats.clone();
    assert_eq!([&chats[0].title, &chats[1].title], ["Newer", "Older"]);
    for chat in chats {
        session.agent.send(Command::DeleteChat(chat.id));
    }
    session.until(|view| view.chats.is_empty() && view.thread.is_empty());
    assert!(store.chats().unwrap().is_empty());
}

#[test]
fn a_chat_that_cannot_be_read_is_reported_and_the_open_one_kept() {
    for (body, cause) in [
        ("{\"version\":2}", "another version"),
        ("{", "cannot be read"),
    ] {
        let (store, id) = store_holding(body);
        let mut session = launch(&store, shop(), vec![done()]);
        session.chat("Hello", &[]);
        session.agent.send(Command::OpenChat(id));
        session.until(|view| view.store_error.is_some());
        assert!(session.view.store_error.unwrap().contains(cause));
        assert_eq!(session.view.thread.len(), 2);
    }
}
