//! The tools of the tab on show, grouped by frame.

mod entry;
mod listing;
mod runner;

use std::sync::Arc;

use egui::Ui;
use webmcp::{FrameSummary, TabId, Tool};

use self::listing::{Item, Listing};
use self::runner::Runner;
use crate::lazy_list::{LazyList, Rows};
use crate::sidebar::{Inputs, Requests, View};
use crate::theme::{Palette, font, space};
use crate::widgets::{
    self, Button, Field, Icon, caption, card, empty_state, inset, line, notice, paragraph, tinted,
    working,
};
use crate::wording;

#[derive(Default)]
pub struct Tools {
    tab: Option<TabId>,
    query: String,
    listing: Listing,
    wants_focus: bool,
    list: LazyList,
    /// The one unfolded tool.
    runner: Option<Runner>,
}

impl Tools {
    pub fn focus(&mut self) {
        self.wants_focus = true;
    }

    pub fn show(&mut self, ui: &mut Ui, inputs: &Inputs, out: &mut Requests) {
        if self.tab != Some(inputs.tab) {
            *self = Self {
                tab: Some(inputs.tab),
                wants_focus: self.wants_focus,
                ..Self::default()
            };
            self.list.jump_to_start();
        }
        let has_tools = inputs.page.tools().next().is_some();
        let wants_focus = std::mem::take(&mut self.wants_focus);
        if has_tools {
            self.search_field(ui, wants_focus);
        }
        let query = if has_tools { &self.query } else { "" };
        if self.listing.update(inputs.page, query) {
            (self.runner.iter_mut()).for_each(|it| it.rejoin(ui, inputs.page));
        }
        // A tool that has run stays on show with its result, even if running it removed it.
        self.runner.take_if(|it| !it.is_offered() && !it.has_run());

        let (items, runner) = (self.listing.items(), &mut self.runner);
        self.list.show(ui, "tools", false, |rows| {
            if let Some(tool) = runner
                .as_ref()
                .filter(|it| !it.is_offered())
                .map(Runner::tool)
            {
                add_tool(rows, &tool, runner, inputs, out);
            }
            if !has_tools {
                rows.add("none", 200.0, |ui| no_tools(ui, inputs.loading));
            }
            rows.each(items.len(), 86.0, |rows, index| match &items[index] {
                Item::Frame { index, tools } => {
                    add_frame(rows, &inputs.page.frames[*index], *tools)
                }
                Item::Tool(tool) => add_tool(rows, tool, runner, inputs, out),
            });
            if has_tools && items.is_empty() {
                rows.add("no match", 200.0, |ui| {
                    let text = "Names, descriptions and origins are all searched.";
                    empty_state(ui, Icon::SearchX, "No tool matches", text, |_| {});
                });
            }
        });
    }

    fn search_field(&mut self, ui: &mut Ui, wants_focus: bool) {
        let field = Field::new(&mut self.query, "Search tools").icon(Icon::Search);
        let field = inset(ui, |ui| ui.add(field));
        ui.add_space(-space::XS);
        if wants_focus {
            field.request_focus();
        }
        if field.changed() {
            self.list.replace_items();
            self.list.jump_to_start();
        }
    }
}

fn add_frame(rows: &mut Rows, frame: &FrameSummary, tools: usize) {
    rows.gap(space::S);
    rows.add(frame.document, 19.0, |ui| {
        let palette = Palette::of(ui);
        let count = |ui: &mut Ui| {
            if tools > 0 {
                caption(ui, &wording::count(tools, "tool"));
            }
        };
        line(ui, 19.0, count, |ui| {
            ui.spacing_mut().item_spacing.x = 6.0;
            let (icon, kind) = match frame.depth {
                0 => (Icon::Globe, ""),
                _ => (Icon::CornerDownRight, "Frame: "),
            };
            ui.add_space(frame.depth.saturating_sub(1).min(4) as f32 * space::M);
            widgets::icon(ui, icon, palette.muted);
            let name = format!("{kind}{}", wording::site(&frame.origin));
            let name = paragraph(ui, &name, font::medium(12.0), palette.text);
            name.on_hover_text(wording::line(&frame.url, 300));
        });
    });
    rows.gap(space::S);
    let blocked = frame
        .blocked
        .iter()
        .map(|it| (Icon::ShieldOff, it.to_string()));
    let notes = (frame.notes.iter()).map(|it| (Icon::Info, wording::line(it, 400)));
    for (place, (icon, text)) in blocked.chain(notes).enumerate() {
        rows.add((frame.document, place), 54.0, |ui| {
            let color = Palette::of(ui).warning;
            tinted(ui, color, |ui| notice(ui, icon, color, &text));
        });
        rows.gap(6.0);
    }
}

fn add_tool(
    rows: &mut Rows,
    tool: &Arc<Tool>,
    runner: &mut Option<Runner>,
    inputs: &Inputs,
    out: &mut Requests,
) {
    rows.add((tool.document, &tool.definition.name), 80.0, |ui| {
        card(ui).inner_margin(0).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let open = runner.as_ref().is_some_and(|it| it.is_for(tool));
            if entry::show(ui, tool, open).clicked() {
                *runner = (!open).then(|| Runner::new(ui, tool));
                ui.request_repaint();
            }
            if let Some(runner) = runner.as_mut().filter(|_| open) {
                runner.show(ui, inputs.agent, out);
            }
        });
    });
    rows.gap(6.0);
}

fn no_tools(ui: &mut Ui, loading: bool) {
    if loading {
        ui.add_space(space::S);
        return working(ui, "Looking for tools…");
    }
    let text = "When a site offers tools through WebMCP, they appear here at once.";
    empty_state(ui, Icon::Wrench, "No tools on this page", text, |_| {});
}

/// The way to a model, for those who have none.
pub fn invite_to_chat(ui: &mut Ui, out: &mut Requests) {
    let palette = Palette::of(ui);
    tinted(ui, palette.accent, |ui| {
        let button = |ui: &mut Ui| {
            if ui.add(Button::primary("Set up a model")).clicked() {
                out.open(View::Settings);
            }
        };
        line(ui, 28.0, button, |ui| {
            widgets::icon(ui, Icon::Sparkles, palette.accent);
            paragraph(ui, "Ask AI for help", font::chrome(), palette.text);
        });
    });
}
