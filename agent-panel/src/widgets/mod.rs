//! The controls that the sidebar and the window's chrome are built from.

mod button;
mod chip;
mod paint;

pub use button::{Button, IconButton};
pub use chip::Chip;
pub use lucide_icons::Icon;
pub use paint::{
    elided, focus_ring, icon, interaction_fill, paint_elided, paint_icon, paint_spinner, spinner,
};
