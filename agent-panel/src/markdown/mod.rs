//! A model's Markdown as selectable text. It loads nothing: an image is a link, and HTML is text.

mod draw;
mod parse;

pub use parse::{Block, parse};
