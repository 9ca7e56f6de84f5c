//! What `wrybill check` would say of the page on show, kept current on another thread.

use std::collections::HashMap;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use egui::{Color32, Context, Frame, Margin, Response, Ui};
use qa::lint::{self, Finding, Severity};
use webmcp::{PageSummary, ToolId};

use crate::later::Later;
use crate::sidebar::{Errand, Inputs, Requests};
use crate::theme::{Palette, font};
use crate::widgets::{Chip, Icon, caption, paint_icon, paragraph};

/// A page that is too busy to describe its forms is judged without them.
const FORMS_PATIENCE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Report {
    /// The gravest first.
    pub findings: Vec<Finding>,
    by_tool: HashMap<ToolId, Vec<Finding>>,
}

impl Report {
    pub fn about(&self, tool: ToolId) -> &[Finding] {
        self.by_tool.get(&tool).map_or(&[], Vec::as_slice)
    }
}

/// One check runs at a time, so a page that changes without pause cannot pile them up.
#[derive(Default)]
pub struct Lint {
    pub report: Arc<Report>,
    running: Option<Later<Arc<Report>>>,
    /// The page of the latest check, and whether it was loading.
    checked: Option<(Arc<PageSummary>, bool)>,
}

impl Lint {
    /// Ordinary forms come and go without a change to the page's summary.
    pub fn check_again(&mut self) {
        self.checked = None;
    }

    pub fn update(&mut self, ctx: &Context, inputs: &Inputs, out: &mut Requests) {
        if let Some(running) = &self.running {
            let Some(report) = running.get() else { return };
            (self.report, self.running) = (report.clone(), None);
        }
        let now = (inputs.page.clone(), inputs.loading);
        let is_same = |(page, loading): (Arc<PageSummary>, bool)| {
            loading == inputs.loading && (Arc::ptr_eq(&page, inputs.page) || page == *inputs.page)
        };
        if self.checked.replace(now).is_some_and(is_same) {
            return;
        }
        if inputs.page.top().is_none() {
            self.report = Arc::default();
            return;
        }
        let (page, (reply, forms)) = (inputs.page.clone(), mpsc::channel());
        out.errand(Errand::ReadForms(inputs.tab, reply));
        self.running = Some(Later::start(ctx, false, move || {
            let forms = forms.recv_timeout(FORMS_PATIENCE).unwrap_or_default();
            let findings = lint::findings(&page, &forms, &[]);
            let mut by_tool = HashMap::<_, Vec<_>>::new();
            for finding in &findings {
                if let Some(tool) = finding.place.registration {
                    by_tool.entry(tool).or_default().push(finding.clone());
                }
            }
            Arc::new(Report { findings, by_tool })
        }));
    }

    /// Counts the findings, and switches between them and the tools.
    pub fn toggle(&self, ui: &mut Ui, open: bool) -> Response {
        let palette = Palette::of(ui);
        let findings = &self.report.findings;
        let gravest = findings.first().map(|it| mark(it.severity, palette));
        let (icon, color) = gravest.unwrap_or((Icon::ListChecks, palette.muted));
        let label = match findings.len() {
            0 => "Lint".into(),
            count @ 1..100 => format!("Lint {count}"),
            _ => "Lint 99+".into(),
        };
        let icon = if open { Icon::X } else { icon };
        let chip = ui.add(Chip::new(&label).icon(icon).color(color).clickable());
        ui.accesskit_node_builder(chip.id, |node| {
            node.set_expanded(open);
            if self.running.is_some() {
                node.set_busy();
            }
        });
        chip.on_hover_text(match open {
            true => "Back to the tools",
            false => "What wrybill check says of this page",
        })
    }
}

pub fn mark(severity: Severity, palette: &Palette) -> (Icon, Color32) {
    match severity {
        Severity::Error => (Icon::CircleAlert, palette.error),
        Severity::Warning => (Icon::TriangleAlert, palette.warning),
        Severity::Info => (Icon::Info, palette.muted),
    }
}

/// `place` is as much of the finding's place as the reader does not know.
pub fn show(ui: &mut Ui, finding: &Finding, place: Option<&str>) {
    let palette = Palette::of(ui);
    let (icon, color) = mark(finding.severity, palette);
    let margin = Margin {
        left: 22,
        ..Margin::ZERO
    };
    let shown = Frame::new().inner_margin(margin).show(ui, |ui| {
        ui.take_available_width();
        ui.spacing_mut().item_spacing.y = 2.0;
        let title = format!("{} · {}", finding.rule.id(), finding.severity);
        paragraph(ui, &title, font::medium(12.0), color);
        if let Some(place) = place {
            paragraph(ui, place, font::code(), palette.text);
        }
        paragraph(ui, &finding.message, font::text(), palette.text);
        // A fix can hold attributes to copy.
        ui.style_mut().interaction.selectable_labels = true;
        caption(ui, &finding.fix);
    });
    let center = shown.response.rect.min + egui::vec2(7.0, 8.5);
    paint_icon(ui.painter(), center, icon, 14.0, color);
}
