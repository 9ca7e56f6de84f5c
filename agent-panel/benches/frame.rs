//! What a frame of the sidebar costs, from input to triangles, at a large size and at ten times
//! that. Each list is scrolled all the while. Run it with `cargo bench -p agent-panel`.

#[allow(dead_code)]
#[path = "../tests/sidebar/fixtures.rs"]
mod fixtures;

use std::sync::Arc;
use std::time::{Duration, Instant};

use agent::protocol::Caller;
use agent::view::AgentView;
use agent_panel::{Inputs, Sidebar, Timeline, View, theme};
use egui::{Context, Event, RawInput, Rect, pos2, vec2};
use serde_json::json;

const FRAMES: usize = 240;

fn main() {
    for (view, what, sizes) in [
        (View::Tools, "tools", [1000, 10_000]),
        (View::Timeline, "timeline rows", [1000, 10_000]),
        (View::Chat, "chat messages", [500, 5000]),
    ] {
        for size in sizes {
            let mut times = frames(view, size);
            times.sort();
            let [median, slow] = [50, 95].map(|percent| times[FRAMES * percent / 100]);
            println!("{size:>6} {what:<14} median {median:>9.2?}   95th percentile {slow:>9.2?}");
        }
    }
}

fn frames(view: View, size: usize) -> Vec<Duration> {
    let (mut agent, mut timeline) = (AgentView::default(), Timeline::default());
    agent.model = Some(fixtures::model());
    let page = Arc::new(fixtures::page_of(if view == View::Tools {
        size
    } else {
        5
    }));
    for n in 0..size {
        if view == View::Timeline {
            let result = fixtures::returned("Done");
            let call = fixtures::call(Caller::Page, &format!("job_{n}"), json!({}), result);
            timeline.apply(&call, fixtures::noon(), |_| None);
        } else if view == View::Chat {
            let events = match n % 2 {
                0 => fixtures::asked(&format!("Question {n}")),
                _ => fixtures::replied(fixtures::MARKDOWN),
            };
            events.into_iter().for_each(|event| agent.apply(event));
        }
    }
    let inputs = Inputs {
        agent: &agent,
        timeline: &timeline,
        tab: fixtures::TAB,
        title: "Shop",
        page: &page,
        loading: false,
    };
    let (ctx, mut sidebar) = (Context::default(), Sidebar::default());
    theme::install_bundled(&ctx);
    sidebar.open(view);
    // The tools start at the top, and the others at the end.
    let step = if view == View::Tools { -20.0 } else { 20.0 };
    let frame = |_| {
        let wheel = Event::MouseWheel {
            unit: egui::MouseWheelUnit::Point,
            delta: vec2(0.0, step),
            phase: egui::TouchPhase::Move,
            modifiers: egui::Modifiers::NONE,
            source: egui::MouseWheelSource::Wheel,
        };
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(pos2(0.0, 0.0), vec2(380.0, 800.0))),
            events: vec![Event::PointerMoved(pos2(6.0, 400.0)), wheel],
            ..RawInput::default()
        };
        let start = Instant::now();
        let mut output = ctx.run_ui(input, |ui| drop(sidebar.show(ui, &inputs)));
        std::hint::black_box(ctx.tessellate(std::mem::take(&mut output.shapes), 1.0));
        let time = start.elapsed();
        output.textures_delta.clear();
        sidebar.take_errands();
        time
    };
    (0..FRAMES).map(frame).collect()
}
