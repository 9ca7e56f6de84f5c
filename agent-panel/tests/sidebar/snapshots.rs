//! Every state as one picture: light at the usual width, beside dark at the narrowest.
//! `UPDATE_SNAPSHOTS=1 cargo test -p agent-panel` accepts a change.

use agent::Event;
use agent::protocol::{CallState, Caller, Notice, Pull, SetupEvent, TurnEnd};
use agent_panel::View;
use egui::Theme;
use egui_kittest::image_snapshot;
use image::{RgbaImage, imageops};
use serde_json::json;
use webmcp::{Outcome, PageSummary, Status};

use crate::arguments::{booking, unfold};
use crate::fixtures::*;
use crate::lint::{flawed, open_findings};
use crate::rig::Rig;
use crate::timeline::debugging;
use crate::tools::start_run;

fn check(name: &str, arrange: impl Fn(&mut Rig)) {
    let [light, dark] = [(Theme::Light, 380.0), (Theme::Dark, 320.0)].map(|(theme, width)| {
        let mut rig = Rig::sized(theme, width);
        arrange(&mut rig);
        rig.wait_until_armed();
        // Spinners turn with the clock, and waiting for a thread takes any number of frames.
        rig.ui.input_mut().time = Some(1000.0);
        rig.settle();
        rig.ui.check_accessibility();
        rig.ui.render().unwrap()
    });
    let mut both = RgbaImage::new(light.width() + dark.width(), light.height());
    imageops::replace(&mut both, &light, 0, 0);
    imageops::replace(&mut both, &dark, light.width().into(), 0);
    image_snapshot(&both, name);
}

macro_rules! snapshots {
    ($($name:ident: $arrange:expr;)*) => {$(
        #[test]
        fn $name() {
            check(stringify!($name), $arrange);
        }
    )*};
}

fn chat(rig: &mut Rig, events: impl IntoIterator<Item = Event>) {
    rig.apply([Event::Model(Some(model()))].into_iter().chain(events));
}

fn failure(status: Status, cause: &str) -> CallState {
    ended(Outcome::error(status, cause))
}

fn settings(rig: &mut Rig) {
    rig.open(View::Settings);
    rig.apply(discovered());
}

