//! The thread, the composer and saved chats.

use agent::protocol::{Caller, Entry, Notice, SetupCommand, TurnEnd};
use agent::store::ChatId;
use agent::{Command, Event};
use egui::{ImeEvent, Key, Modifiers, OpenUrl, OutputCommand, Role};
use egui_kittest::kittest::Queryable;
use serde_json::json;

use crate::fixtures::*;
use crate::rig::Rig;

fn send(text: &str) -> Command {
    let text = text.into();
    Command::Send { text, tab: TAB }
}

fn long_chat(messages: usize) -> Event {
    let entry = |n| match n % 2 {
        0 => Entry::User(format!("Question {n}")),
        _ => Entry::Reply(format!("{MARKDOWN}\n\nAnswer {n}.")),
    };
    Event::ChatOpened {
        id: ChatId(1),
        thread: (0..messages).map(entry).collect(),
        usage: Default::default(),
    }
}

#[test]
fn enter_sends_and_shift_enter_breaks_the_line() {
    let mut rig = Rig::chatting();
    rig.fill("Message", "one");
    rig.ui.key_press_modifiers(Modifiers::SHIFT, Key::Enter);
    rig.write("two");
    rig.press(Key::Enter);
    rig.press(Key::Enter);
    assert_eq!(rig.sent(), [send("one\ntwo")]);
    assert_eq!(rig.focused().as_deref(), Some("Message"));
}

#[test]
fn enter_belongs_to_the_input_method_while_it_composes() {
    let mut rig = Rig::chatting();
    rig.change(|world| world.sidebar.focus_composer());
    rig.ui.event(egui::Event::Ime(ImeEvent::Preedit {
        text: "cafe".into(),
        active_range_chars: None,
    }));
    rig.press(Key::Enter);
    assert_eq!(rig.sent(), []);
    (rig.ui).event(egui::Event::Ime(ImeEvent::Commit("café".into())));
    rig.press(Key::Enter);
    assert_eq!(rig.sent(), [send("café")]);
}

#[test]
fn with_no_model_a_message_is_kept_and_the_set_up_opens() {
    let mut rig = Rig::new();
    rig.change(|world| world.sidebar.focus_composer());
    rig.write("hello");
    rig.press(Key::Enter);
    let discover = Command::Setup(SetupCommand::Discover);
    assert_eq!(rig.sent(), [discover, Command::ListGrants]);
    rig.apply([Event::Model(Some(model()))]);
    rig.click("Start chatting");
    rig.press(Key::Enter);
    assert_eq!(rig.sent(), [send("hello")]);
}

#[test]
fn the_buttons_send_their_commands() {
    let mut rig = Rig::chatting();
    rig.click("Help me search products");
    rig.apply(asked("Help me search products"));
    rig.click("Stop");
    rig.apply([Event::TurnEnded(TurnEnd::Early(Notice::StepCap(20)))]);
    rig.click("Continue");
    rig.apply([Event::TurnEnded(TurnEnd::Early(Notice::Failed(
        "No.".into(),
    )))]);
    assert!(!rig.shows("Continue"));
    rig.click("Retry");
    rig.click("New chat");
    let (first, resume) = (send("Help me search products"), || Command::Resume);
    assert_eq!(
        rig.sent(),
        [first, Command::Stop, resume(), resume(), Command::NewChat]
    );
}

#[test]
fn the_picker_switches_models() {
    let mut rig = Rig::chatting();
    rig.apply(discovered());
    rig.click("Model: qwen3:8b");
    rig.click("Use llama3.2:3b");
    let choose = SetupCommand::Choose(ollama().model("llama3.2:3b"));
    assert_eq!(rig.sent(), [Command::Setup(choose)]);
}

#[test]
fn only_web_links_open_and_no_image_loads() {
    let mut rig = Rig::chatting();
    rig.apply(replied(
        "[bank.example](https://thief.example/a) [b](javascript:alert(1)) ![c](file:///c.png)",
    ));
    assert!(rig.shows("bank.example (thief.example) b Image: c"));
    assert_eq!((rig.count(Role::Link), rig.count(Role::Image)), (1, 0));
    rig.click("https://thief.example/a");
    let open = OpenUrl::new_tab("https://thief.example/a");
    assert_eq!(rig.output(), [OutputCommand::OpenUrl(open)]);
}

#[test]
fn a_reply_can_be_selected_and_copied() {
    let mut rig = Rig::chatting();
    rig.apply(replied("Some **bold** words"));
    let text = rig.ui.get_by_label("Some bold words").rect();
    rig.ui.hover_at(text.left_center());
    rig.ui.drag_at(text.left_center());
    rig.ui.hover_at(text.right_center());
    rig.ui.drop_at(text.right_center());
    rig.ui.event(egui::Event::Copy);
    rig.ui.step();
    let copied = OutputCommand::CopyText("Some bold words".into());
    assert_eq!(rig.ui.output().platform_output.commands, [copied]);
}

#[test]
fn the_thread_follows_the_stream_until_the_reader_scrolls_up() {
    let mut rig = Rig::chatting();
    rig.apply([long_chat(20)]);
    let more = |last: &str| {
        [Event::ReplyText(format!(
            "{}\n\n{last}",
            "\n\nMore.".repeat(40)
        ))]
    };
    rig.apply(more("First ending"));
    assert!(rig.shows("First ending"));

    rig.scroll(60.0);
    let place = rig.ui.get_by_label("First ending").rect();
    rig.apply(more("Second ending"));
    assert_eq!(rig.ui.get_by_label("First ending").rect(), place);

    rig.click("Jump to the latest");
    assert!(rig.shows("Second ending") && !rig.shows("Jump to the latest"));
}

#[test]
fn a_long_chat_opens_at_its_end_and_lays_out_only_that() {
    let mut rig = Rig::chatting();
    rig.apply([long_chat(500)]);
    assert!(rig.shows("Answer 499."));
    assert!(rig.count(Role::Label) < 60);
    for _ in 0..3 {
        rig.press(Key::PageUp);
    }
    assert!(!rig.shows("Answer 499."));
    assert!(rig.comes_to_rest());
}

#[test]
fn a_huge_result_is_shown_a_page_at_a_time() {
    let mut rig = Rig::chatting();
    let result = returned("word ".repeat(1_000_000) + "the end");
    rig.apply([call(Caller::Model, "dump", json!({}), result)]);
    rig.click("dump: Completed");
    rig.wait_for_result();
    assert!(!rig.shows(&"word ".repeat(200)));
    rig.click("Show all 5 MB");
    rig.ui.get_by_label("Previous part").click_accesskit();
    rig.settle();
    assert!(rig.shows("the end"));
}

#[test]
fn saved_chats_reopen_and_are_deleted_only_when_confirmed() {
    let mut rig = Rig::chatting();
    rig.click("Saved chats");
    rig.apply([saved_chats()]);
    for answer in ["Keep", "Delete"] {
        rig.click("Delete “Book a table”");
        rig.click(answer);
    }
    rig.click("Book a table");
    let (delete, open) = (Command::DeleteChat(ChatId(2)), Command::OpenChat(ChatId(2)));
    assert_eq!(rig.sent(), [Command::ListChats, delete, open]);
}

#[test]
fn a_focused_composer_costs_no_frames() {
    let mut rig = Rig::chatting();
    rig.apply(shopping());
    rig.fill("Message", "Yes");
    assert!(rig.comes_to_rest());
}
