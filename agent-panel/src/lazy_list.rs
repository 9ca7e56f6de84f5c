//! A scrolling column that lays out only the rows near the screen, whatever their heights.

use std::fmt::Debug;
use std::hash::Hash;

use egui::{Id, IdMap, Key, Margin, Rangef, ScrollArea, Ui, UiBuilder};

use crate::theme::space;

/// Rows this close to the screen are laid out too, so that Tab can reach the next one.
const OVERSCAN: f32 = 160.0;

#[derive(Default)]
pub struct LazyList {
    heights: IdMap<f32>,
    /// The scroll offset of the last pass, and the one that the next should start from.
    drawn_at: f32,
    offset: f32,
    /// The offset is not the one that egui remembers.
    moved: bool,
    at_end: bool,
}

impl LazyList {
    /// Whether the last row was in view when the list was last shown.
    pub fn is_at_end(&self) -> bool {
        self.at_end
    }

    pub fn jump_to_start(&mut self) {
        self.jump_to(0.0);
    }

    /// For a list that follows.
    pub fn jump_to_end(&mut self) {
        self.jump_to(self.offset);
        self.at_end = true;
    }

    /// Stops following, and undoes any following in the pass just shown.
    pub fn stay(&mut self) {
        self.jump_to(self.drawn_at);
    }

    /// Lets Page Up and Page Down scroll the list that is about to fill the `ui`.
    pub fn page_by_keys(&mut self, ui: &Ui) {
        let presses = |key| ui.input(|input| input.num_presses(key)) as f32;
        let pages = presses(Key::PageDown) - presses(Key::PageUp);
        if pages != 0.0 {
            self.jump_to((self.offset + pages * 0.8 * ui.available_height()).max(0.0));
        }
    }

    fn jump_to(&mut self, offset: f32) {
        (self.offset, self.moved, self.at_end) = (offset, true, false);
    }

    /// Fills the `ui`. With `follow`, new rows stay in view until the reader scrolls up.
    pub fn show(&mut self, ui: &mut Ui, name: &str, follow: bool, add: impl FnOnce(&mut Rows)) {
        let mut area = ScrollArea::vertical()
            .id_salt(name)
            .auto_shrink(false)
            .min_scrolled_height(0.0)
            .content_margin(Margin::symmetric(space::M as i8, space::XS as i8));
        if self.moved {
            area = area.vertical_scroll_offset(self.offset);
        }
        let output = area.show_viewport(ui, |ui, viewport| {
            let mut rows = Rows {
                screen: ui.clip_rect().y_range(),
                known: &self.heights,
                seen: IdMap::default(),
                skipped: 0.0,
                growth_above: 0.0,
                ui,
            };
            add(&mut rows);
            rows.ui.add_space(rows.skipped);
            (rows.seen, rows.growth_above, viewport.top())
        });
        let growth_above;
        (self.heights, growth_above, self.drawn_at) = output.inner;

        let screenful = output.inner_rect.height();
        let end = (output.content_size.y - screenful).max(0.0);
        let reached = output.state.clamped_offset().y;
        let scrolled_up = reached < self.offset.min(end) - 0.5;
        self.offset = if follow && self.at_end && !scrolled_up {
            end
        } else {
            // Keep the reader's place when a row above turns out taller than was thought.
            (reached + growth_above).clamp(0.0, end)
        };
        self.moved = self.offset != reached;
        self.at_end = self.offset >= end - 0.5;

        let distance = (self.offset - self.drawn_at).abs();
        if distance > 0.5 {
            ui.request_repaint();
            if growth_above != 0.0 || distance > screenful {
                ui.request_discard("the list moved under the reader");
            }
        }
    }
}

pub struct Rows<'a> {
    ui: &'a mut Ui,
    screen: Rangef,
    known: &'a IdMap<f32>,
    seen: IdMap<f32>,
    /// The height of the rows passed over since the last one that was laid out.
    skipped: f32,
    growth_above: f32,
}

impl Rows<'_> {
    pub fn gap(&mut self, height: f32) {
        self.skipped += height;
    }

    /// Adds a row. `estimate` stands in for its height until it first nears the screen.
    pub fn add(&mut self, key: impl Hash + Debug, estimate: f32, add: impl FnOnce(&mut Ui)) {
        let id = self.ui.scope_id().with(Id::unique(key));
        let expected = self.known.get(&id).copied().unwrap_or(estimate);
        let top = self.ui.cursor().top() + self.skipped;
        let near = self.screen.expand(OVERSCAN);
        if top + expected < near.min || top > near.max {
            self.skipped += expected;
            self.seen.insert(id, expected);
            return;
        }

        self.ui.add_space(std::mem::take(&mut self.skipped));
        // A child that is not allocated cannot widen the column, however wide its content.
        let mut row = self.ui.new_child(UiBuilder::new().scope_id(id));
        add(&mut row);
        let height = row.min_rect().height();
        self.ui.add_space(height);
        self.seen.insert(id, height);
        if top + expected <= self.screen.min {
            self.growth_above += height - expected;
        }
    }
}
