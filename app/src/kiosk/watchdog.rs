//! Brings a page back after a crash, a hang or a failed load.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use engine_glue::{Failure, Tab};
use url::Url;

use super::log;

/// How long a page's process may keep a ping waiting.
const HANG: Duration = Duration::from_secs(8);
/// How long a server may keep a navigation waiting.
const STALL: Duration = Duration::from_secs(20);
const BETWEEN_TRIES: Duration = Duration::from_secs(1);
/// After this many tries in a row, the fault may be this one page's.
const TRIES_BEFORE_HOME: u32 = 3;
/// A page that has worked for this long starts the count afresh.
const PROVEN: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Watchdog {
    /// There is no page to show.
    pub outage: bool,
    tries: u32,
    last_try: Option<Instant>,
    faulty_since: Option<Instant>,
    waiting_since: Option<Instant>,
    ping: Option<Ping>,
}

struct Ping {
    sent: Instant,
    address: String,
    answered: Rc<Cell<bool>>,
}

impl Watchdog {
    /// Call it at least once a second. A page that has a dialog open is `excused` from answering.
    pub fn watch(&mut self, tab: &Tab, home: &Url, excused: bool, now: Instant) {
        let view = tab.view();
        let waiting = view.is_loading() && view.status().is_none();
        self.waiting_since = waiting.then(|| self.waiting_since.unwrap_or(now));
        if let Some(cause) = self.fault(tab, now) {
            if !std::mem::replace(&mut self.outage, true) {
                log(&format!("{cause}; trying again"));
            }
            self.ping = None;
            let lasted = now - *self.faulty_since.get_or_insert(now);
            // The engine replaces a failed page with an empty one, and would drop a load begun meanwhile.
            let settling = !matches!(tab.failure(), None | Some(Failure::Crash(_)))
                && lasted
                    < if view.is_loading() {
                        STALL
                    } else {
                        BETWEEN_TRIES
                    };
            if !settling {
                self.retry(tab, home, now);
            }
            return;
        }
        self.faulty_since = None;
        self.outage &= waiting;
        if !self.outage && self.last_try.is_some_and(|then| now - then > PROVEN) {
            self.tries = 0;
        }
        if excused {
            self.ping = None;
        } else {
            self.check_pulse(tab, now);
        }
    }

    /// The log gets no address, which could hold what a visitor typed.
    fn fault(&self, tab: &Tab, now: Instant) -> Option<String> {
        let view = tab.view();
        Some(match (tab.failure(), view.status()) {
            (Some(Failure::Load { cause, .. }), _) => format!("the page did not load: {cause}"),
            (Some(Failure::Certificate { fault, .. }), _) => {
                format!("the site's certificate {fault}")
            }
            (Some(failure), _) => failure.to_string(),
            (None, Some(status @ (429 | 500..=599))) => format!("the server answered {status}"),
            _ if self.waiting_since.is_some_and(|since| now - since > STALL) => {
                "the server does not answer".into()
            }
            // As when a network's login page, which is not on the list, takes the place of home.
            (None, None)
                if !view.is_loading()
                    && (self.outage
                        || (view.has_navigated() && view.committed_url().is_empty())) =>
            {
                "the address gave no page".into()
            }
            _ => return None,
        })
    }

    /// Never a reload, which could send a form again.
    fn retry(&mut self, tab: &Tab, home: &Url, now: Instant) {
        if self.last_try.is_some_and(|then| now - then < BETWEEN_TRIES) {
            return;
        }
        let address = Url::parse(&tab.address())
            .ok()
            .filter(|_| self.tries < TRIES_BEFORE_HOME);
        let mut url = address.unwrap_or_else(|| home.clone());
        // Going to a fragment of the error page on show would fetch nothing.
        if tab.failure().is_none() {
            url.set_fragment(None);
        }
        tab.load(&url);
        (self.tries, self.last_try) = (self.tries.saturating_add(1), Some(now));
        (self.faulty_since, self.waiting_since) = (None, None);
    }

    fn check_pulse(&mut self, tab: &Tab, now: Instant) {
        let address = tab.view().committed_url();
        match &self.ping {
            // The process of a page that was left may be asleep.
            Some(ping) if ping.address == address && !ping.answered.get() => {
                if now - ping.sent > HANG {
                    log("the page hangs");
                    self.ping = None;
                    tab.view().end_process();
                }
            }
            Some(ping) if now - ping.sent < BETWEEN_TRIES => {}
            _ if address.is_empty() => {}
            _ => {
                let answered = Rc::new(Cell::new(false));
                let answer = answered.clone();
                tab.view().ping(move || answer.set(true));
                self.ping = Some(Ping {
                    sent: now,
                    address,
                    answered,
                });
            }
        }
    }
}
