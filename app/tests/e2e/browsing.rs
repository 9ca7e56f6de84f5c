//! Everyday browsing in the real window.

use std::fs;

use agent_panel::theme::Palette;
use egui::Color32;
use tempfile::TempDir;

use crate::support::{Desktop, Page, RED, Site, until, wrybill};

/// Fills the top of the page.
const BIG: &str = "style='display: block; width: 100%; height: 300px'";

#[test]
fn a_popup_needs_a_gesture_and_keeps_its_opener() {
    let (site, provider, desktop) = (Site::new(""), Site::new(""), Desktop::new());
    let sign_in = provider.titled(
        "SignIn",
        "<script>onkeydown = () => (opener.postMessage('token', '*'), close())</script>",
    );
    let home = site.titled(
        "Home",
        &format!(
            "{RED}<p {BIG} onclick=\"window.open('{sign_in}')\"></p>
             <script>report(open('{sign_in}') ? 'opened' : 'blocked'); onmessage = ({{ data }}) => report(data)</script>"
        ),
    );
    let _browser = desktop.open(wrybill(&[&home]), "Home");
    assert_eq!(site.report(), "blocked");
    desktop.wait_for_red_page();
    desktop.click(400, 200);
    desktop.window("SignIn");
    desktop.wait_to_see("the popup shows", |screen| {
        screen.at(446, 700) == Color32::WHITE
    });
    desktop.press("y");
    assert_eq!(site.report(), "token");
    desktop.window("Home");
}

#[test]
fn links_open_in_new_tabs() {
    let (site, desktop) = (Site::new(""), Desktop::new());
    let behind = site.titled(
        "Behind",
        "<script>report(`${document.visibilityState} at ${innerWidth}`)</script>",
    );
    let links = format!(
        "{RED}<a {BIG} href={behind}></a><a {BIG} target=_blank href={}></a>",
        site.titled("Blank", "")
    );
    let _browser = desktop.open(wrybill(&[&site.titled("Links", &links)]), "Links");
    desktop.wait_for_red_page();
    desktop.click_with(2, 400, 200);
    assert_eq!(site.report(), "hidden at 876");
    desktop.wait_to_see("the link's target shows", |screen| {
        screen.at(60, 776) != Color32::RED
    });

    desktop.click_with(3, 400, 200);
    desktop.wait_to_see("the menu shows", |screen| {
        screen.at(600, 220) != Color32::RED
    });
    desktop.click(480, 222);
    assert_eq!(site.report(), "hidden at 876");
    desktop.click(400, 500);
    desktop.window("Blank");
}

#[test]
fn tabs_are_moved_closed_and_reopened() {
    let (site, desktop) = (Site::new(""), Desktop::new());
    let [one, two, three] = ["One", "Two", "Three"].map(|title| site.titled(title, ""));
    let _browser = desktop.open(wrybill(&[&one, &two, &three]), "Three");
    desktop.go_to(&site.titled("Four", RED));
    desktop.wait_for_red_page();

    desktop.xdotool(&[
        "mousemove",
        "100",
        "20",
        "mousedown",
        "1",
        "mousemove",
        "150",
        "20",
        "mousemove",
        "500",
        "20",
    ]);
    desktop.wait_to_see("the first tab is dragged to the end", |screen| {
        screen.at(560, 12) == Color32::WHITE && screen.at(446, 700) != Color32::RED
    });
    desktop.xdotool(&["mouseup", "1"]);
    for (keys, title) in [("ctrl+1", "Two"), ("ctrl+9", "One"), ("ctrl+2", "Four")] {
        desktop.press(keys);
        desktop.window(title);
    }
    desktop.click_with(2, 300, 20);
    desktop.window("One");
    desktop.press("ctrl+shift+t");
    desktop.window("Four");
    desktop.wait_for_red_page();
    desktop.press("alt+Left");
    desktop.window("Three");
}

