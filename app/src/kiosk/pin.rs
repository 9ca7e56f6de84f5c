//! The operator's way out.

use std::time::{Duration, Instant};

use serde::Deserialize;

pub const MOST_DIGITS: usize = 12;
const FREE_TRIES: u32 = 5;
const PENALTY: Duration = Duration::from_secs(60);

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Pin(String);

impl TryFrom<String> for Pin {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let fits =
            (4..=MOST_DIGITS).contains(&text.len()) && text.bytes().all(|it| it.is_ascii_digit());
        fits.then_some(Self(text))
            .ok_or_else(|| format!("a PIN is 4 to {MOST_DIGITS} digits"))
    }
}

/// Outlasts resets, so that starting over buys no more guesses.
pub struct Lock {
    pin: Pin,
    misses: u32,
    last_miss: Instant,
}

impl Lock {
    pub fn new(pin: Pin) -> Self {
        Self {
            pin,
            misses: 0,
            last_miss: Instant::now(),
        }
    }

    /// The error is what to tell whoever tried.
    pub fn open(&mut self, digits: &str, now: Instant) -> Result<(), &'static str> {
        if self.misses >= FREE_TRIES && now - self.last_miss < PENALTY {
            return Err("Too many tries. Wait a minute.");
        }
        if digits == self.pin.0 {
            return Ok(());
        }
        (self.misses, self.last_miss) = (self.misses + 1, now);
        Err("That is not the PIN.")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn guessing_is_slowed_to_once_a_minute() {
        let (mut lock, now) = (Lock::new(Pin("2468".into())), Instant::now());
        for guess in ["", "246", "24680", "0000", "1111", "2468"] {
            assert!(lock.open(guess, now).is_err(), "{guess}");
        }
        assert!(lock.open("2468", now + PENALTY).is_ok());
    }
}
