//! What a `Tab` gives the agent and the inspector, on the real engine.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use engine_glue::{Engine, Environment, Options, Stage, Tab, TabEvent};
use gtk::glib;
use gtk::prelude::*;
use serde_json::json;
use webmcp::{CallId, Change, Outcome, Provenance, Status, TabId, Tool};

const SCRIPT: &str = "function fail() { throw new RangeError('too far') }
  document.modelContext.registerTool({ name: 'fails', description: 'T', execute: fail });
const tool = (name, execute, options) =>
  document.modelContext.registerTool({ name, description: 'T', execute }, options);
const once = new AbortController();
tool('once', () => once.abort(), { signal: once.signal });
tool('run', ({ code }) => eval(code));";

const TOOLS: &str = "<script src=tools.js></script><main><p></p>
<form id=order toolname=order tooldescription=T><input name=note><button></button></form></main>
<script>order.onsubmit = (event) => (event.preventDefault(), event.respondWith(order.note.value))</script>";

const PLAIN: &str = "<script src=tools.js></script><form aria-label=Join>
<input name=email required><select name=plan><option>free<option>paid</select>
<input name=a type=password><input name=b autocomplete=cc-number><input name=c autocomplete=one-time-code>
<label>Security code <input name=d></label><input name=e hidden><input name=f type=hidden>
<button>Join</button></form>";

fn page(_host: &str, path: &str) -> Option<&'static [u8]> {
    let files = [
        ("tools.js", SCRIPT),
        ("tools.html", TOOLS),
        ("plain.html", PLAIN),
    ];
    let (_, text) = files.iter().find(|(name, _)| *name == path)?;
    Some(text.as_bytes())
}

#[track_caller]
fn wait_for<T>(mut probe: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(30);
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting");
        glib::MainContext::default().iteration(true);
    }
}

#[track_caller]
fn next<T>(receiver: &Receiver<T>) -> T {
    wait_for(|| receiver.try_recv().ok())
}

#[track_caller]
fn tool(tab: &Tab, name: &str) -> Arc<Tool> {
    wait_for(|| {
        tab.summary()
            .tools()
            .find(|tool| tool.definition.name == name)
            .cloned()
    })
}

fn call(tab: &Tab, tool: &Tool, input: serde_json::Value) -> Receiver<Outcome> {
    let (sender, outcomes) = mpsc::channel();
    tab.call(CallId::next(), tool, input.to_string(), move |outcome| {
        drop(sender.send(outcome))
    });
    outcomes
}

#[track_caller]
fn run(tab: &Tab, code: &str) -> serde_json::Value {
    next(&call(tab, &tool(tab, "run"), json!({ "code": code }))).output_value()
}

struct Browser {
    engine: Engine,
    stage: Stage,
    popups: Rc<RefCell<Vec<Tab>>>,
}

impl Browser {
    fn open(&self, file: &str) -> Tab {
        let popups = self.popups.clone();
        let listener = move |_, event| {
            if let TabEvent::Opened(popup) = event {
                popups.borrow_mut().push(popup);
            }
        };
        let tab = Tab::open(TabId::next(), &self.engine, &self.stage, listener).unwrap();
        tab.load(&format!("wrybill://test/{file}").parse().unwrap());
        wait_for(|| (tab.has_tool("run", None) && tab.is_ready()).then_some(()));
        tab
    }
}

fn tools_and_errors_say_where_they_come_from(browser: &Browser) {
    let tab = browser.open("tools.html");
    let (url, path) = ("wrybill://test/tools.js".into(), "form#order".into());
    assert_eq!(
        tool(&tab, "fails").provenance,
        Provenance::Script {
            url,
            line: 2,
            column: 37
        }
    );
    assert_eq!(tool(&tab, "order").provenance, Provenance::Form { path });
    run(
        &tab,
        "document.querySelector('p').attachShadow({ mode: 'closed' }).innerHTML =
        '<div><form toolname=deep tooldescription=T>'",
    );
    let path = "body > main > p >>> div > form".into();
    assert_eq!(tool(&tab, "deep").provenance, Provenance::Form { path });

    let stack = next(&call(&tab, &tool(&tab, "fails"), json!({})))
        .stack
        .unwrap();
    assert!(
        stack.starts_with("fail@wrybill://test/tools.js:1:") && stack.lines().count() == 1,
        "{stack}"
    );
}

fn the_list_empties_and_returns_with_the_page(browser: &Browser) {
    let tab = browser.open("tools.html");
    let old = tool(&tab, "run");
    next(&call(&tab, &tool(&tab, "once"), json!({})));
    for away in ["about:blank", "wrybill://test/missing"] {
        tab.load(&away.parse().unwrap());
        wait_for(|| (tab.is_ready() && tab.summary().tools().next().is_none()).then_some(()));
        assert_eq!(next(&call(&tab, &old, json!({}))).status, Status::Failed);
        tab.go_back();
        assert_eq!(run(&tab, "1 + 1"), 2);
    }
    let events = tab.tool_events(0);
    let changes = |name| {
        events
            .iter()
            .filter(move |event| event.name == name)
            .map(|event| event.change)
    };
    let (added, lost) = (Change::Registered, Change::Lost);
    assert_eq!(
        Vec::from_iter(changes("run")),
        [added, lost, added, lost, added]
    );
    assert_eq!(
        Vec::from_iter(changes("once").take(2)),
        [added, Change::Unregistered]
    );
    assert_eq!(tab.tool_events(events[2].number), events[3..]);
}

