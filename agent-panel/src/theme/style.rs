//! The palette and the tokens as an egui style, for the widgets that egui draws itself.

use egui::style::{ScrollStyle, WidgetVisuals};
use egui::{Color32, Margin, Stroke, Style, TextStyle, Theme, Visuals, vec2};

use super::{Palette, font, radius, size, space};

pub fn style(theme: Theme) -> Style {
    let mut style = Style {
        visuals: visuals(theme),
        animation_time: 0.12,
        text_styles: [
            (TextStyle::Small, font::caption()),
            (TextStyle::Body, font::text()),
            (TextStyle::Button, font::chrome()),
            (TextStyle::Heading, font::heading()),
            (TextStyle::Monospace, font::code()),
        ]
        .into(),
        ..Style::default()
    };
    style.interaction.selectable_labels = false;
    #[cfg(debug_assertions)]
    {
        // Live lists put new rows where old ones were, which egui would outline in red.
        style.debug.warn_if_rect_changes_id = false;
    }

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(space::S, space::S);
    spacing.button_padding = vec2(space::S, space::XS);
    spacing.interact_size = vec2(size::CONTROL, size::CONTROL);
    spacing.menu_margin = Margin::same(6);
    spacing.window_margin = Margin::same(12);
    spacing.tooltip_width = 300.0;
    spacing.scroll = ScrollStyle {
        bar_width: 6.0,
        floating_width: 4.0,
        bar_outer_margin: 2.0,
        handle_min_length: 24.0,
        dormant_background_opacity: 0.0,
        active_background_opacity: 0.0,
        interact_background_opacity: 0.0,
        dormant_handle_opacity: 0.15,
        active_handle_opacity: 0.25,
        interact_handle_opacity: 0.45,
        ..ScrollStyle::floating()
    };
    style
}

fn visuals(theme: Theme) -> Visuals {
    let palette = Palette::for_theme(theme);
    let hairline = Stroke::new(1.0, palette.border);
    let widget = |fill| WidgetVisuals {
        bg_fill: palette.sunken.blend(fill),
        weak_bg_fill: fill,
        bg_stroke: Stroke::NONE,
        corner_radius: radius::CONTROL.into(),
        fg_stroke: Stroke::new(1.0, palette.text),
        expansion: 0.0,
    };

    let mut visuals = Visuals {
        weak_text_color: Some(palette.muted),
        hyperlink_color: palette.accent,
        faint_bg_color: palette.sunken,
        extreme_bg_color: palette.sunken,
        text_edit_bg_color: Some(palette.raised),
        warn_fg_color: palette.warning,
        error_fg_color: palette.error,
        panel_fill: palette.frame,
        window_fill: palette.raised,
        window_stroke: hairline,
        window_corner_radius: radius::CARD.into(),
        window_shadow: palette.popup_shadow(),
        menu_corner_radius: radius::CARD.into(),
        popup_shadow: palette.popup_shadow(),
        disabled_alpha: 0.4,
        ..theme.default_visuals()
    };
    visuals.widgets.noninteractive = WidgetVisuals {
        bg_stroke: hairline,
        ..widget(Color32::TRANSPARENT)
    };
    visuals.widgets.inactive = widget(Color32::TRANSPARENT);
    visuals.widgets.hovered = widget(palette.hover());
    visuals.widgets.open = widget(palette.hover());
    visuals.widgets.active = widget(palette.press());
    visuals.selection.bg_fill = palette.accent.gamma_multiply(0.3);
    visuals.selection.stroke = Stroke::new(1.0, palette.text);
    visuals.text_cursor.stroke = Stroke::new(1.5, palette.accent);
    // A blinking cursor would repaint an idle window for ever.
    visuals.text_cursor.blink = false;
    visuals
}
