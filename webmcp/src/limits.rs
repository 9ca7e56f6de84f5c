//! What a page may ask of the browser. Past a limit, that one request is refused.

use std::time::Instant;

const MIB: usize = 1 << 20;

pub const TOOLS_PER_DOCUMENT: usize = 20_000;
/// Title, description, schemas and `exposedTo` of one tool together.
pub const DEFINITION_BYTES: usize = 4 * MIB;
/// All the definitions of one document.
pub const DOCUMENT_BYTES: usize = 64 * MIB;
pub const SCHEMA_DEPTH: usize = 100;
/// The text of one message, such as a call's input or result, in UTF-16 code units.
pub const MESSAGE_LENGTH: usize = 128 * MIB;
/// Messages that one document may have waiting to be sent.
pub const BACKLOG: usize = 50_000;
pub const CALLS_PER_TAB: usize = 20_000;
/// Linked style sheets that use the tool pseudo-classes or import others, in one page.
pub const STYLE_SHEETS: usize = 500;
/// How long `waitForToolsUntil` can hold up the agent.
pub const HOLD_SECONDS: u64 = 10;

/// The rate limit of one tab, in units. A request costs one, plus one for each 4 KiB it carries
/// and for each 32 tools it lists.
#[derive(Debug)]
pub(crate) struct Budget {
    units: f64,
    refilled: Option<Instant>,
}

impl Budget {
    const BURST: f64 = 100_000.0;
    const PER_SECOND: f64 = 25_000.0;

    pub fn new() -> Self {
        Self {
            units: Self::BURST,
            refilled: None,
        }
    }

    pub fn refill(&mut self, now: Instant) {
        if let Some(then) = self.refilled.replace(now) {
            let earned = now.saturating_duration_since(then).as_secs_f64() * Self::PER_SECOND;
            self.units = Self::BURST.min(self.units + earned);
        }
    }

    pub fn is_spent(&self) -> bool {
        self.units <= 0.0
    }

    pub fn charge(&mut self, bytes: usize, listed_tools: usize) {
        self.units -= (1 + bytes / 4096 + listed_tools / 32) as f64;
    }
}