#[test]
fn a_favicon_shows_in_its_tab() {
    let (site, desktop) = (Site::new(""), Desktop::new());
    let png = desktop
        .command("convert")
        .args(["-size", "16x16", "xc:#00f", "png32:-"])
        .output()
        .unwrap()
        .stdout;
    site.serve("/favicon.ico", Page::raw("image/png", png));
    let _browser = desktop.open(wrybill(&[&site.titled("Icon", "")]), "Icon");
    desktop.wait_to_see("the icon shows", |screen| {
        screen.at(24, 21) == Color32::BLUE
    });
}

#[test]
fn the_address_bar_suggests_history_and_open_tabs() {
    let (site, desktop) = (Site::new(""), Desktop::new());
    let _browser = desktop.open(wrybill(&[&site.titled("Godwit", "")]), "Godwit");
    desktop.go_to(&site.titled("Dotterel", ""));
    desktop.window("Dotterel");
    desktop.press("ctrl+t");
    for (typed, title) in [("GODW", "Godwit"), ("dott", "Dotterel")] {
        desktop.press("ctrl+l");
        desktop.write(typed);
        desktop.press("Down Return");
        desktop.window(title);
    }
    assert_eq!(
        site.requests()
            .iter()
            .filter(|request| request.contains("Dotterel"))
            .count(),
        1
    );
}

#[test]
fn find_selects_each_match() {
    let (site, desktop) = (Site::new(""), Desktop::new());
    let body = "<p>Hat<p style='margin-top: 5000px'>hat<script>onscroll = () => report(scrollY > 4000)</script>";
    let _browser = desktop.open(
        wrybill(&[&site.titled("Text", &format!("{RED}{body}"))]),
        "Text",
    );
    desktop.wait_for_red_page();
    desktop.press("ctrl+f");
    desktop.wait_to_see("the find bar shows", |screen| {
        screen.at(700, 108) != Color32::RED
    });
    desktop.write("hat\n");
    assert_eq!(site.report(), true);
    desktop.press("Escape");
    desktop.wait_to_see("it has gone", |screen| screen.at(700, 108) == Color32::RED);
}

#[test]
fn a_page_gets_first_use_of_unreserved_shortcuts_only() {
    let (site, desktop) = (Site::new(""), Desktop::new());
    let greedy = "<script>onkeydown = (event) => { event.preventDefault(); if (event.key !== 'Control') report(event.key) }</script>";
    let _browser = desktop.open(
        wrybill(&[&site.titled("Editor", &format!("{RED}{greedy}"))]),
        "Editor",
    );
    desktop.wait_for_red_page();
    desktop.press("ctrl+h");
    assert_eq!(site.report(), "h");
    desktop.press("ctrl+t");
    desktop.window("New tab");
    assert_eq!(site.report_if_any(), None);
}

#[test]
fn zoom_is_kept_for_each_site() {
    let (site, other, desktop) = (Site::new(""), Site::new(""), Desktop::new());
    let gauge = format!(
        "{RED}<script>(onresize = () => (document.title = location.port + ' at ' + (876 / innerWidth).toFixed(1)))()</script>"
    );
    let [first, second] = [&site, &other].map(|site| {
        (
            site.titled("Gauge", &gauge),
            site.origin().rsplit(':').next().unwrap().to_owned(),
        )
    });
    let _browser = desktop.open(wrybill(&[&first.0]), &first.1);
    desktop.wait_for_red_page();
    desktop.press("ctrl+plus");
    desktop.window(&format!("{} at 1.1", first.1));
    for ((url, port), zoom) in [(second, "1.0"), (first, "1.1")] {
        desktop.go_to(&url);
        desktop.window(&format!("{port} at {zoom}"));
    }
}

