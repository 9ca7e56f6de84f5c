//! One call on one line.

use agent::protocol::{CallRecord, CallState};
use egui::{Color32, Pos2, Rect, Response, Ui, pos2, vec2};
use webmcp::Status;

use crate::theme::{Palette, font, size, space};
use crate::widgets::{Icon, chevron, elided, paint_elided, paint_icon, paint_spinner, row};
use crate::wording;

/// Where a call stands, in an icon, a colour and words.
pub struct Standing {
    /// `None` while it runs.
    icon: Option<Icon>,
    pub color: Color32,
    pub words: &'static str,
    /// The shortest useful thing to say: the time that it took if it went well.
    pub brief: String,
}

impl Standing {
    pub fn of(state: &CallState, palette: &Palette) -> Self {
        let Palette {
            accent,
            muted,
            warning,
            error,
            ..
        } = *palette;
        let (icon, color, words) = match state {
            CallState::Asking => (Some(Icon::ShieldAlert), warning, "Needs approval"),
            CallState::Running => (None, accent, "Running"),
            CallState::Ended { outcome, .. } => match outcome.status {
                Status::Completed => (Some(Icon::CircleCheck), accent, "Completed"),
                Status::Failed => (Some(Icon::CircleX), error, "Failed"),
                Status::Invalid => (Some(Icon::CircleAlert), error, "Not run"),
                Status::Denied => (Some(Icon::Ban), muted, "Denied"),
                Status::Cancelled => (Some(Icon::CircleStop), muted, "Cancelled"),
                Status::Timeout => (Some(Icon::Clock), error, "Timed out"),
                Status::AwaitingUser => (Some(Icon::Hand), warning, "Waiting for you"),
                Status::Unknown => (Some(Icon::CircleHelp), warning, "Outcome unknown"),
            },
        };
        let brief = match state {
            CallState::Ended { outcome, duration } if outcome.status == Status::Completed => {
                wording::duration(*duration)
            }
            _ => words.into(),
        };
        Self {
            icon,
            color,
            words,
            brief,
        }
    }

    pub fn paint_mark(&self, ui: &Ui, center: Pos2) {
        match self.icon {
            Some(icon) => paint_icon(ui.painter(), center, icon, 15.0, self.color),
            None => paint_spinner(ui, center, size::ICON, self.color),
        }
    }
}

/// `aside` follows the tool's name, where there is room.
pub fn call_row(ui: &mut Ui, call: &CallRecord, aside: &str, open: bool) -> Response {
    let palette = Palette::of(ui);
    let standing = Standing::of(&call.state, palette);
    let name = wording::line(&call.tool, 128);
    let response = row(ui, size::ROW, &format!("{name}: {}", standing.words));
    let rect = response.rect;
    standing.paint_mark(ui, rect.left_center() + vec2(16.0, 0.0));
    chevron(ui, &response, rect.right_center() - vec2(14.0, 0.0), open);

    let ink = if standing.color == palette.accent {
        palette.muted
    } else {
        standing.color
    };
    let brief = elided(ui, &standing.brief, font::caption(), ink, rect.width());
    let corner = pos2(rect.right() - 26.0, rect.center().y) - brief.size() * vec2(1.0, 0.5);
    ui.painter().galley(corner, brief, ink);

    let room = Rect::from_x_y_ranges(rect.left() + 32.0..=corner.x - space::S, rect.y_range());
    let taken = paint_elided(ui, room, &name, font::code(), palette.text);
    // An origin cut short can pass for another, so it is shown whole or not at all.
    let rest = room.with_min_x(taken.right() + space::S);
    if !elided(ui, aside, font::caption(), palette.muted, rest.width()).elided {
        paint_elided(ui, rest, aside, font::caption(), palette.muted);
    }
    response
}