fn a_highlight_passes_and_leaves_the_form_alone(browser: &Browser) {
    let tab = browser.open("tools.html");
    let before = run(&tab, "order.outerHTML");
    tab.highlight(&tool(&tab, "order"));
    let outline = "getComputedStyle(order).outlineStyle";
    assert_eq!(run(&tab, outline), "solid");
    wait_for(|| (run(&tab, outline) == "none").then_some(()));
    assert_eq!(run(&tab, "order.outerHTML"), before);
}

fn a_waiting_form_has_a_second_outcome(browser: &Browser) {
    let tab = browser.open("tools.html");
    for (action, status, output) in [
        (
            "order.note.value += '!'; order.querySelector('button').click()",
            Status::Completed,
            Some("hi!"),
        ),
        ("order.reset()", Status::Cancelled, None),
        ("location = 'plain.html'", Status::Cancelled, None),
    ] {
        let outcomes = call(&tab, &tool(&tab, "order"), json!({ "note": "hi" }));
        assert_eq!(next(&outcomes).status, Status::AwaitingUser);
        run(&tab, action);
        let last = next(&outcomes);
        assert_eq!(
            (last.status, last.output.as_deref()),
            (status, output),
            "{action}"
        );
        assert_eq!(outcomes.try_recv(), Err(mpsc::TryRecvError::Disconnected));
    }
}

fn cancelling_aborts_the_signal_and_leaving_ends_the_call(browser: &Browser) {
    let tab = browser.open("tools.html");
    run(
        &tab,
        "tool('stuck', (_, { signal }) => new Promise(() => (signal.onabort = () => (name += 'x'))))",
    );
    let (stuck, id) = (tool(&tab, "stuck"), CallId::next());
    tab.call(id, &stuck, "{}".into(), |outcome| panic!("{outcome:?}"));
    tab.cancel(id);
    assert_eq!(run(&tab, "window.name"), "x");
    let outcomes = call(&tab, &stuck, json!({}));
    tab.load(&"wrybill://test/plain.html".parse().unwrap());
    let last = next(&outcomes);
    assert!(last.status == Status::Unknown && last.error.unwrap().contains("navigated"));
}

fn a_plain_form_is_filled_without_its_secrets_and_unknown_to_the_page(browser: &Browser) {
    let tab = browser.open("plain.html");
    let (sender, forms) = mpsc::channel();
    tab.plain_forms(move |forms| sender.send(forms).unwrap());
    let [form] = <[_; 1]>::try_from(next(&forms)).unwrap();
    let schema = form.definition.input_schema.as_ref().unwrap();
    assert_eq!(
        Vec::from_iter(schema["properties"].as_object().unwrap().keys()),
        ["email", "plan"]
    );
    let listed = "document.modelContext.getTools().then((tools) => tools.map(({ name }) => name))";
    assert_eq!(run(&tab, listed), json!(["fails", "once", "run"]));

    let fill = |input| next(&call(&tab, &form, input)).status;
    assert_eq!(
        fill(json!({ "email": "other", "a": "secret" })),
        Status::Invalid
    );
    assert_eq!(fill(json!({ "plan": "paid" })), Status::AwaitingUser);
    let values = "[location.search, ...new FormData(document.forms[0]).values()].slice(0, 4)";
    assert_eq!(run(&tab, values), json!(["", "", "paid", ""]));
}

fn a_popup_and_its_frames_belong_to_its_own_tab(browser: &Browser) {
    let opener = browser.open("tools.html");
    run(
        &opener,
        "window.name = 'opener'; void open('plain.html', 'popup')",
    );
    let popup = wait_for(|| browser.popups.borrow_mut().pop());
    let add_frame = "document.body.insertAdjacentHTML('beforeend', '<iframe sandbox=allow-scripts \
        allow=tools src=tools.html></iframe>'), window.name";
    for (tab, name) in [(&popup, "popup"), (&opener, "opener")] {
        assert_eq!(run(tab, add_frame), name);
        wait_for(|| tab.summary().frames.get(1)?.tools.first().cloned());
    }
    assert_eq!(
        [&opener, &popup].map(|tab| tab.summary().frames.len()),
        [2, 2]
    );
    drop(opener);
    popup.load(&"wrybill://test/tools.html".parse().unwrap());
    wait_for(|| {
        popup
            .summary()
            .top()?
            .url
            .ends_with("tools.html")
            .then_some(())
    });
    assert_eq!(run(&popup, "1 + 1"), 2);
}

fn main() {
    let options = Options {
        storage: None,
        sandbox: true,
        headless: true,
        webmcp: true,
        sites: page,
        warden: None,
    };
    let _environment = Environment::prepare(&options).unwrap();
    let (window, stage) = (gtk::Window::new(gtk::WindowType::Toplevel), Stage::new());
    window.add(&stage);
    window.show_all();
    // Lets `wait_for` see its deadline.
    glib::timeout_add_local(Duration::from_secs(1), || glib::ControlFlow::Continue);
    let browser = Browser {
        engine: Engine::new(&options),
        stage,
        popups: Rc::default(),
    };
    for test in [
        tools_and_errors_say_where_they_come_from,
        the_list_empties_and_returns_with_the_page,
        a_highlight_passes_and_leaves_the_form_alone,
        a_waiting_form_has_a_second_outcome,
        cancelling_aborts_the_signal_and_leaving_ends_the_call,
        a_plain_form_is_filled_without_its_secrets_and_unknown_to_the_page,
        a_popup_and_its_frames_belong_to_its_own_tab,
    ] {
        test(&browser);
    }
}
