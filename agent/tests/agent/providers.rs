//! Every provider, against a server that speaks its wire format and refuses what it refuses.

use std::assert_matches;
use std::time::Duration;

use crate::support::*;

fn on(wire: Wire, page: Site, script: impl IntoIterator<Item = Reply>) -> Session {
    println!("{wire:?}");
    Config::on(wire).start(page, ModelServer::script(script))
}

#[test]
fn parallel_signed_calls_survive_a_changing_tool_list() {
    let claude = ["claude-opus-5-5", "claude-haiku-4-5"].map(|name| (Wire::Anthropic, name));
    let others = [
        (Wire::Gemini, "gemini-3-pro"),
        (Wire::OpenAiResponses, "gpt-5.2"),
    ];
    let unknown = Wire::ALL.map(|wire| (wire, "scripted"));
    for (wire, name) in unknown.into_iter().chain(claude).chain(others) {
        println!("{name} on {wire:?}");
        let both = Reply::text("Two things.")
            .and_call("search", json!({}))
            .and_call("add_to_cart", json!({ "id": 1 }));
        let config = Config {
            model: Some(name),
            ..Config::on(wire)
        };
        let server = ModelServer::script([both, call("checkout"), done(), done()]);
        let mut session = config.start(shop(), server);
        session.chat("Buy a hat", &[Choice::Once, Choice::Once]);
        session.chat("Thanks", &[]);

        let request = session.last_request();
        assert_eq!(request.wire, wire);
        assert_eq!(request.last_data(), Some(json!("Order 7")));
        assert_eq!(request.system, session.server.requests()[0].system);
        assert_eq!(session.view.thread[1], Entry::Reply("Two things.".into()));
        assert_eq!(
            (session.view.usage.input, session.view.usage.output),
            (400, 40)
        );
        let signature = match wire {
            Wire::Anthropic => "signature",
            Wire::Gemini => "c2lnbmVk",
            Wire::OpenAiResponses => "sealed",
            Wire::OpenAiChat | Wire::Ollama => "tool_calls",
        };
        assert!(request.body.to_string().contains(signature));
    }
}

#[test]
fn a_chat_can_move_between_any_two_providers() {
    for (first, second) in Wire::ALL
        .into_iter()
        .flat_map(|a| Wire::ALL.map(|b| (a, b)))
    {
        let mut session = on(
            first,
            shop(),
            [call("search"), done(), call("search"), done()],
        );
        session.chat("Search", &[]);
        let name = if second == Wire::Gemini {
            "gemini-3-pro"
        } else {
            "other"
        };
        let model = choice(second, &session.server, name);
        session
            .agent
            .send(Command::Setup(SetupCommand::Choose(model)));
        session.chat("Again", &[]);
        let request = session.last_request();
        assert_eq!((request.wire, request.results().len()), (second, 2));
    }
}

#[test]
fn awkward_tools_are_adapted_or_set_aside_and_the_rest_work() {
    let field = |schema| json!({ "type": "object", "properties": { "a": schema } });
    let form = json!({ "properties": { "items[]": { "type": "array" } }, "required": ["items[]"] });
    let tools = [
        tool("1.form-tool").schema(form),
        tool(&"n".repeat(128)),
        tool("browser_navigate"),
        tool("either")
            .schema(json!({ "anyOf": [field(json!({ "const": 1 })), field(json!(true))] })),
        tool("bounded").schema(field(json!({ "pattern": "a+", "maxLength": 100_000 }))),
        tool("tree").schema(field(json!({ "type": "array", "items": { "$ref": "#" } }))),
        tool("nonsense").schema(json!({ "type": 5, "properties": [], "required": true })),
        tool("text").schema(json!({ "type": "string" })),
    ];
    for wire in Wire::ALL {
        let page = site(SHOP, tools.clone().map(FakeTool::read_only));
        let fill = Reply::call("x_1_form_tool", json!({ "items__": ["hat"] }));
        let mut session = on(wire, page, [fill, done()]);
        session.chat("Go", &[]);
        assert_eq!(session.world().ran[0].1, json!({ "items[]": ["hat"] }));
        assert_eq!(session.last_request().tools.len(), 7 + 5);
        let notices = Vec::from_iter(session.notices().iter().map(|it| it.to_string()));
        assert_eq!(
            notices,
            ["The model cannot use text: its input is not an object."]
        );
    }
}

