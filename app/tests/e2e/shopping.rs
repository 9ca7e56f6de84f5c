//! A scripted model and a person at the real window.

use agent_panel::theme::Palette;
use serde_json::{Value, json};
use test_models::{Hold, ModelServer, Reply};

use crate::support::{Desktop, Screenshot, Site, eventually, until, wrybill};

const SHOP_TITLE: &str = "Braided River Outfitters";

/// A card's edge is the only large thing in the warning colour.
pub fn shows_card(screen: &Screenshot) -> bool {
    screen.count(Palette::LIGHT.warning) > 250
}

fn say(desktop: &Desktop, text: &str) {
    desktop.press("ctrl+e");
    desktop.write(text);
    desktop.press("Return");
}

/// Waits for the model's request of this number, and gives the result that it carries.
#[track_caller]
fn result_in(model: &ModelServer, request: usize) -> Value {
    let request = eventually("the model is asked", || {
        model.requests().into_iter().nth(request)
    });
    request
        .last_data()
        .unwrap_or_else(|| request.last_result().into())
}

/// Allow ignores keys for a moment, so this presses until the card has gone.
fn allow_once(desktop: &Desktop, model: &ModelServer) {
    desktop.wait_to_see("a card shows", shows_card);
    let asked = model.requests().len();
    desktop.press("Tab");
    until("the card is answered", || {
        desktop.press("Return");
        !shows_card(&desktop.screenshot()) || model.requests().len() > asked
    });
}

#[test]
fn deny_leaves_the_order_unplaced_and_allow_places_it() {
    let added = Hold::new();
    let model = ModelServer::script([
        Reply::call("search_products", json!({ "query": "red hat" })),
        Reply::call("get_product", json!({ "id": "red-hat" })),
        Reply::call("add_to_cart", json!({ "id": "red-hat" })),
        Reply::text("It is in the cart.")
            .and_call("checkout", json!({}))
            .held(&added),
        Reply::call("get_cart", json!({})),
        Reply::text("I did not order it."),
        Reply::call("checkout", json!({})),
        Reply::call("get_cart", json!({})),
        Reply::text("Ordered."),
    ]);
    let desktop = Desktop::new();
    let _browser = desktop.open(wrybill(&[]).model(&model), SHOP_TITLE);

    say(&desktop, "Buy a red hat");
    assert_eq!(result_in(&model, 1)["products"][0]["id"], "red-hat");
    assert_eq!(result_in(&model, 2)["price"], 28);
    allow_once(&desktop, &model);
    assert_eq!(result_in(&model, 3)["total"], 28);
    let offers_checkout = |request: usize| model.requests()[request].tool("checkout").is_some();
    assert_eq!([offers_checkout(2), offers_checkout(3)], [false, true]);

    desktop.wait_to_see("the first card has gone", |screen| !shows_card(screen));
    added.release();
    desktop.wait_to_see("the checkout card shows", shows_card);
    assert_eq!(model.requests().len(), 4);
    desktop.press("Escape");
    let cart = result_in(&model, 5);
    assert_eq!((&cart["total"], &cart["orders"]), (&json!(28), &json!([])));

    desktop.wait_to_see("the denied card has gone", |screen| !shows_card(screen));
    say(&desktop, "Order it after all");
    allow_once(&desktop, &model);
    assert_eq!(result_in(&model, 8)["orders"][0]["total"], 28);
    assert!(!offers_checkout(8));
}

#[test]
fn stop_aborts_the_running_tool() {
    let site = Site::new(
        "<title>Slow</title><script>tool('slow', (input, { signal }) => new Promise(() => {
           signal.onabort = () => report('aborted');
           report('running');
         }), { annotations: { readOnlyHint: true } })</script>",
    );
    let model = ModelServer::script([Reply::call("slow", json!({})), Reply::text("Still here.")]);
    let desktop = Desktop::new();
    let _browser = desktop.open(wrybill(&[&site.url()]).model(&model), "Slow");
    say(&desktop, "Go");
    assert_eq!(site.report(), "running");
    desktop.click(1242, 762);
    assert_eq!(site.report(), "aborted");
    say(&desktop, "And now?");
    let request = eventually("the chat goes on", || model.requests().into_iter().nth(1));
    assert_eq!(request.last_user_message(), Some("And now?"));
}