#[test]
fn downloads_get_safe_names_and_replace_nothing() {
    let (site, desktop) = (Site::new(""), Desktop::new());
    let attachment = Page::raw("text/plain", "one").header(
        "Content-Disposition",
        "attachment; filename=\"../.notes.txt\"",
    );
    let (notes, archive) = (
        site.serve("/file", attachment),
        site.serve("/a.zip", Page::raw("application/zip", "zip")),
    );
    let browser = desktop.open(wrybill(&[&site.titled("Files", "")]), "Files");
    let folder = browser.home().join("Downloads");
    let names = || {
        fs::read_dir(&folder)
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect::<Vec<_>>()
    };
    for (count, url) in [&notes, &notes, &archive].into_iter().enumerate() {
        desktop.go_to(url);
        until("the file is whole", || {
            names().len() == count + 1
                && names().iter().all(|name| {
                    fs::read(folder.join(name)).is_ok_and(|bytes| bytes.len() == 3)
                        && !name.ends_with("download")
                })
        });
    }
    assert!(
        names().iter().all(|name| !name.starts_with('.')) && names().contains(&"a.zip".into()),
        "{:?}",
        names()
    );
    desktop.window("Files");
}

#[test]
fn a_headless_run_downloads_nothing() {
    let site = Site::new(
        "<a download href=/a.zip id=link></a><script>tool('fetch', () => (link.click(), new Promise((done) => setTimeout(done, 500))))</script>",
    );
    site.serve("/a.zip", Page::raw("application/zip", "zip"));
    let mut browser = wrybill(&["call", &site.url(), "fetch"]).start();
    assert_eq!(browser.finish().code, Some(0));
    assert!(site.requests().contains(&"GET /a.zip".into()));
    assert!(!browser.home().join("Downloads").exists() && !browser.home().join("a.zip").exists());
}

#[test]
fn a_file_is_uploaded_and_a_page_is_printed() {
    let (site, desktop, folder) = (Site::new(""), Desktop::new(), TempDir::new().unwrap());
    fs::write(folder.path().join("note.txt"), "From disk").unwrap();
    let body = format!(
        "{RED}<label {BIG}><input hidden type=file onchange='files[0].text().then(report)'></label>"
    );
    let _browser = desktop.open(wrybill(&[&site.titled("Upload", &body)]), "Upload");
    desktop.wait_for_red_page();
    desktop.click(400, 200);
    desktop.choose_file("Select File", &folder.path().join("note.txt"));
    assert_eq!(site.report(), "From disk");
    desktop.press("ctrl+p");
    desktop.window("Print");
}

#[test]
fn bookmarks_are_imported_exported_and_suggested() {
    let (site, desktop, folder) = (Site::new(""), Desktop::new(), TempDir::new().unwrap());
    let (theirs, ours) = (
        folder.path().join("theirs.html"),
        folder.path().join("ours.html"),
    );
    fs::write(
        &theirs,
        format!(
            "<DL><DT><H3>Birds</H3><DL><DT><A HREF='{}'>Stilt notes</A></DL></DL>",
            site.titled("Stilt", "")
        ),
    )
    .unwrap();
    let _browser = desktop.open(wrybill(&[&site.titled("Tern", RED)]), "Tern");
    desktop.wait_for_red_page();
    desktop.press("ctrl+l ctrl+d ctrl+shift+o");
    desktop.window("Bookmarks");
    desktop.click(690, 129);
    desktop.choose_file("Import", &theirs);
    desktop.wait_to_see("a notice shows", |screen| {
        screen.at(600, 90) != Palette::LIGHT.panel
    });
    desktop.click(770, 173);
    desktop.choose_file("Save", &ours);
    until("both are exported", || {
        fs::read_to_string(&ours).is_ok_and(|html| {
            ["<H3>Birds", "Stilt notes", ">Tern<"]
                .iter()
                .all(|part| html.contains(part))
        })
    });
    desktop.press("ctrl+l");
    desktop.write("notes");
    desktop.press("Down Return");
    desktop.window("Stilt");
}