snapshots! {
    tools_first_launch: |_| {};
    tools_frames: |rig| rig.change(|world| world.page = framed_page());
    tools_none: |rig| rig.change(|world| world.page = PageSummary::default());
    tools_loading: |rig| {
        rig.change(|world| (world.page, world.loading) = (PageSummary::default(), true));
    };
    tools_no_match: |rig| rig.fill("Search tools", "weather");
    tools_result: |rig| {
        let call = start_run(rig, "add_to_cart");
        let state = returned(json!({"items": 1, "total": 129}));
        rig.apply([Event::CallChanged { call, state }]);
    };
    tools_refused: |rig| {
        let call = start_run(rig, "add_to_cart");
        let state = failure(Status::Invalid, "id: \"\" is shorter than 1 character");
        rig.apply([Event::CallChanged { call, state }]);
    };
    arguments_nested: |rig| {
        unfold(rig, booking());
        let written = r#"{"guests":4,"area":"out","host":{"name":"A"},"dishes":["Soup"]}"#;
        rig.fill("Arguments as JSON", written);
        rig.scroll(1000.0);
    };
    arguments_held_back: |rig| {
        rig.click("Tool add_to_cart");
        rig.fill("quantity", "0");
        rig.scroll_and_click("Run");
    };
    arguments_not_json: |rig| {
        rig.click("Tool add_to_cart");
        rig.fill("Arguments as JSON", "{id:1}");
    };
    arguments_menu: |rig| {
        let hours = Vec::from_iter((0..24).map(|hour| format!("{hour:02}:00")));
        unfold(rig, json!({"properties": {"time": {"enum": hours}}}));
        rig.click("time: choose");
    };
    tools_form_waits: |rig| {
        rig.fill("Search tools", "news");
        let call = start_run(rig, "subscribe");
        rig.apply([Event::CallChanged { call, state: ended(Outcome::awaiting_user()) }]);
    };

    timeline_empty: |rig| rig.open(View::Timeline);
    timeline_every_state: |rig| {
        rig.open(View::Timeline);
        rig.apply([
            (Caller::Page, "get_cart", failure(Status::Failed, "TypeError: cart is undefined")),
            (Caller::Model, "add_to_cart", failure(Status::Invalid, "id is required")),
            (Caller::Model, "checkout", failure(Status::Denied, "The user said no")),
            (Caller::Person, "export", failure(Status::Cancelled, "Cancelled")),
            (Caller::CommandLine, "export", failure(Status::Timeout, "No answer in 30 s")),
            (Caller::Model, "pay", failure(Status::Unknown, "The page left")),
            (Caller::Model, "subscribe", ended(Outcome::awaiting_user())),
            (Caller::Page, "search_products", returned("[]")),
            (Caller::Person, "export", CallState::Running),
        ].map(|(caller, tool, state)| call(caller, tool, json!({}), state)));
        rig.click("get_cart: Failed");
    };

    timeline_error: |rig| {
        debugging(rig);
        rig.click("add_to_cart: Failed");
    };
    timeline_menu: |rig| {
        debugging(rig);
        rig.click("Export, save or clear");
    };
    lint_findings: |rig| {
        flawed(rig);
        open_findings(rig);
    };
    lint_in_a_tool: |rig| {
        flawed(rig);
        rig.click("Tool pay_now");
    };

    chat_no_model: |rig| rig.open(View::Chat);
    chat_empty: |rig| chat(rig, []);
    chat_answered: |rig| chat(rig, shopping());
    chat_call_unfolded: |rig| {
        chat(rig, shopping());
        rig.click("search_products: Completed");
    };
    chat_markdown: |rig| chat(rig, replied(MARKDOWN));
    chat_image: |rig| {
        let result = returned(image_result());
        chat(rig, [call(Caller::Model, "get_photo", json!({"id": "shell-2"}), result)]);
        rig.click("get_photo: Completed");
        rig.wait_for_result();
    };
    chat_thinking: |rig| {
        chat(rig, asked("Which jacket is lightest?"));
        rig.apply([Event::Queued(vec!["And the warmest?".into()])]);
    };
    chat_streaming: |rig| {
        chat(rig, asked("Which jacket is lightest?"));
        rig.apply([Event::ReplyText("The **Storm Shell** weighs only".into())]);
        rig.fill("Message", "A draft that is long enough to need a third line\nas it grows\nlike so");
    };
    chat_denied_and_stopped: |rig| {
        chat(rig, asked("Check out"));
        rig.apply([
            call(Caller::Model, "checkout", json!({}), failure(Status::Denied, "The user said no")),
            Event::TurnEnded(TurnEnd::Early(Notice::Stopped)),
        ]);
    };
    chat_failed: |rig| {
        chat(rig, asked("Check out"));
        let cause = "Nothing answers at localhost:11434. Is Ollama running?";
        rig.apply([
            Event::Notice(Notice::Retrying { cause: "The server is busy.".into(), seconds: 2 }),
            Event::TurnEnded(TurnEnd::Early(Notice::Failed(cause.into()))),
        ]);
    };
    chat_model_menu: |rig| {
        chat(rig, discovered());
        rig.click("Model: qwen3:8b");
    };
    chats_none: |rig| rig.open(View::History);
    chats_saved: |rig| {
        rig.open(View::History);
        rig.apply([saved_chats()]);
        rig.click("Delete “Book a table”");
    };

    card_consequential: |rig| {
        chat(rig, asked("Check out, with express shipping"));
        let asking = call(Caller::Model, "checkout", json!({}), CallState::Asking);
        rig.apply([asking, Event::CardOpened(checkout_card())]);
    };
    card_over_tools: |rig| {
        let first = card(json!({"id": "shell-2", "quantity": 1}));
        rig.apply([first, checkout_card()].map(Event::CardOpened));
    };
    card_hostile: |rig| chat(rig, [Event::CardOpened(hostile_card())]);

    settings_sources: settings;
    settings_key: |rig| {
        settings(rig);
        rig.click("OpenAI: Needs a key");
        rig.fill("API key", "not-a-real-key");
    };
    settings_models: |rig| {
        settings(rig);
        rig.click("Ollama: Running");
    };
    settings_download: |rig| {
        settings(rig);
        rig.click("Ollama: Running");
        rig.apply([Event::Setup(SetupEvent::Pulling(Pull {
            model: "qwen3:4b".into(),
            status: "pulling".into(),
            completed: 900_000_000,
            total: 2_500_000_000,
        }))]);
    };
    settings_custom_server: |rig| {
        settings(rig);
        rig.click("Another server: llama.cpp, LM Studio, OpenRouter…");
        rig.fill("Base URL", "localhost:8080");
        rig.click("Connect");
    };
    settings_tested: |rig| {
        settings(rig);
        let tested = Event::Setup(SetupEvent::Tested(model(), Ok(())));
        chat(rig, [tested, Event::Grants(vec![grant()])]);
    };
    settings_test_failed: |rig| {
        settings(rig);
        let cause = "The model answered in words, and did not call the tool.";
        chat(rig, [Event::Setup(SetupEvent::Tested(model(), Err(cause.into())))]);
    };
}
