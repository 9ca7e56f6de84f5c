//! The processes that this one has started.

use std::fs;

use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};

/// Ends the engine's processes that write site data, and waits until they have gone. Left alone
/// they outlive their tabs for a moment, and make folders again that have just been deleted.
pub fn end_storage_processes() {
    let stores_data = |id: &&str| {
        fs::read_to_string(format!("/proc/{id}/comm"))
            .is_ok_and(|name| name.starts_with("WebKitNetwork"))
    };
    for thread in fs::read_dir("/proc/self/task")
        .into_iter()
        .flatten()
        .flatten()
    {
        let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        for child in children
            .split_whitespace()
            .filter(stores_data)
            .filter_map(|id| Pid::from_raw(id.parse().ok()?))
        {
            // Either fails only for a child that has already gone.
            let _ = kill_process(child, Signal::KILL)
                .and_then(|()| waitpid(Some(child), WaitOptions::empty()));
        }
    }
}
