//! The kiosk: one site and an assistant, full screen, for one visitor after another.

mod allowlist;
mod assistant;
mod budget;
pub mod bundle;
mod file;
mod folder;
mod idle;
mod pin;
mod screen;
mod visit;
mod warden;
mod watchdog;
mod window;

use std::io::Write;

use crate::platform;
pub use file::Kiosk;
pub use window::Window;

/// One line for the operator, on standard error.
fn log(text: &str) {
    // A kiosk goes on without its log.
    let _ = writeln!(
        platform::stderr(),
        "wrybill: {}",
        agent::text::one_line(text, 500)
    );
}
