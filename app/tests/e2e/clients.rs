//! Pages built on real WebMCP libraries and frameworks. `npm run build:clients` bundles them.

use std::fs;

use serde_json::Value;

use crate::support::{Page, Site, wrybill};

const CASES: &str = include_str!("../clients/cases.json");

fn check(page: &str) {
    let file = format!("{}/../target/clients/{page}", env!("CARGO_MANIFEST_DIR"));
    let html = fs::read(file).expect("the page from `npm run build:clients`");
    let site = Site::new("");
    let url = site.serve("/", Page::raw("text/html", html));
    let cases: Vec<Value> = serde_json::from_str(CASES).unwrap();
    let case = cases.iter().find(|case| case["page"] == page).unwrap();

    let tools = wrybill(&["tools", &url]).json();
    let names = tools
        .as_array()
        .unwrap()
        .iter()
        .map(|tool| tool["name"].clone());
    assert_eq!(Value::from_iter(names), case["tools"]);
    for call in case["calls"].as_array().unwrap() {
        let (name, input) = (call["tool"].as_str().unwrap(), call["input"].to_string());
        let outcome = wrybill(&["call", &url, name, &input]).json();
        assert_eq!(outcome["output"], call["output"], "{name} {input}");
    }
}

#[test]
fn react_in_strict_mode_with_usewebmcp() {
    check("react-hook.html");
}

#[test]
fn a_form_controlled_by_react() {
    check("react-form.html");
}

#[test]
fn a_form_bound_by_vue() {
    check("vue-form.html");
}

#[test]
fn angular() {
    check("angular.html");
}

#[test]
fn mcp_b_global_on_top() {
    check("mcp-b-global.html");
}

#[test]
fn the_w3c_polyfill_on_top() {
    check("w3c-polyfill.html");
}

#[test]
fn the_interfaces_match_webmcp_types() {
    check("webmcp-types.html");
}
