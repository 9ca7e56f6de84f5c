//! `wrybill check`

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Page, SHOP, Site, dead_url, wrybill};

/// As `id tool part`.
fn findings(report: &Value) -> Vec<String> {
    let line = |it: &Value| {
        let words = [&it["id"], &it["place"]["tool"], &it["place"]["part"]];
        Vec::from_iter(words.into_iter().filter_map(Value::as_str)).join(" ")
    };
    report["pages"][0]["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}

#[test]
fn the_demo_shop_is_clean() {
    let report = wrybill(&["check", SHOP, "--fail-on", "info"]).json();
    assert_eq!(findings(&report), [""; 0]);
    assert_eq!(report["pages"][0]["tools"].as_array().unwrap().len(), 8);
}

#[test]
fn forms_are_judged_by_their_markup() {
    let site = Site::new(
        "<form toolname=enter tooldescription=Enter toolautosubmit><label>Key <input name=k type=password></label></form>
         <form id=news><input name=email><button>Join list</button></form>
         <form name=half toolname=half><label>A <input name=a></label></form>",
    );
    let run = wrybill(&["check", &site.url(), "--json"]).run();
    let expected = [
        "sensitive-auto-submit enter k",
        "missing-tool form[name=\"half\"]",
        "unannotated-form form#news",
    ];
    assert_eq!(
        (run.code, findings(&run.json())),
        (Some(1), expected.map(String::from).into())
    );
    assert!(run.stdout.contains(r#"toolname=\"join_list\""#), "{run:?}");
    let ignoring = wrybill(&[
        "check",
        &site.url(),
        "--ignore",
        "sensitive-auto-submit,missing-tool",
    ]);
    assert_eq!(findings(&ignoring.json()), [expected[2]]);
}

#[test]
fn only_read_only_tools_are_called_and_only_on_request() {
    let site = Site::new(
        "<script>
           const called = (name) => async () => (await report(name), { sum: 1 });
           const readOnly = { annotations: { readOnlyHint: true } };
           tool('get_total', called('get_total'), { ...readOnly, outputSchema: { required: ['total'] } });
           tool('change', called('change'));
           tool('add_item', called('add_item'), readOnly);
           tool('both', called('both'), { annotations: { readOnlyHint: true, consequentialHint: true } });
         </script>",
    );
    let check = || wrybill(&["check", &site.url(), "--yes", "--fail-on", "never"]);
    check().json();
    assert_eq!(site.report_if_any(), None);
    assert!(
        findings(&check().arg("--call-read-only").json())
            .contains(&"output-mismatch get_total result".into())
    );
    assert_eq!(
        [site.report_if_any(), site.report_if_any()],
        [Some(json!("get_total")), None]
    );
}

#[test]
fn a_baseline_shows_what_breaks_and_every_report_keeps_page_text_as_text() {
    let (site, folder) = (
        Site::new("<script>tool('find', () => {}); tool('old', () => {})</script>"),
        TempDir::new().unwrap(),
    );
    let file = |name| folder.path().join("new folder").join(name);
    wrybill(&["check", &site.url(), "--save-baseline"])
        .arg(file("base.json"))
        .json();

    site.serve("/", Page::html(r"<script>tool('find', () => {}, { description: '<img src=x>]]>\x1b[2J\uffff' })</script>"));
    let check = wrybill(&["check", &site.url(), "--baseline"]).arg(file("base.json"));
    let run = check
        .arg("--html")
        .arg(file("r.html"))
        .arg("--junit")
        .arg(file("r.xml"))
        .run();
    assert_eq!(run.code, Some(1));
    assert!(
        run.stdout.contains("old  [breaking-change]")
            && run.stdout.contains("<img src=x>")
            && !run.stdout.contains('\x1b'),
        "{run:?}"
    );
    let [html, xml] = ["r.html", "r.xml"].map(|name| fs::read_to_string(file(name)).unwrap());
    for text in [&html, &xml] {
        assert!(
            text.contains("&lt;img src=x&gt;")
                && !text.contains("<img src=x")
                && !text.contains('\x1b'),
            "{text}"
        );
    }
    assert!(html.contains("data:image/png;base64,iVBOR"));
    assert!(
        xml.contains("tests=\"3\"") && xml.contains("failures=\"2\"") && !xml.contains('\u{ffff}'),
        "{xml}"
    );
}

#[test]
fn a_page_that_does_not_load_spoils_neither_the_others_nor_the_baseline() {
    let folder = TempDir::new().unwrap();
    let baseline = folder.path().join("base.json");
    let run = wrybill(&["check", &dead_url(), SHOP, "--json", "--save-baseline"])
        .arg(&baseline)
        .run();
    run.assert_fails(2, "did not load");
    assert_eq!(findings(&run.json()), ["page-not-loaded"]);
    assert_eq!(run.json()["pages"][1]["findings"], json!([]));
    assert!(!baseline.exists());
}

#[test]
fn a_frames_form_is_judged_by_its_markup() {
    let site = Site::new("<iframe src=/frame></iframe>");
    let form = "<form toolname=enter tooldescription=Enter toolautosubmit><label>Key <input name=k type=password></label></form>";
    site.serve("/frame", Page::html(form));
    let run = wrybill(&["check", &site.url(), "--json"]).run();
    assert_eq!(findings(&run.json()), ["sensitive-auto-submit enter k"]);
}

#[test]
fn an_error_page_does_not_pass() {
    let site = Site::new("");
    let run = wrybill(&["check", &site.serve("/", Page::html("").status(500))]).run();
    run.assert_fails(2, "the server answered 500");
}
