//! Finding, fetching, testing and choosing a model.

use std::assert_matches;
use std::sync::Arc;

use agent::view::Task;

use crate::support::*;

fn open(settings: Settings, script: Vec<Reply>) -> Session {
    let config = Config {
        model: None,
        variables: vec![("GOOGLE_API_KEY", KEY)],
        ..Config::default()
    };
    config.start(shop(), ModelServer::script(script).with(settings))
}

fn run(session: &mut Session, command: SetupCommand, is_awaited: fn(&SetupEvent) -> bool) {
    let command = Command::Setup(command);
    session.command(
        command,
        |it| matches!(it, Event::Setup(event) if is_awaited(event)),
    );
}

fn is_discovered(event: &SetupEvent) -> bool {
    matches!(event, SetupEvent::Discovered(_))
}

fn availability(session: &Session) -> Vec<Availability> {
    let sources = session.view.setup.sources.iter();
    sources.map(|source| source.availability.clone()).collect()
}

#[test]
fn discovery_finds_keys_and_running_servers_and_asks_no_model() {
    use Availability::*;
    let mut session = open(Settings::default(), vec![]);
    session.agent.send(Command::Setup(SetupCommand::Discover));
    session.until(|view| view.setup.models.len() == 2);
    let gemini = KeyInEnvironment("GOOGLE_API_KEY".into());
    assert_eq!(
        availability(&session),
        [Running, Running, NeedsKey, NeedsKey, gemini, NeedsKey]
    );
    let scripted = Task::Done(vec!["scripted".to_owned()]);
    assert!(session.view.setup.models.values().all(|it| *it == scripted));
    let mut paths = session.server.paths();
    paths.sort();
    assert_eq!(paths, ["/api/tags", "/v1/models"]);
}

#[test]
fn with_no_local_server_only_ollama_is_shown_as_not_running() {
    let config = Config {
        variables: vec![("OLLAMA_HOST", ""), ("WRYBILL_LOCAL_SERVERS", "")],
        ..Config::default()
    };
    let mut session = config.start(shop(), ModelServer::script([]));
    run(&mut session, SetupCommand::Discover, is_discovered);
    assert_eq!(
        availability(&session)[..2],
        [Availability::NotRunning, Availability::NeedsKey]
    );
}

#[test]
fn a_stored_key_is_used_until_it_is_forgotten() {
    for provider in [Provider::OpenAi, Provider::Anthropic] {
        let settings = Settings {
            key: Some("stored".into()),
            ..Settings::default()
        };
        let mut session = open(settings, vec![]);
        let endpoint = Endpoint::from(provider);
        let list = |session: &mut Session| {
            let command = SetupCommand::ListModels(provider.into());
            run(session, command, |it| matches!(it, SetupEvent::Listed(..)));
            session.view.setup.models[&provider.into()].clone()
        };
        let store = SetupCommand::StoreKey {
            endpoint: endpoint.clone(),
            key: Secret::new(" stored\n"),
        };
        assert!(!format!("{store:?}").contains("stored"));
        run(&mut session, store, is_discovered);
        assert!(availability(&session).contains(&Availability::KeyInKeyring));
        assert_eq!(list(&mut session), Task::Done(vec!["scripted".into()]));

        run(
            &mut session,
            SetupCommand::ForgetKey(endpoint),
            is_discovered,
        );
        assert_matches!(list(&mut session), Task::Failed(cause) if cause.contains("needs a key"));
    }
}

#[test]
fn geminis_models_are_listed_by_their_short_names() {
    let mut session = open(Settings::default(), vec![]);
    let list = SetupCommand::ListModels(Provider::Gemini.into());
    run(&mut session, list, |it| {
        matches!(it, SetupEvent::Listed(..))
    });
    let models = &session.view.setup.models[&Provider::Gemini.into()];
    assert_eq!(*models, Task::Done(vec!["scripted".into()]));
}

