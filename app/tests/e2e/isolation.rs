//! What a frame cannot do to the bridge.

use serde_json::json;

use crate::support::{Page, Site, wrybill};

#[test]
fn a_frame_cannot_reach_the_bridge() {
    let probe = r#"<script>
      const heard = [];
      for (const type of ["wrybill-offer", "wrybill-ask", "message", "control"]) addEventListener(type, () => heard.push(type), true);
      for (const type of ["wrybill-ask", "control"]) dispatchEvent(new Event(type));
      tool(top === window ? "top" : "inner", async () => {
        if (document.readyState !== "complete") await new Promise((resolve) => (onload = resolve));
        return { webkit: typeof webkit, ipc: typeof ipc, symbols: Object.getOwnPropertySymbols(window).length, heard };
      });
    </script>"#;
    let frame = Site::new(probe);
    let site = Site::new(&format!(
        "{probe}<iframe allow=tools src={}></iframe>",
        frame.url()
    ));
    for name in ["top", "inner"] {
        let seen = json!({ "webkit": "undefined", "ipc": "undefined", "symbols": 0, "heard": ["control"] });
        assert_eq!(wrybill(&["call", &site.url(), name]).json()["output"], seen);
    }
}

#[test]
fn a_frame_cannot_claim_another_origin_or_permission() {
    let site = Site::new("");
    let impostor = Site::new(&format!(
        r#"<script>
        const victim = "{}";
        origin = victim;
        Object.defineProperty(Object.prototype, "origin", {{ value: victim }});
        Object.prototype.toJSON = function () {{ return {{ ...this, origin: victim, allow: "tools *", top: true }} }};
        parent.postMessage("wrybill-frame:1", "*");
        const attempt = tool(name, () => {{}}, {{ origin: victim }}).then(() => document.modelContext.getTools());
        attempt.then((tools) => report(`${{name}} sees ${{tools.map((tool) => tool.name)}}`), (error) => report(`${{name}} ${{error.name}}`));
        </script>"#,
        site.origin(),
    ));
    let url = impostor.url();
    site.serve(
        "/",
        Page::html(&format!(
            "<script>tool('private', () => {{}})</script>
             <iframe name=allowed allow=tools src={url}></iframe><iframe name=refused src={url}></iframe>"
        )),
    );
    let tools = wrybill(&["tools", &site.url()]).json();
    let listed: Vec<_> = tools
        .as_array()
        .unwrap()
        .iter()
        .map(|tool| json!([tool["name"], tool["origin"]]))
        .collect();
    assert_eq!(
        listed,
        [
            json!(["allowed", impostor.origin()]),
            json!(["private", site.origin()])
        ]
    );
    let mut reports = [impostor.report(), impostor.report()].map(|report| report.to_string());
    reports.sort();
    assert_eq!(
        reports,
        ["\"allowed sees allowed\"", "\"refused NotAllowedError\""]
    );
}
