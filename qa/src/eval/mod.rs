//! Eval files in the webmcp-evals format: reading and writing them, and judging calls by them.

mod order;
mod pattern;
mod read;
mod record;
mod result;
mod sample;
mod score;
#[cfg(test)]
mod tests;

use agent::protocol::Past;
use serde_json::Value;

pub use pattern::Pattern;
pub use read::read;
pub use record::{can_be_expected, case_from_calls, case_from_thread};
pub(crate) use result::as_output;
pub use result::{failure_of, result_of};
pub use sample::sample_arguments;
pub use score::{MadeCall, Score, score};

#[derive(Debug)]
pub struct Case {
    /// Its place in the file, from 1.
    pub number: usize,
    /// The file's name for it, or else its last prompt. One line, safe to print.
    pub name: String,
    pub messages: Vec<Past>,
    /// In order. Empty where no call is expected.
    pub expected: Vec<Node>,
    /// `expectedCall`, as written.
    pub written: Value,
}

#[derive(Debug)]
pub enum Node {
    Call(Box<ExpectedCall>),
    Ordered(Vec<Node>),
    Unordered(Vec<Node>),
}

#[derive(Debug)]
pub struct ExpectedCall {
    pub tool: String,
    /// `None` accepts anything, here and in `result`.
    pub arguments: Option<Pattern>,
    pub result: Option<Pattern>,
    pub mock_output: Option<Value>,
    pub optional: bool,
}

impl ExpectedCall {
    pub fn accepts(&self, tool: &str, arguments: &Value) -> bool {
        self.tool == tool
            && self
                .arguments
                .as_ref()
                .is_none_or(|it| it.matches(arguments))
    }
}

impl Case {
    pub fn needs_no_call(&self) -> bool {
        self.calls().iter().all(|call| call.optional)
    }

    pub fn has_prompt(&self) -> bool {
        self.messages
            .iter()
            .any(|it| matches!(it, Past::User(text) if !text.trim().is_empty()))
    }

    /// Every expected call, in written order.
    pub fn calls(&self) -> Vec<&ExpectedCall> {
        fn gather<'a>(nodes: &'a [Node], calls: &mut Vec<&'a ExpectedCall>) {
            for node in nodes {
                match node {
                    Node::Call(call) => calls.push(call),
                    Node::Ordered(nodes) | Node::Unordered(nodes) => gather(nodes, calls),
                }
            }
        }
        let mut calls = Vec::new();
        gather(&self.expected, &mut calls);
        calls
    }

    /// Whether the case expects all of these calls. An expected call stands for one of them at most.
    pub fn expects_all(&self, calls: &[(String, Value)]) -> bool {
        let expected = self.calls();
        let fits = |made: usize, at: usize| expected[at].accepts(&calls[made].0, &calls[made].1);
        order::pair(calls.len(), expected.len(), fits)
            .iter()
            .flatten()
            .count()
            == calls.len()
    }
}
