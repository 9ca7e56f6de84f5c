//! Big pages work, and a page past a limit is refused without harm to the rest.

use serde_json::{Value, json};
use webmcp::limits;

use crate::support::{Desktop, Site, wrybill};

/// Runs the body of an asynchronous function in a page, where `attempt` gives "ok" or the refusal.
fn evaluate(body: &str) -> Value {
    let site = Site::new(&format!(
        "<script>
         const mc = document.modelContext;
         const attempt = (promise) => promise.then(() => 'ok', (error) => `${{error.name}}: ${{error.message}}`);
         (async () => {{ {body} }})().then(report, (error) => report(`${{error}}`));
         </script>"
    ));
    let _browser = wrybill(&["--headless", &site.url()]).start();
    site.report()
}

#[track_caller]
fn assert_refused(answer: &Value, cause: &str) {
    let text = answer.as_str().unwrap_or_default();
    assert!(
        text.starts_with("QuotaExceededError") && text.contains(cause),
        "{answer}"
    );
}

#[test]
fn a_document_can_have_many_tools_and_no_more() {
    let most = limits::TOOLS_PER_DOCUMENT;
    let seen = evaluate(&format!(
        "const inputSchema = {{ type: 'object', properties: {{ q: {{ type: 'string' }} }} }};
         await Promise.all(Array.from({{ length: {most} }}, (_, n) => tool(`t${{n}}`, () => n, {{ inputSchema }})));
         const tools = await mc.getTools();
         return [tools.length, await mc.executeTool(tools.at(-1)), await attempt(tool('more', () => {{}}))];"
    ));
    assert_eq!([&seen[0], &seen[1]], [&json!(most), &json!("9999")]);
    assert_refused(&seen[2], &format!("{most} tools"));
}

#[test]
fn a_result_can_be_100_megabytes_and_a_longer_one_fails() {
    let site = Site::new("<script>tool('t', ({ length }) => 'x'.repeat(length))</script>");
    let call = |length: usize| {
        wrybill(&[
            "call",
            &site.url(),
            "t",
            &json!({ "length": length }).to_string(),
        ])
        .run()
    };
    assert_eq!(call(100_000_000).stdout.trim_end().len(), 100_000_000);
    call(limits::MESSAGE_LENGTH + 1).assert_fails(1, "MiB");
}

#[test]
fn a_page_can_pass_10_megabytes_to_its_own_tool_and_back() {
    let seen = evaluate(
        "await tool('t', ({ text }) => text);
         const text = 'é\"'.padEnd(1000).repeat(1e4);
         return (await mc.executeTool((await mc.getTools())[0], { text })) === text;",
    );
    assert_eq!(seen, true);
}

#[test]
fn a_definition_past_a_limit_is_refused_and_the_next_one_works() {
    let seen = evaluate(&format!(
        "const nest = (depth) => {{ let schema = {{}}; while (--depth) schema = {{ not: schema }}; return schema }};
         return Promise.all([
           {{ inputSchema: nest({depth} + 1) }},
           {{ outputSchema: nest(2000) }},
           {{ description: 'x'.repeat({bytes} + 1) }},
           {{ inputSchema: nest({depth}), description: 'x'.repeat(1e6) }},
         ].map((members) => attempt(tool('t', () => {{}}, members))));",
        depth = limits::SCHEMA_DEPTH,
        bytes = limits::DEFINITION_BYTES,
    ));
    assert_refused(&seen[0], "levels");
    assert_refused(&seen[1], "levels");
    assert_refused(&seen[2], "MiB");
    assert_eq!(seen[3], "ok");
}

fn flood() -> Site {
    Site::new(&format!(
        "<script>(async () => {{
           for (let told; ; ) {{
             const requests = Array.from({{ length: {} + 1 }}, () => document.modelContext.getTools());
             await requests.at(-1).catch((error) => (told ??= report(`${{error.name}}: ${{error.message}}`)));
             await Promise.allSettled(requests);
           }}
         }})()</script>",
        limits::BACKLOG
    ))
}

#[test]
fn a_flood_is_refused_while_another_tab_carries_on() {
    let flood = flood();
    let calm = Site::new(
        "<script>(async () => {
           while (!(await fetch('/go')).ok);
           await tool('t', ({ n }) => n + 1);
           const [found] = await document.modelContext.getTools();
           let n = 0;
           while (n < 20) n = +(await document.modelContext.executeTool(found, { n }));
           report(n);
         })()</script>",
    );
    let _browser = wrybill(&["--headless", &flood.url(), &calm.url()]).start();
    assert_refused(&flood.report(), "too quickly");
    calm.serve("/go", crate::support::Page::html(""));
    assert_eq!(calm.report(), 20);
}

#[test]
fn a_flood_leaves_the_window_working() {
    let (flood, calm, desktop) = (flood(), Site::new(""), Desktop::new());
    let _browser = desktop.open(wrybill(&[&flood.url()]), "http");
    assert_refused(&flood.report(), "too quickly");
    desktop.press("ctrl+t");
    desktop.window("New tab");
    desktop.go_to(&calm.titled("Calm", ""));
    desktop.window("Calm");
}
