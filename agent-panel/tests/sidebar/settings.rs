//! Setting up a model, and revoking grants.

use agent::model::{Endpoint, Provider};
use agent::protocol::{RECOMMENDED_MODEL, Secret, SetupCommand, SetupEvent};
use agent::{Command, Event};
use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::Queryable;

use crate::fixtures::*;
use crate::rig::Rig;

fn set_up() -> Rig {
    let mut rig = Rig::new();
    rig.click("Set up a model");
    let discover = Command::Setup(SetupCommand::Discover);
    assert_eq!(rig.sent(), [discover, Command::ListGrants]);
    rig.apply(discovered());
    rig
}

#[test]
fn a_running_server_takes_two_clicks() {
    let mut rig = set_up();
    rig.click("Ollama: Running");
    rig.click("Use qwen3:8b");
    let expected = [
        SetupCommand::ListModels(ollama()),
        SetupCommand::Choose(model()),
    ];
    assert_eq!(rig.sent(), expected.map(Command::Setup));
    rig.apply([Event::Model(Some(model()))]);
    assert_eq!(rig.sent(), []);
    rig.click("Send a test call");
    assert_eq!(rig.sent(), [Command::Setup(SetupCommand::Test(model()))]);
    assert!(rig.comes_to_rest());
}

#[test]
fn a_key_is_masked_and_forgotten_once_it_is_stored() {
    let mut rig = set_up();
    rig.click("OpenAI: Needs a key");
    rig.fill("API key", "secret");
    let value = |rig: &Rig| rig.ui.get_by_role(Role::PasswordInput).value();
    assert!(!value(&rig).unwrap_or_default().contains("secret"));
    rig.press(Key::Enter);
    let (endpoint, key) = (Provider::OpenAi.into(), Secret::new("secret"));
    assert_eq!(
        rig.sent(),
        [Command::Setup(SetupCommand::StoreKey { endpoint, key })]
    );

    rig.click("API key");
    rig.ui.key_press_modifiers(Modifiers::COMMAND, Key::Z);
    rig.settle();
    assert_eq!(value(&rig).unwrap_or_default(), "");
}

#[test]
fn a_server_that_lists_no_models_can_still_be_used() {
    let mut rig = set_up();
    let address = "http://localhost:8080/v1";
    let endpoint = Endpoint::new(Provider::OpenAi, Some(address)).unwrap();
    rig.click("Another server: llama.cpp, LM Studio, OpenRouter…");
    rig.fill("Base URL", address);
    rig.press(Key::Enter);
    let refusal = SetupEvent::Listed(endpoint.clone(), Err("404".into()));
    rig.apply([Event::Setup(refusal)]);
    rig.fill("Model name", "tiny");
    rig.press(Key::Enter);
    let expected = [
        SetupCommand::ListModels(endpoint.clone()),
        SetupCommand::Choose(endpoint.model("tiny")),
    ];
    assert_eq!(rig.sent(), expected.map(Command::Setup));
}

#[test]
fn a_download_starts_and_can_be_cancelled() {
    let mut rig = set_up();
    rig.click("Ollama: Running");
    rig.sent();
    rig.click(&format!("Download {RECOMMENDED_MODEL}"));
    rig.apply([Event::Setup(SetupEvent::Pulling(Default::default()))]);
    rig.click("Cancel the download");
    let pull = SetupCommand::Pull(ollama().model(RECOMMENDED_MODEL));
    assert_eq!(
        rig.sent(),
        [pull, SetupCommand::CancelPull].map(Command::Setup)
    );
}

#[test]
fn a_grant_can_be_revoked() {
    let mut rig = set_up();
    rig.apply([Event::Grants(vec![grant()])]);
    rig.click("Revoke add_to_cart on https://shop.example");
    assert_eq!(rig.sent(), [Command::RevokeGrant(grant())]);
}
