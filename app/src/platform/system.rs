//! Signals, standard error and file permissions.

use std::fs::{DirBuilder, File, OpenOptions};
use std::future::pending;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::Path;
use std::sync::OnceLock;

use tokio::signal::unix::{SignalKind, signal};

/// Waits until the process is asked to stop, and gives the signal's number.
pub async fn stop_signal() -> u8 {
    let arrival = async |kind: SignalKind| {
        match signal(kind) {
            Ok(mut signal) => drop(signal.recv().await),
            Err(_) => pending().await,
        }
        kind.as_raw_value() as u8
    };
    tokio::select! {
        number = arrival(SignalKind::interrupt()) => number,
        number = arrival(SignalKind::terminate()) => number,
    }
}

static REAL_STDERR: OnceLock<File> = OnceLock::new();

/// WebKit's processes and GLib write warnings to the standard error that they inherit. This keeps
/// them out of a command's messages, unless `WRYBILL_ENGINE_LOG` is set.
pub fn silence_engine() -> io::Result<()> {
    if std::env::var_os("WRYBILL_ENGINE_LOG").is_none()
        && REAL_STDERR
            .set(io::stderr().as_fd().try_clone_to_owned()?.into())
            .is_ok()
    {
        rustix::stdio::dup2_stderr(OpenOptions::new().write(true).open("/dev/null")?)?;
        std::panic::set_hook(Box::new(|panic| {
            drop(writeln!(stderr(), "wrybill {panic}"))
        }));
    }
    Ok(())
}

/// Where our own messages go. `eprintln!` may reach nobody.
pub fn stderr() -> Box<dyn Write> {
    match REAL_STDERR.get() {
        Some(file) => Box::new(file),
        None => Box::new(io::stderr()),
    }
}

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Leaves an existing file as it is.
pub fn create_private_file(path: &Path) -> io::Result<()> {
    match OpenOptions::new()
        .write(true)
        .create_new(true)
        .mode(0o600)
        .open(path)
    {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}
