//! The chat, its caps and the on-screen keyboard.

use egui::Color32;
use serde_json::json;
use test_models::Reply;

use super::*;

const Q: (usize, usize) = (137, 462);
const W: (usize, usize) = (209, 462);
const BACKSPACE: (usize, usize) = (868, 462);
const SHIFT: (usize, usize) = (155, 558);
const ENTER: (usize, usize) = (840, 500);
const BRAND: &str = "[brand]\naccent = '#800080'\n";
const PURPLE: Color32 = Color32::from_rgb(128, 0, 128);

#[test]
fn the_keyboard_types_in_the_page_and_in_the_chat() {
    let site = Site::new(&format!(
        "{FILLED}<form onsubmit='report(all.value); return false'><input id=all onblur='report(0)'></form>"
    ));
    let model = ModelServer::script([Reply::text("Hello")]);
    let stand = Stand::at(&site, &format!("{BRAND}{}", agent(&model)));
    stand.sees_page();
    let type_in = |field| {
        stand.tap(field);
        stand.sees(ENTER, PURPLE);
        [SHIFT, Q, Q, BACKSPACE, W, ENTER]
            .into_iter()
            .for_each(|key| stand.tap(key));
        stand
            .desktop
            .wait_to_see("the keyboard has gone", |screen| {
                screen.at(20, 600) == Color32::BLUE && screen.at(ENTER.0, ENTER.1) != PURPLE
            });
    };
    type_in(PAGE);
    assert_eq!(site.report(), "Qw");
    type_in(COMPOSER);
    until("the model is asked", || !model.requests().is_empty());
    assert_eq!(model.requests()[0].last_user_message(), Some("Qw"));
}

#[test]
fn listed_tools_run_but_the_agent_stays_on_the_list_and_asks_before_paying() {
    let outside = Site::new("");
    let site = Site::new(&format!(
        "{FILLED}<div id=all></div><script>
        tool('add', () => {{ report('added') }});
        tool('pay', () => {{ report('paid') }}, {{ annotations: {{ consequentialHint: true }} }});
        </script>"
    ));
    let model = ModelServer::script([
        Reply::call("browser_navigate", json!({ "url": outside.url() })),
        Reply::call("add", json!({})),
        Reply::call("pay", json!({})),
        Reply::text("Done"),
    ]);
    let stand = Stand::at(
        &site,
        &format!(
            "{}tools = ['add', 'pay', 'browser_navigate']",
            agent(&model)
        ),
    );
    stand.sees_page();
    stand.say("Buy");
    assert_eq!(site.report(), "added");
    let warning = agent_panel::theme::Palette::LIGHT.warning;
    stand
        .desktop
        .wait_to_see("the card", |screen| screen.count(warning) > 300);
    assert_eq!(site.report_if_any(), None);
    until("Allow counts", || {
        stand.tap(LAST_CHOICE);
        site.report_if_any().is_some_and(|report| report == "paid")
    });
    assert!(
        model.requests()[1]
            .last_result()
            .unwrap()
            .contains("This kiosk shows only")
    );
    assert_eq!(outside.requests(), [""; 0]);
}

#[test]
fn the_chat_scrolls_by_dragging() {
    let site = Site::new(&format!("{FILLED}<div id=all>"));
    let model = ModelServer::script([Reply::text("Words and more words. ".repeat(70))]);
    let stand = Stand::at(&site, &format!("{BRAND}{}", agent(&model)));
    stand.sees_page();
    stand.say("A question that makes a wide bubble");
    until("the model is asked", || !model.requests().is_empty());
    stand
        .desktop
        .wait_to_see("the bubble has scrolled away", |screen| {
            screen.count(PURPLE) < 3000
        });
    until("the bubble is back", || {
        stand
            .desktop
            .xdotool(&["mousemove", "800", "100", "mousedown", "1"]);
        let is_back = (120..500).step_by(40).any(|y| {
            stand.desktop.point(800, y);
            stand.desktop.screenshot().count(PURPLE) > 6000
        });
        stand.desktop.xdotool(&["mouseup", "1"]);
        is_back
    });
}

#[test]
fn a_reset_renews_the_visitors_cap_and_a_restart_does_not_renew_the_days() {
    let site = Site::new(&format!(
        "{FILLED}<div id=all></div><script>tool('again', () => 1); report('up')</script>"
    ));
    let model = ModelServer::start(|_| Reply::call("again", json!({})));
    let profile = TempDir::new().unwrap();
    let settings = format!(
        "home = '{}'\n{}tools = ['again']\nrequests_per_visitor = 2\nrequests_per_day = 3",
        site.url(),
        agent(&model)
    );
    let start = || {
        Stand::new(
            &settings,
            TempDir::new().unwrap(),
            &["--profile", profile.path().to_str().unwrap()],
        )
    };
    let ask = |stand: &Stand, refusal, requests| {
        assert_eq!(site.report(), "up");
        stand.sees_page();
        stand.say("Go");
        stand.logs(refusal, 1);
        assert_eq!(model.requests().len(), requests);
    };
    let stand = start();
    ask(&stand, "in one visit", 2);
    stand.tap(START_OVER);
    ask(&stand, "for today", 3);
    drop(stand);
    ask(&start(), "for today", 3);
}
