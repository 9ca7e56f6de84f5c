//! `wrybill eval`

use std::fs;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

use serde_json::{Value, json};
use tempfile::{NamedTempFile, TempDir};
use test_models::{Message, ModelServer, Reply};

use crate::support::{Page, SHOP, Site, Wrybill, dead_url, wrybill};

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/shop.evals.json");
const BUYER: &str = "<script>
  tool('buy', ({ item }) => report(item).then(() => 'Bought'), { annotations: { consequentialHint: true } });
  tool('note', () => report('note').then(() => 'Noted'));
</script>";

fn file(contents: Value) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, contents.to_string()).unwrap();
    file
}

fn case(prompt: &str, expected: Value) -> Value {
    json!({ "messages": [{ "role": "user", "type": "message", "content": prompt }], "expectedCall": expected })
}

fn eval(cases: &NamedTempFile, arguments: &[&str]) -> Wrybill {
    wrybill(&[&["eval"], arguments].concat()).arg(cases.path())
}

fn each<'a>(report: &'a Value, pointer: &str) -> Vec<&'a Value> {
    let cases = report["cases"].as_array().unwrap().iter();
    cases
        .map(|case| case.pointer(pointer).unwrap_or(&Value::Null))
        .collect()
}

#[test]
fn the_example_passes_on_the_demo_shop_in_shards() {
    let shard = |shard| {
        wrybill(&[
            "eval", EXAMPLE, "--url", SHOP, "--smoke", "--jobs", "2", "--shard", shard,
        ])
        .json()
    };
    let [odd, even] = ["1/2", "2/2"].map(shard);
    assert_eq!(
        [each(&odd, "/number"), each(&even, "/number")],
        [[1, 3, 5], [2, 4, 6]]
    );
    assert_eq!(each(&odd, "/verdict"), ["passed"; 3]);
    assert_eq!(each(&even, "/verdict"), ["passed", "passed", "skipped"]);
}

#[test]
fn no_case_sees_what_another_stored() {
    let site = Site::new(
        "<script>
           const store = () => {
             document.cookie = localStorage.a = sessionStorage.a = name = 'a=1';
           };
           tool('leftovers', async () => {
             const found = [
               document.cookie, localStorage.a, sessionStorage.a, name, ...(await caches.keys()),
               ...(await indexedDB.databases()), ...(await navigator.serviceWorker.getRegistrations()),
             ];
             store();
             addEventListener('pagehide', store);
             await Promise.all([
               caches.open('a'), fetch('/cached'),
               new Promise((resolve) => (indexedDB.open('a').onsuccess = resolve)),
             ]);
             return found.filter(Boolean);
           });
           tool('worker', async () => void (await navigator.serviceWorker.register('/worker.js')));
           tool('popup', () => void open().eval('setInterval(() => (localStorage.a = 1))'));
         </script>",
    );
    site.serve("/worker.js", Page::raw("text/javascript", ""));
    site.serve(
        "/cached",
        Page::raw("text/plain", "").header("Cache-Control", "max-age=999"),
    );
    let look = case("", json!([{ "functionName": "leftovers", "result": [] }]));
    let [worker, popup] =
        ["worker", "popup"].map(|tool| case("", json!([{ "functionName": tool }])));
    let cases = file(json!([look, look, worker, look, popup, look]));
    assert_eq!(
        each(
            &eval(&cases, &["--smoke", "--url", &site.url()]).json(),
            "/verdict"
        ),
        ["passed"; 6]
    );
    assert_eq!(
        site.requests()
            .iter()
            .filter(|it| *it == "GET /cached")
            .count(),
        4
    );
}

