//! The kiosk mends itself.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread;
use std::time::Duration;

use test_models::Reply;

use super::*;
use crate::support::{Page, dead_url};

fn counting(on_tap: &str) -> String {
    format!(
        "{FILLED}<div id=all onclick=\"{on_tap}\"></div><script>report(localStorage.loads = Number(localStorage.loads ?? 0) + 1)</script>"
    )
}

#[test]
fn a_dead_or_hung_page_comes_back_with_its_storage() {
    let site = Site::new(&counting("for (;;);"));
    let stand = Stand::at(&site, "");
    assert_eq!(site.report(), 1);
    stand.sees_page();
    stand.kiosk.signal(stand.kiosk.web_processes()[0], "KILL");
    assert_eq!(site.report(), 2);
    stand.sees_page();
    stand.tap(PAGE);
    assert_eq!(site.report(), 3);
    stand.logs("the page hangs", 1);
}

/// Serves one page and leaves no connection open, as a `Site` would.
fn serve_once(listener: &TcpListener, page: &str) {
    for stream in listener.incoming().flatten() {
        stream
            .set_read_timeout(Some(Duration::from_secs(1)))
            .unwrap();
        let lines = BufReader::new(&stream).lines().map_while(Result::ok);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        if head.first().is_some_and(|line| line.starts_with("GET / ")) {
            let head = "HTTP/1.0 200 OK\r\nContent-Type: text/html\r\nCache-Control: no-store";
            return write!(&stream, "{head}\r\n\r\n{page}").unwrap();
        }
    }
}

#[test]
fn it_waits_for_a_network_that_is_down_at_boot_or_later() {
    let home = dead_url();
    let address = home.trim_start_matches("http://").trim_end_matches('/');
    let stand = Stand::new(&format!("home = '{home}'"), TempDir::new().unwrap(), &[]);
    for outage in 1..=2 {
        stand.logs("the page did not load", outage);
        let listener = TcpListener::bind(address).unwrap();
        let server = thread::spawn(move || serve_once(&listener, &format!("{FILLED}<div id=all>")));
        until("the kiosk tries again", || server.is_finished());
        stand.sees_page();
        stand.tap(HOME);
    }
}

#[test]
fn it_waits_out_a_gateway_error_and_a_networks_login_page() {
    let (site, login) = (Site::new(""), Site::new(""));
    site.serve("/", Page::html("").status(503));
    let stand = Stand::at(&site, "");
    stand.logs("answered 503", 1);
    site.serve(
        "/",
        Page::html("").status(302).header("Location", &login.url()),
    );
    stand.logs("is not on the allow list", 2);
    site.serve("/", Page::html(&counting("")));
    stand.sees_page();
}

#[test]
fn the_page_goes_on_when_the_model_is_unreachable() {
    let site = Site::new(&counting("report('tapped')"));
    let stand = Stand::at(
        &site,
        &format!("[agent]\nmodel = 'openai:x'\nbase_url = '{}'", dead_url()),
    );
    assert_eq!(site.report(), 1);
    stand.sees_page();
    stand.say("Hello");
    stand.logs("127.0.0.1", 1);
    stand.tap(PAGE);
    assert_eq!(site.report(), "tapped");
}

#[test]
fn the_chat_outlasts_a_model_that_fails() {
    let site = Site::new(&counting(""));
    let model = ModelServer::script([Reply::error(404, "No such model"), Reply::text("Back")]);
    let stand = Stand::at(&site, &agent(&model));
    stand.sees_page();
    stand.say("One");
    stand.logs("No such model", 1);
    stand.sees((20, 600), egui::Color32::BLUE);
    stand.say("Two");
    until("the model is asked again", || model.requests().len() == 2);
}
