//! What a page must ask the user for, and what it cannot have.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use egui::Color32;
use serde_json::json;
use tempfile::TempDir;

use crate::support::{Desktop, Page, RED, Session, Site, dead_url, until, wrybill};

#[test]
fn dialogs_are_answered_by_keyboard() {
    let (site, desktop) = (Site::new(""), Desktop::new());
    let script = "<script>onkeyup = ({ key }) => key === 'x' && report([confirm('Sure?'), confirm('Really?'), prompt('Name?', 'Old '), prompt('Any more?'), alert('Done')])</script>";
    let _browser = desktop.open(
        wrybill(&[&site.titled("Dialogs", &format!("{RED}{script}"))]),
        "Dialogs",
    );
    desktop.wait_for_red_page();
    desktop.press("x");
    let mut last = desktop.screenshot().words();
    // Undo must not bring back what an earlier dialog held.
    for keys in [
        "Return",
        "Escape",
        "n e w Return",
        "ctrl+z Return",
        "Return",
    ] {
        last = crate::support::eventually("the next dialog shows", || {
            Some(desktop.screenshot())
                .filter(|screen| screen.at(446, 78) == Color32::WHITE)
                .map(|screen| screen.words())
                .filter(|words| *words != last)
        });
        desktop.press(keys);
    }
    assert_eq!(site.report(), json!([true, false, "Old new", "", null]));
}

#[test]
fn a_page_with_unsaved_work_can_keep_its_tab() {
    let (site, desktop) = (Site::new(""), Desktop::new());
    let draft = site.titled("Draft", &format!("{RED}<script>onbeforeunload = (event) => event.preventDefault(); onclick = () => report('here')</script>"));
    let _browser = desktop.open(wrybill(&[&site.titled("Other", ""), &draft]), "Draft");
    for answer in ["Escape", "Return"] {
        desktop.wait_for_red_page();
        desktop.click(400, 400);
        assert_eq!(site.report(), "here");
        desktop.press("ctrl+w");
        desktop.wait_for_prompt();
        desktop.press(answer);
    }
    desktop.window("Other");
}

#[test]
fn a_login_is_asked_for() {
    let site = Site::new("");
    let staff = site.serve(
        "/staff",
        Page::html("<title>Welcome</title>").behind_login("Basic dXNlcjpzZWNyZXQ="),
    );
    for (keys, title) in [
        ("Escape", "Refused"),
        ("u s e r Tab s e c r e t Return", "Welcome"),
    ] {
        let desktop = Desktop::new();
        let _browser = desktop.open(wrybill(&[&site.titled("Home", RED)]), "Home");
        desktop.wait_for_red_page();
        desktop.go_to(&staff);
        desktop.wait_for_prompt();
        desktop.press(keys);
        desktop.window(title);
    }
}

#[test]
fn a_permission_is_asked_for_each_origin_and_remembered() {
    let asks = format!(
        "{RED}<script>onclick = () => Notification.requestPermission().then(report)</script>"
    );
    let (site, other, desktop, profile) = (
        Site::new(""),
        Site::new(""),
        Desktop::new(),
        TempDir::new().unwrap(),
    );
    let mut browser = desktop.open(
        wrybill(&[&site.titled("First", &asks)]).profile(profile.path()),
        "First",
    );
    let ask = || {
        desktop.wait_for_red_page();
        desktop.click(400, 400);
    };
    ask();
    desktop.wait_for_prompt();
    desktop.press("F6 Tab Tab Tab");
    until("Always counts", || {
        desktop.press("Return");
        desktop.screenshot().at(446, 78) != Color32::WHITE
    });
    assert_eq!(site.report(), "granted");
    desktop.press("ctrl+q");
    assert_eq!(browser.finish().code, Some(0));

    let _browser = desktop.open(wrybill(&[]).profile(profile.path()), "First");
    ask();
    assert_eq!(site.report(), "granted");
    desktop.go_to(&other.titled("Second", &asks));
    desktop.window("Second");
    ask();
    desktop.wait_for_prompt();
    desktop.press("F6 Return");
    assert_eq!(other.report(), "denied");
}

