//! What the browser's agent is told when a call navigates, waits or is cut short.

use std::net::TcpListener;

use serde_json::{Value, json};

use crate::support::{Page, Site, dead_url, wrybill};

const RECEIPT: &str = r#"<script type="application/ld+json">{"order":7}</script>
    <script type="application/ld+json">{oops</script>
    <script type="application/json">0</script>
    <script type="application/ld+json"> ["thanks"] </script>"#;

fn receipt() -> Value {
    json!([{ "order": 7 }, ["thanks"]])
}

fn form(attributes: &str) -> String {
    format!("<form toolname=t tooldescription=T toolautosubmit {attributes}><input name=q></form>")
}

fn call(url: &str) -> Value {
    let arguments = ["call", "--json", "--timeout=25", url, "t", r#"{"q":"x"}"#];
    wrybill(&arguments).run().json()
}

#[track_caller]
fn assert_ends(outcome: &Value, status: &str, cause: &str) {
    let error = outcome["error"].as_str().unwrap_or_default();
    assert!(
        outcome["status"] == status && error.contains(cause),
        "wanted {status} and {cause:?}, got {outcome}"
    );
}

fn redirect(to: &str) -> Page {
    Page::html("").status(303).header("Location", to)
}

#[test]
fn a_submission_gives_the_json_ld_of_the_next_page() {
    let site = Site::new("");
    site.serve("/receipt", Page::html(RECEIPT));
    site.serve("/missing", Page::html(RECEIPT).status(404));
    site.serve("/bare", Page::html("Thanks"));
    site.serve("/moved", redirect("/receipt"));
    site.serve("/empty", Page::html("").status(204));
    for (attributes, output) in [
        ("action=/receipt", receipt()),
        ("action=/missing", receipt()),
        ("action=/bare", json!([])),
        ("action=/moved method=post", receipt()),
        ("action=/receipt target=side", receipt()),
        ("action=/empty", Value::Null),
        ("action=/empty target=side", Value::Null),
        ("action=/receipt target=_blank", Value::Null),
        ("action=javascript:void(0)", Value::Null),
        ("action=#done", Value::Null),
    ] {
        let page = form(attributes) + "<iframe name=side></iframe>";
        let outcome = call(&(site.serve("/", Page::html(&page)) + "?q=x"));
        let wanted = json!({ "status": "completed", "output": output, "error": null });
        assert_eq!(outcome, wanted, "{attributes}");
    }
}

#[test]
fn a_form_in_a_frame_gives_the_page_that_it_leads_to() {
    let site = Site::new("<iframe name=other></iframe><iframe src=/frame></iframe>");
    site.serve("/receipt", Page::raw("text/html", RECEIPT));
    for target in ["_self", "_top", "other"] {
        let page = form(&format!("action=/receipt target={target}"));
        site.serve("/frame", Page::html(&page));
        assert_eq!(call(&site.url())["output"], receipt(), "{target}");
    }
}

#[test]
fn a_target_frame_gives_its_next_document_however_it_came_to_be() {
    let site = Site::new("");
    site.serve("/receipt", Page::raw("text/html", RECEIPT));
    let old = r#"<script type="application/ld+json">"old"</script>"#;
    site.serve("/old", Page::raw("text/html", old));
    let add_frame = "document.body.insertAdjacentHTML('beforeend', '<iframe name=side></iframe>')";
    let wake_frame = "setTimeout(() => side.document.modelContext)";
    for (on_submit, frame, output) in [
        (add_frame, "", receipt()),
        (wake_frame, "<iframe name=side src=/old>", receipt()),
        (
            "",
            "<iframe name=side sandbox=allow-same-origin>",
            Value::Null,
        ),
    ] {
        let attributes = format!("action=/receipt target=side onsubmit=\"{on_submit}\"");
        let outcome = call(&site.serve("/", Page::html(&(form(&attributes) + frame))));
        let wanted = json!({ "status": "completed", "output": output, "error": null });
        assert_eq!(outcome, wanted, "{on_submit} {frame}");
    }
    let page = form("action=/receipt target=side") + "<iframe name=side sandbox>";
    let outcome = call(&site.serve("/", Page::html(&page)));
    assert_ends(&outcome, "unknown", "another origin");
}

#[test]
fn a_target_frame_that_has_yet_to_load_gives_its_next_document() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = silent.local_addr().unwrap();
    let side = format!("<iframe name=side src=http://{address}></iframe>");
    let form = form("action=/receipt target=side");
    let site = Site::new("");
    site.serve("/receipt", Page::raw("text/html", RECEIPT));
    site.serve("/form", Page::html(&form));
    for page in [
        format!("{side}{form}"),
        format!("{side}<iframe src=/form></iframe>"),
        format!("<iframe srcdoc='{side}'></iframe><iframe src=/form></iframe>"),
    ] {
        let outcome = call(&site.serve("/", Page::html(&page)));
        assert_eq!(outcome["output"], receipt(), "{page}");
    }
}

#[test]
fn another_origin_or_a_failed_load_gives_no_result() {
    let (site, other) = (Site::new(""), Site::new(RECEIPT));
    site.serve("/moved", redirect(&other.url()));
    for (action, cause) in [
        (other.url(), "another origin"),
        ("/moved".into(), "another origin"),
        (dead_url(), "did not load"),
    ] {
        let url = site.serve("/", Page::html(&form(&format!("action={action}"))));
        assert_ends(&call(&url), "unknown", cause);
    }
}

#[test]
fn a_script_tool_that_navigates_gives_its_own_value_or_the_next_page() {
    let site = Site::new("");
    site.serve("/receipt", Page::html(RECEIPT));
    for (value, output) in [
        ("new Promise(() => {})", receipt()),
        ("'leaving'", json!("leaving")),
        ("null", Value::Null),
    ] {
        let page = format!("<script>tool('t', () => (location = '/receipt', {value}))</script>");
        let outcome = call(&site.serve("/", Page::html(&page)));
        assert_eq!(outcome["status"], "completed");
        assert_eq!(outcome["output"], output);
    }
}

#[test]
fn a_tool_that_posts_and_leaves_is_not_repeated() {
    let other = Site::new("<script>tool('t', () => fetch('/pay', { method: 'POST' }))</script>");
    let site = Site::new(&format!(
        "<script>tool('t', async () => {{
           await fetch('/pay', {{ method: 'POST' }});
           location = '{}';
           await new Promise(() => {{}});
         }})</script>",
        other.url().replace("127.0.0.1", "localhost")
    ));
    assert_ends(&call(&site.url()), "unknown", "another origin");
    let requests = [site.requests(), other.requests()].concat();
    assert_eq!(requests.iter().filter(|it| *it == "POST /pay").count(), 1);
}

