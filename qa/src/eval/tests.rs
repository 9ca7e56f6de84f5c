use agent::Schema;
use agent::protocol::{CallRecord, CallState, Caller, Entry};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use webmcp::{CallId, Origin, Outcome, Status};

use super::*;
use crate::json::Field;

fn case(expected: Value) -> Case {
    read(&json!([{ "messages": [], "expectedCall": expected }]).to_string())
        .unwrap()
        .remove(0)
}

fn pattern(written: &Value) -> Pattern {
    Pattern::read(&Field::root(written)).unwrap()
}

fn made(tool: &str, arguments: Value, output: &str) -> MadeCall {
    MadeCall {
        tool: tool.into(),
        arguments,
        outcome: Outcome::completed(Some(output.into())).into(),
    }
}

/// Each letter is a call to the tool of that name.
fn passes(case: &Case, letters: &str) -> bool {
    let calls: Vec<_> = letters
        .chars()
        .map(|tool| made(&tool.to_string(), json!({}), "{}"))
        .collect();
    score(case, &calls).problems.is_empty()
}

#[test]
fn values() {
    for (written, good, bad) in [
        (
            json!({ "a": 2 }),
            json!({ "a": 2.0, "b": 1 }),
            json!({ "a": "2" }),
        ),
        (json!({ "a": null }), json!({ "a": null }), json!({})),
        (
            json!([1, { "a": 1 }]),
            json!([1, { "a": 1, "b": 2 }]),
            json!([1, { "a": 1 }, 3]),
        ),
        (
            json!({ "$pattern": "(?i)(?<=red )hat" }),
            json!("A RED HAT."),
            json!("hat"),
        ),
        (json!({ "$contains": "Hat" }), json!("Hats"), json!("hats")),
        (json!({ "$gt": 5, "$lte": 6 }), json!(6), json!(5)),
        (json!({ "$lt": 5 }), json!(4.9), json!("4")),
        (json!({ "$type": "object" }), json!({}), json!([])),
        (
            json!({ "a": { "$any": true } }),
            json!({ "a": null }),
            json!({}),
        ),
    ] {
        assert_eq!(
            [&good, &bad].map(|it| pattern(&written).matches(it)),
            [true, false],
            "{written}"
        );
    }
}

#[test]
fn order() {
    let [a, b, c] = ["a", "b", "c"].map(|tool| json!({ "functionName": tool }));
    let maybe_a = json!({ "functionName": "a", "optional": true });
    for (expected, good, bad) in [
        (Value::Null, &[""][..], &["a"][..]),
        (json!([a, b]), &["ab"], &["ba", "a", "abb"]),
        (json!([maybe_a, a]), &["a", "aa"], &["", "aaa"]),
        (
            json!([{ "unordered": [maybe_a, b, c] }, a]),
            &["cba", "baca"],
            &["bca a", "bac"],
        ),
        (
            json!([{ "unordered": [{ "ordered": [a, b] }, c] }]),
            &["abc", "cab"],
            &["bac", "acb"],
        ),
    ] {
        let case = case(expected);
        good.iter()
            .for_each(|calls| assert!(passes(&case, calls), "{} {calls}", case.written));
        bad.iter()
            .for_each(|calls| assert!(!passes(&case, calls), "{} {calls}", case.written));
    }
}

#[test]
fn a_loose_expectation_does_not_take_the_call_that_a_strict_one_needs() {
    let case = case(
        json!([{ "unordered": [{ "functionName": "a" }, { "functionName": "a", "arguments": { "n": 1 } }] }]),
    );
    assert_eq!(
        score(
            &case,
            &[
                made("a", json!({ "n": 1 }), ""),
                made("a", json!({ "n": 2 }), "")
            ]
        )
        .problems,
        [""; 0]
    );
}

#[test]
fn the_right_tool_with_wrong_arguments_is_scored_as_that() {
    let case =
        case(json!([{ "functionName": "a", "arguments": { "n": [1] } }, { "functionName": "b" }]));
    let problems = vec!["a: arguments.n[0] is 2, expected 1.".into()];
    let expected = Score {
        right_tools: true,
        expected_calls: 2,
        right_arguments: 1,
        problems,
    };
    assert_eq!(
        score(
            &case,
            &[made("a", json!({ "n": [2] }), ""), made("b", json!({}), "")]
        ),
        expected
    );
    let problems = score(&case, &[made("c", json!({}), ""), made("b", json!({}), "")]).problems;
    assert_eq!(
        problems,
        ["a was not called.", "c was not expected, with {}."]
    );
}

#[test]
fn a_failure_passes_only_where_the_case_names_it() {
    let passes = |result: Value, output| {
        let case = case(json!([{ "functionName": "a", "result": result }]));
        let call = made("a", json!({}), output);
        let passed = case.calls()[0].problem_with(&call).is_none();
        assert_eq!(score(&case, &[call]).problems.is_empty(), passed);
        passed
    };
    for output in [
        r#"{"success":false}"#,
        r#"{"error":"no"}"#,
        "Error: no",
        r#"{"isError":true,"content":[{"text":"no"}]}"#,
    ] {
        assert!(
            !passes(Value::Null, output) && !passes(json!({ "$any": true }), output),
            "{output}"
        );
    }
    assert!(passes(
        json!({ "error": { "$contains": "no" } }),
        r#"{"error":"no"}"#
    ));
    assert!(passes(
        json!({ "n": 1 }),
        r#"{"content":[{"type":"text","text":"{\"n\":1}"}]}"#
    ));
}

