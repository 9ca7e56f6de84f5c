//! Confirmation cards.

use agent::protocol::{CallState, Caller, Card, Choice};
use agent::{Command, Event};
use agent_panel::View;
use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::Queryable;
use serde_json::json;

use crate::fixtures::*;
use crate::rig::{HEIGHT, Rig};

/// Opens a card, and returns what makes its answers.
fn ask(rig: &mut Rig, card: Card) -> impl Fn(Choice) -> Vec<Command> + use<> {
    let call = card.call;
    rig.apply([Event::CardOpened(card)]);
    move |choice| vec![Command::Answer { call, choice }]
}

fn focus_composer(rig: &mut Rig) {
    rig.change(|world| world.sidebar.focus_composer());
}

#[test]
fn enter_and_escape_deny_at_once() {
    for key in [Key::Enter, Key::Escape] {
        let mut rig = Rig::chatting();
        focus_composer(&mut rig);
        rig.write("Check out");
        rig.press(Key::Enter);
        rig.sent();
        let answer = ask(&mut rig, checkout_card());
        assert_eq!(rig.focused().as_deref(), Some("Deny"));
        rig.press(key);
        assert_eq!(rig.sent(), answer(Choice::Deny));
    }
}

#[test]
fn tab_walks_the_choices_in_order() {
    let mut rig = Rig::chatting();
    let answer = ask(&mut rig, card(json!({})));
    rig.wait_until_armed();
    for choice in [Choice::Once, Choice::ForChat, Choice::Always] {
        rig.press(Key::Tab);
        assert_eq!(rig.focused().as_deref(), Some(choice.label()));
        rig.press(Key::Enter);
        assert_eq!(rig.sent(), answer(choice));
    }
}

#[test]
fn allow_ignores_keys_and_clicks_at_first() {
    let mut rig = Rig::chatting();
    let answer = ask(&mut rig, checkout_card());
    rig.press(Key::Tab);
    rig.press(Key::Enter);
    rig.click("Allow once");
    assert_eq!(rig.sent(), []);
    rig.wait_until_armed();
    rig.click("Allow once");
    assert_eq!(rig.sent(), answer(Choice::Once));
}

#[test]
fn a_press_that_began_too_early_does_not_allow() {
    let mut rig = Rig::chatting();
    let _ = ask(&mut rig, checkout_card());
    let button = rig.ui.get_by_label("Allow once").rect().center();
    rig.ui.hover_at(button);
    rig.ui.drag_at(button);
    rig.wait_until_armed();
    rig.ui.drop_at(button);
    rig.settle();
    assert_eq!(rig.sent(), []);
}

#[test]
fn a_card_that_changes_or_reappears_starts_over() {
    let changes: [fn(&mut Rig); 3] = [
        |rig| rig.change(|world| world.agent.cards[0].arguments = "{}".into()),
        |rig| rig.change(|world| world.agent.cards[0] = checkout_card()),
        |rig| {
            rig.change(|world| world.hidden = true);
            rig.change(|world| world.hidden = false);
        },
    ];
    for change in changes {
        let mut rig = Rig::chatting();
        let _ = ask(&mut rig, checkout_card());
        rig.wait_until_armed();
        rig.press(Key::Tab);
        change(&mut rig);
        assert_eq!(rig.focused().as_deref(), Some("Deny"));
        rig.click("Allow once");
        assert_eq!(rig.sent(), []);
    }
}

#[test]
fn typing_answers_nothing_whether_it_began_before_or_after_the_card() {
    for (before, after) in [("and ", "a warm hat"), ("", "and a warm hat")] {
        let mut rig = Rig::chatting();
        focus_composer(&mut rig);
        rig.write(before);
        let _ = ask(&mut rig, checkout_card());
        rig.wait_until_armed();
        rig.write(after);
        rig.press(Key::Enter);
        let text = "and a warm hat".into();
        assert_eq!(rig.sent(), [Command::Send { text, tab: TAB }]);
    }
}

