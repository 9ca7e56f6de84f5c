//! When a visitor counts as gone.

use std::time::{Duration, Instant};

pub struct Idle {
    patience: Duration,
    countdown: Duration,
    /// `None` until someone touches the kiosk: there is nothing to wipe.
    last_sign: Option<Instant>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Presence {
    Here,
    /// The countdown runs, and this much of it is left.
    Leaving(Duration),
    Gone,
}

impl Idle {
    pub fn new(patience: Duration, countdown: Duration) -> Self {
        Self {
            patience,
            countdown,
            last_sign: None,
        }
    }

    pub fn touch(&mut self, now: Instant) {
        self.last_sign = Some(now);
    }

    /// The assistant is at work for a visitor, who may be reading along.
    pub fn extend(&mut self, now: Instant) {
        self.last_sign = self.last_sign.and(Some(now));
    }

    pub fn presence(&self, now: Instant) -> Presence {
        let over = self
            .last_sign
            .and_then(|then| (now - then).checked_sub(self.patience));
        match over {
            None => Presence::Here,
            Some(over) if over < self.countdown => Presence::Leaving(self.countdown - over),
            Some(_) => Presence::Gone,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_countdown_follows_the_last_touch() {
        let (start, seconds) = (Instant::now(), Duration::from_secs);
        let at = |time| start + seconds(time);
        let mut idle = Idle::new(seconds(60), seconds(10));
        idle.extend(at(0));
        assert_eq!(idle.presence(at(999)), Presence::Here);
        idle.touch(at(0));
        assert_eq!(idle.presence(at(63)), Presence::Leaving(seconds(7)));
        idle.touch(at(63));
        assert_eq!(idle.presence(at(122)), Presence::Here);
        assert_eq!(idle.presence(at(133)), Presence::Gone);
    }
}
