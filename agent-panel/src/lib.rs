//! The sidebar, the theme and the widgets that the window's chrome shares with them.
//! State in, commands out: this crate knows no toolkit but egui, and no browser engine.

mod arguments;
mod calls;
mod chat;
mod confirm;
mod header;
mod history;
mod later;
mod lazy_list;
pub mod markdown;
mod per_page;
mod saved_test;
mod search;
mod settings;
mod sidebar;
pub mod theme;
mod timeline;
mod tools;
pub mod widgets;
pub mod wording;

pub use confirm::{ALLOW_DELAY, Confirmation};
pub use sidebar::{Errand, Inputs, Sidebar, View};
pub use timeline::Timeline;
