//! What a scripted model answers.

use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use serde_json::Value;

/// Every reply also carries signed reasoning, on the wires that have it.
#[derive(Clone, Default)]
pub struct Reply {
    pub(crate) text: String,
    /// Names, and arguments as text.
    pub(crate) calls: Vec<(String, String)>,
    pub(crate) cut_off: bool,
    pub(crate) error: Option<(u16, String)>,
    pub(crate) headers: Vec<(String, String)>,
    pub(crate) hold: Option<Hold>,
    pub(crate) break_at: Option<usize>,
}

impl Reply {
    /// Streamed a word at a time.
    pub fn text(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    pub fn call(tool: &str, arguments: Value) -> Self {
        Self::default().and_call(tool, arguments)
    }

    /// A call whose arguments need not be JSON. Gemini and Ollama cannot carry such text.
    pub fn raw_call(tool: &str, arguments: &str) -> Self {
        Self {
            calls: vec![(tool.into(), arguments.into())],
            ..Self::default()
        }
    }

    pub fn error(status: u16, message: impl Into<String>) -> Self {
        Self {
            error: Some((status, message.into())),
            ..Self::default()
        }
    }

    pub fn and_call(mut self, tool: &str, arguments: Value) -> Self {
        self.calls.push((tool.into(), arguments.to_string()));
        self
    }

    pub fn with_header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// Ends by saying that the token limit was reached.
    pub fn cut_off(mut self) -> Self {
        self.cut_off = true;
        self
    }

    /// Sends the text, then keeps the stream open until `hold` is released.
    pub fn held(mut self, hold: &Hold) -> Self {
        self.hold = Some(hold.clone());
        self
    }

    /// Closes the connection after this many bytes of the stream.
    pub fn broken_at(mut self, bytes: usize) -> Self {
        self.break_at = Some(bytes);
        self
    }
}

/// Keeps a stream open for as long as a test needs.
#[derive(Clone, Default)]
pub struct Hold(Arc<(Mutex<Stage>, Condvar)>);

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    #[default]
    Ahead,
    Reached,
    Released,
}

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

impl Hold {
    pub fn new() -> Self {
        Self::default()
    }

    /// Blocks until the stream is being held.
    pub fn wait_until_reached(&self) {
        assert!(
            self.wait_for(Stage::Reached),
            "the held reply was never requested"
        );
    }

    pub fn release(&self) {
        self.advance(Stage::Released);
    }

    pub(crate) fn pause(&self) {
        self.advance(Stage::Reached);
        self.wait_for(Stage::Released);
    }

    fn advance(&self, to: Stage) {
        let mut stage = self.0.0.lock().unwrap();
        *stage = to.max(*stage);
        self.0.1.notify_all();
    }

    fn wait_for(&self, wanted: Stage) -> bool {
        let (stage, changed) = &*self.0;
        let wait = changed.wait_timeout_while(stage.lock().unwrap(), PATIENCE, |it| *it < wanted);
        !wait.unwrap().1.timed_out()
    }
}
