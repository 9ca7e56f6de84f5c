//! The two scripts that every frame gets. Each is one function, whose `core` is an inner one that
//! runs only when the frame wakes.

use webmcp::limits;
use webmcp::protocol::REMOVED_API;

/// The name of the relay's isolated world, and of the message handler that exists only there.
pub const WORLD: &str = "wrybill";

/// Evaluated in that world, gives the token of the document there.
pub const TOKEN_EXPRESSION: &str = r#"String(window[Symbol.for("relay")]?.token)"#;

macro_rules! files {
    ($folder:literal: $($file:literal)*) => {
        concat!($(include_str!(concat!("../runtime/", $folder, $file, ".js")),)*)
    };
}

/// Runs in the page's own world, and provides the objects that the page sees.
pub fn page_script() -> String {
    join(
        files!("page/": "guard"),
        files!("page/surface/":
            "builtins" "webidl" "tool" "model-context" "submit-event" "dom-hooks" "connect"
        ),
        files!("page/core/":
            "port" "arguments" "executions" "requests" "submissions" "shadow-roots" "main"
        ),
    )
}

/// Runs in the isolated world.
pub fn relay_script() -> String {
    let limits = serde_json::json!({
        "messageLength": limits::MESSAGE_LENGTH,
        "backlog": limits::BACKLOG,
        "holdSeconds": limits::HOLD_SECONDS,
    });
    let core = files!("relay/core/":
        "dom" "jobs" "bridge" "port" "frames" "watcher" "styles" "foreign-styles"
        "form-schema" "form-fill"
        "form-tools" "plain-forms" "form-facts" "form-call" "content" "inspect" "main"
    );
    join(
        files!("relay/": "guard"),
        files!("relay/": "sentry"),
        &format!("const LIMITS = {limits}, REMOVED_API = {REMOVED_API:?};\n{core}"),
    )
}

fn join(guard: &str, start: &str, core: &str) -> String {
    let shared = files!("": "shared");
    format!(
        "(() => {{\n\"use strict\";\n{guard}if (isRerun) return;\n{shared}{start}\
         function startCore(offer) {{\n{core}return CORE;\n}}\n}})();"
    )
}
