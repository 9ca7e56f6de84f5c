//! Calls and their results, as the chat, the tools and the log all show them.

mod detail;
mod log;
mod picture;
mod row;

pub use detail::Detail;
pub use log::CallLog;
pub use row::{Standing, call_row};
