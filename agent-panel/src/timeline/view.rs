//! The timeline in the sidebar, with its filter and its menu.

use std::time::Duration;

use egui::{Popup, Ui};

use super::filter::{Filter, Only};
use super::rows::{self, Unfolded};
use super::{Moment, Timeline, export};
use crate::lazy_list::{LazyList, Rows};
use crate::saved_test;
use crate::sidebar::{Errand, Inputs, Requests};
use crate::theme::{size, space};
use crate::widgets::{Button, Chip, Field, Icon, IconButton, chips, empty_state, inset, line};
use crate::wording;

/// After a pause this long, the time is shown again.
const PAUSE: Duration = Duration::from_secs(2);

pub struct TimelineView {
    filter: Filter,
    list: LazyList,
    unfolded: Option<Unfolded>,
}

impl Default for TimelineView {
    fn default() -> Self {
        let mut list = LazyList::default();
        list.jump_to_end();
        Self {
            filter: Filter::default(),
            list,
            unfolded: None,
        }
    }
}

impl TimelineView {
    pub fn show(&mut self, ui: &mut Ui, inputs: &Inputs, out: &mut Requests) {
        let timeline = inputs.timeline;
        if inset(ui, |ui| self.controls(ui, timeline, out)) {
            self.filter.restart();
            self.list.replace_items();
            self.list.jump_to_end();
        }
        ui.add_space(-space::XS);
        self.list.drop_first_items(self.filter.catch_up(timeline));
        if inputs.agent.cards.is_empty() {
            self.list.page_by_keys(ui);
        }

        let (listed, mut clicked) = (self.filter.listed(), false);
        let moment = |index: usize| timeline.get(listed[index]);
        self.list.show(ui, "timeline", true, |list| {
            if listed.is_empty() {
                list.add("empty", 200.0, |ui| nothing(ui, self.filter.is_set()));
            }
            list.each(listed.len(), size::ROW + 6.0, |list, index| {
                let (number, Some(current)) = (listed[index], moment(index)) else {
                    return;
                };
                add_clock(list, number, index.checked_sub(1).and_then(moment), current);
                match current {
                    Moment::Tool(event) => {
                        list.add(number, rows::TOOL_HEIGHT, |ui| rows::tool_event(ui, event));
                    }
                    Moment::Call(call) => list.add(number, size::ROW + 2.0, |ui| {
                        clicked |= rows::call(ui, call, &mut self.unfolded, inputs, out);
                    }),
                }
                list.gap(space::XS);
            });
        });
        if clicked {
            // The reader wants to see the call, not the end of the timeline.
            self.list.stay();
        }
    }

    /// Returns whether the filter changed.
    fn controls(&mut self, ui: &mut Ui, timeline: &Timeline, out: &mut Requests) -> bool {
        let (mut cleared, mut changed) = (false, false);
        let mut query = std::mem::take(&mut self.filter.query);
        let menu = |ui: &mut Ui| cleared = menu(ui, &self.filter, timeline, out);
        line(ui, size::ROW, menu, |ui| {
            let field = Field::new(&mut query, "Filter the timeline").icon(Icon::ListFilter);
            changed = ui.add(field).changed();
        });
        self.filter.query = query;
        chips(ui, |ui| {
            for (only, label) in Only::CHOICES {
                if (ui.add(Chip::new(label).selected(self.filter.only == only))).clicked() {
                    (self.filter.only, changed) = (only, true);
                }
            }
        });
        if cleared {
            self.filter.clear(timeline);
        }
        changed || cleared
    }
}

/// Acts on what is listed. Returns whether to clear the timeline.
fn menu(ui: &mut Ui, filter: &Filter, timeline: &Timeline, out: &mut Requests) -> bool {
    let button = ui.add(IconButton::new(Icon::Ellipsis, "Export, save or clear"));
    let menu = Popup::menu(&button)
        .gap(space::XS)
        .accessible_name("Timeline actions");
    let shown = menu.show(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let listed = || filter.listed().iter().filter_map(|it| timeline.get(*it));
        let calls = || {
            let calls = listed().filter_map(Moment::call).map(|it| &it.record);
            calls.filter(|call| qa::eval::can_be_expected(call))
        };
        let mut item = |icon, label: &str, is_empty| {
            let button = Button::plain(label).icon(icon);
            let clicked = (ui.add(button.disabled_if(is_empty, "There are none"))).clicked();
            if clicked {
                ui.close();
            }
            clicked
        };
        let count = calls().count();
        let label = format!("Save {} as a test…", wording::count(count, "call"));
        if item(Icon::FlaskConical, &label, count == 0) {
            out.errand(saved_test::of_calls(calls()));
        }
        let count = filter.listed().len();
        let label = format!("Export {} as JSON…", wording::count(count, "row"));
        if item(Icon::Download, &label, count == 0) {
            let (name, bytes) = ("timeline.json", export::json(listed()));
            out.errand(Errand::SaveFile { name, bytes });
        }
        item(Icon::Eraser, "Clear the timeline", false)
    });
    shown.is_some_and(|it| it.inner)
}

fn add_clock(list: &mut Rows, number: usize, previous: Option<&Moment>, current: &Moment) {
    let pause = previous.map(|it| current.time().duration_since(it.time()).unwrap_or_default());
    if pause.is_none_or(|pause| pause >= PAUSE) {
        list.gap(space::XS);
        list.add((number, "clock"), 17.0, |ui| {
            rows::clock(ui, current.time())
        });
        list.gap(space::XS);
    }
}

fn nothing(ui: &mut Ui, is_filtered: bool) {
    if is_filtered {
        let text = "Names, origins, callers, arguments, results and errors are all searched.";
        empty_state(ui, Icon::SearchX, "Nothing matches", text, |_| {});
    } else {
        let text = "Every registration and call shows up here, whether you, the model or the \
                    page itself makes it.";
        empty_state(ui, Icon::Activity, "Nothing yet", text, |_| {});
    }
}
