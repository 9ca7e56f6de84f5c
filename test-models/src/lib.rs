//! Scripted model servers for tests. They run on plain threads and listen on loopback.
//!
//! One server speaks every [`Wire`], chosen by the request's path, and answers 400 to what that
//! provider is known to refuse.
//!
//! ```
//! use serde_json::json;
//! use test_models::{ModelServer, Reply};
//!
//! let server = ModelServer::script([
//!     Reply::call("search_products", json!({ "query": "hat" })),
//!     Reply::text("I found a hat."),
//! ]);
//! let arguments = ["--model", "openai:scripted", "--base-url", &server.base_url()];
//! assert!(server.requests().is_empty());
//! ```

mod http;
mod reply;
mod request;
mod server;
mod wire;

pub use reply::{Hold, Reply};
pub use request::{Message, Request, Tool};
pub use server::{ModelServer, Settings};
pub use wire::Wire;
