//! Nothing leads out of a kiosk but the PIN.

use std::fs;

use egui::Color32;
use serde_json::json;

use super::*;
use crate::support::Page;

/// A page that runs one step for each tap, and reports its number. Its title counts the taps.
fn stepping(steps: &[String]) -> Page {
    let steps: Vec<_> = steps
        .iter()
        .map(|step| format!("() => {{ {step} }}"))
        .collect();
    Page::html(&format!(
        "{FILLED}<div id=all></div><script>
        const add = (tag, members) => document.body.appendChild(Object.assign(document.createElement(tag), members));
        const steps = [{}];
        let next = 0;
        all.onclick = () => {{ steps[next]?.(); report(next++); document.title = `Taps ${{next}}` }};
        </script>",
        steps.join(",")
    ))
}

#[test]
fn no_kind_of_navigation_sends_a_request_off_the_list() {
    let (site, outside, friend) = (
        Site::new(""),
        Site::new(""),
        Site::new("<script>report('framed')</script>"),
    );
    let away = outside.url();
    let redirect = site.serve(
        "/redirect",
        Page::html("").status(302).header("Location", &away),
    );
    let refresh = site.serve(
        "/refresh",
        Page::html(&format!("<meta http-equiv=refresh content='0;{away}'>")),
    );
    let mut steps = Vec::new();
    for url in [&away, &redirect] {
        steps.extend([
            format!("add('a', {{ href: '{url}' }}).click()"),
            format!("location = '{url}'"),
            format!("add('form', {{ action: '{url}', method: 'post' }}).submit()"),
            format!("add('iframe', {{ src: '{url}' }})"),
            format!("add('object', {{ data: '{url}', type: 'text/html' }})"),
        ]);
    }
    steps.extend([
        format!("add('a', {{ href: '{away}', target: '_blank' }}).click()"),
        format!("add('a', {{ href: '{away}', download: 'x' }}).click()"),
        format!("open('{away}')"),
        format!("add('iframe', {{ src: '{refresh}' }})"),
        format!("add('iframe', {{ srcdoc: `<iframe src={away}>` }})"),
    ]);
    let refusals = steps.len();
    steps.extend([
        format!("add('iframe', {{ src: '{}' }})", friend.url()),
        format!("open('{redirect}')"),
    ]);
    site.serve("/", stepping(&steps));

    let stand = Stand::at(&site, &format!("allow = ['{}']", friend.origin()));
    stand.sees_page();
    let refusal = format!("{} is not on the allow list", outside.origin());
    for step in 0..steps.len() {
        stand.tap(PAGE);
        assert_eq!(site.report(), step);
        stand.logs(&refusal, refusals.min(step + 1));
    }
    assert_eq!(friend.report(), "framed");
    stand.logs(&refusal, refusals + 1);
    assert_eq!(outside.requests(), [""; 0]);
    // The popup that was redirected has nothing to show, and goes.
    stand.sees_page();
}

#[test]
fn no_dialog_shortcut_or_download_opens_anything() {
    let site = Site::new("");
    let file = site.serve("/file", Page::raw("application/zip", "PK"));
    let steps = [
        "add('input', { type: 'file' }).click()",
        "add('input', { type: 'color' }).click()",
        "print()",
        "prompt('Name?')",
        "all.requestFullscreen?.()",
        "location = 'mailto:someone@example.test'",
        &format!("add('a', {{ href: '{file}', download: 'saved.zip' }}).click()"),
        &format!("location = '{file}'"),
        "",
    ]
    .map(str::to_owned);
    site.serve("/", stepping(&steps));
    let stand = Stand::at(&site, "[brand]\nname = 'Stand'");
    stand.sees_page();
    let windows = || {
        stand
            .desktop
            .xdotool(&["search", "--onlyvisible", "--name", ""])
    };
    let taps = || {
        let title = stand
            .desktop
            .xdotool(&["search", "--name", "^Taps", "getwindowname"]);
        title
            .trim()
            .trim_start_matches("Taps ")
            .parse()
            .unwrap_or(0)
    };
    let before = windows();
    for step in 0..steps.len() {
        if step + 1 == steps.len() {
            stand.desktop.xdotool(&["click", "3"]);
            stand.desktop.press("ctrl+t ctrl+n ctrl+l ctrl+o ctrl+p ctrl+s ctrl+w ctrl+q ctrl+shift+i ctrl+shift+d ctrl+alt+q F11 F12 Menu shift+F10 alt+F4 Escape");
        }
        // A navigation can cancel a report, and the engine drops a tap that meets a context menu.
        until(&format!("step {step} has run"), || {
            stand.tap(PAGE);
            (0..100).any(|_| taps() > step)
        });
    }
    assert_eq!(windows(), before);
    assert!(stand.desktop.screenshot().count(Color32::BLUE) > 560_000);
    let names = fs::read_dir(stand.kiosk.home())
        .unwrap()
        .map(|entry| entry.unwrap().file_name());
    assert_eq!(
        names
            .filter(|name| ["Downloads", "saved.zip", "file"]
                .iter()
                .any(|it| name == it))
            .count(),
        0
    );
}

#[test]
fn popups_and_confirmations_work_by_touch() {
    let site = Site::new("");
    site.serve("/popup", Page::html("<body style='background: #f00'>"));
    site.serve(
        "/",
        stepping(&["open('/popup')".into(), "report([confirm('Sure?')])".into()]),
    );
    let stand = Stand::at(&site, "[brand]\naccent = '#800080'");
    stand.sees_page();
    stand.tap(PAGE);
    assert_eq!(site.report(), 0);
    stand.sees(PAGE, Color32::RED);
    stand.tap(BACK);
    stand.sees_page();
    stand.tap(PAGE);
    let ok = (512, 381);
    stand.sees(ok, Color32::from_rgb(128, 0, 128));
    stand.tap(ok);
    assert!([site.report(), site.report()].contains(&json!([true])));
}

#[test]
fn the_operator_leaves_with_the_pin() {
    let site = Site::new(&format!("{FILLED}<div id=all>"));
    let mut stand = Stand::at(&site, "pin = '2468'");
    stand.sees_page();
    let pad_opens = || {
        stand
            .desktop
            .wait_to_see("the PIN pad", |screen| screen.count(Color32::BLUE) == 0)
    };
    stand.desktop.press("ctrl+alt+q");
    pad_opens();
    stand.desktop.press("1 3 5 7 Return Escape");
    stand.sees_page();
    stand
        .desktop
        .xdotool(&["mousemove", "30", "30", "mousedown", "1"]);
    pad_opens();
    stand.desktop.xdotool(&["mouseup", "1"]);
    for key in [(512, 215), (424, 279), (600, 279), (512, 343), (600, 407)] {
        stand.tap(key);
    }
    assert_eq!(stand.kiosk.finish().code, Some(0));
}
