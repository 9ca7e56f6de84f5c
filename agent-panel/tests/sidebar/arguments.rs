//! The form that is made from a schema, and the JSON beside it.

use agent::Command;
use egui::{Key, Modifiers, Role, Theme};
use egui_kittest::kittest::Queryable;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::fixtures::*;
use crate::rig::Rig;

pub fn booking() -> Value {
    json!({
        "properties": {
            "guests": {"type": "integer", "minimum": 1, "maximum": 8},
            "area": {"oneOf": [{"const": "in", "title": "Inside"}, {"const": "out", "title": "Terrace"}]},
            "host": {"$ref": "#/$defs/person"},
            "dishes": {"type": "array", "items": {"type": "string"}},
        },
        "required": ["guests"],
        "$defs": {"person": {
            "properties": {"name": {"type": "string", "minLength": 2}},
            "required": ["name"],
        }},
    })
}

pub fn unfold(rig: &mut Rig, schema: Value) {
    let tools = json!([{"name": "book", "schema": schema}]);
    rig.change(|world| world.page.frames = vec![frame(1, SHOP, 0, tools)]);
    rig.click("Tool book");
}

fn form(schema: Value) -> Rig {
    let mut rig = Rig::tall();
    unfold(&mut rig, schema);
    rig
}

fn text(rig: &Rig, field: &str) -> String {
    rig.field(field).value().unwrap_or_default()
}

fn json(rig: &Rig) -> Value {
    text(rig, "Arguments as JSON").parse().unwrap()
}

#[test]
fn the_form_writes_the_json() {
    let mut rig = form(booking());
    rig.fill("guests", "4");
    rig.click("area: Terrace");
    rig.click("Fill in: host");
    rig.fill("host name", "Ann \"A\"");
    for (item, dish) in [("dishes #1", "soup"), ("dishes #2", "7")] {
        rig.click("Add an item: dishes");
        rig.fill(item, dish);
    }
    let host = json!({"name": "Ann \"A\""});
    let expected = json!({"guests": 4, "area": "out", "host": host, "dishes": ["soup", "7"]});
    assert_eq!(json(&rig), expected);

    for name in ["dishes #1", "host", "area"] {
        rig.click(&format!("Remove {name}"));
    }
    assert_eq!(json(&rig), json!({"guests": 4, "dishes": ["7"]}));
    assert!(rig.comes_to_rest());
}

#[test]
fn the_json_fills_the_form_and_keeps_what_the_form_does_not_know() {
    let mut rig = form(booking());
    rig.fill(
        "Arguments as JSON",
        r#"{"guests":2,"extra":[1],"host":{"name":"Bo"}}"#,
    );
    assert_eq!([text(&rig, "guests"), text(&rig, "host name")], ["2", "Bo"]);
    rig.fill("guests", "3");
    assert_eq!(
        json(&rig),
        json!({"guests": 3, "extra": [1], "host": {"name": "Bo"}})
    );
}

#[test]
fn a_number_is_not_rewritten_while_it_is_typed() {
    let mut rig = form(json!({"properties": {"price": {"type": "number"}}}));
    rig.fill("price", "");
    "-1.05".chars().for_each(|key| rig.write(&key.to_string()));
    assert_eq!(json(&rig), json!({"price": -1.05}));
    rig.ui.key_press_modifiers(Modifiers::COMMAND, Key::A);
    rig.press(Key::Backspace);
    assert_eq!(json(&rig), json!({}));
}

#[test]
fn a_mistake_shows_at_its_field_and_is_sent_only_on_purpose() {
    let mut rig = form(booking());
    rig.fill("guests", "9");
    let mistake = rig
        .ui
        .get_by_label("This is greater than the maximum of 8.")
        .rect();
    let [field, next] = ["guests", "area: Inside"].map(|it| rig.field(it).rect());
    assert!(field.bottom() <= mistake.top() && mistake.bottom() <= next.top());

    for _ in 0..2 {
        rig.ui.key_press_modifiers(Modifiers::COMMAND, Key::Enter);
        rig.settle();
    }
    rig.click("Run");
    assert_eq!(rig.sent(), []);
    rig.click("Send anyway");
    let [Command::RunToolAnyway { input, .. }] = &rig.sent()[..] else {
        panic!("one call should be sent");
    };
    assert_eq!(input.parse::<Value>().unwrap(), json!({"guests": 9}));
    assert!(!rig.shows("Send anyway"));
}

#[test]
fn a_blank_field_is_blamed_only_after_run() {
    let mut rig = form(booking());
    rig.fill("Arguments as JSON", "{}");
    assert!(!rig.shows("This is required"));
    rig.click("Run");
    assert!(rig.shows("guests: This is required."));
    rig.fill("guests", "2");
    assert!(!rig.shows("This is required") && !rig.shows("Send anyway"));
}

#[test]
fn choices_are_ticked_or_found_by_search() {
    let towns = Vec::from_iter((0..5000).map(|n| format!("Town {n}")));
    let mut rig = form(json!({"properties": {
        "town": {"enum": towns},
        "sides": {"type": "array", "items": {"enum": ["rice", "chips", 3]}},
        "spicy": {"type": "boolean"},
    }}));
    for chip in [
        "sides: rice",
        "sides: 3",
        "sides: chips",
        "sides: rice",
        "spicy: false",
    ] {
        rig.click(chip);
    }
    rig.click("town: choose");
    rig.write("4321");
    rig.press(Key::Enter);
    let expected = json!({"sides": [3, "chips"], "spicy": false, "town": "Town 4321"});
    assert_eq!(json(&rig), expected);
}

#[test]
fn only_the_fields_near_the_screen_are_laid_out() {
    let fields = (0..500).map(|n| (format!("field_{n}"), json!({"type": "string"})));
    let mut rig = Rig::sized(Theme::Light, 380.0);
    unfold(&mut rig, json!({"properties": Value::from_iter(fields)}));
    assert!(rig.count(Role::TextInput) < 20);
    rig.fill("field_0", "");
    (0..25).for_each(|_| rig.press(Key::Tab));
    assert_eq!(rig.focused().as_deref(), Some("field_25"));
}

/// Any JSON, with the words of schemas as its keys and strings.
fn schema_like() -> impl Strategy<Value = Value> {
    let words = "type properties items required enum const oneOf anyOf $ref default minItems \
                 minimum object array string integer boolean null # #/properties";
    let word = || prop::sample::select(Vec::from_iter(words.split_whitespace()));
    let leaf = prop_oneof![
        word().prop_map(Value::from),
        any::<i8>().prop_map(Value::from)
    ];
    leaf.prop_recursive(4, 40, 5, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((word(), inner), 0..5).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn showing_any_schema_leaves_any_arguments_as_they_were_written(
        (a, b, value) in (schema_like(), schema_like(), schema_like())
    ) {
        let mut rig = form(json!({"properties": {"a": a, "b": b}, "required": ["a", "b"]}));
        prop_assert!(json(&rig).is_object());
        let written = json!({"a": value, "b": value}).to_string();
        rig.fill("Arguments as JSON", &written);
        prop_assert_eq!(text(&rig, "Arguments as JSON"), written);
    }
}
