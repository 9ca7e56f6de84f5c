//! Web views with WebMCP: the injected page runtime, and the bridge from each frame to a
//! [`webmcp::Page`]. This crate knows neither egui nor models.
//!
//! Everything that touches WebKitGTK is in `platform`.

mod bridge;
mod file_name;
mod platform;
mod request;
mod runtime;
mod tab;
mod warden;

use std::path::PathBuf;
use std::rc::Rc;

pub use platform::{
    Download, DownloadState, Edit, Engine, Environment, Facts, Favicon, MOST_MATCHES, SiteData,
    Stage, View,
};
pub use request::{Input, Permission, Prompt, Question, Request, Target};
pub use tab::{Failure, Tab, TabEvent};
pub use warden::Warden;

#[derive(Clone, Debug)]
pub struct Options {
    /// Where cookies and site data are kept. With `None`, nothing is written to disk.
    pub storage: Option<Storage>,
    pub sandbox: bool,
    /// Nobody is watching: pages get a private display.
    pub headless: bool,
    /// Whether pages get WebMCP. Off, it gives the baseline for measuring the runtime's cost.
    pub webmcp: bool,
    /// Finds a file of a built-in site by host and path.
    pub sites: fn(host: &str, path: &str) -> Option<&'static [u8]>,
    pub warden: Option<Rc<dyn Warden>>,
}

#[derive(Clone, Debug)]
pub struct Storage {
    pub data: PathBuf,
    pub cache: PathBuf,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "the sandbox for web pages cannot start: {0}. Fix that, or run without it using --no-sandbox"
    )]
    Sandbox(String),
    #[error("cannot start Xvfb, which provides the display for headless runs: {0}")]
    PrivateDisplay(std::io::Error),
    #[error("cannot open a display. Set DISPLAY or WAYLAND_DISPLAY, or use --headless")]
    NoDisplay,
    #[error("cannot create a web view: {0}")]
    View(#[from] wry::Error),
}