#[test]
fn a_cookie_that_answers_one_case_does_not_reach_the_next() {
    // It answers the first case's beacon only once the second case has asked for something.
    let slow = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = slow.local_addr().unwrap();
    let site = Site::new(&format!(
        "<script>
           const ask = (keepalive) => fetch('http://{address}/' + keepalive, {{ keepalive, mode: 'no-cors', credentials: 'include' }});
           tool('leave', async () => {{ ask(true); await ask(false); }});
           tool('cookies', async () => (await ask(false), await ask(false), [document.cookie]));
         </script>"
    ));
    std::thread::spawn(move || {
        let mut requests = slow.incoming().flatten().map(|mut stream| {
            let mut head = [0; 4096];
            (
                stream.read(&mut head).is_ok() && head.starts_with(b"GET /true"),
                stream,
            )
        });
        let answer = |mut to: &TcpStream, header| {
            drop(write!(
                to,
                "HTTP/1.1 204 OK\r\nConnection: close\r\n{header}\r\n"
            ))
        };
        let mut first_case: Vec<_> = requests.by_ref().take(2).collect();
        first_case.sort_by_key(|(is_beacon, _)| *is_beacon);
        answer(&first_case[0].1, "");
        for (_, stream) in requests {
            answer(&first_case[1].1, "Set-Cookie: late=1\r\n");
            answer(&stream, "");
        }
    });
    let cases = file(json!([
        case("", json!([{ "functionName": "leave" }])),
        case("", json!([{ "functionName": "cookies", "result": [""] }]))
    ]));
    assert_eq!(
        each(
            &eval(&cases, &["--smoke", "--url", &site.url()]).json(),
            "/verdict"
        ),
        ["passed"; 2]
    );
}

#[test]
fn each_case_gets_its_own_copy_of_a_profile_and_no_leave_to_buy() {
    let site = Site::new(&format!(
        "{BUYER}<script>tool('cookies', () => {{ const had = document.cookie; document.cookie = 'more=1;max-age=999'; return had; }})</script>"
    ));
    let log_in = site.serve(
        "/in",
        Page::html("<script>tool('wait', () => fetch('/').then(() => {}))</script>")
            .header("Set-Cookie", "user=kim; Max-Age=999"),
    );
    let (profile, temporary) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    wrybill(&["call", &log_in, "wait"])
        .profile(profile.path())
        .json();

    let look = case(
        "",
        json!([{ "functionName": "cookies", "result": "user=kim" }]),
    );
    let cases = file(json!([
        look,
        look,
        case(
            "",
            json!([{ "functionName": "buy", "arguments": { "item": "hat" } }])
        )
    ]));
    let run = || {
        eval(&cases, &["--smoke", "--url", &site.url()])
            .profile(profile.path())
            .env("TMPDIR", temporary.path())
    };
    let denied = run().arg("--json").run();
    assert_eq!(
        each(&denied.json(), "/trials/0/transcript/0/status"),
        ["completed", "completed", "denied"]
    );
    assert_eq!(
        each(&denied.json(), "/verdict"),
        ["passed", "passed", "failed"]
    );
    assert_eq!((denied.code, site.report_if_any()), (Some(1), None));
    assert_eq!(each(&run().arg("--yes").json(), "/verdict"), ["passed"; 3]);
    assert_eq!(site.report(), "hat");
    let left = Vec::from_iter(fs::read_dir(temporary.path()).unwrap());
    assert!(left.is_empty(), "{left:?}");
}

#[test]
fn a_model_may_make_each_expected_call_once_and_no_other() {
    let (site, folder) = (Site::new(BUYER), TempDir::new().unwrap());
    let buy = |item| Reply::call("buy", json!({ "item": item }));
    let model = ModelServer::script([
        buy("yacht"),
        buy("hat"),
        buy("hat").and_call("note", json!({})),
        Reply::text("<script>alert(1)</script>"),
    ]);
    let cases = file(json!([case(
        "帽子を買って",
        json!([{ "functionName": "buy", "arguments": { "item": "hat" } }])
    )]));
    let html = folder.path().join("report.html");
    let run = eval(&cases, &["--url", &site.url(), "--json"])
        .arg("--html")
        .arg(&html)
        .model(&model)
        .run();
    assert_eq!(run.code, Some(1));
    assert_eq!(
        [site.report_if_any(), site.report_if_any()],
        [Some(json!("hat")), None]
    );
    assert_eq!(
        model.requests()[0].last_user_message(),
        Some("帽子を買って")
    );
    let html = fs::read_to_string(html).unwrap();
    assert!(
        html.contains("&lt;script&gt;alert")
            && !html.contains("<script")
            && html.contains("base64,iVBOR")
    );
}

