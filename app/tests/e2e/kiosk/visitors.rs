//! One visitor after another.

use std::process::Command;

use serde_json::json;
use test_models::{Message, Reply};

use super::*;
use crate::support::Page;

const SECRET: &str = "xyzzy";

/// Reports all that it finds of an earlier visit, having left the same behind.
const SNOOP: &str = r#"<textarea id=all onpaste="report('pasted ' + event.clipboardData.getData('text'))" oncopy="report('copied')" onkeyup="event.key == 'F2' && !this.heard && (this.heard = report('key'))"></textarea>
<script type=module>
const found = [document.cookie, localStorage.a, sessionStorage.a, name, ...(await indexedDB.databases()), ...(await caches.keys())];
const past = history.length;
document.cookie = `a=xyzzy; max-age=999`;
localStorage.a = sessionStorage.a = name = "xyzzy";
await new Promise((done) => (indexedDB.open("xyzzy").onsuccess = done));
await caches.open("xyzzy");
await (await fetch("/cached")).text();
history.pushState(0, "", "/?xyzzy");
tool("add", () => { report("added"); return new Promise(() => {}) });
report([found.filter(Boolean), past]);
</script>"#;

#[test]
fn the_next_visitor_finds_nothing_of_the_last() {
    let site = Site::new(&format!("{FILLED}{SNOOP}"));
    site.serve(
        "/cached",
        Page::raw("text/plain", SECRET).header("Cache-Control", "max-age=999"),
    );
    let model = ModelServer::start(|_| Reply::call("add", json!({})));
    let stand = Stand::at(&site, &format!("keyboard = false\n{}", agent(&model)));
    let warning = agent_panel::theme::Palette::LIGHT.warning;
    let is_asked = |text| {
        stand.say(text);
        stand
            .desktop
            .wait_to_see("the card", |screen| screen.count(warning) > 300);
    };
    assert_eq!(site.report(), json!([[], 1]));
    stand.sees_page();
    // A new page may not yet have the keyboard.
    stand.tap(PAGE);
    until("the page has the keyboard", || {
        stand.desktop.press("F2");
        site.report_if_any().is_some()
    });
    stand.desktop.write(SECRET);
    stand.desktop.press("ctrl+a ctrl+c");
    assert_eq!(site.report(), "copied");
    is_asked(SECRET);
    until("Allow for this chat counts", || {
        stand.tap(LAST_CHOICE);
        site.report_if_any().is_some()
    });
    stand.tap(COMPOSER);
    stand.desktop.write(SECRET);
    let old = stand.kiosk.web_processes();

    stand.tap(START_OVER);
    assert_eq!(site.report(), json!([[], 1]));
    assert_eq!(
        site.requests()
            .iter()
            .filter(|it| it.contains("cached"))
            .count(),
        2
    );
    until("the old page has ended", || {
        stand
            .kiosk
            .web_processes()
            .iter()
            .all(|id| !old.contains(id))
    });
    stand.sees_page();
    stand.tap(PAGE);
    let pasted = crate::support::eventually("the page hears of a paste", || {
        stand.desktop.press("ctrl+v");
        site.report_if_any()
    });
    assert_eq!(pasted, "pasted ");
    stand.tap(COMPOSER);
    stand.desktop.press("ctrl+z ctrl+z");
    is_asked("Hello");
    assert_eq!(
        model.requests().pop().unwrap().messages,
        [Message::User("Hello".into())]
    );
    let on_disk = Command::new("grep")
        .args(["-rl", "--devices=skip", SECRET])
        .arg(stand.kiosk.home())
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&on_disk.stdout), "");
}

#[test]
fn idling_brings_a_countdown_that_a_touch_ends_and_then_a_reset() {
    let page = format!(
        "{FILLED}<div id=all></div><script>report(localStorage.a = (localStorage.a ?? '') + 'x')</script>"
    );
    let site = Site::new(&page);
    let stand = Stand::at(&site, "idle_reset_seconds = 4\ncountdown_seconds = 10");
    assert_eq!(site.report(), "x");
    stand.sees_page();
    stand.tap(PAGE);
    stand.desktop.wait_to_see("the countdown", |screen| {
        screen.at(20, 200) != egui::Color32::BLUE
    });
    stand.tap(PAGE);
    stand.sees_page();
    assert_eq!(
        site.requests().iter().filter(|it| *it == "GET /").count(),
        1
    );
    assert_eq!(site.report(), "x");
}

