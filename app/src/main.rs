//! The `wrybill` binary: the window, the command line and the profile.

mod address;
mod cli;
mod files;
mod kiosk;
mod mcp;
mod platform;
mod profile;
mod shell;
mod sites;
mod tabs;
mod window;

use std::process::ExitCode;

fn main() -> ExitCode {
    cli::run()
}
