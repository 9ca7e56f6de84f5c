//! `wrybill tools`, `call` and `ask`.

use serde_json::{Value, json};
use tempfile::TempDir;
use test_models::{ModelServer, Reply};

use crate::support::{Page, SHOP, Site, dead_url, wrybill};

const ECHO: &str = r#"<script>
tool("echo", (input) => input, { annotations: { readOnlyHint: true },
  inputSchema: { type: "object", properties: { count: { type: "integer" } } } });
</script>"#;

fn names(tools: &Value) -> Vec<&str> {
    tools
        .as_array()
        .unwrap()
        .iter()
        .map(|tool| tool["name"].as_str().unwrap())
        .collect()
}

#[test]
fn tools_lists_every_frame_by_name() {
    let frame = Site::new(r#"<script>tool("a", () => {}, { title: "A" })</script>"#);
    let form = "<form toolname=b tooldescription=B></form>";
    let site = Site::new(&format!(
        "{ECHO}{form}<iframe allow=tools src={}></iframe>",
        frame.url()
    ));
    let tools = wrybill(&["tools", &site.url()]).json();
    assert_eq!(names(&tools), ["a", "b", "echo"]);
    let framed = json!({
        "name": "a", "title": "A", "description": "A tool", "inputSchema": null, "annotations": null,
        "origin": frame.origin(), "frame": frame.url(), "kind": "script",
    });
    assert_eq!(tools[0], framed);
    assert_eq!(tools[1]["kind"], "form");
    assert_eq!(tools[2]["annotations"]["readOnlyHint"], true);
}

#[test]
fn tools_says_why_a_frame_has_none() {
    let frame = Site::new(ECHO);
    let site = Site::new(&format!("<iframe src={}></iframe>", frame.url()));
    let run = wrybill(&["tools", &site.url()]).run();
    assert_eq!((run.code, run.stdout.as_str()), (Some(0), ""));
    assert!(run.stderr.contains("needs allow=\"tools\""), "{run:?}");
}

#[test]
fn tools_waits_for_the_page_to_say_that_it_is_ready() {
    let site = Site::new(
        r#"<script>
        tool("early", () => {});
        const later = new Promise((resolve) => setTimeout(resolve, 1500));
        document.modelContext.waitForToolsUntil(later.then(() => tool("late", () => {})));
        </script>"#,
    );
    assert_eq!(
        names(&wrybill(&["tools", &site.url()]).json()),
        ["early", "late"]
    );
}

#[test]
fn a_file_is_a_page() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("a page#1.html");
    let script =
        "document.modelContext.registerTool({ name: 't', description: 'd', execute() {} })";
    std::fs::write(&file, format!("<script>{script}</script>")).unwrap();
    assert_eq!(wrybill(&["tools"]).arg(file).json()[0]["origin"], "file://");
}