/// Kilobytes in use by the whole kiosk and by its main process, its processes, and the files open in
/// the main one.
fn footprint(kiosk: &Running) -> [usize; 4] {
    let processes = kiosk.processes();
    let size = |(id, _): &(u32, String)| {
        let sums = fs::read_to_string(format!("/proc/{id}/smaps_rollup")).ok()?;
        sums.split_once("Pss_Anon:")?
            .1
            .split_whitespace()
            .next()?
            .parse::<usize>()
            .ok()
    };
    [
        processes.iter().filter_map(size).sum(),
        size(&(kiosk.id(), String::new())).unwrap(),
        processes.len(),
        fs::read_dir(format!("/proc/{}/fd", kiosk.id()))
            .unwrap()
            .filter_map(|entry| fs::read_link(entry.ok()?.path()).ok())
            // WebKit opens these once, some seconds in, to watch the system's memory.
            .filter(|file| !file.starts_with("/proc") && !file.starts_with("/sys"))
            .count(),
    ]
}

/// Each visitor has the model call a tool. What is in use may not grow after the first few.
fn serve(visitors: usize) {
    const WARM: usize = 4;
    let site = Site::new(&format!(
        "{FILLED}<div id=all></div><script>tool('add', () => {{ report('added') }}); report('up')</script>"
    ));
    let model = ModelServer::start(|request| match request.last_result() {
        None => Reply::call("add", json!({})),
        Some(_) => Reply::text("Done"),
    });
    let stand = Stand::at(
        &site,
        &format!(
            "[brand]\nprompts = ['Add it']\nwelcome = 'Hi'\n{}tools = ['add']",
            agent(&model)
        ),
    );
    let mut warm = [0; 4];
    for visitor in 1..=visitors {
        assert_eq!(site.report(), "up");
        if visitor == 1 {
            stand.sees_page();
        }
        stand.tap((800, 230));
        assert_eq!(site.report(), "added");
        if visitor == WARM {
            warm = footprint(&stand.kiosk);
        }
        if visitor == WARM || visitor % 50 == 0 {
            println!("visitor {visitor}: {:?}", footprint(&stand.kiosk));
        }
        stand.tap(START_OVER);
    }
    assert_eq!(site.report(), "up");
    println!("at the end: {:?}", footprint(&stand.kiosk));
    until(&format!("the kiosk is back near {warm:?}"), || {
        let [memory, main, processes, files] = footprint(&stand.kiosk);
        memory < warm[0] + 30_000
            && main < warm[1] + 8_000
            && processes <= warm[2]
            && files <= warm[3] + 4
    });
}

#[test]
fn nothing_piles_up_over_12_visitors() {
    serve(12);
}

#[test]
#[ignore = "takes ten minutes"]
fn nothing_piles_up_over_500_visitors() {
    serve(500);
}

#[test]
fn a_popup_does_not_outlast_its_visitor() {
    let site = Site::new(&format!(
        "{FILLED}<div id=all onclick=\"window.open('/popup')\"></div><script>report('up')</script>"
    ));
    site.serve("/popup", Page::html("<script>report('popup')</script>"));
    let stand = Stand::at(&site, "");
    assert_eq!(site.report(), "up");
    stand.sees_page();
    let [_, _, processes, _] = footprint(&stand.kiosk);
    for _ in 0..3 {
        stand.sees_page();
        stand.tap(PAGE);
        assert_eq!(site.report(), "popup");
        stand.tap(START_OVER);
        assert_eq!(site.report(), "up");
    }
    until("their sessions have ended", || {
        footprint(&stand.kiosk)[2] <= processes
    });
}
