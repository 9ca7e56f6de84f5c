//! Wrybill's look: colours, type, spacing, and the egui styles made from them.

mod fonts;
mod palette;
mod style;

use std::sync::Arc;

use egui::{Context, Theme};
use egui_system_font_provider::SystemFontProvider;

pub use fonts::font;
pub use palette::Palette;

/// Spacing steps, in points.
pub mod space {
    pub const XS: f32 = 4.0;
    pub const S: f32 = 8.0;
    pub const M: f32 = 12.0;
    pub const L: f32 = 16.0;
    pub const XL: f32 = 24.0;
}

/// Corner radii, in points.
pub mod radius {
    pub const CONTROL: f32 = 6.0;
    pub const CARD: f32 = 10.0;
}

/// Fixed sizes, in points.
pub mod size {
    pub const ICON: f32 = 16.0;
    /// An icon beside a caption.
    pub const SMALL_ICON: f32 = 13.0;
    /// The height of a button.
    pub const CONTROL: f32 = 28.0;
    pub const CHIP: f32 = 22.0;
    /// The height of a one-line list row.
    pub const ROW: f32 = 32.0;
}

/// Sets the fonts and both styles. Call it once, before the first frame.
///
/// System fonts supply the scripts that Inter lacks. They are listed on a background thread
/// and opened only when a character needs one.
pub fn install(ctx: &Context) {
    install_bundled(ctx);
    ctx.add_font_provider(Arc::new(SystemFontProvider::new()));
}

/// [`install`] without system fonts, so that drawing is the same on every machine.
pub fn install_bundled(ctx: &Context) {
    ctx.set_fonts(fonts::definitions());
    for theme in [Theme::Light, Theme::Dark] {
        ctx.set_style_of(theme, style::style(theme));
    }
}