#[test]
fn a_malformed_file_names_the_case_and_the_field() {
    for (call, fault) in [
        (json!({}), "expectedCall[0].functionName is missing"),
        (
            json!({ "functionName": "a", "args": {} }),
            "expectedCall[0].args is unknown; write arguments",
        ),
        (
            json!({ "functionName": "a", "arguments": { "n": { "$gte": "1" } } }),
            "expectedCall[0].arguments.n.$gte must be a number",
        ),
        (
            json!({ "functionName": "a", "result": { "$like": 1 } }),
            "expectedCall[0].result.$like is not a constraint",
        ),
        (
            json!({ "ordered": [{ "functionName": "a", "result": { "$pattern": "(" } }] }),
            "expectedCall[0].ordered[0].result.$pattern is not a regular",
        ),
    ] {
        let file = json!([{ "messages": [], "expectedCall": null }, { "name": "Two", "messages": [], "expectedCall": [call] }]);
        let error = read(&format!("\u{feff}{file}")).unwrap_err();
        assert!(
            error.starts_with(&format!("case 2 (\"Two\"): {fault}")),
            "{error}"
        );
    }
}

#[track_caller]
fn sample(written: Value, field: Value) -> Value {
    let schema = json!({ "type": "object", "properties": { "p": field, "q": { "type": "boolean" } }, "required": ["p", "q"] });
    let wanted = pattern(&json!({ "p": written }));
    let mut sample = sample_arguments(Some(&wanted), Some(&schema)).unwrap();
    assert!(wanted.matches(&sample), "{sample}");
    assert_eq!(
        Schema::compile(Some(&schema)).check(Some(&sample.to_string())),
        Ok(()),
        "{sample}"
    );
    sample["p"].take()
}

#[test]
fn samples_satisfy_the_constraint_and_the_schema() {
    let (text, any) = (json!({ "type": "string" }), json!({ "$any": true }));
    assert_eq!(
        sample(json!({ "$pattern": "(?i)^red.*hats?$" }), text.clone()),
        "red hat"
    );
    assert_eq!(sample(json!({ "$contains": "hat" }), text), "hat");
    assert_eq!(
        sample(
            json!({ "$contains": "ur" }),
            json!({ "enum": ["city", "rural"] })
        ),
        "rural"
    );
    assert_eq!(sample(json!({ "$gt": 5 }), json!({ "type": "integer" })), 6);
    assert_eq!(
        sample(json!({ "$gt": 0, "$lt": 1 }), json!({ "type": "number" })),
        0.5
    );
    sample(
        json!({ "$contains": "AB" }),
        json!({ "type": "string", "pattern": "^[A-Z]{3}$" }),
    );
    sample(
        json!({ "$contains": "a" }),
        json!({ "type": "string", "minLength": 9 }),
    );
    sample(
        any.clone(),
        json!({ "type": "array", "minItems": 2, "uniqueItems": true, "items": { "enum": [1, 2] } }),
    );
    sample(
        any,
        json!({ "anyOf": [{ "type": "object", "required": ["n"] }, { "type": "null" }] }),
    );
    let today = chrono::Local::now().date_naive().to_string();
    assert!(
        *sample(json!({ "$type": "string" }), json!({ "format": "date" }))
            .as_str()
            .unwrap()
            > *today
    );
}

#[test]
fn a_schema_that_requires_itself_has_a_bounded_sample() {
    let endless = json!({ "type": "object", "required": ["a", "b"], "properties": { "a": { "$ref": "#" }, "b": { "type": "array", "minItems": 1e9 as u64 } } });
    assert!(
        sample_arguments(None, Some(&endless))
            .unwrap()
            .to_string()
            .len()
            < 100_000
    );
}

#[test]
fn a_recorded_chat_reads_back_and_passes() {
    let calls = [
        made("a", json!({ "where": { "$eq": 1 } }), "ok"),
        made("b", json!({}), "Error: no"),
    ];
    let entry = |call: &MadeCall| {
        Entry::Call(CallRecord {
            id: CallId::next(),
            caller: Caller::Model,
            tool: call.tool.clone(),
            origin: Origin::parse("https://example.com"),
            fills_plain_form: false,
            registration: None,
            arguments: call.arguments.to_string().into(),
            state: CallState::Ended {
                outcome: call.outcome.clone(),
                duration: Default::default(),
            },
        })
    };
    let denied = MadeCall {
        outcome: Outcome::error(Status::Denied, "No.").into(),
        ..calls[0].clone()
    };
    let thread = [
        Entry::User("Go".into()),
        entry(&denied),
        entry(&calls[0]),
        entry(&calls[1]),
    ];
    let file = json!([
        case_from_thread("One", &thread),
        case_from_calls("Two", "", [])
    ]);
    let cases = read(&file.to_string()).unwrap();
    assert_eq!(
        Vec::from_iter(cases.iter().map(|it| (&*it.name, it.has_prompt()))),
        [("One", true), ("Two", false)]
    );
    assert_eq!(score(&cases[0], &calls).problems, [""; 0]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    /// A group of calls is matched by pairing, and a group of groups by trying every order.
    #[test]
    fn both_ways_to_match_an_unordered_group_agree(members in prop::collection::vec(("[abc]", any::<bool>()), 0..6), letters in "[abc]{0,5}") {
        let calls = members.iter().map(|(tool, optional)| json!({ "functionName": tool, "optional": optional }));
        let groups: Value = calls.clone().map(|call| json!({ "ordered": [call] })).collect();
        let [flat, nested] = [calls.collect(), groups].map(|it: Value| case(json!([{ "unordered": it }])));
        prop_assert_eq!(passes(&flat, &letters), passes(&nested, &letters));
    }

    #[test]
    fn a_number_is_sampled_wherever_one_fits(low in -50i64..50, step in 1i64..7, minimum in -60i64..60) {
        let high = low.max(minimum) + step + 1;
        sample(json!({ "$gt": low, "$lt": high }), json!({ "type": "integer", "multipleOf": step, "minimum": minimum }));
    }
}
