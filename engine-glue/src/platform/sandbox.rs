//! Checks that WebKit's sandbox can start. WebKit itself would abort, or go on without one.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::Error;

/// WebKit is built with these paths.
const BUBBLEWRAP: &str = "/usr/bin/bwrap";
const BUS_PROXY: &str = "/usr/bin/xdg-dbus-proxy";

pub fn check() -> Result<(), Error> {
    for (program, package) in [(BUBBLEWRAP, "bubblewrap"), (BUS_PROXY, "xdg-dbus-proxy")] {
        if !Path::new(program).exists() {
            return Err(Error::Sandbox(format!("{package} is not installed")));
        }
    }
    let trial = Command::new(BUBBLEWRAP)
        .args([
            "--unshare-pid",
            "--unshare-net",
            "--ro-bind",
            "/",
            "/",
            "--proc",
            "/proc",
            "true",
        ])
        .stdin(Stdio::null())
        .output()
        .map_err(|error| Error::Sandbox(format!("{BUBBLEWRAP}: {error}")))?;
    if trial.status.success() {
        return Ok(());
    }
    let complaint = String::from_utf8_lossy(&trial.stderr);
    let mut cause = match complaint.lines().next() {
        Some(line) => line.trim_end_matches('.').to_owned(),
        None => format!("{BUBBLEWRAP} ended with {}", trial.status),
    };
    let restriction =
        std::fs::read_to_string("/proc/sys/kernel/apparmor_restrict_unprivileged_userns");
    if restriction.is_ok_and(|value| value.trim() == "1") {
        cause += " (AppArmor restricts user namespaces on this system)";
    }
    Err(Error::Sandbox(cause))
}