/// A data folder in which an application handles `probe:` links, and the file that it lists them in.
fn probe_application() -> (TempDir, PathBuf) {
    let data = TempDir::new().unwrap();
    let (applications, opened) = (data.path().join("applications"), data.path().join("opened"));
    fs::create_dir(&applications).unwrap();
    let entry = format!(
        "[Desktop Entry]\nType=Application\nName=Probe\nExec=sh -c \"echo \\\\$0 >> {}\" %u\n",
        opened.display()
    );
    fs::write(applications.join("probe.desktop"), entry).unwrap();
    fs::write(
        applications.join("mimeapps.list"),
        "[Default Applications]\nx-scheme-handler/probe=probe.desktop\n",
    )
    .unwrap();
    (data, opened)
}

#[test]
fn a_link_with_no_gesture_heeds_never_but_not_always() {
    let (site, session, (data, opened)) = (Site::new(""), Session::new(), probe_application());
    let script = "<script>
        onclick = () => (location = 'probe:clicked');
        onhashchange = () => setTimeout(() => { location = 'probe:' + location.hash.slice(1); setTimeout(() => alert('After ' + location.hash), 200) }, 1500);
    </script>";
    let page = site.titled("Launcher", &format!("{RED}{script}"));
    let _browser = session.open(
        wrybill(&[&page]).env("XDG_DATA_HOME", data.path()),
        "Launcher",
    );
    let answer = |asked, button| {
        session.wait_for(asked);
        until("it is answered", || {
            !session.shows(asked) || {
                session.try_press(button);
                false
            }
        });
    };
    session.desktop.wait_for_red_page();
    session.desktop.click(400, 400);
    answer("probe:clicked", "Always");
    session.desktop.go_to(&format!("{page}#first"));
    answer("probe:first", "Never");
    answer("After #first", "OK");
    session.desktop.go_to(&format!("{page}#second"));
    // Prompts show in turn, so one for the link would come before this.
    session.wait_for("After #second");
    assert_eq!(fs::read_to_string(opened).unwrap(), "probe:clicked\n");
}

#[test]
fn another_application_opens_only_when_allowed() {
    let (site, desktop, (data, opened)) = (Site::new(""), Desktop::new(), probe_application());
    let page = site.titled(
        "Launcher",
        &format!("{RED}<script>let n = 0; onclick = () => (location = `probe:${{++n}}`)</script>"),
    );
    let _browser = desktop.open(
        wrybill(&[&page]).env("XDG_DATA_HOME", data.path()),
        "Launcher",
    );
    for keys in ["F6", "F6 Tab Tab"] {
        desktop.wait_for_red_page();
        desktop.click(400, 400);
        desktop.wait_for_prompt();
        desktop.press(keys);
        until("it is answered", || {
            desktop.press("Return");
            desktop.screenshot().at(446, 78) != Color32::WHITE
        });
    }
    until("the application has the second link alone", || {
        fs::read_to_string(&opened).is_ok_and(|links| links == "probe:2\n")
    });
}

#[test]
fn a_bad_certificate_stops_the_load() {
    let (folder, url) = (TempDir::new().unwrap(), dead_url().replace("http", "https"));
    let address = url.trim_start_matches("https://").trim_end_matches('/');
    let openssl = |arguments: &str| {
        let mut command = Command::new("openssl");
        command
            .args(arguments.split(' '))
            .current_dir(folder.path())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        command
    };
    openssl("req -x509 -newkey ed25519 -nodes -keyout key.pem -out cert.pem -subj /CN=127.0.0.1")
        .status()
        .unwrap();
    let mut server = openssl(&format!(
        "s_server -www -key key.pem -cert cert.pem -accept {address}"
    ))
    .spawn()
    .unwrap();
    until("the server listens", || {
        std::net::TcpStream::connect(address).is_ok()
    });
    let run = wrybill(&["tools", &url]).run();
    server.kill().unwrap();
    server.wait().unwrap();
    run.assert_fails(2, "its certificate was not issued by an authority");
}
