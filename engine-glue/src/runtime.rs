//! The two scripts that every frame gets. Each folder's files share one function scope.

use webmcp::limits;
use webmcp::protocol::REMOVED_API;

/// The name of the relay's isolated world, and of the message handler that exists only there.
pub const WORLD: &str = "wrybill";

/// Evaluated in that world, gives the token of the document there.
pub const TOKEN_EXPRESSION: &str = r#"String(window[Symbol.for("relay")]?.token)"#;

macro_rules! script {
    ($folder:literal: $($file:literal)*) => {
        concat!(
            include_str!(concat!("../runtime/", $folder, "/connect.js")),
            "connect((port, carrier) => {\n",
            include_str!("../runtime/shared.js"),
            $(include_str!(concat!("../runtime/", $folder, "/", $file, ".js")),)*
            "});\n",
        )
    };
}

/// Runs in the page's own world, and provides the objects that the page sees.
pub fn page_script() -> String {
    let body = script!("page":
        "builtins" "webidl" "port" "tool" "executions" "requests" "model-context"
        "submit-event" "dom-hooks"
    );
    format!("(() => {{\n\"use strict\";\n{body}}})();")
}

/// Runs in the isolated world.
pub fn relay_script() -> String {
    let body = script!("relay":
        "dom" "jobs" "bridge" "port" "frames" "watcher" "styles" "form-schema" "form-fill"
        "form-tools" "plain-forms" "form-facts" "form-call" "content" "inspect" "main"
    );
    let limits = serde_json::json!({
        "messageLength": limits::MESSAGE_LENGTH,
        "backlog": limits::BACKLOG,
        "holdSeconds": limits::HOLD_SECONDS,
    });
    let constants = format!("const LIMITS = {limits}, REMOVED_API = {REMOVED_API:?};");
    format!("(() => {{\n\"use strict\";\n{constants}\n{body}}})();")
}