#[test]
fn the_test_passes_only_with_a_real_tool_call() {
    let search = Reply::call("search", json!({ "query": "red hat" }));
    for (has_tools, reply, failure) in [
        (true, search.clone(), None),
        (
            true,
            done(),
            Some("tiny answered, but did not call the tool."),
        ),
        (
            true,
            call("search"),
            Some("tiny answered, but did not call the tool."),
        ),
        (
            false,
            search,
            Some("tiny cannot call tools. Choose another model."),
        ),
    ] {
        let settings = Settings {
            has_tools,
            ..Settings::default()
        };
        let mut session = open(settings, vec![reply]);
        let model = Endpoint::from(Provider::Ollama).model("tiny");
        let test = SetupCommand::Test(model.clone());
        run(&mut session, test, |it| {
            matches!(it, SetupEvent::Tested(..))
        });
        let result = failure.map_or(Task::Done(()), |cause| Task::Failed(cause.into()));
        assert_eq!(session.view.setup.test, Some((model, result)));
    }
}

#[test]
fn a_pull_shows_progress_and_can_finish_fail_or_be_cancelled() {
    let hold = Hold::new();
    let settings = Settings {
        pull_hold: Some(hold.clone()),
        ..Settings::default()
    };
    let mut session = open(settings, vec![]);
    let ollama = Endpoint::from(Provider::Ollama);
    let pull = |name| SetupCommand::Pull(ollama.model(name));
    let is_halfway = |it: &_| matches!(it, SetupEvent::Pulling(Pull { completed: 50, .. }));
    let has_ended = |it: &_| matches!(it, SetupEvent::PullEnded(_));

    run(&mut session, pull("missing"), has_ended);
    assert!(
        session
            .view
            .setup
            .pull_error
            .as_ref()
            .unwrap()
            .contains("does not exist")
    );

    run(&mut session, pull("unwanted"), is_halfway);
    run(&mut session, SetupCommand::CancelPull, has_ended);
    assert_eq!(
        (&session.view.setup.pull, &session.view.setup.pull_error),
        (&None, &None)
    );

    run(&mut session, pull(RECOMMENDED_MODEL), is_halfway);
    hold.release();
    session.until(|view| {
        let models = view.setup.models.get(&ollama);
        matches!(models, Some(Task::Done(names)) if names.iter().any(|it| it == RECOMMENDED_MODEL))
    });
}

#[test]
fn the_choice_is_stored_and_the_command_line_wins_over_it() {
    let store = Arc::new(MemoryStore::default());
    let launch = |model| {
        let config = Config {
            model,
            store: store.clone(),
            ..Config::default()
        };
        let mut session = config.start(shop(), ModelServer::script([]));
        session.until(|view| view.chat.is_some());
        session
    };
    let chosen = ModelChoice::parse("ollama:qwen3:4b", None).unwrap();
    let choose = Command::Setup(SetupCommand::Choose(chosen.clone()));
    launch(None).command(choose, |it| matches!(it, Event::Model(_)));
    assert_eq!(launch(Some("flag")).view.model.unwrap().name, "flag");
    assert_eq!(launch(None).view.model, Some(chosen));
}

#[test]
fn a_choice_needs_a_provider_and_a_plain_web_address() {
    for (model, base_url) in [
        ("gpt", None),
        ("openai:", None),
        ("acme:gpt", None),
        ("openai:gpt", Some("localhost:8080")),
        ("openai:gpt", Some("https://me:key@models.test")),
        ("openai:gpt", Some("https://models.test/?key=1")),
    ] {
        assert!(
            ModelChoice::parse(model, base_url).is_err(),
            "{model} {base_url:?}"
        );
    }
    let choice =
        ModelChoice::parse("OpenAI:org/model:free", Some("https://models.test/v1")).unwrap();
    assert_eq!(choice.to_string(), "openai:org/model:free");
    assert_eq!(choice.endpoint.label(), "models.test");
}
