//! Draws one block of Markdown.

use std::ops::Range;
use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{
    Align, Align2, Color32, CursorIcon, FontId, Frame, Galley, Label, Margin, OpenUrl, Rect, Role,
    ScrollArea, Sense, Stroke, TextFormat, Ui, WidgetInfo, pos2, vec2,
};
use pulldown_cmark::HeadingLevel;
use url::Url;

use super::parse::{Block, Content, Span};
use crate::theme::{Palette, font, radius, space};
use crate::widgets::{Icon, IconButton, code_format, focus_ring, rule, well};

const INDENT: f32 = 22.0;
const MAX_INDENTS: usize = 5;
const MAX_COLUMNS: usize = 24;

/// How a run of text looks before its spans have their say.
#[derive(Clone)]
struct Base {
    font: FontId,
    line: f32,
    color: Color32,
}

impl Block {
    /// The room between this block and the one before it.
    pub fn gap_after(&self, previous: &Self) -> f32 {
        match self.content {
            Content::Heading(..) => space::L,
            _ if self.indent > 0 && previous.indent > 0 => space::XS,
            _ => 10.0,
        }
    }

    pub fn show(&self, ui: &mut Ui) {
        let palette = Palette::of(ui);
        let corner = ui.cursor().min;
        let quote = if self.quoted { space::M } else { 0.0 };
        let left = quote + INDENT * self.indent.min(MAX_INDENTS) as f32;
        let base = Base {
            font: font::body(),
            line: font::BODY_LINE,
            color: if self.quoted {
                palette.muted
            } else {
                palette.text
            },
        };
        if let Some(marker) = &self.marker {
            let job = LayoutJob::simple_format(marker.clone(), base.format(palette.muted));
            let galley = ui.painter().layout_job(job);
            let x = (left - 6.0 - galley.size().x).min(left - 15.0);
            let at = Align2::LEFT_TOP.anchor_size(corner + vec2(x, 0.0), galley.size());
            ui.painter().galley(at.min, galley, palette.muted);
        }

        let margin = Margin {
            left: left as i8,
            ..Margin::ZERO
        };
        let frame = Frame::new().inner_margin(margin);
        let drawn = frame.show(ui, |ui| match &self.content {
            Content::Paragraph(spans) => text(ui, spans, &base),
            Content::Heading(level, spans) => {
                let size = match level {
                    HeadingLevel::H1 => 18.0,
                    HeadingLevel::H2 => 16.0,
                    _ => 14.0,
                };
                let (font, line) = (font::semibold(size), size * 1.5);
                text(ui, spans, &Base { font, line, ..base });
            }
            Content::Code(code) => listing(ui, code),
            Content::Table(rows) => table(ui, rows),
            Content::Rule => rule(ui),
        });
        if self.quoted {
            let bar = Rect::from_min_size(corner, vec2(3.0, drawn.response.rect.height()));
            ui.painter().rect_filled(bar, 1.5, palette.press());
        }
    }
}

impl Base {
    fn format(&self, color: Color32) -> TextFormat {
        TextFormat {
            line_height: Some(self.line),
            valign: Align::Center,
            ..TextFormat::simple(self.font.clone(), color)
        }
    }

    fn layout(&self, ui: &Ui, spans: &[Span], width: f32) -> Arc<Galley> {
        let palette = Palette::of(ui);
        let mut job = LayoutJob::default();
        job.wrap.max_width = width;
        for span in spans {
            let mut format = self.format(match span {
                Span { link: Some(_), .. } => palette.accent,
                Span { aside: true, .. } => palette.muted,
                _ => self.color,
            });
            format.italics = span.emphasis;
            if span.strong {
                format.font_id = font::semibold(self.font.size);
            }
            if span.code {
                format.font_id = FontId::monospace(self.font.size - 1.5);
                format.background = palette.hover();
                format.background_margin = Margin::symmetric(2, 0);
                format.background_corner_radius = 4.into();
            }
            if span.struck {
                format.strikethrough = Stroke::new(1.0, format.color);
            }
            job.append(&span.text, 0.0, format);
        }
        ui.painter().layout_job(job)
    }
}

fn text(ui: &mut Ui, spans: &[Span], base: &Base) {
    let galley = base.layout(ui, spans, ui.available_width());
    let label = ui.add(Label::new(galley.clone()).selectable(true));
    links(ui, spans, &galley, &label);
}

/// Lays a control over each link in a label.
fn links(ui: &Ui, spans: &[Span], galley: &Galley, label: &egui::Response) {
    let mut start = 0;
    for run in spans.chunk_by(|a, b| a.link == b.link) {
        let end = start + (run.iter().map(|span| span.text.chars().count())).sum::<usize>();
        if let Some(url) = &run[0].link {
            for (line, rect) in line_rects(galley, start..end).enumerate() {
                let rect = rect.translate(label.rect.min.to_vec2());
                link(ui, label.id.with((start, line)), rect, url, line == 0);
            }
        }
        start = end;
    }
}

