use proptest::prelude::*;
use serde_json::{Value, json};
use webmcp::{Definition, DocumentId, TabId};

use super::*;

fn tool((site, name): (u64, String)) -> Arc<Tool> {
    Arc::new(Tool {
        id: ToolId::next(),
        provenance: Default::default(),
        tab: TabId(0),
        document: DocumentId(0),
        origin: Origin::Opaque(site),
        kind: ToolKind::Script,
        definition: Definition {
            name,
            ..Definition::default()
        },
    })
}

fn page() -> impl Strategy<Value = Vec<Arc<Tool>>> {
    let name = "(a{62})?[a2_.é-]{0,4}|browser.navigate";
    prop::collection::vec((0..2u64, name).prop_map(tool), 0..30)
}

/// JSON made of schema keywords, in any arrangement.
fn nonsense() -> impl Strategy<Value = Value> {
    let keyword =
        "type|properties|items|required|enum|const|anyOf|oneOf|allOf|\\$ref|title|a\\[\\]";
    let leaf = prop_oneof![
        "object|array|string|null|#|#/properties|#/items|a\\[\\]".prop_map(Value::from),
        Just(json!(1)),
        Just(json!(true)),
        Just(Value::Null),
    ];
    leaf.prop_recursive(5, 60, 5, move |inner| {
        prop_oneof![
            1 => prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            3 => prop::collection::vec((keyword, inner), 0..5).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn aliases_are_portable_unique_and_stable(first in page(), second in page()) {
        let mut aliases = Aliases::default();
        let mut meanings = std::collections::HashMap::new();
        let before = aliases.assign(&first);
        for tools in [&second, &first] {
            let assigned = aliases.assign(tools);
            prop_assert_eq!(HashSet::<_>::from_iter(&assigned).len(), tools.len());
            for (alias, tool) in assigned.into_iter().zip(tools) {
                prop_assert!(alias.len() <= 64 && BrowserTool::named(&alias).is_none());
                prop_assert!(alias.starts_with(|c: char| c.is_ascii_alphabetic()));
                prop_assert!(alias.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'));
                let meaning = (&tool.origin, &tool.definition.name);
                prop_assert_eq!(*meanings.entry(alias).or_insert(meaning), meaning);
            }
        }
        prop_assert_eq!(aliases.assign(&first), before);
    }

    #[test]
    fn any_json_becomes_a_valid_object_schema_or_is_set_aside(schema in nonsense()) {
        if let Ok(Adapted { parameters, .. }) = Adapted::new(Some(&schema)) {
            prop_assert!(jsonschema::meta::is_valid(&parameters), "{parameters}");
            prop_assert!(parameters["type"] == "object" && parameters["properties"].is_object());
            for keyword in ["anyOf", "oneOf", "allOf", "enum", "$ref"] {
                prop_assert!(parameters.get(keyword).is_none());
            }
        }
    }
}

fn adapted(schema: Value) -> Value {
    Adapted::new(Some(&schema)).unwrap().parameters
}

#[test]
fn references_labels_and_bounds_are_folded_in() {
    let size = json!({ "oneOf": [{ "const": "s", "title": " Small " }, { "const": "m" }] });
    let fields = json!({
        "size": { "$ref": "#/$defs/size" },
        "count": { "type": ["integer", "null"], "description": "How many.", "minimum": 1 },
    });
    assert_eq!(
        adapted(json!({ "properties": fields, "$defs": { "size": size } }))["properties"],
        json!({
            "size": { "enum": ["s", "m"], "type": "string", "description": "(\"s\" = Small)" },
            "count": { "type": "integer", "description": "How many. (minimum: 1)" },
        })
    );
}

#[test]
fn alternatives_at_the_root_become_one_object() {
    let by = |kind: &str| {
        let fields = json!({ "by": { "const": kind }, kind: { "type": "string" } });
        json!({ "properties": fields, "required": [kind] })
    };
    assert_eq!(
        adapted(json!({ "oneOf": [by("id"), by("name")] })),
        json!({
            "type": "object",
            "description": r#"Give one of these sets of fields: [["id"],["name"]]"#,
            "properties": {
                "by": { "type": "string", "enum": ["id", "name"] },
                "id": { "type": "string" },
                "name": { "type": "string" },
            },
        })
    );
}

#[test]
fn a_recursive_filter_is_cut_short_and_a_huge_schema_set_aside() {
    let nested = json!({ "type": "array", "items": { "$ref": "#" } });
    let filter = json!({ "properties": { "and": nested, "or": nested, "not": { "$ref": "#" } } });
    assert_eq!(
        adapted(filter)["properties"]["or"]["items"]["type"],
        "object"
    );

    let fields = Value::from_iter((0..3000).map(|n| (format!("f{n}"), json!({}))));
    let huge = Adapted::new(Some(&json!({ "properties": fields })));
    assert_eq!(huge.unwrap_err(), "its schema is too large");
}

#[test]
fn references_cannot_multiply_a_schema() {
    let fields = (0..900).map(|n| (format!("p{n}"), json!({ "$ref": "#/$defs/a" })));
    let fields: serde_json::Map<_, _> = fields.collect();
    let large =
        json!({ "$defs": { "a": { "enum": ["x".repeat(3 << 20)] } }, "properties": fields });
    assert_eq!(
        Adapted::new(Some(&large)).unwrap_err(),
        "its schema is too large"
    );

    let twice = |n| json!({ "allOf": vec![json!({ "$ref": format!("#/%24defs/d{}", n + 1) }); 2] });
    let mut definitions = serde_json::Map::from_iter((0..24).map(|n| (format!("d{n}"), twice(n))));
    definitions.insert("d24".into(), json!({}));
    let deep = json!({ "$defs": definitions, "$ref": "#/%24defs/d0" });
    assert!(crate::Schema::try_compile(&deep).is_err_and(|cause| cause.contains("too large")));
}

#[test]
fn a_name_that_meant_one_sites_tool_never_reaches_anothers() {
    let mut catalog = Catalog::default();
    for site in [0, 1] {
        catalog.update(
            None,
            &[tool((site, "search".into()))],
            &ChatState::default(),
        );
    }
    assert!(catalog.get("search").is_none());
    assert_eq!(
        catalog.get("search_2").unwrap().tool.origin,
        Origin::Opaque(1)
    );
}
