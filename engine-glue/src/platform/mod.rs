//! The engine on Linux: WebKitGTK. A port to another system provides these same names.

#[cfg(not(target_os = "linux"))]
compile_error!("Wrybill supports Linux only");

mod confinement;
mod download;
mod engine;
mod environment;
mod features;
mod leaks;
mod overtaking;
mod posts;
mod private_display;
mod requests;
mod sandbox;
mod signals;
mod switchboard;
mod view;
mod wipe;

pub use download::{Download, DownloadState};
pub use engine::{Engine, SiteData, Stage};
pub use environment::Environment;
pub use features::{Edit, Facts, Favicon, MOST_MATCHES};
pub use posts::Reply;
pub use view::{View, ViewEvent};
