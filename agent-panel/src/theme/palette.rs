//! Colours, named by purpose.

use std::sync::OnceLock;

use egui::{Color32, Context, Shadow, Theme};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Palette {
    /// The window's background, behind the tabs and the toolbar.
    pub frame: Color32,
    /// The sidebar.
    pub panel: Color32,
    /// What stands out of a surface: the active tab, cards, menus.
    pub raised: Color32,
    /// What is set into a surface: code and results.
    pub sunken: Color32,
    /// Hairlines. Translucent, so that it suits every surface.
    pub border: Color32,
    pub text: Color32,
    pub muted: Color32,
    pub accent: Color32,
    /// Text on an `accent` fill.
    pub on_accent: Color32,
    pub warning: Color32,
    pub error: Color32,
    pub shadow: Color32,
}

/// The light and the dark palette, once they have been given another accent.
static BRANDED: OnceLock<[Palette; 2]> = OnceLock::new();

const fn rgb(hex: u32) -> Color32 {
    let [_, r, g, b] = hex.to_be_bytes();
    Color32::from_rgb(r, g, b)
}

impl Palette {
    pub const DARK: Self = Self {
        frame: rgb(0x12151B),
        panel: rgb(0x1A1E26),
        raised: rgb(0x242A35),
        sunken: rgb(0x14171E),
        border: Color32::from_rgba_premultiplied(19, 20, 23, 23),
        text: rgb(0xE8EBF1),
        muted: rgb(0x9BA5B7),
        accent: rgb(0x5CCFC0),
        on_accent: rgb(0x07231F),
        warning: rgb(0xF0B552),
        error: rgb(0xFF8A80),
        shadow: Color32::from_black_alpha(90),
    };

    pub const LIGHT: Self = Self {
        frame: rgb(0xE9EDF2),
        panel: rgb(0xF7F9FB),
        raised: rgb(0xFFFFFF),
        sunken: rgb(0xEDF0F5),
        border: Color32::from_rgba_premultiplied(3, 4, 7, 28),
        text: rgb(0x1A202B),
        muted: rgb(0x566174),
        accent: rgb(0x0A6E65),
        on_accent: rgb(0xFFFFFF),
        warning: rgb(0x875400),
        error: rgb(0xB3261E),
        shadow: Color32::from_rgba_premultiplied(2, 3, 6, 26),
    };

    /// The palette in use. A `&Ui` will do for the context.
    pub fn of(ctx: &Context) -> &'static Self {
        Self::for_theme(ctx.theme())
    }

    pub fn for_theme(theme: Theme) -> &'static Self {
        let [light, dark] = BRANDED.get().unwrap_or(&[Self::LIGHT, Self::DARK]);
        match theme {
            Theme::Dark => dark,
            Theme::Light => light,
        }
    }

    /// Replaces the accent for the whole process. Call it once, before `theme::install`.
    pub fn brand(accent: Color32) {
        BRANDED.get_or_init(|| [Self::LIGHT, Self::DARK].map(|it| it.with_accent(accent)));
    }

    /// The accent is darkened or lightened until it can be read as text.
    fn with_accent(self, wanted: Color32) -> Self {
        let is_legible = |accent: &Color32| {
            [self.frame, self.raised]
                .iter()
                .all(|surface| contrast(*accent, *surface) >= 4.5)
        };
        let mut shades =
            (0..50u8).map(|step| wanted.lerp_to_gamma(self.text, f32::from(step) / 50.0));
        Self {
            accent: shades.find(is_legible).unwrap_or(self.text),
            on_accent: self.panel,
            ..self
        }
    }

    /// Laid over a control under the pointer.
    pub fn hover(&self) -> Color32 {
        self.text.gamma_multiply(0.08)
    }

    /// Laid over a control that is held down.
    pub fn press(&self) -> Color32 {
        self.text.gamma_multiply(0.14)
    }

    /// A faint background for text of this colour.
    pub fn tint(color: Color32) -> Color32 {
        if color == Self::LIGHT.warning {
            // Amber that is dark enough to read turns to mud when it is thinned.
            return Self::DARK.warning.gamma_multiply(0.22);
        }
        color.gamma_multiply(0.12)
    }

    /// Under something that rests on a surface.
    pub fn card_shadow(&self) -> Shadow {
        Shadow {
            offset: [0, 1],
            blur: 4,
            spread: 0,
            color: self.shadow.gamma_multiply(0.6),
        }
    }

    /// Under something that floats above a surface.
    pub fn popup_shadow(&self) -> Shadow {
        Shadow {
            offset: [0, 4],
            blur: 16,
            spread: 0,
            color: self.shadow,
        }
    }
}

/// <https://www.w3.org/TR/WCAG22/#dfn-contrast-ratio>
fn contrast(a: Color32, b: Color32) -> f32 {
    let [a, b] = [a, b]
        .map(egui::Rgba::from)
        .map(|c| 0.2126 * c.r() + 0.7152 * c.g() + 0.0722 * c.b() + 0.05);
    a.max(b) / a.min(b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_accent_is_made_legible() {
        for hex in (0..=0xFF_FFFF).step_by(0x1_0F0F / 7) {
            for p in [Palette::LIGHT, Palette::DARK].map(|it| it.with_accent(rgb(hex))) {
                for surface in [p.frame, p.panel, p.raised, p.sunken, p.on_accent] {
                    assert!(
                        contrast(p.accent, surface) >= 4.5,
                        "{hex:06x} on {surface:?}"
                    );
                }
            }
        }
    }

    #[test]
    fn all_text_is_legible_on_every_surface() {
        for p in [Palette::LIGHT, Palette::DARK] {
            for text in [p.text, p.muted, p.accent, p.warning, p.error] {
                for surface in [p.frame, p.panel, p.raised, p.sunken] {
                    assert!(contrast(text, surface) > 5.0, "{text:?} on {surface:?}");
                }
            }
            assert!(contrast(p.on_accent, p.accent) > 5.0);
        }
    }
}
