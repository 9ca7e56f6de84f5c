//! The sidebar, the theme and the widgets that the window's chrome shares with them.
//! State in, commands out: this crate knows no toolkit but egui, and no browser engine.

pub mod theme;
pub mod widgets;
