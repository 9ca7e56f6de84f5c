//! Documents that the conformance suite cannot visit, and why a page has no tools.

use std::fs;

use serde_json::json;
use tempfile::TempDir;
use webmcp::Blocked;

use crate::support::{Page, Site, wrybill};

const SURFACE: &str = "[typeof document.modelContext, typeof ModelContext, typeof Tool,
    typeof SubmitEvent.prototype.respondWith, CSS.supports('selector(:tool-form-active)')]";

fn without_api() -> serde_json::Value {
    json!(["undefined", "undefined", "undefined", "function", true])
}

#[test]
fn an_insecure_page_and_the_frames_in_it_have_no_api() {
    let probe =
        format!("<script>report({SURFACE})</script><form toolname=f tooldescription=F></form>");
    let frame = Site::new(&probe);
    let site = Site::new(&format!(
        "{probe}<iframe allow=tools src={}></iframe>",
        frame.url()
    ));
    // The same loopback server, under an address that is not on the list of trustworthy ones.
    let url = site.url().replace("127.0.0.1", "[::ffff:127.0.0.1]");
    let run = wrybill(&["tools", &url]).env("http_proxy", "").run();
    assert_eq!(
        [site.report(), frame.report()],
        [without_api(), without_api()]
    );
    assert_eq!(run.stdout, "");
    assert!(run.stderr.contains("not a secure context"), "{run:?}");
}

#[test]
fn a_data_url_has_no_api() {
    let site = Site::new("");
    let url = format!(
        "data:text/html,<form toolname=f tooldescription=F></form><script>fetch('{}report', \
         {{ method: 'POST', body: JSON.stringify({SURFACE}) }})</script>",
        site.url()
    );
    let run = wrybill(&["tools", &url]).run();
    assert_eq!(site.report(), without_api());
    assert_eq!(run.stdout, "");
}

#[test]
fn a_blank_tab_is_not_a_secure_context() {
    let run = wrybill(&["tools", "about:blank"]).run();
    assert!(run.stderr.contains("not a secure context"), "{run:?}");
}

#[test]
fn a_file_shares_tools_with_its_own_frames_but_not_with_a_sandbox() {
    let folder = TempDir::new().unwrap();
    let register = |name: &str| {
        format!(
            "<script>document.modelContext.registerTool({{ name: '{name}', description: 'T', \
             execute() {{}} }})</script>"
        )
    };
    fs::write(folder.path().join("boxed.html"), register("boxed")).unwrap();
    let page = format!(
        "{}<iframe srcdoc=\"{}\"></iframe>
         <iframe sandbox=allow-scripts allow=tools src=boxed.html></iframe>",
        register("outer"),
        register("inner"),
    );
    let file = folder.path().join("page.html");
    fs::write(&file, page).unwrap();
    let tools = wrybill(&["tools"]).arg(&file).json();
    let origins = tools.as_array().unwrap().iter();
    assert_eq!(
        Vec::from_iter(origins.map(|tool| json!([tool["name"], tool["origin"]]))),
        [
            json!(["boxed", "null"]),
            json!(["inner", "file://"]),
            json!(["outer", "file://"])
        ]
    );
}

#[test]
fn a_cached_page_returns_with_its_tools_and_its_call() {
    let site = Site::new(
        r#"<iframe src=/frame></iframe><script>
        const mc = document.modelContext;
        const names = async () => (await mc.getTools()).map(({ name }) => name);
        const back = new Promise((resolve) => (onpageshow = (event) => event.persisted && resolve()));
        onload = async () => {
          await tool("slow", () => (setTimeout(() => (location = "/away")), back.then(() => "resumed")));
          const before = await names();
          let changes = 0;
          mc.ontoolchange = () => changes++;
          const result = await mc.executeTool((await mc.getTools()).at(-1));
          const framed = await mc.executeTool((await mc.getTools())[0]);
          report({ before, result, framed, after: await names(), changes });
        };
        </script>"#,
    );
    site.serve(
        "/frame",
        Page::html("<script>tool('framed', () => 'here')</script>"),
    );
    let away = "<script>onload = async () => {
        await report((await document.modelContext.getTools()).length);
        history.back();
    }</script>";
    site.serve("/away", Page::html(away));
    let _browser = wrybill(&["--headless", &site.url()]).start();
    assert_eq!(site.report(), 0);
    let names = ["framed", "slow"];
    assert_eq!(
        site.report(),
        json!({ "before": names, "result": "resumed", "framed": "here", "after": names, "changes": 0 })
    );
}

#[test]
fn a_frame_may_first_use_the_api_as_its_page_leaves_or_returns() {
    for event in ["pagehide", "pageshow"] {
        let site = Site::new(
            "<iframe src=/open></iframe><iframe src=/closed></iframe>
             <script>onload = () => setTimeout(() => (location = '/away'))</script>",
        );
        site.serve(
            "/away",
            Page::html("<script>onload = () => setTimeout(() => history.back())</script>"),
        );
        let script = format!(
            "<script>on{event} = async ({{ persisted }}) => {{
               if (!persisted) return;
               const answer = await document['model' + 'Context'].getTools().catch((it) => it.name);
               parent.answers = {{ ...parent.answers, [location.pathname]: answer }};
               if (Object.keys(parent.answers).length === 2) parent.eval('report(answers)');
             }}</script>"
        );
        let frame = Page::raw("text/html", script);
        site.serve("/open", frame.clone());
        site.serve("/closed", frame.header("Permissions-Policy", "tools=()"));
        let _browser = wrybill(&["--headless", &site.url()]).start();
        let wanted = json!({ "/open": [], "/closed": "NotAllowedError" });
        assert_eq!(site.report(), wanted, "{event}");
    }
}

