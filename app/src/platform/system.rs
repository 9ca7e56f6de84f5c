//! Signals and file permissions.

use std::fs::{DirBuilder, OpenOptions};
use std::future::pending;
use std::io;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::Path;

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
