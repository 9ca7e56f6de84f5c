//! A scrolling column that lays out only the rows near the screen, whatever their heights.

use std::collections::VecDeque;
use std::fmt::Debug;
use std::hash::Hash;

use egui::{Id, IdMap, Key, Margin, Rangef, Rect, ScrollArea, Ui, UiBuilder};

use crate::theme::space;

/// Rows this close to the screen are laid out too, so that Tab can reach the next one.
const OVERSCAN: f32 = 160.0;
const MAX_REMEMBERED_ROWS: usize = 20_000;

#[derive(Default)]
pub struct LazyList {
    heights: IdMap<f32>,
    items: Items,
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

    /// Forgets the heights of the items, for when they are no longer the same ones.
    pub fn replace_items(&mut self) {
        self.items = Items::default();
    }

    /// The first `count` items have gone. The reader's place among the others is kept.
    pub fn drop_first_items(&mut self, count: usize) {
        let Items { heights, total, .. } = &mut self.items;
        let gone: f64 = heights.drain(..count.min(heights.len())).sum();
        if gone > 0.0 {
            *total -= gone;
            (self.items.first, self.items.above) = (0, 0.0);
            (self.offset, self.moved) = ((self.offset - gone as f32).max(0.0), true);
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
                heights: &mut self.heights,
                items: &mut self.items,
                skipped: 0.0,
                growth_above: 0.0,
                ui,
            };
            add(&mut rows);
            rows.ui.add_space(rows.skipped);
            (rows.growth_above, viewport.top())
        });
        let growth_above;
        (growth_above, self.drawn_at) = output.inner;
        if self.heights.len() > MAX_REMEMBERED_ROWS {
            self.heights.clear();
        }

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

/// The heights of a long run of items, and a bookmark at the first one near the screen.
#[derive(Default)]
struct Items {
    heights: VecDeque<f64>,
    total: f64,
    first: usize,
    /// The height of the items before `first`.
    above: f64,
}

impl Items {
    fn resize(&mut self, count: usize, estimate: f64) {
        if count < self.heights.len() {
            self.total -= self.heights.drain(count..).sum::<f64>();
            (self.first, self.above) = (0, 0.0);
        }
        self.total += (count - self.heights.len()) as f64 * estimate;
        self.heights.resize(count, estimate);
    }

    /// Moves the bookmark to the item that lies this far into the run.
    fn seek(&mut self, depth: f64) {
        while self.first > 0 && self.above > depth {
            self.first -= 1;
            self.above -= self.heights[self.first];
        }
        while let Some(height) = self.heights.get(self.first)
            && self.above + height < depth
        {
            self.above += height;
            self.first += 1;
        }
    }
}

pub struct Rows<'a> {
    ui: &'a mut Ui,
    screen: Rangef,
    heights: &'a mut IdMap<f32>,
    items: &'a mut Items,
    /// The height of the rows passed over since the last one that was laid out.
    skipped: f32,
    growth_above: f32,
}

impl Rows<'_> {
    pub fn gap(&mut self, height: f32) {
        self.skipped += height;
    }

    /// Adds `count` items of any number of rows each, once in a list. `add` is called only for
    /// those near the screen, so the others cost nothing.
    pub fn each(&mut self, count: usize, estimate: f32, mut add: impl FnMut(&mut Self, usize)) {
        let near = self.screen.expand(OVERSCAN);
        self.items.resize(count, estimate.into());
        self.items.seek((near.min - self.top()).into());
        let mut passed = self.items.above;
        self.skipped += passed as f32;
        for index in self.items.first..count {
            let (top, growth) = (self.top(), self.growth_above);
            if top - growth.max(0.0) > near.max {
                break;
            }
            add(self, index);
            let height = f64::from(self.top() - top);
            let expected = std::mem::replace(&mut self.items.heights[index], height);
            self.items.total += height - expected;
            passed += height;
            if top - growth + expected as f32 <= self.screen.min {
                self.growth_above = growth + (height - expected) as f32;
            }
        }
        self.skipped += (self.items.total - passed) as f32;
    }

    /// Where the next row begins.
    fn top(&self) -> f32 {
        self.ui.cursor().top() + self.skipped
    }

    /// Adds a row. `estimate` stands in for its height until it first nears the screen.
    pub fn add(&mut self, key: impl Hash + Debug, estimate: f32, add: impl FnOnce(&mut Ui)) {
        let id = self.ui.scope_id().with(Id::unique(key));
        let expected = self.heights.get(&id).copied().unwrap_or(estimate);
        let top = self.top();
        let near = self.screen.expand(OVERSCAN);
        if top + expected < near.min || top > near.max {
            self.skipped += expected;
            return;
        }

        self.ui.add_space(std::mem::take(&mut self.skipped));
        // A child that is not allocated cannot widen the column, however wide its content.
        let mut row = self.ui.new_child(UiBuilder::new().scope_id(id));
        add(&mut row);
        let height = row.min_rect().height();
        self.ui.add_space(height);
        self.heights.insert(id, height);
        if top + expected <= self.screen.min {
            self.growth_above += height - expected;
        }
    }
}

/// Part of a tall row, laid out only near the screen. Its ids depend on nothing but `key`.
pub fn when_near(ui: &mut Ui, key: impl Hash + Debug, estimate: f32, add: impl FnOnce(&mut Ui)) {
    let id = ui.scope_id().with(Id::unique(key));
    let expected = ui.data(|data| data.get_temp(id)).unwrap_or(estimate);
    let (top, near) = (ui.cursor().top(), ui.clip_rect().y_range().expand(OVERSCAN));
    if top + expected < near.min || top > near.max {
        return ui.add_space(expected + ui.spacing().item_spacing.y);
    }
    let shown = ui.scope_builder(UiBuilder::new().scope_id(id), add);
    ui.data_mut(|data| data.insert_temp(id, shown.response.rect.height()));
}

/// Scrolls to `rect`, or to its start if it is too tall to see at once.
pub fn reveal(ui: &Ui, rect: Rect) {
    let lowest = rect.top() + 0.7 * ui.clip_rect().height();
    ui.scroll_to_rect(
        rect.with_max_y(rect.bottom().min(lowest)).expand(space::M),
        None,
    );
}
