//! The window and its egui host, driven as a user would.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use agent_panel::theme::Palette;
use egui::Color32;
use serde_json::json;
use tempfile::TempDir;

use crate::support::{Desktop, Page, Screenshot, Site, Wrybill, eventually, until, wrybill};

const RED_PAGE: &str = "<title>Red</title><style>html { background: #f00 }</style>";

#[test]
fn the_address_bar_the_buttons_and_the_tabs_navigate() {
    let (site, desktop) = (Site::new(""), Desktop::new());
    let _browser = desktop.open(wrybill(&[&site.titled("One", "")]), "One");
    desktop.go_to(site.titled("Two", "").trim_start_matches("http://"));
    desktop.window("Two");
    desktop.click(22, 58);
    desktop.window("One");
    desktop.press("alt+Right");
    desktop.window("Two");
    site.serve("/Two", Page::html("<title>Reloaded</title>"));
    desktop.click(86, 58);
    desktop.window("Reloaded");

    desktop.press("ctrl+t");
    desktop.write(&site.titled("Three", ""));
    desktop.press("Return");
    desktop.window("Three");
    desktop.click(100, 20);
    desktop.window("Reloaded");
    desktop.press("ctrl+w");
    desktop.window("Three");
}

#[test]
fn the_keyboard_moves_between_chrome_and_page() {
    // The page is slow to hand Ctrl back, so the keyboard has left it by then.
    let site = Site::new(
        "<title>Field</title><html style='background: red'><input onclick=report('click') onkeydown='for (let t = Date.now(); event.ctrlKey && Date.now() < t + 200;);' onkeyup=\"event.key === 'Enter' && report(value)\">",
    );
    let desktop = Desktop::new();
    let _browser = desktop.open(wrybill(&[&site.url()]), "Field");
    desktop.wait_for_red_page();
    desktop.click(60, 100);
    assert_eq!(site.report(), "click");
    desktop.write("one\n");
    assert_eq!(site.report(), "one");
    desktop.press("ctrl+l");
    desktop.write("not for the page");
    desktop.click(90, 100);
    assert_eq!(site.report(), "click");
    desktop.write(" two\n");
    assert_eq!(site.report(), "one two");
}

#[test]
fn the_chrome_has_an_input_method_and_the_clipboard() {
    let (site, desktop) = (Site::new("<title>Home</title>"), Desktop::new());
    let _browser = desktop.open(wrybill(&[&site.url()]), "Home");
    desktop.press("ctrl+l ctrl+c");
    until("the address is copied", || {
        desktop.clipboard() == site.url()
    });

    // A code point goes through the input method's composition.
    desktop.press("ctrl+shift+u 6 7 2 c space ctrl+a ctrl+x");
    until("the composed text is cut", || desktop.clipboard() == "本");

    desktop.copy(&site.titled("Pasted", ""));
    desktop.press("ctrl+v Return");
    desktop.window("Pasted");
}

#[test]
fn a_popup_shows_above_the_page() {
    let (site, desktop) = (Site::new(RED_PAGE), Desktop::new());
    let _browser = desktop.open(wrybill(&[&site.url()]), "Red");
    desktop.wait_to_see("the page shows", |screen| {
        screen.at(100, 90) == Color32::RED
    });
    desktop.point(85, 57);
    desktop.point(86, 58);
    desktop.wait_to_see("a tooltip covers it", |screen| {
        screen.at(100, 90) != Color32::RED
    });
    desktop.point(400, 400);
    desktop.wait_to_see("the tooltip has gone", |screen| {
        screen.at(100, 90) == Color32::RED
    });
}

#[test]
fn the_sidebar_can_be_resized_and_closed() {
    let site = Site::new(&format!(
        "{RED_PAGE}<script>onresize = () => (document.title = `Width ${{innerWidth}} `)</script>"
    ));
    let desktop = Desktop::new();
    let _browser = desktop.open(wrybill(&[&site.url()]), "(Red|Width)");
    desktop.wait_to_see("the page shows", |screen| {
        screen.at(880, 400) == Color32::RED
    });
    desktop.xdotool(&[
        "mousemove",
        "888",
        "400",
        "mousedown",
        "1",
        "mousemove",
        "850",
        "400",
        "mousemove",
        "788",
        "400",
        "mouseup",
        "1",
    ]);
    desktop.window("Width 776 ");
    desktop.press("F9");
    desktop.window("Width 1264 ");
}

