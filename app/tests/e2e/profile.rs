//! Nothing is lost: restarts, kills, damaged files and a full disk.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use egui::Color32;
use rusqlite::Connection;
use tempfile::TempDir;

use crate::support::{Desktop, Page, RED, Site, Wrybill, until, wrybill};

/// Reads a copy, so that the browser finds the files just as they were left.
fn column(profile: &Path, sql: &str) -> Vec<String> {
    let copy = TempDir::new().unwrap();
    for name in ["wrybill.sqlite", "wrybill.sqlite-wal"] {
        let _ = fs::copy(profile.join(name), copy.path().join(name));
    }
    let database = Connection::open(copy.path().join("wrybill.sqlite")).unwrap();
    let rows = database
        .prepare(sql)
        .and_then(|mut statement| statement.query_map([], |row| row.get(0))?.collect());
    rows.unwrap_or_default()
}

fn session(profile: &Path) -> Vec<String> {
    column(profile, "SELECT url FROM session ORDER BY rowid")
}

fn files_holding(folder: &Path, text: &str) -> Vec<String> {
    let holds = |path: &Path| {
        fs::read(path).is_ok_and(|bytes| {
            bytes
                .windows(text.len())
                .any(|window| window == text.as_bytes())
        })
    };
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                files_holding(&path, text)
            } else {
                Vec::from_iter(holds(&path).then(|| path.display().to_string()))
            }
        })
        .collect()
}

/// The page has moved down to make room for the bar.
fn wait_for_notice(desktop: &Desktop) {
    desktop.wait_to_see("a notice shows", |screen| {
        screen.at(446, 700) == Color32::RED && screen.at(446, 110) != Color32::RED
    });
}

#[test]
fn a_restart_brings_back_windows_and_logins_and_loads_tabs_lazily() {
    let (site, desktop, profile) = (Site::new(""), Desktop::new(), TempDir::new().unwrap());
    let behind = site.titled("Behind", "");
    let login = Page::html("<title>Account</title><script>report(document.cookie)</script>")
        .header("Set-Cookie", "user=1; Max-Age=9999");
    let account = site.serve("/account", login);
    let mut browser = desktop.open(
        wrybill(&[&behind, &account]).profile(profile.path()),
        "Account",
    );
    site.report();
    desktop.press("ctrl+n");
    desktop.focus("New tab");
    desktop.go_to(&site.titled("Apart", ""));
    desktop.window("Apart");
    desktop.press("ctrl+q");
    assert_eq!(browser.finish().code, Some(0));
    assert_eq!(
        fs::metadata(profile.path().join("wrybill.sqlite"))
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o600
    );

    site.serve(
        "/account",
        Page::html("<title>Account</title><script>report(document.cookie)</script>"),
    );
    site.serve("/Behind", Page::html("<title>Woken</title>"));
    let browser = desktop.open(wrybill(&[]).profile(profile.path()), "Apart");
    assert_eq!(site.report(), "user=1");
    assert_eq!(browser.web_processes().len(), 2);
    desktop.focus("Account");
    desktop.press("ctrl+1");
    desktop.window("(Woken|Behind)");
    until("the tab has a process", || {
        browser.web_processes().len() == 3
    });
}

