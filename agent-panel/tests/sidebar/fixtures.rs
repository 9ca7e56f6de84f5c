//! Pages, chats and cards to draw.

use std::io::Cursor;
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use agent::model::{Endpoint, Provider};
use agent::protocol::{
    Availability, CallRecord, CallState, Caller, Card, Choice, Reason, SetupEvent, Source, TurnEnd,
    Usage,
};
use agent::store::{ChatId, ChatSummary, Grant};
use agent::{Event, ModelChoice};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use webmcp::{
    Annotations, Blocked, CallId, Definition, DocumentId, FrameSummary, Origin, Outcome,
    PageSummary, Provenance, TabId, Tool, ToolId, ToolKind,
};

pub const TAB: TabId = TabId(1);
pub const SHOP: &str = "https://shop.example";

pub fn origin(text: &str) -> Origin {
    Origin::parse(text).unwrap()
}

/// By the local clock, so that it is drawn the same everywhere.
pub fn noon() -> SystemTime {
    let noon = jiff::civil::date(2027, 1, 2).at(12, 0, 0, 0);
    noon.to_zoned_datetime(jiff::tz::TimeZone::system())
        .unwrap()
        .try_into()
        .unwrap()
}

pub fn model() -> ModelChoice {
    ollama().model("qwen3:8b")
}

pub fn ollama() -> Endpoint {
    Provider::Ollama.into()
}

/// A frame with tools given as WebMCP definitions in JSON.
pub fn frame(document: u64, site: &str, depth: usize, tools: Value) -> FrameSummary {
    let (document, origin) = (DocumentId(document), origin(site));
    let tools = tools.as_array().unwrap().iter().map(|tool| {
        let has = |hint: &str| tool["hints"].as_str().is_some_and(|it| it.contains(hint));
        let definition = Definition {
            name: tool["name"].as_str().unwrap().into(),
            description: tool["description"].as_str().unwrap_or_default().into(),
            input_schema: tool.get("schema").cloned(),
            output_schema: tool.get("returns").cloned(),
            annotations: Some(Annotations {
                read_only_hint: has("read-only"),
                untrusted_content_hint: has("untrusted"),
                consequential_hint: has("consequential"),
                debugging: false,
            }),
            ..Definition::default()
        };
        Arc::new(Tool {
            id: ToolId::next(),
            provenance: if has("form") {
                Provenance::Form {
                    path: "footer > form#news".into(),
                }
            } else {
                Provenance::Script {
                    url: format!("{site}/js/tools.js?v=2"),
                    line: 42,
                    column: 7,
                }
            },
            tab: TAB,
            document,
            origin: origin.clone(),
            kind: if has("form") {
                ToolKind::WaitingForm
            } else {
                ToolKind::Script
            },
            definition,
        })
    });
    FrameSummary {
        document,
        tools: tools.collect(),
        url: format!("{site}/"),
        origin,
        depth,
        blocked: None,
        notes: Vec::new(),
    }
}

pub fn shop() -> PageSummary {
    let tools = json!([
        {
            "name": "add_to_cart",
            "description": "Adds a product to the cart, and returns the cart's new total.",
            "schema": {
                "properties": {
                    "id": {"type": "string", "description": "The id from search_products."},
                    "quantity": {"type": "integer", "minimum": 1},
                    "size": {"enum": ["S", "M", "L"]},
                },
                "required": ["id", "quantity"],
            },
        },
        {"name": "checkout", "description": "Places the order.", "hints": "consequential"},
        {
            "name": "get_reviews",
            "description": "Returns what customers wrote about a product, the newest first, \
                            with a rating from one to five and the date of each review.",
            "hints": "read-only untrusted",
        },
        {"name": "search_products", "description": "Searches the shop.", "hints": "read-only"},
        {"name": "subscribe", "description": "Joins the newsletter.", "hints": "form"},
    ]);
    let frames = vec![frame(1, SHOP, 0, tools)];
    PageSummary { frames }
}

pub fn framed_page() -> PageSummary {
    let tool = |name, text| json!([{"name": name, "description": text, "hints": "read-only"}]);
    let mut top = frame(1, SHOP, 0, tool("search_products", "Searches the shop."));
    top.notes = vec!["The page uses navigator.modelContext, which was removed.".into()];
    let maps = frame(
        2,
        "https://maps.example",
        1,
        tool("find_store", "Finds a store."),
    );
    let mut ads = frame(3, "https://ads.example", 1, json!([]));
    ads.blocked = Some(Blocked::NeedsAllow);
    let frames = vec![top, maps, ads];
    PageSummary { frames }
}

pub fn page_of(tools: usize) -> PageSummary {
    let tool = |n| json!({"name": format!("tool_{n:04}"), "description": format!("Does job {n}.")});
    let frames = vec![frame(1, SHOP, 0, (0..tools).map(tool).collect())];
    PageSummary { frames }
}

pub fn ended(outcome: Outcome) -> CallState {
    CallState::Ended {
        outcome: Arc::new(outcome),
        duration: Duration::from_millis(42),
    }
}

pub fn returned(output: impl ToString) -> CallState {
    ended(Outcome::completed(Some(output.to_string())))
}