#[test]
fn the_built_in_shop_is_not_loopback_so_checkout_needs_yes() {
    let model = ModelServer::script([
        Reply::call("add_to_cart", json!({ "id": "red-hat" })),
        Reply::call("checkout", json!({})),
        Reply::text("Done"),
    ]);
    let cases = file(json!([case(
        "Buy",
        json!([{ "functionName": "add_to_cart" }, { "functionName": "checkout" }])
    )]));
    let report = eval(&cases, &["--url", SHOP, "--json"])
        .model(&model)
        .run()
        .json();
    let problems = each(&report, "/trials/0/problems")[0];
    assert_eq!(
        *problems,
        json!([
            "checkout was denied: It is consequential, so it needs fresh storage on a loopback URL, or --yes."
        ])
    );
}

#[test]
fn models_are_compared_on_a_tools_file_with_no_browser() {
    let server = ModelServer::start(|request| {
        match (request.results().len(), request.body["model"].as_str()) {
            (1, Some("good")) => Reply::call("find_it", json!({ "n": 2 })),
            (1, _) => Reply::call("find_it", json!({ "n": 3 })),
            _ => Reply::text("Done"),
        }
    });
    let tools = file(
        json!({ "tools": [{ "name": "find.it", "description": "Finds", "inputSchema": null }] }),
    );
    let cases = file(json!([{
        "messages": [
            { "role": "user", "type": "message", "content": "Find one" },
            { "role": "model", "type": "functioncall", "name": "find.it", "arguments": { "n": 1 } },
            { "role": "user", "type": "functionresponse", "name": "find.it", "response": { "found": 0 } },
            { "role": "model", "type": "message", "content": "Nothing." },
            { "role": "user", "type": "message", "content": "Then two" },
        ],
        "expectedCall": [{ "functionName": "find.it", "arguments": { "n": 2 }, "mockOutput": { "found": 7 } }],
    }]));
    let other = format!("anthropic:poor@{}", server.origin());
    let mut command = eval(
        &cases,
        &[
            "--model",
            "openai:good",
            "--base-url",
            &server.base_url(),
            "--model",
            &other,
            "--runs",
            "2",
            "--json",
        ],
    );
    for (name, value) in server.environment() {
        command = command.env(name, value);
    }
    // With no programs to be found, no display can start.
    let run = command
        .arg("--tools")
        .arg(tools.path())
        .env("PATH", "/nowhere")
        .run();
    let rates = |model: usize| {
        ["toolSelection", "argumentAccuracy", "taskCompletion"]
            .map(|it| run.json()["summaries"][model][it]["right"].clone())
    };
    assert_eq!((run.code, server.refusals()), (Some(1), vec![]), "{run:?}");
    assert_eq!([rates(0), rates(1)], [[2, 2, 2], [2, 0, 0]]);
    let second = &server.requests()[1];
    assert!(
        second
            .messages
            .contains(&Message::Assistant("Nothing.".into()))
    );
    assert_eq!(
        (second.results()[0], second.last_data()),
        (r#"{"found":0}"#, Some(json!({ "found": 7 })))
    );
}

#[test]
fn what_cannot_run_gives_exit_code_2() {
    let good = case("Go", json!([{ "functionName": "a" }]));
    let (cases, bad) = (
        file(json!([good])),
        file(json!([good, case("Go", json!([{ "functionName": 1 }]))])),
    );
    eval(&bad, &["--url", SHOP, "--smoke"])
        .run()
        .assert_fails(2, "case 2: expectedCall[0].functionName must be a string");
    eval(&cases, &["--url", SHOP])
        .run()
        .assert_fails(2, "no model is set");
    eval(&cases, &["--url", SHOP, "--smoke"])
        .arg("--html")
        .arg(cases.path())
        .run()
        .assert_fails(2, "a file of its own");
    let run = eval(&cases, &["--url", &dead_url(), "--smoke"]).run();
    assert!(
        run.code == Some(2) && run.stderr.contains("did not load"),
        "{run:?}"
    );
}