#[test]
fn a_tool_that_the_server_still_refuses_is_set_aside() {
    for refusal in [
        "Invalid schema for function 'get_product': no.",
        "tools.1.custom.input_schema: no.",
        "tools[0].function_declarations[1].parameters: no.",
    ] {
        let mut session = start(shop(), [Reply::error(400, refusal), call("search"), done()]);
        session.chat("Search", &[]);
        let request = session.last_request();
        assert!(request.tool("get_product").is_none() && request.tool("search").is_some());
        assert_matches!(session.notices()[..], [Notice::SetAside { .. }]);
    }
}

#[test]
fn a_call_at_the_token_limit_never_runs() {
    for wire in Wire::ALL {
        let texts = match wire {
            Wire::Gemini | Wire::Ollama => &["{}"][..],
            _ => &["{\"query\": \"re", ""],
        };
        for arguments in texts {
            let script = [Reply::raw_call("search", arguments).cut_off(), done()];
            let mut session = on(wire, shop(), script);
            session.chat("Search", &[]);
            assert_eq!(session.statuses(), [Status::Invalid]);
        }
        let mut session = on(wire, shop(), [Reply::text("Well").cut_off(), done()]);
        session.send("Talk");
        assert_eq!(session.finish(&[]), TurnEnd::Early(Notice::CutOff));
        session.agent.send(Command::Resume);
        assert_eq!(session.finish(&[]), TurnEnd::Done);
    }
}

#[test]
fn a_stream_broken_at_any_point_fails_cleanly_or_is_whole() {
    for wire in Wire::ALL {
        // Every byte of both framings, and several places in each event of the wordier wires.
        let stride = match wire {
            Wire::Gemini | Wire::Ollama => 1,
            Wire::OpenAiChat | Wire::OpenAiResponses | Wire::Anthropic => 7,
        };
        let mut points = (0..).step_by(stride);
        let server = ModelServer::start(move |request| {
            if request.last_result().is_some() {
                return done();
            }
            let reply = Reply::text("Sí").and_call("get_product", json!({ "id": 12 }));
            reply.broken_at(points.next().unwrap())
        });
        let mut session = Config::on(wire).start(shop(), server);
        loop {
            session.send("Look");
            match session.finish(&[]) {
                TurnEnd::Early(Notice::Failed(cause)) => assert!(!cause.contains(['\n', '\r'])),
                end => break assert_eq!(end, TurnEnd::Done, "{wire:?}"),
            }
            assert!(session.view.log.is_empty());
            let chat = session.view.chat.unwrap();
            session.command(Command::DeleteChat(chat), |it| {
                matches!(it, Event::Chats(_))
            });
        }
        assert!(session.server.paths().len() > 100, "{wire:?}");
        let inputs = Vec::from_iter(session.world().ran.iter().map(|it| it.1.clone()));
        assert_eq!(inputs, [json!({ "id": 12 })], "{wire:?}");
    }
}

#[test]
fn a_busy_server_is_retried_a_few_times() {
    for wire in Wire::ALL {
        let busy = |status| Reply::error(status, "Busy");
        let mut script = vec![busy(429).with_header("retry-after", "0"), busy(503), done()];
        script.extend([500, 502, 529, 500].map(busy));
        let waits = [
            busy(429).with_header("retry-after", "3600"),
            busy(429).with_header("retry-after", "Fri, 01 Jan 2100 00:00:00 GMT"),
            Reply::error(429, "Please try again in 6m0s"),
        ];
        script.extend(waits);
        let mut session = on(wire, shop(), script);
        session.chat("Hello", &[]);
        assert_eq!(session.notices().len(), 2);
        assert!(session.failure("Again").ends_with("answered 500: Busy."));
        for message in ["Busy.", "Busy.", "Please try again in 6m0s."] {
            let failure = session.failure("Again");
            assert!(failure.ends_with(&format!("answered 429: {message}")));
        }
        assert_eq!(session.server.requests().len(), 10);
    }
}

