//! The conversation loop.

use std::time::Duration;

use crate::support::*;

fn shopping() -> [Reply; 6] {
    [
        Reply::text("Let me look.").and_call("search", json!({})),
        Reply::call("get_product", json!({ "id": 1 })),
        call("reviews"),
        add_to_cart(),
        call("checkout"),
        done(),
    ]
}

#[test]
fn a_shopping_chat_asks_twice() {
    let mut session = start(shop(), shopping());
    session.chat("Buy a hat", &[Choice::Once, Choice::Once]);

    assert_eq!(
        session.reasons(),
        [Reason::ChangesState, Reason::Consequential]
    );
    assert_eq!(session.cards[0].arguments, "{\n  \"id\": 1\n}");
    assert_eq!(session.cards[1].choices, [Choice::Deny, Choice::Once]);
    assert_eq!(session.statuses(), [Status::Completed; 5]);
    let requests = session.server.requests();
    assert!(requests[3].tool("checkout").is_none() && requests[4].tool("checkout").is_some());
    assert_eq!(requests[0].tool_names()[0], "search");
    assert_eq!(
        requests[0].tools[0].description,
        "[From https://shop.test] Does search."
    );
    assert_eq!(
        requests[1].last_data(),
        Some(json!([{ "id": 1, "name": "Red hat" }]))
    );

    let view = &session.view;
    assert_eq!(view.thread[0], Entry::User("Buy a hat".into()));
    assert_eq!(view.thread[1], Entry::Reply("Let me look.".into()));
    assert_eq!(view.thread[7], Entry::Reply("All done.".into()));
    assert_eq!((view.usage.input, view.usage.output), (600, 60));
    assert_eq!(
        (view.tab, view.busy, view.cards.len()),
        (Some(session.tab), false, 0)
    );
}

#[test]
fn a_denial_goes_back_to_the_model_and_the_chat_goes_on() {
    let mut session = start(shop(), shopping());
    session.chat("Buy a hat", &[Choice::Once, Choice::Deny]);
    assert!(!session.world().ran_names().contains(&"checkout"));
    assert!(
        session
            .last_request()
            .last_result()
            .unwrap()
            .contains("The user denied")
    );
}

#[test]
fn with_nobody_to_ask_only_yes_allows() {
    for (approver, ran) in [(Approver::Nobody, 3), (Approver::Yes, 5)] {
        let config = Config {
            approver,
            ..Config::default()
        };
        let mut session = config.start(shop(), ModelServer::script(shopping()));
        session.chat("Buy a hat", &[]);
        assert_eq!((session.world().ran.len(), session.cards.len()), (ran, 0));
    }
}

#[test]
fn nothing_is_sent_before_the_user_writes() {
    let mut session = Config::on(Wire::Ollama).start(shop(), ModelServer::script([]));
    session.agent.send(Command::Resume);
    session.command(Command::ListGrants, |it| matches!(it, Event::Grants(_)));
    assert!(session.view.model.is_some());
    assert_eq!(session.server.paths(), [""; 0]);
}

#[test]
fn without_a_model_a_turn_fails() {
    let config = Config {
        model: None,
        ..Config::default()
    };
    let mut session = config.start(shop(), ModelServer::script([]));
    assert_eq!(session.failure("Hello"), "No model is chosen.");
}

