//! Makes egui's widgets fit fingers: everything is magnified, and lists scroll by dragging.

use egui::{
    Context, Event, Plugin, Pos2, RawInput, SurrenderFocusOn, TouchDeviceId, TouchId, TouchPhase,
    ViewportId,
};

/// The screen's shorter side is this many points, so every screen gets the same layout.
const SHORT_SIDE: f32 = 640.0;

pub fn install(context: &Context) {
    context.add_plugin(Magnifier { factor: 1.0 });
    // A tap on the on-screen keyboard must leave the focus in its field.
    context
        .options_mut(|options| options.input_options.surrender_focus_on = SurrenderFocusOn::Never);
}

/// The window's units in one point.
pub fn magnification(context: &Context) -> f32 {
    context.plugin::<Magnifier>().lock().factor
}

struct Magnifier {
    factor: f32,
}

impl Plugin for Magnifier {
    fn debug_name(&self) -> &'static str {
        "Magnifier"
    }

    fn input_hook(&mut self, context: &Context, input: &mut RawInput) {
        if let Some(screen) = &mut input.screen_rect {
            self.factor = (screen.size().min_elem() / SHORT_SIDE).max(1.0);
            *screen = *screen / self.factor;
        }
        let viewport = input.viewports.entry(ViewportId::ROOT).or_default();
        *viewport.native_pixels_per_point.get_or_insert(1.0) *= self.factor;
        for event in &mut input.events {
            if let Event::PointerMoved(pos) | Event::PointerButton { pos, .. } = event {
                *pos = *pos / self.factor;
            }
        }
        // Fingers arrive as a pointer, and egui drags lists only once it has heard of a touch screen.
        if !context.input(|state| state.has_touch_screen()) {
            input.events.push(Event::Touch {
                device_id: TouchDeviceId(0),
                id: TouchId(0),
                phase: TouchPhase::Cancel,
                pos: Pos2::ZERO,
                force: None,
            });
        }
    }
}
