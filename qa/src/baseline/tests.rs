use serde_json::json;

use super::*;

fn changed(before: Value, now: Value) -> Vec<String> {
    let [before, now] =
        [before, now].map(|tools| crate::tools_file::read(&tools.to_string()).unwrap());
    let found = changes(&before, &now).into_iter();
    found
        .map(|it| format!("{} {}: {}", it.severity, it.place, it.message))
        .collect()
}

fn holding(member: &str, field: &Value) -> Value {
    json!([{ "name": "t", member: { "type": "object", "properties": { "p": field } } }])
}

#[test]
fn an_input_breaks_by_narrowing_and_a_result_by_widening() {
    for (wide, narrow) in [
        (json!({ "type": "number" }), json!({ "type": "integer" })),
        (
            json!({ "type": ["string", "null"] }),
            json!({ "type": "string" }),
        ),
        (json!({ "enum": [1, 2] }), json!({ "enum": [2] })),
        (
            json!({ "anyOf": [{ "const": "a" }, { "const": "b" }] }),
            json!({ "const": "a" }),
        ),
        (json!({ "minimum": 1 }), json!({ "minimum": 2 })),
        (
            json!({ "items": { "maxLength": 9 } }),
            json!({ "items": { "maxLength": 8 } }),
        ),
        (json!({}), json!({ "pattern": "a" })),
        (
            json!({ "properties": { "q": {} } }),
            json!({ "properties": { "q": {} }, "required": ["q"] }),
        ),
    ] {
        for (member, from, to, severity) in [
            ("inputSchema", &wide, &narrow, "error"),
            ("inputSchema", &narrow, &wide, "info"),
            ("outputSchema", &wide, &narrow, "info"),
            ("outputSchema", &narrow, &wide, "error"),
        ] {
            let found = changed(holding(member, from), holding(member, to));
            assert!(
                found.len() == 1 && found[0].starts_with(severity),
                "{member} {from} {to}: {found:?}"
            );
        }
    }
}

#[test]
fn tools_parameters_and_hints() {
    let before = json!([{ "name": "old" }, { "name": "t", "inputSchema": { "type": "object", "properties": { "a": {} } } }]);
    let schema = json!({ "type": "object", "properties": { "b": {}, "c": {} }, "required": ["b"] });
    let now = json!([{ "name": "t", "inputSchema": schema, "annotations": { "consequentialHint": true } }, { "name": "new" }]);
    let expected = [
        "error old: The tool is gone.",
        "error t: consequentialHint is now true.",
        "error t › a: It is gone.",
        "error t › b: It is new, and required.",
        "info t › c: It is new.",
        "info new: The tool is new.",
    ];
    assert_eq!(changed(before, now), expected);
}

#[test]
fn order_and_references_are_no_change() {
    let tree = json!({ "properties": { "child": { "$ref": "#" }, "size": { "enum": [1, 2] } } });
    let same = json!({ "properties": { "size": { "$ref": "#/$defs/size" }, "child": { "$ref": "#" } }, "$defs": { "size": { "enum": [2, 1] } } });
    let [before, now] = [tree, same].map(|schema| json!([{ "name": "t", "inputSchema": schema }]));
    assert_eq!(changed(before, now), [""; 0]);
}

#[test]
fn a_page_is_found_on_another_port() {
    let pages = json!({ "pages": [{ "url": "http://localhost:1/a", "tools": [] }, { "url": "http://localhost:1/b", "tools": [] }] });
    let baseline = Baseline::read(&pages.to_string()).unwrap();
    let found = |url: &str| {
        baseline
            .page(&url.parse().unwrap(), true)
            .map(|page| page.url.as_str())
    };
    assert_eq!(found("http://localhost:2/b"), Some("http://localhost:1/b"));
    assert_eq!(found("http://localhost:1/c"), None);
}

#[test]
fn a_change_behind_an_unchanged_branch_is_found() {
    for keyword in ["anyOf", "oneOf", "allOf"] {
        let tools = |kind| {
            let field = json!({ keyword: [{ "$ref": "#/$defs/a" }, { "type": "null" }] });
            json!([{ "name": "t", "inputSchema": { "properties": { "p": field }, "$defs": { "a": { "type": kind } } } }])
        };
        let found = changed(tools("number"), tools("integer"));
        assert_eq!(
            found,
            ["error t › p: Its type changed from number to integer."]
        );
    }
}