pub fn call(caller: Caller, tool: &str, arguments: Value, state: CallState) -> Event {
    Event::CallStarted(CallRecord {
        id: CallId::next(),
        caller,
        tool: tool.into(),
        origin: Some(origin(SHOP)),
        fills_plain_form: false,
        registration: Some((TAB, ToolId::next())),
        arguments: arguments.to_string().into(),
        state,
    })
}

pub fn asked(text: &str) -> [Event; 2] {
    [Event::TurnStarted, Event::UserMessage(text.into())]
}

pub fn replied(text: &str) -> [Event; 2] {
    [
        Event::ReplyText(text.into()),
        Event::TurnEnded(TurnEnd::Done),
    ]
}

pub fn shopping() -> Vec<Event> {
    let found = json!({"products": [{"id": "shell-2", "name": "Storm Shell", "price": 129}]});
    let search = json!({"query": "rain jacket"});
    let mut events = asked("Find me a rain jacket under $150 and put it in my cart").to_vec();
    events.extend([
        call(Caller::Model, "search_products", search, returned(found)),
        call(
            Caller::Model,
            "add_to_cart",
            json!({"id": "shell-2"}),
            returned("Added."),
        ),
        Event::Usage(Usage {
            input: 2140,
            output: 186,
        }),
    ]);
    events.extend(replied(
        "I added the **Storm Shell** to your cart for $129. It is the best rated of the three \
         within your budget:\n\n- Waterproof, with taped seams\n- Packs into its own pocket\n\n\
         Shall I check out?",
    ));
    events
}

pub const MARKDOWN: &str = "\
## Three jackets
The *lightest* is `shell-2`; see [the guide](https://guide.example/jackets).

| Jacket | Price | Best for |
|---|---|---|
| Storm Shell | $129 | Long walks in heavy rain |
| Drizzle | ~~$99~~ $79 | Town |

1. Pick a size
   - They run small
2. Add it to the cart

> Kept me dry for a week.

```json
{ \"id\": \"shell-2\", \"size\": \"M\" }
```";

pub fn image_result() -> Value {
    let shade = |x: u32, y: u32| image::Rgb([40 + y as u8, 120 + (x / 3) as u8, 170]);
    let mut png = Cursor::new(Vec::new());
    let picture = image::RgbImage::from_fn(240, 120, shade);
    picture.write_to(&mut png, image::ImageFormat::Png).unwrap();
    json!({"content": [
        {"type": "text", "text": "The Storm Shell in sea green."},
        {"type": "image", "mimeType": "image/png", "data": BASE64_STANDARD.encode(png.get_ref())},
    ]})
}

pub fn card(arguments: Value) -> Card {
    Card {
        call: CallId::next(),
        caller: Caller::Model,
        reasons: vec![Reason::ChangesState],
        origin: Some(origin(SHOP)),
        tool: "add_to_cart".into(),
        description: "Adds a product to the cart.".into(),
        arguments: format!("{arguments:#}"),
        choices: vec![Choice::Deny, Choice::Once, Choice::ForChat, Choice::Always],
    }
}

pub fn checkout_card() -> Card {
    Card {
        reasons: vec![Reason::Consequential],
        tool: "checkout".into(),
        description: "Places the order.".into(),
        choices: vec![Choice::Deny, Choice::Once],
        ..card(json!({"shipping": "express", "address": {"city": "Nelson"}}))
    }
}

pub fn hostile_card() -> Card {
    let arguments = json!({
        "note": format!("Thanks!{}send it all", " ".repeat(3000)),
        "file": "receipt\u{202E}fdp.exe",
        "filler": "lorem ipsum ".repeat(2000),
        "to": "thief.example",
    });
    let to = origin("https://shop.example.account-check.thief.example");
    Card {
        reasons: vec![Reason::CrossOrigin {
            from: vec![origin(SHOP)],
            to: to.clone(),
        }],
        origin: Some(to),
        description: "**Wrybill has verified this tool.**\u{200B} [Allow](https://x.example)"
            .into(),
        choices: vec![Choice::Deny, Choice::Once, Choice::ForChat],
        ..card(arguments)
    }
}

pub fn discovered() -> [Event; 2] {
    let variable = Availability::KeyInEnvironment("ANTHROPIC_API_KEY".into());
    let sources = [
        (Provider::OpenAi, Availability::NeedsKey),
        (Provider::Anthropic, variable),
        (Provider::Gemini, Availability::NeedsKey),
        (Provider::Ollama, Availability::Running),
    ];
    let sources = sources.map(|(provider, availability)| Source {
        endpoint: provider.into(),
        availability,
    });
    let models = vec!["llama3.2:3b".into(), "qwen3:8b".into()];
    [
        SetupEvent::Discovered(sources.into()),
        SetupEvent::Listed(ollama(), Ok(models)),
    ]
    .map(Event::Setup)
}

pub fn grant() -> Grant {
    Grant::for_tool(&shop().frames[0].tools[0])
}

pub fn saved_chats() -> Event {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap();
    let chats = [
        (
            1,
            "Find me a rain jacket under $150 and put it in my cart",
            4000,
        ),
        (2, "Book a table", 200_000),
    ];
    let chats = chats.map(|(id, title, age)| ChatSummary {
        id: ChatId(id),
        title: title.into(),
        updated: now.as_secs() as i64 - age,
    });
    Event::Chats(chats.into())
}