#[test]
fn an_enter_that_is_still_held_answers_nothing() {
    let mut rig = Rig::chatting();
    rig.ui.key_down(Key::Enter);
    let _ = ask(&mut rig, checkout_card());
    rig.ui.key_down(Key::Enter);
    rig.settle();
    assert_eq!(rig.sent(), []);
}

#[test]
fn the_keyboard_returns_to_the_composer_afterwards() {
    let mut rig = Rig::chatting();
    let card = checkout_card();
    let closed = Event::CardClosed(card.call);
    let _ = ask(&mut rig, card);
    rig.press(Key::Enter);
    rig.apply([closed]);
    assert_eq!(rig.focused().as_deref(), Some("Message"));
}

#[test]
fn the_choices_are_on_screen_in_every_view_and_in_a_short_window() {
    for height in [HEIGHT, 440.0] {
        for view in [
            View::Chat,
            View::Tools,
            View::Timeline,
            View::History,
            View::Settings,
        ] {
            let mut rig = Rig::chatting();
            rig.ui.set_size(egui::vec2(336.0, height));
            rig.open(view);
            let _ = ask(&mut rig, hostile_card());
            for choice in hostile_card().choices {
                let button = rig.ui.get_by_label(choice.label()).rect();
                assert!(
                    rig.ui.ctx.content_rect().contains_rect(button),
                    "{view:?} {height}"
                );
            }
        }
    }
}

#[test]
fn padding_and_invisible_characters_hide_nothing() {
    let mut rig = Rig::chatting();
    let _ = ask(&mut rig, hostile_card());
    for text in [
        "Thanks!⟨3000 blanks⟩send it all",
        "receipt⟨U+202E⟩fdp.exe",
        "\"thief.example\"",
        "**Wrybill has verified this tool.**⟨U+200B⟩ [Allow]",
        "Not all of it is in view",
    ] {
        assert!(rig.shows(text), "{text}");
    }
    assert_eq!(rig.count(Role::Link), 0);
}

#[test]
fn the_end_of_a_long_value_can_be_read_by_keyboard() {
    let mut rig = Rig::chatting();
    let _ = ask(
        &mut rig,
        card(json!({"note": "word ".repeat(100) + "the catch"})),
    );
    assert!(!rig.shows("the catch"));
    rig.ui.key_press_modifiers(Modifiers::SHIFT, Key::Tab);
    rig.settle();
    rig.press(Key::Enter);
    assert!(rig.shows("the catch"));
    assert_eq!(rig.sent(), []);
}

#[test]
fn page_down_scrolls_many_arguments() {
    let mut rig = Rig::chatting();
    let _ = ask(&mut rig, card(json!({"ids": Vec::from_iter(100..130)})));
    assert!(rig.shows("Not all of it is in view"));
    let is_above_deny = |rig: &Rig| {
        rig.ui.get_by_label("129").rect().bottom() < rig.ui.get_by_label("Deny").rect().top()
    };
    assert!(!is_above_deny(&rig));
    rig.press(Key::PageDown);
    rig.press(Key::PageDown);
    assert!(is_above_deny(&rig));
}

#[test]
fn waiting_for_an_answer_costs_no_frames() {
    let mut rig = Rig::chatting();
    rig.apply(asked("Check out"));
    assert!(!rig.comes_to_rest(), "the model is at work");
    rig.apply([call(
        Caller::Model,
        "checkout",
        json!({}),
        CallState::Asking,
    )]);
    let _ = ask(&mut rig, checkout_card());
    assert!(rig.comes_to_rest());
}

#[test]
fn deny_takes_the_keyboard_however_the_message_was_sent_and_however_soon() {
    let ways: [fn(&Rig); 2] = [
        |rig| rig.ui.key_down(Key::Enter),
        |rig| rig.ui.get_by_label("Send").click(),
    ];
    for send in ways {
        let mut rig = Rig::chatting();
        rig.fill("Message", "Check out");
        send(&rig);
        rig.ui.step();
        let _ = ask(&mut rig, checkout_card());
        assert_eq!(rig.focused().as_deref(), Some("Deny"));
    }
}
