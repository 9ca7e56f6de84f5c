//! Long use, and processes that die or grow.

use crate::support::{Site, Wrybill, wrybill};

fn soak(share: &str) -> Wrybill {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/mcp/soak.js");
    Wrybill::through(&["node", script], &[share, "2025-11-25"])
}

#[test]
fn a_short_soak_loses_nothing_and_keeps_nothing() {
    let run = soak("0.02").run();
    assert_eq!(run.code, Some(0), "{}{}", run.stdout, run.stderr);
}

#[test]
#[ignore = "takes ten minutes"]
fn the_whole_soak_loses_nothing_and_keeps_nothing() {
    let run = soak("1").start().finish_unhurried();
    println!("{}", run.stdout);
    assert_eq!(run.code, Some(0), "{}", run.stderr);
}

#[test]
fn a_call_outlives_the_network_process() {
    let site = Site::new(
        "<script>tool('t', async () => {
           const held = fetch('/stalled').catch(() => 'broken');
           const reach = (word) => report(word).then(() => 'mended', () => reach(word));
           reach('running');
           return [await held, await reach('again')];
         })</script>",
    );
    // A server that accepts and never answers.
    let stalled = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/", stalled.local_addr().unwrap());
    let moved = crate::support::Page::html("").status(307);
    site.serve("/stalled", moved.header("Location", &address));
    let mut run = wrybill(&["call", "--json", &site.url(), "t"]).start();
    assert_eq!(site.report(), "running");
    let _connection = stalled.accept().unwrap();
    for (id, name) in run.processes() {
        if name.starts_with("WebKitNetwork") {
            run.signal(id, "KILL");
        }
    }
    assert_eq!(
        run.finish().json()["output"],
        serde_json::json!(["broken", "mended"])
    );
}

#[test]
#[ignore = "takes 5 GB of memory"]
fn a_page_that_grows_without_end_is_ended() {
    let site = Site::new(
        "<script>const hoard = [];
         tool('t', () => new Promise(() => setInterval(() => hoard.push(new Uint8Array(2e7).fill(1)), 100)))</script>",
    );
    let run = wrybill(&["call", "--json", "--timeout=80", &site.url(), "t"]).run();
    let outcome = run.json();
    assert_eq!(outcome["status"], "unknown");
    assert!(
        outcome["error"].to_string().contains("ran out of memory"),
        "{outcome}"
    );
}

#[test]
fn a_crash_on_the_way_keeps_the_address() {
    let stalled = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/", stalled.local_addr().unwrap());
    let mut run = wrybill(&["tools", &address]).start();
    // The engine connects before the page's process is up, but only that process can ask.
    let mut connections = stalled.incoming().flatten();
    let _asked = connections.find(|it| it.peek(&mut [0]).is_ok_and(|length| length > 0));
    run.web_processes()
        .into_iter()
        .for_each(|id| run.signal(id, "KILL"));
    run.finish().assert_fails(
        2,
        &format!("{address} did not load: the page's process crashed"),
    );
}
