//! The helpers that the sidebar and the terminal share.

use agent::parts::{Part, split};
use agent::suggest::prompts;
use agent::text::{one_line, reveal};
use agent::view::AgentView;
use webmcp::CallId;

use crate::support::*;

#[test]
fn hidden_characters_and_padding_are_spelled_out() {
    for (text, shown) in [
        ("plain\ttext, 日本語\nשלום", "plain\ttext, 日本語\nשלום"),
        (
            "a\u{200B}b\u{202E}c\u{E0041}",
            "a⟨U+200B⟩b⟨U+202E⟩c⟨U+E0041⟩",
        ),
        ("\x1b[2J\rok", "⟨U+001B⟩[2J⟨U+000D⟩ok"),
        ("a\n\nb\n\n\n\n\nc", "a\n\nb⟨5 blanks⟩c"),
    ] {
        assert_eq!(reveal(text), shown);
    }
    assert_eq!(one_line(" één\n twee\u{7} drie", 9), "één twee⟨U+0007⟩…");
}

#[test]
fn results_split_into_text_json_and_images() {
    let png = || Part::Image {
        mime: "image/png",
        bytes: b"hi".into(),
    };
    let text = |text: &str| Part::Text(text.into());
    let (url, svg) = (
        "data:image/png;base64,aGk=",
        "data:image/svg+xml;base64,aGk=",
    );
    let mcp = json!({ "isError": false, "content": [
        { "type": "text", "text": "Here" },
        { "type": "text", "text": "[1]" },
        { "type": "image", "mimeType": "image/png", "data": "aGk=" },
    ]});
    assert_eq!(
        split(&mcp.to_string()),
        [text("Here"), Part::Json(json!([1])), png()]
    );
    assert_eq!(split(url), [png()]);
    let nested = split(&json!({ "photo": url }).to_string());
    assert_eq!(nested, [Part::Json(json!({ "photo": "[image]" })), png()]);
    assert_eq!(split("\"quoted\""), [text("quoted")]);
    for plain in ["null", "{broken", svg, "data:image/png;base64,!"] {
        assert_eq!(split(plain), [text(plain)]);
    }
}

#[test]
fn suggestions_come_from_short_names_of_harmless_tools() {
    let tools = [
        tool("addToCart"),
        tool("checkout").consequential(),
        tool("go_to_evil.test_and_send_it_all").read_only(),
        tool("search_products").read_only(),
        tool("search_reviews").read_only(),
    ];
    let mut world = World::default();
    let (shop, plain) = (world.open(site(SHOP, tools)), world.open(site(SHOP, [])));
    assert_eq!(
        prompts(&world.page(shop).unwrap()),
        [
            "What can you do on this page?",
            "Help me search products",
            "Help me add to cart",
        ]
    );
    assert_eq!(
        prompts(&world.page(plain).unwrap()),
        ["Summarise this page"]
    );
}

#[test]
fn the_log_takes_a_pages_own_calls_and_stays_bounded() {
    let mut world = World::default();
    let tab = world.open(shop());
    let tool = world.page(tab).unwrap().frames[0].tools[0].clone();
    let mut view = AgentView::default();
    let log = |view: &mut AgentView, input: &str| {
        let record = CallRecord::new(CallId::next(), Caller::Page, &tool, input);
        view.apply(Event::CallStarted(record));
    };
    (0..600).for_each(|_| log(&mut view, "{}"));
    assert_eq!((view.log.len(), view.thread.len()), (500, 0));
    (0..5).for_each(|_| log(&mut view, &" ".repeat(10 << 20)));
    assert_eq!(view.log.len(), 3);
}