#[test]
fn a_hundred_kills_lose_no_tab() {
    let (site, desktop, profile) = (
        Site::new("<title>Page</title><script>report(location.search)</script>"),
        Desktop::new(),
        TempDir::new().unwrap(),
    );
    let launch = |url: &str| desktop.start(wrybill(&[url]).profile(profile.path()));
    let started = std::time::Instant::now();
    let first = launch(&site.url());
    site.report();
    // The kills are spread over the time that a launch takes here, and a little more.
    let span = started.elapsed().mul_f64(1.1);
    until("the first tab is saved", || {
        session(profile.path()) == [site.url()]
    });
    drop(first);

    let (mut before, mut random) = (session(profile.path()), 7_u32);
    for round in 0..100 {
        random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let url = format!("{}?{round}", site.url());
        let browser = launch(&url);
        std::thread::sleep(span.mul_f64(f64::from(random) / f64::from(u32::MAX)));
        drop(browser);
        let after = session(profile.path());
        assert!(
            after == before || after == [before.clone(), vec![url]].concat(),
            "round {round}: {before:?} became {after:?}"
        );
        before = after;
    }
    assert!(
        before.len() > 5,
        "nearly every kill came before the browser had started"
    );
    assert_eq!(column(profile.path(), "PRAGMA integrity_check"), ["ok"]);

    while site.report_if_any().is_some() {}
    let _browser = desktop.open(wrybill(&[]).profile(profile.path()), "Page");
    desktop.press("ctrl+2");
    while site.report() != before[1].trim_start_matches(&site.url()) {}
}

#[test]
fn a_private_window_stores_nothing_and_sees_nothing() {
    let (site, desktop) = (Site::new(""), Desktop::new());
    let marks = |mark| {
        format!(
            "<script>report(document.cookie); document.cookie = '{mark}=1; max-age=9999'; localStorage.{mark} = 1</script>"
        )
    };
    let mut browser = desktop.open(
        wrybill(&[&site.titled("Plain", &marks("ordinary"))]),
        "Plain",
    );
    assert_eq!(site.report(), "");
    desktop.press("ctrl+shift+n");
    desktop.focus("New tab.*private");
    desktop.go_to(&site.titled("hushhush", &marks("hushhush")));
    assert_eq!(site.report(), "");
    desktop.window("hushhush");
    desktop.press("ctrl+q");
    browser.finish();
    until("its processes have ended", || {
        browser.processes().is_empty()
    });
    assert_eq!(files_holding(browser.home(), "hushhush"), [""; 0]);
    assert!(!files_holding(browser.home(), "ordinary").is_empty());
}

#[test]
fn clearing_removes_history_and_logins() {
    let (site, desktop, profile) = (
        Site::new(""),
        Desktop::with_size(1280, 1200),
        TempDir::new().unwrap(),
    );
    let page = site.titled(
        "Visited",
        "<script>report(document.cookie); document.cookie = 'user=1; max-age=9999'</script>",
    );
    let _browser = desktop.open(wrybill(&[&page]).profile(profile.path()), "Visited");
    site.report();
    let history = || column(profile.path(), "SELECT title FROM history");
    until("the visit is saved", || history() == ["Visited"]);
    desktop.press("ctrl+l ctrl+comma");
    desktop.window("Settings");
    // From the cookie switch, past two more switches, to the button and its confirmation.
    desktop.click(400, 752);
    desktop.xdotool(&["click", "--repeat", "30", "--delay", "5", "5"]);
    let clear = crate::support::eventually("the page has scrolled to its end", || {
        let (before, after) = (desktop.screenshot(), desktop.screenshot());
        (before == after && after.at(400, 780) == agent_panel::theme::Palette::LIGHT.panel)
            .then_some((140, 622))
    });
    desktop.click(clear.0, clear.1);
    desktop.click(clear.0, clear.1);
    until("the history is empty", || history().is_empty());
    desktop.wait_to_see("it says so", |screen| {
        screen.at(600, 90) != agent_panel::theme::Palette::LIGHT.panel
    });
    desktop.press("ctrl+1 F5");
    assert_eq!(site.report(), "");
}

