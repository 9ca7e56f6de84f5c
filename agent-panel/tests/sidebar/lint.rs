//! Lint findings, live.

use agent::Event;
use egui_kittest::kittest::{NodeT, Queryable};
use serde_json::json;
use webmcp::{FieldFacts, FormFacts};

use crate::fixtures::*;
use crate::rig::Rig;
use crate::tools::start_run;

pub fn flawed(rig: &mut Rig) {
    let schema = json!({"type": "object", "properties": {"amount": {"type": "number"}}});
    let tools = json!([
        {"name": "find", "description": "Finds an order.", "schema": {"type": "text"}},
        {"name": "pay_now", "description": "Pays the bill.", "schema": schema},
    ]);
    let form = FormFacts {
        id: "news".into(),
        label: "Subscribe".into(),
        fields: vec![FieldFacts {
            name: "email".into(),
            ..FieldFacts::default()
        }],
        ..FormFacts::default()
    };
    rig.change(|world| {
        (world.page.frames, world.forms) = (vec![frame(1, SHOP, 0, tools)], vec![form]);
    });
}

pub fn open_findings(rig: &mut Rig) {
    let toggle = rig
        .ui
        .get_by_label_contains("Lint ")
        .accesskit_node()
        .label();
    rig.click(&toggle.unwrap());
}

#[test]
fn findings_are_listed_with_their_fixes_and_lead_to_their_tools() {
    let mut rig = Rig::tall();
    flawed(&mut rig);
    open_findings(&mut rig);
    assert!(rig.shows("form#news") && rig.shows("toolname=\"subscribe\""));
    rig.fill("Search findings", "amount");
    assert!(!rig.shows("form#news"));
    rig.click("Open the tool");
    assert!(rig.shows("Tool pay_now") && rig.shows("Run") && !rig.shows("Tool find"));
    assert_eq!(rig.sent(), []);
    assert!(rig.comes_to_rest());
}

#[test]
fn findings_follow_the_page() {
    let mut rig = Rig::new();
    flawed(&mut rig);
    open_findings(&mut rig);
    let tools =
        json!([{"name": "get_time", "description": "Tells the time.", "hints": "read-only"}]);
    rig.change(|world| (world.page.frames, world.forms) = (vec![frame(1, SHOP, 0, tools)], vec![]));
    assert!(rig.shows("No findings"));
}

#[test]
fn a_result_that_breaks_its_output_schema_is_pointed_out() {
    let mut rig = Rig::new();
    let tools =
        json!([{"name": "total", "description": "Adds up.", "returns": {"required": ["sum"]}}]);
    rig.change(|world| world.page.frames = vec![frame(1, SHOP, 0, tools)]);
    let call = start_run(&mut rig, "total");
    let state = returned(json!({"total": 3}));
    rig.apply([Event::CallChanged { call, state }]);
    assert!(rig.shows("breaks outputSchema"));
}