#[test]
fn a_form_without_autosubmit_is_filled_and_left_to_the_user() {
    let site = Site::new(
        "<form toolname=t tooldescription=T action=/sent><input name=q><button>Go</button></form>",
    );
    assert_ends(&call(&site.url()), "awaiting_user", "");
    assert!(!site.requests().iter().any(|it| it.contains("/sent")));
}

#[test]
fn a_form_that_refuses_says_why() {
    for (page, status, cause) in [
        (
            form("").replace("name=q", "name=q type=email"),
            "invalid",
            "q: ",
        ),
        (form("onsubmit='return false'"), "failed", "respondWith"),
        (
            form("onsubmit='reset(); return false'"),
            "cancelled",
            "reset",
        ),
    ] {
        assert_ends(&call(&Site::new(&page).url()), status, cause);
    }
}

#[test]
fn removing_the_frame_or_closing_the_tab_ends_a_call() {
    let site = Site::new("<iframe src=/frame></iframe>");
    for (action, status, cause) in [
        ("frameElement.remove()", "unknown", "frame was removed"),
        ("top.close()", "cancelled", "tab was closed"),
    ] {
        let script = format!(
            "<script>tool('t', () => new Promise(() => setTimeout(() => {action}, 50)))</script>"
        );
        site.serve("/frame", Page::html(&script));
        assert_ends(&call(&site.url()), status, cause);
    }
}

#[test]
fn a_crashed_process_ends_a_call() {
    let site = Site::new("<script>tool('t', () => new Promise(() => report('running')))</script>");
    let mut run = wrybill(&["call", "--json", &site.url(), "t"]).start();
    site.report();
    for id in run.web_processes() {
        run.signal(id, "KILL");
    }
    assert_ends(&run.finish().json(), "unknown", "crashed");
}

#[test]
fn a_hung_process_ends_a_call() {
    let site = Site::new("<script>tool('t', () => { for (;;); })</script>");
    let run = wrybill(&["call", "--json", "--timeout=5", &site.url(), "t"]).run();
    assert_ends(&run.json(), "timeout", "The page hangs");
}