#[test]
fn web_pages_cannot_open_or_frame_the_browsers_own() {
    let site = Site::new(
        "<script>tool('read', () => fetch('wrybill://shop/').then(() => 'read', () => 'refused'))</script>
         <iframe allow=tools src=wrybill://shop/></iframe><iframe allow=tools src=/redirect></iframe>",
    );
    site.serve(
        "/redirect",
        Page::html("")
            .status(302)
            .header("Location", "wrybill://shop/"),
    );
    let tools = wrybill(&["tools", &site.url()]).json();
    assert_eq!(tools.as_array().unwrap().len(), 1, "{tools}");
    assert_eq!(
        wrybill(&["call", &site.url(), "read"]).json()["output"],
        "refused"
    );

    let desktop = Desktop::new();
    let opener =
        format!("{RED}<script>onclick = () => (open('about:settings'), report('opened'))</script>");
    let _browser = desktop.open(wrybill(&[&site.titled("Opener", &opener)]), "Opener");
    desktop.wait_for_red_page();
    desktop.click(400, 400);
    assert_eq!(site.report(), "opened");
    // The settings page would be titled Settings.
    desktop.window("about:settings");
}

#[test]
fn a_crashed_or_hung_tab_reloads_and_leaves_the_others_alone() {
    let (site, desktop) = (Site::new(""), Desktop::new());
    let fragile = site.titled(
        "Fragile",
        &format!("{RED}<script>report('loaded'); onclick = () => {{ for (;;); }}</script>"),
    );
    let browser = desktop.open(wrybill(&[&fragile]), "Fragile");
    assert_eq!(site.report(), "loaded");
    let victims = browser.web_processes();
    desktop.press("ctrl+t");
    desktop.go_to(&site.titled(
        "Steady",
        "<script>onkeydown = ({ key }) => key === 'x' && report('alive')</script>",
    ));
    desktop.window("Steady");
    desktop.press("ctrl+1");
    desktop.wait_for_red_page();

    victims
        .into_iter()
        .for_each(|id| browser.signal(id, "KILL"));
    desktop.wait_to_see("Reload is offered", |screen| {
        screen.at(446, 700) == Palette::LIGHT.panel
    });
    desktop.press("F5");
    assert_eq!(site.report(), "loaded");
    desktop.wait_for_red_page();
    desktop.click(400, 400);
    desktop.wait_to_see("the hang is noticed", |screen| {
        screen.at(1250, 98) == Palette::LIGHT.accent || screen.at(1215, 88) == Palette::LIGHT.accent
    });
    desktop.click(1235, 98);
    assert_eq!(site.report(), "loaded");

    desktop.press("ctrl+2");
    desktop.wait_to_see("the other page shows", |screen| {
        screen.at(446, 700) == Color32::WHITE
    });
    desktop.press("x");
    assert_eq!(site.report(), "alive");
    assert_eq!(
        site.requests()
            .iter()
            .filter(|request| request.contains("Steady"))
            .count(),
        1
    );
}

#[test]
fn a_blank_tab_closes_at_once() {
    let (site, desktop) = (Site::new(""), Desktop::new());
    let _browser = desktop.open(
        wrybill(&[&site.titled("Kept", ""), "about:blank"]),
        "about:blank",
    );
    desktop.press("ctrl+w");
    desktop.window("Kept");
}

#[test]
fn tabs_closed_beside_a_private_window_come_back() {
    let (site, desktop) = (Site::new(""), Desktop::new());
    let _browser = desktop.open(wrybill(&[&site.titled("Kept", RED)]), "Kept");
    desktop.wait_for_red_page();
    desktop.press("ctrl+shift+n");
    desktop.window(".*private");
    desktop.focus("Kept");
    desktop.press("ctrl+shift+w");
    until("the window has closed", || {
        desktop
            .xdotool(&["search", "--onlyvisible", "--name", "^Kept"])
            .is_empty()
    });
    desktop.focus(".*private");
    desktop.press("ctrl+n");
    desktop.focus("New tab .* Wrybill$");
    desktop.press("ctrl+1");
    desktop.window("Kept");
}