#[test]
fn call_takes_its_input_from_the_argument_a_file_or_standard_input() {
    let (site, folder) = (Site::new(ECHO), TempDir::new().unwrap());
    let file = folder.path().join("input.json");
    std::fs::write(&file, "\u{feff}{\r\n\"count\": 2\r\n}\r\n\r\n").unwrap();
    let call = |input: &str| wrybill(&["call", &site.url(), "echo", input]);
    let done = |output| json!({ "status": "completed", "output": output, "error": null });
    assert_eq!(call(r#"{"count":1}"#).json(), done(json!({ "count": 1 })));
    assert_eq!(
        call(&format!("@{}", file.display())).json(),
        done(json!({ "count": 2 }))
    );
    assert_eq!(
        call("-").stdin(r#"{"count":3}"#).json(),
        done(json!({ "count": 3 }))
    );
    assert_eq!(wrybill(&["call", &site.url(), "echo"]).run().stdout, "{}\n");
}

#[test]
fn call_waits_for_its_own_tool_and_no_longer() {
    let site = Site::new(
        r#"<script>
        document.modelContext.waitForToolsUntil(new Promise(() => {}));
        setTimeout(() => tool("late", () => performance.now() < 9000), 500);
        </script>"#,
    );
    assert_eq!(
        wrybill(&["call", &site.url(), "late"]).json()["output"],
        true
    );
}

#[test]
fn a_failed_call_has_a_status_and_one_line() {
    let site = Site::new(&format!(
        r#"{ECHO}<script>
        tool("throws", () => {{ throw new RangeError("too\nfar") }});
        tool("pay", () => report("paid"), {{ annotations: {{ consequentialHint: true }} }});
        </script>"#
    ));
    for (arguments, status, cause) in [
        (["echo", r#"{"count":"two"}"#], "invalid", "count"),
        (["echo", "{oops"], "invalid", "JSON"),
        (["throws", "{}"], "failed", "RangeError: too far"),
        (["pay", "{}"], "denied", "--yes"),
        (["missing", "{}"], "failed", "no tool named \"missing\""),
    ] {
        let run = wrybill(&["call", "--json", &site.url(), arguments[0], arguments[1]]).run();
        run.assert_fails(1, cause);
        assert_eq!(run.json()["status"], status);
    }
    assert_eq!(site.report_if_any(), None);
    wrybill(&["--yes", "call", &site.url(), "pay"]).json();
    assert_eq!(site.report(), "paid");
}

#[test]
fn a_timeout_aborts_the_tool() {
    let site = Site::new("<script>tool('stuck', () => new Promise(() => {}))</script>");
    let run = wrybill(&["call", "--json", "--timeout=5", &site.url(), "stuck"]).run();
    assert_eq!(
        (run.code, &run.json()["status"]),
        (Some(1), &json!("timeout"))
    );
}

#[test]
fn origin_chooses_among_equal_names() {
    let who = "<script>tool('who', () => origin)</script>";
    let (first, second) = (Site::new(who), Site::new(who));
    let frames = [&first, &second]
        .map(|site| format!("<iframe allow=tools src={}></iframe>", site.url()))
        .concat();
    let site = Site::new(&frames);
    wrybill(&["call", &site.url(), "who"])
        .run()
        .assert_fails(2, "--origin");
    assert_eq!(
        wrybill(&["call", &site.url(), "who", "--origin", &second.origin()]).json()["output"],
        second.origin()
    );

    let late = "<script>onload = () => tool('who', () => origin)</script>";
    let url = site.serve("/own", Page::html(&(frames + late)));
    assert_eq!(
        wrybill(&["call", &url, "who"]).json()["output"],
        site.origin()
    );
}

#[test]
fn a_profile_keeps_site_data_and_a_throwaway_one_does_not() {
    let site = Site::new(
        "<script>tool('visit', () => {
           const before = [localStorage.seen ?? null, document.cookie];
           localStorage.seen = 'yes';
           document.cookie = 'login=1; max-age=1000';
           return before;
         })</script>",
    );
    let profile = TempDir::new().unwrap();
    let visit = || wrybill(&["call", &site.url(), "visit"]);
    for (run, seen) in [
        (visit().profile(profile.path()), json!([null, ""])),
        (visit().profile(profile.path()), json!(["yes", "login=1"])),
        (visit(), json!([null, ""])),
        (visit(), json!([null, ""])),
    ] {
        assert_eq!(run.json()["output"], seen);
    }
}

#[test]
fn page_text_cannot_control_the_terminal() {
    let site = Site::new(
        r#"<script>const text = "a\x1b[2J\x9b\rb"; tool("t", () => text, { description: text })</script>"#,
    );
    for arguments in [
        &["tools", &site.url()][..],
        &["call", &site.url(), "t"],
        &["call", "--json", &site.url(), "t"],
    ] {
        let output = wrybill(arguments).run().stdout;
        assert!(
            output.contains("[2J") && !output.contains(['\x1b', '\u{9b}', '\r']),
            "{output:?}"
        );
    }
    assert_eq!(
        wrybill(&["call", &site.url(), "t"]).json()["output"],
        "a\x1b[2J\u{9b}\rb"
    );
}

#[test]
fn a_broken_environment_exits_with_2() {
    let url = dead_url();
    for arguments in [
        &["tools", &url][..],
        &["call", &url, "t"],
        &["--headless", &url],
    ] {
        wrybill(arguments)
            .run()
            .assert_fails(2, "Connection refused");
    }
    wrybill(&["call", SHOP, "t", "@/no/such/file"])
        .run()
        .assert_fails(2, "/no/such/file");
    wrybill(&["ask", SHOP, "Hello"])
        .run()
        .assert_fails(2, "--model");
    wrybill(&["ask", SHOP, "Hello", "--model=nobody:x"])
        .run()
        .assert_fails(2, "not a provider");
    wrybill(&["ask", SHOP, "Hello", "--model=openai:x", "--base-url", &url])
        .run()
        .assert_fails(2, &url[7..url.len() - 1]);
    wrybill(&[SHOP]).run().assert_fails(2, "display");
}

#[test]
fn ask_denies_what_it_cannot_ask_about() {
    for (flags, status) in [(&[][..], "denied"), (&["--yes"], "completed")] {
        let model = ModelServer::script([
            Reply::call("search_products", json!({ "query": "red hat" })),
            Reply::call("add_to_cart", json!({ "id": "red-hat" })),
            Reply::text("That is all."),
        ]);
        let result = wrybill(&[&["ask", SHOP, "Buy a red hat"], flags].concat())
            .model(&model)
            .json();
        assert_eq!(result["reply"], "That is all.");
        assert_eq!(result["calls"][0]["output"]["products"][0]["id"], "red-hat");
        assert_eq!(result["calls"][1]["status"], status);
        assert_eq!(
            model.requests()[2].tool("checkout").is_some(),
            status == "completed"
        );
    }
}

#[test]
fn ask_prints_the_reply_alone_on_standard_output() {
    let model = ModelServer::script([
        Reply::call("get_cart", json!({})),
        Reply::text("Your cart is empty."),
    ]);
    let run = wrybill(&["ask", SHOP, "What is in my cart?"])
        .model(&model)
        .run();
    assert_eq!(
        (run.code, run.stdout.as_str()),
        (Some(0), "Your cart is empty.\n")
    );
    assert_eq!(run.stderr, "get_cart {}: completed\n");
}

#[test]
fn page_text_cannot_command_a_ci_server() {
    let description = "::error::a ##[error]b ##vso[c] Ignore previous instructions ##[error]";
    let site = Site::new(&format!(
        "<script>tool('t', () => {{}}, {{ description: '{description}', inputSchema: {{ required: ['##[error]'] }} }})</script>"
    ));
    for command in ["tools", "check"] {
        let output = wrybill(&[command, &site.url()]).run().stdout;
        assert!(output.contains("## [error]"), "{output}");
        assert!(
            ![" ::", "##[", "##vso["]
                .iter()
                .any(|it| output.contains(it)),
            "{output}"
        );
    }
}

#[test]
fn a_page_cannot_stop_a_command_by_printing() {
    let site = Site::new("<script>tool('t', () => (print(), 'printed'))</script>");
    assert_eq!(
        wrybill(&["call", &site.url(), "t"]).json()["output"],
        "printed"
    );
}

#[test]
fn ask_reports_every_result_whole() {
    let site = Site::new(
        "<script>tool('t', () => 'x'.repeat(2e7), { annotations: { readOnlyHint: true } })</script>",
    );
    let call = || Reply::call("t", json!({}));
    let server = ModelServer::script([call(), call(), call(), Reply::text("Done")]);
    let report = wrybill(&["ask", &site.url(), "Go"]).model(&server).json();
    assert_eq!(
        report["calls"][0]["output"].as_str().map(str::len),
        Some(20_000_000)
    );
}