#[test]
fn the_window_follows_the_theme_and_the_scale() {
    let site = Site::new(&format!(
        "{RED_PAGE}<script>report([devicePixelRatio, matchMedia('(prefers-color-scheme: dark)').matches])</script>"
    ));
    let desktop = Desktop::with_size(2560, 1600);
    let _browser = desktop.open(
        wrybill(&[&site.url()])
            .env("GDK_SCALE", "2")
            .env("GTK_THEME", "Adwaita:dark"),
        "Red",
    );
    assert_eq!(site.report(), json!([2, true]));
    desktop.wait_to_see("the chrome is dark and twice the size", |screen| {
        screen.at(1000, 10) == Palette::DARK.frame
            && screen.at(600, 158) == Palette::DARK.frame
            && screen.at(600, 164) == Color32::RED
    });
}

#[test]
fn an_idle_window_does_not_wake() {
    let desktop = Desktop::new();
    let browser = desktop.open(wrybill(&[]), "Braided");
    desktop.press("ctrl+l");
    let wakeups = || {
        let status = fs::read_to_string(format!("/proc/{}/status", browser.id())).unwrap();
        status
            .lines()
            .find(|line| line.starts_with("voluntary_ctxt_switches"))
            .unwrap()
            .to_owned()
    };
    // Idleness can only be seen over a stretch of time.
    until("the main thread sleeps for two seconds on end", || {
        let before = wakeups();
        std::thread::sleep(Duration::from_secs(2));
        wakeups() == before
    });
}

#[test]
fn a_tool_is_run_by_hand_with_no_model() {
    let site = Site::new(
        "<title>Tools</title><script>tool('ping', () => report('pinged')).then(() => report('ready'))</script>",
    );
    let desktop = Desktop::new();
    let _browser = desktop.open(wrybill(&[&site.url()]), "Tools");
    assert_eq!(site.report(), "ready");
    desktop.wait_to_see("the tool is listed", |screen| {
        screen.at(1150, 220) == Palette::LIGHT.raised
    });
    desktop.click(1100, 224);
    let is_accent = |screen: &Screenshot, x, y| screen.at(x, y) == Palette::LIGHT.accent;
    let report = eventually("Run is pressed", || {
        let screen = desktop.screenshot();
        let row =
            (240..500).rfind(|&y| (900..1260).filter(|&x| is_accent(&screen, x, y)).count() > 40);
        if let Some(y) = row {
            desktop.click(
                (900..1260).rfind(|&x| is_accent(&screen, x, y))? - 10,
                y - 10,
            );
        }
        site.report_if_any()
    });
    assert_eq!(report, "pinged");
}

#[test]
fn the_window_runs_on_wayland() {
    on_wayland("innerWidth === 876", |url, _| wrybill(&[url]));
}

#[test]
fn a_kiosk_runs_on_wayland() {
    on_wayland("innerWidth > 1000", |url, folder| {
        let file = folder.join("kiosk.toml");
        fs::write(&file, format!("home = '{url}'")).unwrap();
        wrybill(&["kiosk"]).arg(file)
    });
}

/// Waits until the page is being drawn at the size that `is_laid_out` expects.
fn on_wayland(is_laid_out: &str, browser: impl Fn(&str, &Path) -> Wrybill) {
    let folder = TempDir::new().unwrap();
    let mut compositor = Command::new("weston")
        .args([
            "--backend=headless-backend.so",
            "--socket=wayland-test",
            "--shell=kiosk-shell.so",
            "--width=1280",
            "--height=800",
        ])
        .env("XDG_RUNTIME_DIR", folder.path())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let socket = eventually("the compositor listens", || {
        Some(folder.path().join("wayland-test")).filter(|socket| socket.exists())
    });
    let site = Site::new(&format!(
        "<script>tool('t', () => {{}}).then(function check() {{ requestAnimationFrame(() => {is_laid_out} ? report('laid out') : check()) }})</script>",
    ));
    let browser = browser(&site.url(), folder.path())
        .env("XDG_RUNTIME_DIR", folder.path())
        .env("WAYLAND_DISPLAY", socket.file_name().unwrap())
        .start();
    let report = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| site.report()));
    drop(browser);
    compositor.kill().unwrap();
    compositor.wait().unwrap();
    assert_eq!(report.unwrap(), "laid out");
}
