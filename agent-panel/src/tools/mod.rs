//! The tools of the tab on show, grouped by frame, and what lint says of them.

mod entry;
mod lint;
mod listing;
mod provenance;
mod runner;

use std::sync::Arc;

use egui::{Align, Layout, Ui, UiBuilder};
use qa::lint::Finding;
use webmcp::{FrameSummary, TabId, Tool};

use self::lint::{Lint, Report};
use self::listing::{Item, Listing};
use self::runner::Runner;
use crate::lazy_list::{LazyList, Rows};
use crate::sidebar::{Inputs, Requests, View};
use crate::theme::{Palette, font, size, space};
use crate::widgets::{
    self, Button, Chip, Field, Icon, caption, card, empty_state, inset, line, notice, paragraph,
    tinted, working,
};
use crate::wording;

#[derive(Default)]
pub struct Tools {
    tab: Option<TabId>,
    query: String,
    lint: Lint,
    /// The findings are listed in place of the tools.
    shows_findings: bool,
    listing: Listing,
    wants_focus: bool,
    list: LazyList,
    /// The one unfolded tool.
    runner: Option<Runner>,
}

impl Tools {
    pub fn focus(&mut self) {
        (self.wants_focus, self.shows_findings) = (true, false);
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
        self.lint.update(ui, inputs, out);
        let has_tools = inputs.page.tools().next().is_some();
        let wants_focus = std::mem::take(&mut self.wants_focus);
        self.shows_findings &= inputs.page.top().is_some();
        if inputs.page.top().is_some() {
            inset(ui, |ui| self.controls(ui, wants_focus));
            ui.add_space(-space::XS);
        }
        let report = self.lint.report.clone();
        let listed = self.shows_findings.then_some(&report);
        let query = if has_tools || self.shows_findings {
            &self.query
        } else {
            ""
        };
        if self.listing.update(inputs.page, listed, query) {
            (self.runner.iter_mut()).for_each(|it| it.rejoin(ui, inputs.page));
        }
        // A tool that has run stays on show with its result, even if running it removed it.
        self.runner.take_if(|it| !it.is_offered() && !it.has_run());

        let (items, runner, mut wanted) = (self.listing.items(), &mut self.runner, None);
        self.list.show(ui, "tools", false, |rows| {
            let orphan = runner
                .as_ref()
                .filter(|it| !it.is_offered() && listed.is_none());
            if let Some(tool) = orphan.map(Runner::tool) {
                add_tool(rows, &tool, &report, runner, inputs, out);
            }
            if listed.is_none() && !has_tools {
                rows.add("none", 200.0, |ui| no_tools(ui, inputs.loading));
            } else if items.is_empty() {
                rows.add("no match", 200.0, |ui| nothing_found(ui, listed));
            }
            rows.each(items.len(), 86.0, |rows, index| match &items[index] {
                Item::Frame { index, tools } => {
                    add_frame(rows, &inputs.page.frames[*index], *tools)
                }
                Item::Tool(tool) => add_tool(rows, tool, &report, runner, inputs, out),
                Item::Finding(index) => {
                    let finding = &report.findings[*index];
                    if add_finding(rows, *index, finding) {
                        wanted = finding.place.registration;
                    }
                }
            });
        });
        if let Some(tool) = wanted.and_then(|id| inputs.page.tools().find(|it| it.id == id)) {
            self.runner = Some(Runner::new(ui, tool));
            self.switch(false, &tool.definition.name);
            ui.request_repaint();
        }
    }

    fn controls(&mut self, ui: &mut Ui, wants_focus: bool) {
        // The field comes first for the keyboard, so the toggle gets a fixed place beside it.
        const TOGGLE_WIDTH: f32 = 84.0;
        let (_, whole) = ui.allocate_space(egui::vec2(ui.available_width(), size::ROW));
        let (left, right) = whole.split_left_right_at_x(whole.right() - TOGGLE_WIDTH);
        let name = if self.shows_findings {
            "Search findings"
        } else {
            "Search tools"
        };
        let field = Field::new(&mut self.query, name).icon(Icon::Search);
        let field = ui.new_child(UiBuilder::new().max_rect(left)).add(field);
        if wants_focus {
            field.request_focus();
        }
        if field.changed() {
            self.list.replace_items();
            self.list.jump_to_start();
        }
        let layout = Layout::right_to_left(Align::Center);
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(right).layout(layout));
        if self.lint.toggle(ui, self.shows_findings).clicked() {
            self.lint.check_again();
            self.switch(!self.shows_findings, "");
            ui.request_repaint();
        }
    }

    fn switch(&mut self, shows_findings: bool, query: &str) {
        (self.shows_findings, self.query) = (shows_findings, query.into());
        self.list.replace_items();
        self.list.jump_to_start();
    }
}

/// Returns whether its tool was asked for.
fn add_finding(rows: &mut Rows, index: usize, finding: &Finding) -> bool {
    let mut wanted = false;
    rows.gap(6.0);
    rows.add(("finding", index), 110.0, |ui| {
        card(ui).show(ui, |ui| {
            lint::show(ui, finding, Some(&finding.place.to_string()));
            if finding.place.registration.is_some() {
                ui.spacing_mut().interact_size.y = size::CHIP;
                ui.horizontal(|ui| {
                    ui.add_space(22.0);
                    let chip = Chip::new("Open the tool").icon(Icon::Wrench);
                    wanted = ui.add(chip.clickable()).clicked();
                });
            }
        });
    });
    wanted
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
    report: &Report,
    runner: &mut Option<Runner>,
    inputs: &Inputs,
    out: &mut Requests,
) {
    rows.add((tool.document, &tool.definition.name), 80.0, |ui| {
        card(ui).inner_margin(0).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let open = runner.as_ref().is_some_and(|it| it.is_for(tool));
            if entry::show(ui, tool, report.about(tool.id), open).clicked() {
                *runner = (!open).then(|| Runner::new(ui, tool));
                ui.request_repaint();
            }
            if let Some(runner) = runner.as_mut().filter(|_| open) {
                runner.show(ui, inputs, report.about(tool.id), out);
            }
        });
    });
    rows.gap(6.0);
}

fn nothing_found(ui: &mut Ui, report: Option<&Arc<Report>>) {
    let (icon, title, text) = match report.map(|it| it.findings.len()) {
        None => (
            Icon::SearchX,
            "No tool matches",
            "Names, descriptions and origins are all searched.",
        ),
        Some(0) => (
            Icon::ListChecks,
            "No findings",
            "The tools are checked again whenever they change.",
        ),
        Some(_) => (
            Icon::SearchX,
            "No finding matches",
            "Rules, severities, places and messages are all searched.",
        ),
    };
    empty_state(ui, icon, title, text, |_| {});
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
