//! The chat: the thread, and the composer under it.

mod composer;
mod thread;
mod welcome;

pub use composer::Composer;
pub use thread::Thread;