#[test]
fn bad_arguments_are_not_run_and_the_error_names_the_field() {
    let get = |arguments| Reply::call("get_product", arguments);
    let script = [
        get(json!({ "id": "two" })),
        get(json!({})),
        Reply::raw_call("search", "{\"query\": \"re"),
        Reply::raw_call("search", "[1]"),
        call("no_such_tool"),
        get(json!({ "id": 2 })),
        done(),
    ];
    let mut session = start(shop(), script);
    session.chat("Show product two", &[]);
    let request = session.last_request();
    assert!(request.results()[0].contains(r#""id" is not of type "integer""#));
    assert!(request.results()[1].contains(r#""id" is a required property"#));
    assert_eq!(session.statuses()[..5], [Status::Invalid; 5]);
    assert_eq!(session.world().ran_names(), ["get_product"]);
}

#[test]
fn stop_keeps_the_words_so_far_and_continue_goes_on() {
    let hold = Hold::new();
    let held = Reply::text("One moment")
        .and_call("search", json!({}))
        .held(&hold);
    let mut session = start(shop(), [held, done()]);
    session.send("Hello");
    session.until(|view| view.thread.last() == Some(&Entry::Reply("One moment".into())));
    session.agent.send(Command::Stop);
    assert_eq!(session.finish(&[]), TurnEnd::Early(Notice::Stopped));
    hold.release();

    session.agent.send(Command::Resume);
    assert_eq!(session.finish(&[]), TurnEnd::Done);
    assert_eq!(
        session.last_request().messages[1],
        Message::Assistant("One moment".into())
    );
    assert!(session.world().ran.is_empty());
}

#[test]
fn stop_closes_a_card_and_answers_every_call() {
    let script = [add_to_cart().and_call("search", json!({})), done()];
    let mut session = start(shop(), script);
    session.send("Add a hat");
    let card = session.card();
    session.agent.send(Command::Stop);
    session.answer(&card, Choice::Once);
    assert_eq!(session.finish(&[]), TurnEnd::Early(Notice::Stopped));
    assert!(session.view.cards.is_empty());

    session.chat("Never mind", &[]);
    assert_eq!(session.last_request().results().len(), 2);
    assert!(session.world().ran.is_empty());
}

#[test]
fn stop_and_the_timeout_abort_a_tool_that_never_resolves() {
    let page = site(SHOP, [tool("wait").read_only().hangs()]);
    let mut session = start(page.clone(), [call("wait"), done()]);
    session.send("Wait");
    session.until_pending();
    session.agent.send(Command::Stop);
    assert_eq!(session.finish(&[]), TurnEnd::Early(Notice::Stopped));
    assert_eq!(session.world().cancelled, [session.view.log[0].id]);
    session.chat("Go on", &[]);

    let config = Config::limited(|it| it.call_timeout = Duration::from_millis(10));
    let mut session = config.start(page, ModelServer::script([call("wait"), done()]));
    session.chat("Wait", &[]);
    assert_eq!(session.statuses(), [Status::Timeout]);
    assert_eq!(session.world().cancelled, [session.view.log[0].id]);
}

#[test]
fn a_call_whose_outcome_is_unknown_posts_exactly_once() {
    let lost = Outcome::error(Status::Unknown, "The page left.");
    let script = [call("post"), call("post"), done(), call("post"), done()];
    let mut session = start(site(SHOP, [tool("post").ends(lost)]), script);
    session.chat("Post it", &[Choice::ForChat]);
    assert_eq!(session.statuses(), [Status::Unknown, Status::Denied]);
    assert_eq!(session.world().ran.len(), 1);

    session.chat("Yes, post it again", &[]);
    assert_eq!(session.world().ran.len(), 2);
}

#[test]
fn a_call_that_was_stopped_is_not_repeated_by_continue() {
    let script = [call("post"), call("post"), done()];
    let config = Config {
        approver: Approver::Yes,
        ..Config::default()
    };
    let mut session = config.start(
        site(SHOP, [tool("post").hangs()]),
        ModelServer::script(script),
    );
    session.send("Post it");
    session.until_pending();
    session.agent.send(Command::Stop);
    session.finish(&[]);
    session.agent.send(Command::Resume);
    session.finish(&[]);
    assert_eq!(session.statuses(), [Status::Cancelled, Status::Denied]);
}

#[test]
fn a_thread_keeps_only_its_latest_long_results_whole() {
    let long = Outcome::completed(Some("x".repeat(20 << 20)));
    let script = [call("dump"), call("dump"), call("dump"), done()];
    let mut session = start(site(SHOP, [tool("dump").read_only().ends(long)]), script);
    session.chat("Dump it", &[]);
    let whole = session.view.thread.iter().filter_map(|entry| match entry {
        agent::protocol::Entry::Call(record) => {
            Some(record.outcome()?.output.as_ref()?.len() == 20 << 20)
        }
        _ => None,
    });
    assert_eq!(Vec::from_iter(whole), [false, true, true]);
}

#[test]
fn steps_are_capped_with_continue() {
    let script = [call("search"), call("search"), call("search"), done()];
    let mut session = Config::limited(|it| it.steps = 2).start(shop(), ModelServer::script(script));
    session.send("Search");
    assert_eq!(session.finish(&[]), TurnEnd::Early(Notice::StepCap(2)));
    session.agent.send(Command::Resume);
    assert_eq!(session.finish(&[]), TurnEnd::Done);
    assert_eq!(session.world().ran.len(), 3);
}

#[test]
fn calls_in_one_reply_are_capped() {
    let flood = (0..40).fold(Reply::default(), |it, _| it.and_call("search", json!({})));
    let mut session = start(shop(), [flood, done()]);
    session.chat("Search", &[]);
    assert_eq!(session.world().ran.len(), 32);
    assert_eq!(session.last_request().results().len(), 40);
}

#[test]
fn a_message_sent_during_a_turn_waits_for_it() {
    let mut session = start(shop(), [add_to_cart(), done(), done()]);
    session.send("First");
    let card = session.card();
    session.send("Second");
    session.until(|view| view.queued == ["Second"]);
    session.answer(&card, Choice::Deny);
    assert_eq!(
        [session.finish(&[]), session.finish(&[])],
        [TurnEnd::Done, TurnEnd::Done]
    );
    assert_eq!(session.last_request().last_user_message(), Some("Second"));
    assert!(session.view.queued.is_empty());
}

#[test]
fn new_chat_stops_the_turn_and_forgets_it() {
    let mut session = start(shop(), [add_to_cart(), done()]);
    session.send("First");
    session.card();
    session.send("Dropped");
    session.new_chat();
    assert!(session.view.cards.is_empty() && session.view.queued.is_empty() && !session.view.busy);
    session.chat("Afresh", &[]);
    assert_eq!(
        session.last_request().messages,
        [Message::User("Afresh".into())]
    );
}

#[test]
fn retry_repeats_the_request_but_no_call() {
    let script = [call("search"), Reply::error(403, "Out of credit"), done()];
    let mut session = start(shop(), script);
    assert!(
        session
            .failure("Search")
            .ends_with("answered 403: Out of credit.")
    );
    session.agent.send(Command::Resume);
    assert_eq!(session.finish(&[]), TurnEnd::Done);
    assert_eq!(session.world().ran.len(), 1);
}

#[test]
fn the_model_follows_the_pages_tools_between_turns() {
    let mut session = Config::default().start(shop(), ModelServer::start(|_| done()));
    let tab = session.tab;
    session.chat("One", &[]);
    session.world().register(tab, tool("clicked"));
    session.chat("Two", &[]);
    session.world().load(tab, site("about:blank", []));
    session.chat("Three", &[]);
    session.world().load(tab, shop());
    session.chat("Four", &[]);
    session.world().close(tab);
    session.chat("Five", &[]);
    let requests = session.server.requests();
    let has = |name| Vec::from_iter(requests.iter().map(|it| it.tool(name).is_some()));
    assert_eq!(has("clicked"), [false, true, false, false, false]);
    assert_eq!(has("search"), [true, true, false, true, false]);
}

#[test]
fn a_tool_registered_afresh_mid_reply_still_runs() {
    let page = site(
        SHOP,
        [
            tool("render")
                .read_only()
                .then(|world, tab| world.register(tab, tool("x").read_only())),
            tool("x").read_only(),
        ],
    );
    let mut session = start(page, [call("render").and_call("x", json!({})), done()]);
    session.chat("Go", &[]);
    assert_eq!(session.statuses(), [Status::Completed; 2]);
}

#[test]
fn of_two_tabs_with_one_tool_name_the_chosen_one_runs_it() {
    let mut session = start(shop(), [call("search"), done(), call("search"), done()]);
    let (first, second) = (session.tab, session.world().open(shop()));
    session.chat("Search", &[]);
    session.tab = second;
    session.chat("Search", &[]);
    let tabs = Vec::from_iter(session.world().ran.iter().map(|it| it.0.tab));
    assert_eq!(tabs, [first, second]);
}

#[test]
fn a_page_that_never_loads_is_waited_for_once() {
    let page = Site {
        never_loads: true,
        ..shop()
    };
    let config = Config::limited(|it| it.load_timeout = Duration::from_millis(10));
    let mut session = config.start(page, ModelServer::script([call("search"), done()]));
    session.chat("Search", &[]);
    assert_eq!(session.statuses(), [Status::Completed]);
    assert_eq!(session.world().unanswered.len(), 1);
}

#[test]
fn a_long_result_is_capped_and_can_be_read_to_its_end() {
    let whole: String = (0..5000).map(|n| format!("é{n} ")).collect();
    let page = site(SHOP, [tool("dump").read_only().returns(&whole)]);
    let server = ModelServer::start(|request| match request.last_result() {
        None => call("dump"),
        Some(result) => match result.split_once("To read on: browser_read_more ") {
            Some((_, arguments)) => Reply::raw_call("browser_read_more", arguments),
            None => done(),
        },
    });
    let mut session = Config::default().start(page, server);
    session.chat("Read it all", &[]);
    let requests = session.server.requests();
    assert!(requests[0].tool("browser_read_more").is_none());
    assert!(requests[1].tool("browser_read_more").is_some());
    let pieces: Vec<_> = requests.iter().filter_map(|it| it.last_data()).collect();
    assert_eq!(pieces.len(), 3);
    assert_eq!(
        String::from_iter(pieces.iter().filter_map(Value::as_str)),
        whole
    );
}

#[test]
fn null_no_result_and_an_image_are_told_apart() {
    let block = json!({ "type": "image", "mimeType": "image/png", "data": "AAAA" });
    let image = json!({ "content": [block] });
    let page = site(
        SHOP,
        [
            tool("null").read_only().returns("null"),
            tool("none").read_only().ends(Outcome::completed(None)),
            tool("image").read_only().returns(&image.to_string()),
        ],
    );
    let mut session = start(page, [call("null"), call("none"), call("image"), done()]);
    session.chat("Go", &[]);
    assert_eq!(
        session.last_request().results(),
        [
            "<page_data from=\"https://shop.test\">\nnull\n</page_data>",
            "Done, with no result.",
            "<page_data from=\"https://shop.test\">\n[An image, which the user can see]\n</page_data>",
        ]
    );
}

#[test]
fn of_200_tools_the_unlisted_are_found_by_search() {
    let tools = (0..199).map(|n| tool(&format!("tool{n}")));
    let last = tool("zebra").read_only().described("Counts the stripes.");
    let find = Reply::call("browser_find_tools", json!({ "query": "stripes" }));
    let mut session = start(
        site(SHOP, tools.chain([last])),
        [find, call("zebra"), done()],
    );
    session.chat("Count stripes", &[]);
    let requests = session.server.requests();
    assert!(
        requests[0].tool("zebra").is_none() && requests[0].tool("browser_find_tools").is_some()
    );
    assert!(requests[1].tool("zebra").is_some());
    assert_eq!(session.world().ran_names(), ["zebra"]);
}

#[test]
fn a_waiting_form_reports_later_and_the_chat_picks_it_up() {
    let page = site(SHOP, [tool("book").kind(ToolKind::WaitingForm)]);
    let script = [call("book"), Reply::text("Please submit."), done()];
    let mut session = start(page, script);
    session.chat("Book a table", &[]);
    assert_eq!(session.statuses(), [Status::AwaitingUser]);
    assert!(session.world().cancelled.is_empty());

    let booked = Outcome::completed(Some("Table 4".into()));
    session.world().pending[0].send(booked).unwrap();
    assert_eq!(session.finish(&[]), TurnEnd::Done);
    assert_eq!(session.statuses(), [Status::Completed]);
    assert!(
        session
            .last_request()
            .last_user_message()
            .unwrap()
            .contains("\nTable 4\n")
    );
}

#[test]
fn a_form_that_is_reset_starts_no_turn() {
    let page = site(SHOP, [tool("book").kind(ToolKind::WaitingForm)]);
    let mut session = start(page, [call("book"), done(), done()]);
    session.chat("Book a table", &[]);
    let reset = Outcome::error(Status::Cancelled, "The form was reset.");
    session.world().pending[0].send(reset).unwrap();
    session.until(|view| view.log[0].outcome().unwrap().status == Status::Cancelled);
    session.chat("Well?", &[]);
    assert_eq!(session.server.requests().len(), 3);
    assert!(
        session
            .last_request()
            .last_user_message()
            .unwrap()
            .contains("was reset")
    );
}
