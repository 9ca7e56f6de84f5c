//! The controls that the sidebar and the window's chrome are built from.

mod blocks;
mod button;
mod chip;
mod excerpt;
mod field;
mod paint;

pub use blocks::{
    caption, card, chevron, empty_state, inset, line, notice, option_row, paragraph, region, row,
    rule, section, tinted, well, working,
};
pub use button::{Button, IconButton};
pub use chip::{Chip, chips};
pub use excerpt::{Excerpt, code_format, quote};
pub use field::{Field, select_all};
pub use lucide_icons::Icon;
pub use paint::{
    elided, focus_ring, icon, interaction_fill, paint_elided, paint_icon, paint_spinner, spinner,
};
