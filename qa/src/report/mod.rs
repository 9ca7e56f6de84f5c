//! The results of a check or an eval, for a terminal, a program, a CI server or a browser.
//!
//! Text from pages and models stays text in all four.

mod check;
mod eval;
mod html;
mod junit;
mod terminal;

pub use check::{CheckReport, CheckedPage};
pub use eval::{CaseResult, EvalReport, Rate, Summary};

/// Serialising one gives its JSON form.
pub trait Report: serde::Serialize {
    fn text(&self) -> String;
    fn junit(&self) -> Result<String, quick_junit::SerializeError>;
    /// One page, with no script and nothing to fetch.
    fn html(&self) -> String;
}

macro_rules! report {
    ($type:ty, $name:ident) => {
        impl Report for $type {
            fn text(&self) -> String {
                terminal::$name(self)
            }

            fn junit(&self) -> Result<String, quick_junit::SerializeError> {
                junit::$name(self).to_string()
            }

            fn html(&self) -> String {
                html::$name(self).into_string()
            }
        }
    };
}

report!(CheckReport, check);
report!(EvalReport, eval);

/// `12 ms`, `3.4 s`
fn duration(milliseconds: u64) -> String {
    match milliseconds {
        0..1000 => format!("{milliseconds} ms"),
        _ => format!("{:.1} s", milliseconds as f64 / 1000.0),
    }
}
