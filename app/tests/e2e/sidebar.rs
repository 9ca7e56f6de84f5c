//! Setting up a model and chatting, in the real window.

use std::process::Command;

use serde_json::json;
use tempfile::TempDir;
use test_models::{ModelServer, Reply, Settings};

use crate::support::{SHOP, Session, Site, Wrybill, until, wrybill};

/// With no model chosen, and none to be found but this server's.
fn beside(server: &ModelServer, url: &str) -> Wrybill {
    let variables = server.environment().into_iter();
    variables.fold(wrybill(&[url]), |browser, (name, value)| {
        browser.env(name, value)
    })
}

fn say(session: &Session, message: &str) {
    session.fill("Message", message);
    session.desktop.press("Return");
}

#[test]
fn a_model_hears_nothing_until_its_test_is_asked_for() {
    let server = ModelServer::script([Reply::call("search", json!({"query": "red hat"}))]);
    let session = Session::new();
    let _browser = session.open(beside(&server, SHOP), "Braided");
    session.wait_for("Tool search_products");
    assert_eq!(server.paths(), [""; 0]);
    session.press("Set up a model");
    session.press("Ollama: Running");
    session.press("Use scripted");
    session.wait_for("In use, from Ollama");
    assert_eq!(server.requests().len(), 0);
    session.press("Send a test call");
    session.wait_for("It works");
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn a_key_is_kept_in_the_keyring_and_in_no_file() {
    const KEY: &str = "made-up-key-4417";
    let key = Some(KEY.into());
    let server = ModelServer::script([Reply::text("Hello there")]).with(Settings {
        key,
        ..Settings::default()
    });
    let (session, profile) = (Session::new().with_keyring(), TempDir::new().unwrap());
    let open = || {
        let browser = beside(&server, SHOP).env("WRYBILL_KEYRING", "on");
        session.open(browser.profile(profile.path()), "Braided")
    };
    let browser = open();
    session.press("Set up a model");
    session.press("Anthropic: Needs a key");
    session.fill("API key", KEY);
    session.press("Save the key");
    session.press("Use scripted");
    session.wait_for("In use, from Anthropic");
    drop(browser);

    let browser = open();
    say(&session, "Hello");
    session.wait_for("Hello there");
    let mut search = Command::new("grep");
    search
        .args(["-rq", "-D", "skip", KEY])
        .args([profile.path(), browser.home()]);
    assert_eq!(search.status().unwrap().code(), Some(1));
    session.press("Model and permissions");
    session.press("Anthropic: Key in your keyring");
    session.press("Forget the key");
    session.wait_for("Anthropic: Needs a key");
}

#[test]
fn a_chat_and_a_grant_outlast_a_restart_and_the_grant_can_be_revoked() {
    let site = Site::new(
        "<title>Lamp</title><script>tool('flip', () => report('flipped').then(() => 'ok'))</script>",
    );
    let turn = |text| [Reply::call("flip", json!({})), Reply::text(text)];
    let server = ModelServer::script(
        ["It is on", "It is off", "As you wish"]
            .into_iter()
            .flat_map(turn),
    );
    let (session, profile) = (Session::new(), TempDir::new().unwrap());
    let open = || {
        session.open(
            wrybill(&[&site.url()])
                .model(&server)
                .profile(profile.path()),
            "Lamp",
        )
    };
    let browser = open();
    session.wait_for("use its 1 tool");
    say(&session, "Light the lamp");
    session.press("Always on this site");
    assert_eq!(site.report(), "flipped");
    session.wait_for("Save this chat as a test");
    drop(browser);

    let _browser = open();
    session.wait_for("use its 1 tool");
    session.press("Saved chats");
    session.press("Light the lamp");
    session.wait_for("It is on");
    say(&session, "And again");
    assert_eq!(site.report(), "flipped");
    session.wait_for("It is off");

    session.press("Model and permissions");
    session.press("Revoke flip");
    until("the grant has gone", || !session.shows("Revoke flip"));
    session.press("Chat");
    say(&session, "Once more");
    session.wait_for("Allow once");
    session.desktop.press("Escape");
    session.wait_for("As you wish");
    assert_eq!(site.report_if_any(), None);
}

#[test]
fn a_form_that_the_model_filled_waits_for_the_user() {
    let arguments = json!({"product": "storm-lantern", "email": "ann@example.com"});
    let server = ModelServer::script([
        Reply::call("request_restock_alert", arguments),
        Reply::text("Please confirm it"),
        Reply::text("You are on the list"),
    ]);
    let session = Session::new();
    let _browser = session.open(wrybill(&[SHOP]).model(&server), "Braided");
    session.wait_for("Help me search products");
    say(&session, "Tell me when the lantern is back");
    session.wait_for("request_restock_alert: Waiting for you");
    session.wait_for("Please confirm it");
    // The page has put its own focus on the form's button.
    session.desktop.press("F6");
    crate::support::until("the form is submitted", || {
        session.desktop.press("Return");
        session.shows("request_restock_alert: Completed")
    });
    session.wait_for("You are on the list");
    assert!(session.shows("The form was submitted") && !session.shows("itYou"));
    let heard = format!("{:?}", server.requests().last());
    assert!(heard.contains("subscribed"), "{heard}");
}
