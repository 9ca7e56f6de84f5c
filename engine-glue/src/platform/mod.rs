//! The engine on Linux: WebKitGTK. A port to another system provides these same names.

#[cfg(not(target_os = "linux"))]
compile_error!("Wrybill supports Linux only");

mod engine;
mod environment;
mod posts;
mod private_display;
mod sandbox;
mod signals;
mod switchboard;
mod view;

pub use engine::{Engine, Stage};
pub use environment::Environment;
pub use posts::Reply;
pub use view::{View, ViewEvent};
