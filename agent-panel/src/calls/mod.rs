//! Calls and their results, as the chat, the tools and the timeline all show them.

mod detail;
mod picture;
mod row;

pub use detail::Detail;
pub use row::{Standing, call_row};