#[test]
fn a_long_chat_shrinks_to_a_small_context() {
    for wire in Wire::ALL {
        let tools = (0..150).map(|n| tool(&format!("tool{n}")));
        let dump = tool("dump").read_only().returns(&"word ".repeat(10_000));
        let server = ModelServer::start(|request| match request.messages.last() {
            Some(Message::User(_)) => call("dump").and_call("dump", json!({})),
            _ => done(),
        });
        let server = server.with(Settings {
            context_bytes: 16_384,
            ..Settings::default()
        });
        let page = site(SHOP, std::iter::once(dump).chain(tools));
        let mut session = Config::on(wire).start(page, server);
        for turn in 0..8 {
            session.send(&format!("Turn {turn}"));
            assert_eq!(session.finish(&[]), TurnEnd::Done, "{wire:?}");
        }
        assert_eq!(session.world().ran.len(), 16);
        assert_eq!(session.notices(), [&Notice::Trimmed]);
        let (request, refusals) = (session.last_request(), session.server.refusals());
        assert_eq!(request.last_user_message(), Some("Turn 7"));
        assert!(request.tool("browser_find_tools").is_some());
        if wire == Wire::Ollama {
            assert_eq!(
                (&request.body["options"]["num_ctx"], refusals.len()),
                (&json!(4096), 0)
            );
        }
        assert!(
            session
                .failure(&"Too long. ".repeat(3000))
                .contains("answered 400")
        );
    }
}

#[test]
fn a_dead_or_silent_server_is_one_line_without_the_key() {
    for wire in Wire::ALL {
        let hold = Hold::new();
        let mut config = Config::limited(|it| it.model_timeout = Duration::from_millis(500));
        config.wire = wire;
        let mut session = config.start(shop(), ModelServer::script([done().held(&hold)]));
        assert!(session.failure("Hello").ends_with("was silent for 0.5 s."));
        hold.release();
    }
    // A port that is ours, so nothing else can answer, but on which nothing listens.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let url = format!("http://{}", socket.local_addr().unwrap());
    for provider in Provider::ALL {
        let mut config = Config::default();
        config.variables.push(("WRYBILL_API_KEY", KEY));
        let mut session = config.start(shop(), ModelServer::script([]));
        let model = Endpoint::new(provider, Some(&url))
            .unwrap()
            .model("scripted");
        session
            .agent
            .send(Command::Setup(SetupCommand::Choose(model)));
        let cause = session.failure("Hello");
        assert!(
            cause.contains("cannot be reached: Connection refused"),
            "{cause}"
        );
        assert!(!cause.contains(KEY));
    }
}

#[test]
fn a_key_goes_only_to_its_provider_and_never_into_an_error() {
    for wire in [Wire::OpenAiResponses, Wire::Anthropic, Wire::Gemini] {
        let expecting = |key: &str| {
            ModelServer::script([done()]).with(Settings {
                key: Some(key.into()),
                ..Settings::default()
            })
        };
        Config::on(wire)
            .start(shop(), expecting(KEY))
            .chat("Hello", &[]);
        let cause = Config::on(wire)
            .start(shop(), expecting("other"))
            .failure("Hello");
        assert!(
            cause.ends_with("answered 401: Incorrect API key provided: [key]."),
            "{cause}"
        );

        let mut keyless = Config::on(wire);
        keyless.variables.clear();
        assert!(
            keyless
                .start(shop(), expecting(KEY))
                .failure("Hello")
                .contains("_API_KEY")
        );
    }
    let mut session = on(Wire::OpenAiChat, shop(), [done()]);
    session.chat("Hello", &[]);
    assert!(!session.last_request().headers.contains_key("authorization"));
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = ModelServer::script([done()]);
    let target = format!("{}/v1/messages", elsewhere.origin());
    let moved = Reply::error(307, "Moved").with_header("location", &target);
    assert!(
        on(Wire::Anthropic, shop(), [moved])
            .failure("Hello")
            .contains("307")
    );
    assert!(elsewhere.paths().is_empty());
}

#[test]
fn an_empty_reply_fails_without_spoiling_the_chat() {
    for wire in Wire::ALL {
        let mut session = on(wire, shop(), [Reply::text(""), done()]);
        session.failure("Hello");
        session.chat("Hello again", &[]);
    }
}