#[test]
fn frames_that_vanish_or_run_no_script_do_not_hold_up_the_page() {
    let frame = Site::new("<script>parent.postMessage(0, '*')</script>");
    let site = Site::new(&format!(
        r#"<iframe sandbox src={url}></iframe><iframe sandbox srcdoc=Hello></iframe><script>
        tool("t", () => {{}});
        const frames = Array.from({{ length: 20 }}, () => Object.assign(document.createElement("iframe"), {{ src: "{url}" }}));
        document.body.append(...frames);
        onmessage = () => frames.forEach((frame) => frame.remove());
        </script>"#,
        url = frame.url()
    ));
    let run = wrybill(&["tools", &site.url()]).run();
    assert!(
        run.stdout.starts_with('t') && !run.stderr.contains("ready"),
        "{run:?}"
    );
}

#[test]
fn a_page_that_misses_the_api_is_told_why() {
    for (page, cause) in [
        ("<script>navigator.modelContext?.registerTool({})</script>", "navigator.modelContext"),
        ("<script>if ('modelContext' in navigator) tool('t', () => {})</script>", "navigator.modelContext"),
        (
            "<script>Object.defineProperty(document, 'modelContext', { value: { registerTool() {} } });
             tool('t', () => {})</script>",
            "replaced document.modelContext",
        ),
        ("<script src=/old.js></script>", "navigator.modelContext"),
        ("<form toolname=t></form>", "tooldescription"),
        ("<script>tool('a b', () => {})</script>", "\"a b\" was refused"),
        ("<script>document.domain = location.hostname</script>", "document.domain"),
    ] {
        let site = Site::new(page);
        site.serve("/old.js", Page::raw("text/javascript", r#"if("modelContext"in navigator);"#));
        let framed = site.serve("/framed", Page::html("<iframe src=/></iframe>"));
        for url in [site.url(), framed] {
            let run = wrybill(&["tools", &url]).run();
            assert!(run.stdout.is_empty() && run.stderr.contains(cause), "{run:?}");
        }
    }
}

#[test]
fn a_page_that_is_busy_after_loading_is_not_taken_for_quiet() {
    let site = Site::new(
        "<script>onload = () => setTimeout(() => {
           for (const end = Date.now() + 1500; Date.now() < end; );
           tool('late', () => {});
         })</script>",
    );
    assert_eq!(wrybill(&["tools", &site.url()]).json()[0]["name"], "late");
}

#[test]
fn a_form_in_a_declarative_shadow_root_is_found_unasked() {
    let form = "<form toolname=inner tooldescription=Inner></form>";
    let site = Site::new(&format!(
        "<p><TEMPLATE ShadowRootMode=open>{form}</TEMPLATE></p>"
    ));
    assert_eq!(wrybill(&["tools", &site.url()]).json()[0]["name"], "inner");
}

#[test]
fn a_page_is_not_ready_between_the_fetches_of_its_modules() {
    let site = Site::new("<iframe src=/frame></iframe><script type=module src=/0.js></script>");
    for link in 0..200 {
        site.serve(
            &format!("/{link}.js"),
            Page::raw("text/javascript", format!("import './{}.js'", link + 1)),
        );
    }
    site.serve(
        "/200.js",
        Page::raw("text/javascript", "tool('last', () => {})"),
    );
    site.serve(
        "/frame",
        Page::html("<script>tool('first', () => {})</script>"),
    );
    let tools = wrybill(&["tools", &site.url()]).json();
    assert_eq!([&tools[0]["name"], &tools[1]["name"]], ["first", "last"]);
}

#[test]
fn frames_that_never_use_the_api_are_each_given_a_reason() {
    let other = Site::new("");
    let plain = |html: &str| Page::raw("text/html", html);
    other.serve("/", plain(""));
    let header = plain("").header("Permissions-Policy", "tools=()");
    let nested = format!("<iframe allow=tools src={}></iframe>", other.url());
    let site = Site::new(&format!(
        "<iframe src={}></iframe><iframe allow=tools src={}></iframe>",
        other.serve("/nesting", plain(&nested)),
        other.serve("/header", header),
    ));
    let run = wrybill(&["tools", &site.url()]).run();
    for reason in [
        Blocked::NeedsAllow,
        Blocked::ParentBlocked,
        Blocked::OwnHeader,
    ] {
        assert!(run.stderr.contains(&reason.to_string()), "{run:?}");
    }
}

#[test]
fn a_form_that_no_source_mentions_is_found_in_the_page_and_in_a_frame() {
    let page = "<script>onload = () => setTimeout(async () => {
        const form = document.body.appendChild(document.createElement('form'));
        for (const pair of await (await fetch('/form.json')).json()) form.setAttribute(...pair);
        form.onsubmit = (event) => (event.preventDefault(), event.respondWith('found'));
    }, 50)</script>";
    let site = Site::new("");
    site.serve("/", Page::raw("text/html", page));
    let form = r#"[["toolname", "t"], ["tooldescription", "T"], ["toolautosubmit", ""]]"#;
    site.serve("/form.json", Page::raw("application/json", form));
    let outer = Site::new(&format!("<iframe allow=tools src={}></iframe>", site.url()));
    for url in [site.url(), outer.url()] {
        assert_eq!(wrybill(&["call", &url, "t"]).json()["output"], "found");
    }
}
