//! The bundled fonts and the type scale.

use std::sync::{Arc, LazyLock};

use egui::{FontData, FontDefinitions, FontFamily, FontTweak};

static MEDIUM: LazyLock<FontFamily> = LazyLock::new(|| FontFamily::Name("medium".into()));
static SEMIBOLD: LazyLock<FontFamily> = LazyLock::new(|| FontFamily::Name("semibold".into()));
static ICONS: LazyLock<FontFamily> = LazyLock::new(|| FontFamily::Name("icons".into()));

/// The type scale.
pub mod font {
    use egui::FontId;

    /// The line height of [`body`] text.
    pub const BODY_LINE: f32 = 21.0;

    pub fn regular(size: f32) -> FontId {
        FontId::proportional(size)
    }

    pub fn medium(size: f32) -> FontId {
        FontId::new(size, super::MEDIUM.clone())
    }

    pub fn semibold(size: f32) -> FontId {
        FontId::new(size, super::SEMIBOLD.clone())
    }

    pub fn icon(size: f32) -> FontId {
        FontId::new(size, super::ICONS.clone())
    }

    /// Tabs, buttons and other controls.
    pub fn chrome() -> FontId {
        medium(13.0)
    }

    /// Descriptions and text fields.
    pub fn text() -> FontId {
        regular(13.0)
    }

    /// The chat.
    pub fn body() -> FontId {
        regular(14.0)
    }

    pub fn caption() -> FontId {
        regular(12.0)
    }

    pub fn heading() -> FontId {
        semibold(16.0)
    }

    /// Tool names, arguments and results.
    pub fn code() -> FontId {
        FontId::monospace(12.0)
    }
}

macro_rules! bundled {
    ($file:literal) => {
        include_bytes!(concat!("../../../assets/fonts/", $file))
    };
}

pub fn definitions() -> FontDefinitions {
    // Each with how far it is lowered to sit level with Inter, as a share of its size.
    let files: [(&str, &'static [u8], f32); 5] = [
        ("regular", bundled!("Inter-Regular.otf"), 0.0),
        ("medium", bundled!("Inter-Medium.otf"), 0.0),
        ("semibold", bundled!("Inter-SemiBold.otf"), 0.0),
        ("mono", bundled!("JetBrainsMono-Regular.ttf"), 0.05),
        ("icons", lucide_icons::LUCIDE_FONT_BYTES, 0.04),
    ];
    // Icons have a family of their own, so that no page text can draw one.
    let families: [(FontFamily, &[&str]); 5] = [
        (FontFamily::Proportional, &["regular", "mono"]),
        (MEDIUM.clone(), &["medium", "mono"]),
        (SEMIBOLD.clone(), &["semibold", "mono"]),
        (FontFamily::Monospace, &["mono", "regular"]),
        (ICONS.clone(), &["icons", "regular"]),
    ];
    FontDefinitions {
        font_data: files
            .map(|(name, bytes, y_offset_factor)| {
                let tweak = FontTweak {
                    y_offset_factor,
                    ..FontTweak::default()
                };
                (
                    name.into(),
                    Arc::new(FontData::from_static(bytes).tweak(tweak)),
                )
            })
            .into(),
        families: families
            .map(|(family, names)| (family, names.iter().map(|&name| name.into()).collect()))
            .into(),
    }
}
