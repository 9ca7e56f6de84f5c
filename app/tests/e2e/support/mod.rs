mod desktop;
mod run;
mod session;
mod site;

use std::thread::sleep;
use std::time::{Duration, Instant};

pub use desktop::{Desktop, RED, Screenshot};
pub use run::{Running, Wrybill, wrybill};
pub use session::{Role, Session};
pub use site::{Page, Site};

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(90);

pub const SHOP: &str = "wrybill://shop/";

/// Polls state that has no event, such as pixels or the process table.
#[track_caller]
pub fn eventually<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        sleep(Duration::from_millis(20));
    }
}

#[track_caller]
pub fn until(what: &str, mut holds: impl FnMut() -> bool) {
    eventually(what, || holds().then_some(()));
}

/// A loopback address where nothing listens: a port that was ours a moment ago.
pub fn dead_url() -> String {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    format!("http://{}/", listener.local_addr().unwrap())
}