fn link(ui: &Ui, id: egui::Id, rect: Rect, url: &Url, first_line: bool) {
    // A link that wraps is still one stop for Tab.
    let sense = if first_line {
        Sense::click()
    } else {
        Sense::CLICK
    };
    let response = ui.interact(rect.expand2(vec2(2.0, 0.0)), id, sense);
    response.widget_info(|| WidgetInfo::labeled(Role::Link, true, url));
    focus_ring(ui, &response, 4.0);
    if response.hovered() || response.has_focus() {
        let underline = (1.0, Palette::of(ui).accent);
        (ui.painter()).hline(rect.x_range(), rect.bottom() - 3.0, underline);
        response.show_tooltip_text(crate::wording::line(url.as_str(), 600));
    }
    if response.clicked() || response.middle_clicked() {
        ui.open_url(OpenUrl::new_tab(url));
    }
    response.on_hover_cursor(CursorIcon::PointingHand);
}

/// The part of each line that these characters cover.
fn line_rects(galley: &Galley, chars: Range<usize>) -> impl Iterator<Item = Rect> {
    let mut next = 0;
    galley.rows.iter().filter_map(move |row| {
        let first = next;
        next += row.char_count_including_newline().0;
        let (from, to) = (chars.start.max(first), chars.end.min(next));
        let x = |at: usize| row.pos.x + row.x_offset((at - first).into());
        (from < to)
            .then(|| Rect::from_two_pos(pos2(x(from), row.min_y()), pos2(x(to), row.max_y())))
    })
}

fn listing(ui: &mut Ui, code: &str) {
    let block = well(ui, |ui| {
        ui.set_max_width(ui.available_width() - space::L);
        let job = LayoutJob::simple_format(code.into(), code_format(Palette::of(ui).text));
        ui.add(Label::new(job).wrap().selectable(true));
    });
    let spot = Rect::from_center_size(block.right_top() + vec2(-16.0, 17.0), vec2(20.0, 20.0));
    let copy = IconButton::new(Icon::Copy, "Copy code").small();
    if ui.place(spot, copy).clicked() {
        ui.copy_text(code.into());
    }
}

fn table(ui: &mut Ui, rows: &[Vec<Vec<Span>>]) {
    const PADDING: egui::Vec2 = vec2(space::S, 5.0);
    let palette = Palette::of(ui);
    let base = |row: usize| Base {
        font: if row == 0 {
            font::semibold(13.0)
        } else {
            font::text()
        },
        line: 19.0,
        color: palette.text,
    };
    let mut natural = vec![0.0_f32; rows[0].len().min(MAX_COLUMNS)];
    for (index, row) in rows.iter().enumerate() {
        for (width, cell) in natural.iter_mut().zip(row) {
            let text = base(index).layout(ui, cell, 320.0).size().x.ceil();
            *width = width.max(text + 2.0 * PADDING.x + 1.0);
        }
    }
    let widths = fit_columns(&natural, ui.available_width() - 2.0);

    let frame = Frame::new()
        .stroke((1.0, palette.border))
        .corner_radius(radius::CONTROL);
    ScrollArea::horizontal().show(ui, |ui| {
        frame.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (index, row) in rows.iter().enumerate() {
                let corner = ui.cursor().min;
                let mut x = corner.x;
                for (width, cell) in widths.iter().zip(row) {
                    let galley = base(index).layout(ui, cell, width - 2.0 * PADDING.x);
                    let rect = Rect::from_min_size(pos2(x, corner.y) + PADDING, galley.size());
                    let label = ui.place(rect, Label::new(galley.clone()).selectable(true));
                    links(ui, cell, &galley, &label);
                    x += width;
                    ui.expand_to_include_rect(Rect::from_min_max(
                        corner,
                        pos2(x, rect.bottom() + PADDING.y),
                    ));
                }
                ui.advance_cursor_after_rect(ui.min_rect());
                if index > 0 {
                    (ui.painter()).hline(corner.x..=x, corner.y, (1.0, palette.border));
                }
            }
        });
    });
}

/// Stretches columns to fill the room, or squeezes the wide ones for as long as they stay legible.
fn fit_columns(natural: &[f32], room: f32) -> Vec<f32> {
    const LEGIBLE: f32 = 88.0;
    let total: f32 = natural.iter().sum();
    if total <= room {
        return natural.iter().map(|width| width * room / total).collect();
    }
    let slack = |width: f32| (width - LEGIBLE).max(0.0);
    let squeeze = ((total - room) / natural.iter().copied().map(slack).sum::<f32>()).min(1.0);
    (natural.iter().map(|&width| width - squeeze * slack(width))).collect()
}