#[test]
fn a_page_cannot_flood_the_history() {
    let (site, desktop, profile) = (Site::new(""), Desktop::new(), TempDir::new().unwrap());
    let script = "<script>let presses = 0; onkeyup = () => {
        if (++presses === 7) history.pushState(null, '', '#' + 'x'.repeat(9000));
        if (presses === 8) location = '/last';
        else document.title = `Press ${presses}`;
    }</script>";
    let page = site.titled("Busy", &format!("{RED}{script}"));
    site.serve("/last", Page::html("<title>Last</title>"));
    let _browser = desktop.open(wrybill(&[&page]).profile(profile.path()), "Busy");
    desktop.wait_for_red_page();
    for presses in 1..=7 {
        desktop.press("x");
        desktop.window(&format!("Press {presses}"));
    }
    desktop.press("x");
    let titles = || {
        column(
            profile.path(),
            "SELECT title FROM history ORDER BY title DESC",
        )
    };
    until("the last visit is saved", || {
        titles().contains(&"Last".into())
    });
    // The visit may have begun with an empty title.
    let titles = titles();
    assert!(
        titles == ["Press 3", "Last"] || titles == ["Press 4", "Last"],
        "{titles:?}"
    );
}

#[test]
fn a_second_launch_hands_over_its_urls() {
    let (site, desktop, folder) = (Site::new(""), Desktop::new(), TempDir::new().unwrap());
    let profile = folder
        .path()
        .join("longer than any socket's path ".repeat(5));
    let _browser = desktop.open(
        wrybill(&[&site.titled("First", "")]).profile(&profile),
        "First",
    );
    let second = wrybill(&[&site.titled("Second", "")])
        .profile(&profile)
        .run();
    assert_eq!((second.code, second.stderr.as_str()), (Some(0), ""));
    desktop.window("Second");
    assert_eq!(wrybill(&[]).profile(&profile).run().code, Some(0));
    desktop.window("New tab");
}

#[test]
fn damaged_files_are_kept_and_reported() {
    let (site, desktop) = (Site::new(""), Desktop::new());
    let newer = TempDir::new().unwrap();
    Connection::open(newer.path().join("db"))
        .unwrap()
        .pragma_update(None, "user_version", 99)
        .unwrap();
    for (name, contents) in [
        (
            "wrybill.sqlite",
            b"no database at all, but somebody's data".repeat(200),
        ),
        ("wrybill.sqlite", fs::read(newer.path().join("db")).unwrap()),
        ("settings.toml", b"theme = \"Dar".to_vec()),
    ] {
        let profile = TempDir::new().unwrap();
        fs::write(profile.path().join(name), &contents).unwrap();
        let mut browser = desktop.open(
            wrybill(&[&site.titled("Red", RED)]).profile(profile.path()),
            "Red",
        );
        wait_for_notice(&desktop);
        desktop.press("ctrl+q");
        assert_eq!(browser.finish().code, Some(0));
        let mut files = fs::read_dir(profile.path())
            .unwrap()
            .map(|entry| fs::read(entry.unwrap().path()));
        assert!(
            files.any(|file| file.is_ok_and(|bytes| bytes == contents)),
            "{name} was not kept"
        );
    }
}

#[test]
fn a_full_disk_is_reported_and_the_writes_follow_when_there_is_room() {
    let (site, desktop, profile) = (Site::new(""), Desktop::new(), TempDir::new().unwrap());
    let folder = profile.path().to_str().unwrap();
    let small_disk = [
        "bwrap",
        "--dev-bind",
        "/",
        "/",
        "--size",
        "8000000",
        "--tmpfs",
        folder,
        "--die-with-parent",
    ];
    let browser = Wrybill::through(&small_disk, &[&site.titled("Red", RED), "--no-sandbox"])
        .profile(profile.path());
    let browser = desktop.open(browser, "Red");
    desktop.wait_for_red_page();
    let (id, _) = browser
        .processes()
        .into_iter()
        .find(|(_, name)| name == "wrybill")
        .unwrap();
    let inside = Path::new("/proc")
        .join(id.to_string())
        .join("root")
        .join(folder.trim_start_matches('/'));
    assert!(fs::write(inside.join("ballast"), vec![1; 9_000_000]).is_err());

    desktop.go_to(&site.titled("Later", RED));
    wait_for_notice(&desktop);
    fs::remove_file(inside.join("ballast")).unwrap();
    until("the visit is written", || {
        column(&inside, "SELECT title FROM history").contains(&"Later".into())
    });
}
