//! An unfolded call: its arguments, its result and its time.

use std::sync::Arc;

use agent::parts::{self, Part};
use agent::protocol::{CallRecord, CallState};
use egui::{Context, Frame, Image, Margin, TextureHandle, TextureOptions, Ui, vec2};
use serde_json::Value;
use webmcp::{Outcome, Status};

use super::picture;
use crate::later::Later;
use crate::theme::{Palette, font, radius, space};
use crate::widgets::{
    Excerpt, Icon, IconButton, caption, line, notice, paragraph, tinted, well, working,
};
use crate::wording;

/// Text up to this size is parsed within a frame.
const QUICK_BYTES: usize = 16 << 10;
/// Larger text is shown as it came, because its parsed form could take many times the memory.
const PARSED_BYTES: usize = 16 << 20;
const MAX_PIECES: usize = 24;

/// Keeps what was parsed and decoded for one call, for as long as the call is unfolded.
#[derive(Default)]
pub struct Detail {
    arguments: Option<String>,
    result: Option<Prepared>,
}

struct Prepared {
    outcome: Arc<Outcome>,
    pieces: Later<Vec<Piece>>,
}

enum Piece {
    Text(String),
    Json(String),
    Image(TextureHandle),
    BadImage,
    /// The whole output, as it came.
    Raw,
}

impl Detail {
    /// Everything about the call, to go under its row.
    pub fn show(&mut self, ui: &mut Ui, call: &CallRecord) {
        let margin = Margin {
            top: 0,
            ..Margin::same(space::S as i8)
        };
        Frame::new().inner_margin(margin).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = space::XS;
            let arguments = (self.arguments).get_or_insert_with(|| indented(&call.arguments));
            title(ui, "Arguments", &call.arguments);
            well(ui, |ui| {
                Excerpt::code(arguments, Palette::of(ui).text)
                    .json()
                    .show(ui);
            });
            if let Some(output) = call.outcome().and_then(|it| it.output.as_deref()) {
                title(ui, "Result", output);
            } else {
                ui.add_space(2.0);
            }
            self.show_outcome(ui, call);

            let place = call.origin.as_ref().map(wording::origin);
            let time = match &call.state {
                CallState::Ended { duration, .. } => Some(wording::duration(*duration)),
                CallState::Asking | CallState::Running => None,
            };
            let facts: Vec<_> = place.into_iter().chain(time.as_deref()).collect();
            caption(ui, &facts.join(" · "));
        });
    }

    /// The result or the error, if the call has ended.
    pub fn show_outcome(&mut self, ui: &mut Ui, call: &CallRecord) {
        let palette = Palette::of(ui);
        let Some(outcome) = call.outcome() else {
            return;
        };
        if outcome.status == Status::AwaitingUser {
            let text = "The form is filled in. Waiting for you to submit it on the page.";
            notice(ui, Icon::Hand, palette.warning, text);
        }
        if let Some(error) = &outcome.error {
            let color = super::Standing::of(&call.state, palette).color;
            tinted(ui, color, |ui| {
                Excerpt::prose(error, color).show(ui);
                if let Some(stack) = &outcome.stack {
                    Excerpt::code(stack, palette.muted)
                        .folded_at(400, 4)
                        .show(ui);
                }
            });
        }
        let Some(output) = outcome.output.as_deref().filter(|it| !it.is_empty()) else {
            if outcome.status == Status::Completed {
                caption(ui, "The tool returned nothing.");
            }
            return;
        };
        self.result.take_if(|it| !Arc::ptr_eq(&it.outcome, outcome));
        let prepared = (self.result).get_or_insert_with(|| Prepared::start(ui, outcome));
        match prepared.pieces.get() {
            Some(pieces) => pieces.iter().for_each(|piece| piece.show(ui, output)),
            None => working(ui, "Opening the result…"),
        }
    }
}

impl Prepared {
    fn start(ctx: &Context, outcome: &Arc<Outcome>) -> Self {
        // Even a small image file can take long to decode.
        let is_quick = |text: &String| text.len() <= QUICK_BYTES && !text.contains("image");
        let pieces = Later::start(ctx, outcome.output.as_ref().is_none_or(is_quick), {
            let (ctx, outcome) = (ctx.clone(), outcome.clone());
            move || split(&ctx, outcome.output.as_deref().unwrap_or_default())
        });
        let outcome = outcome.clone();
        Self { outcome, pieces }
    }
}

fn split(ctx: &Context, output: &str) -> Vec<Piece> {
    if output.len() > PARSED_BYTES {
        return vec![Piece::Raw];
    }
    let parts = parts::split(output);
    let overflow = (parts.len() > MAX_PIECES).then_some(Piece::Raw);
    let pieces = parts.into_iter().take(MAX_PIECES).map(|part| match part {
        Part::Text(text) => Piece::Text(text),
        Part::Json(value) => Piece::Json(format!("{value:#}")),
        Part::Image { bytes, .. } => picture::decode(&bytes).map_or(Piece::BadImage, |image| {
            Piece::Image(ctx.load_texture("result", image, TextureOptions::LINEAR))
        }),
    });
    pieces.chain(overflow).collect()
}

impl Piece {
    fn show(&self, ui: &mut Ui, output: &str) {
        let palette = Palette::of(ui);
        let excerpt = match self {
            Self::Text(text) => Excerpt::prose(text, palette.text),
            Self::Json(text) => Excerpt::code(text, palette.text).json(),
            Self::Raw => Excerpt::code(output, palette.text),
            Self::Image(texture) => {
                let image = Image::new(texture).max_size(vec2(ui.available_width(), 320.0));
                let image = image.corner_radius(radius::CONTROL);
                ui.add(image.alt_text("An image from the tool"));
                return;
            }
            Self::BadImage => {
                let text = "This image is broken, or too large to show.";
                return notice(ui, Icon::ImageOff, palette.muted, text);
            }
        };
        well(ui, |ui| {
            excerpt.show(ui);
        });
    }
}

fn indented(json: &str) -> String {
    let parsed = (json.len() <= QUICK_BYTES).then(|| serde_json::from_str::<Value>(json).ok());
    (parsed.flatten()).map_or_else(|| json.into(), |value| format!("{value:#}"))
}

fn title(ui: &mut Ui, title: &str, copy: &str) {
    let button = |ui: &mut Ui| {
        let name = format!("Copy {}", title.to_lowercase());
        if ui.add(IconButton::new(Icon::Copy, &name).small()).clicked() {
            ui.copy_text(copy.into());
        }
    };
    line(ui, 20.0, button, |ui| {
        paragraph(ui, title, font::medium(12.0), Palette::of(ui).muted);
    });
}
