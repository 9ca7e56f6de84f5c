//! Untrusted text of any length: revealed, folded at first, and then a page at a time.

use egui::text::LayoutJob;
use egui::{Align, Color32, Frame, Label, Margin, Rect, TextFormat, Ui, vec2};

use super::{Chip, Icon, IconButton, caption};
use crate::theme::{Palette, font, space};
use crate::wording;

const PAGE_BYTES: usize = 4000;

pub fn code_format(color: Color32) -> TextFormat {
    TextFormat {
        line_height: Some(18.0),
        valign: Align::Center,
        ..TextFormat::simple(font::code(), color)
    }
}

pub struct Excerpt<'a> {
    text: &'a str,
    format: TextFormat,
    json: bool,
    folded_bytes: usize,
    folded_lines: usize,
}

impl<'a> Excerpt<'a> {
    pub fn code(text: &'a str, color: Color32) -> Self {
        Self {
            text,
            format: code_format(color),
            json: false,
            folded_bytes: 600,
            folded_lines: 14,
        }
    }

    pub fn prose(text: &'a str, color: Color32) -> Self {
        let mut excerpt = Self::code(text, color);
        excerpt.format.font_id = font::text();
        excerpt.format.line_height = Some(19.0);
        excerpt
    }

    /// Dims the keys of indented JSON.
    pub fn json(mut self) -> Self {
        self.json = true;
        self
    }

    pub fn folded_at(mut self, bytes: usize, lines: usize) -> Self {
        (self.folded_bytes, self.folded_lines) = (bytes, lines);
        self
    }

    /// Returns whether some of the text is out of sight.
    pub fn show(self, ui: &mut Ui) -> bool {
        let id = ui.next_auto_id().with("page");
        let pages = self.text.len().div_ceil(PAGE_BYTES);
        let stored: Option<usize> = ui.data(|data| data.get_temp(id)).flatten();
        let page = stored.filter(|&page| page < pages);
        let shown = page.map_or_else(|| self.folded(), |page| self.page(page));
        let partial = shown.len() < self.text.len();

        let mut job = self.job(ui, &agent::text::reveal(shown));
        if partial && page.is_none() {
            job.append("…", 0.0, self.format.clone());
        }
        ui.add(Label::new(job).wrap().selectable(true));
        if partial || page.is_some() {
            let next = ui.horizontal(|ui| self.controls(ui, page, pages)).inner;
            if next != page {
                ui.data_mut(|data| data.insert_temp(id, next));
            }
        }
        partial
    }

    fn folded(&self) -> &str {
        let start = &self.text[..self.text.floor_char_boundary(self.folded_bytes)];
        let last_break = start.match_indices('\n').nth(self.folded_lines - 1);
        last_break.map_or(start, |(end, _)| &start[..end])
    }

    fn page(&self, page: usize) -> &str {
        let edge = |page: usize| self.text.floor_char_boundary(page * PAGE_BYTES);
        &self.text[edge(page)..edge(page + 1)]
    }

    fn job(&self, ui: &Ui, text: &str) -> LayoutJob {
        let key_format = TextFormat {
            color: Palette::of(ui).muted,
            ..self.format.clone()
        };
        let mut job = LayoutJob::default();
        for line in text.split_inclusive('\n') {
            let key_end = line.find("\": ").filter(|_| self.json);
            let (key, rest) = line.split_at(key_end.map_or(0, |end| end + 2));
            if !key.is_empty() {
                job.append(key, 0.0, key_format.clone());
            }
            job.append(rest, 0.0, self.format.clone());
        }
        job
    }

    /// Returns the page to show next, or `None` for the folded text.
    fn controls(&self, ui: &mut Ui, page: Option<usize>, pages: usize) -> Option<usize> {
        ui.spacing_mut().item_spacing.x = space::XS;
        let label = match page {
            Some(_) => "Show less".into(),
            None => format!("Show all {}", wording::bytes(self.text.len() as u64)),
        };
        let toggle = Chip::new(&label).color(Palette::of(ui).accent);
        if ui.add(toggle.clickable()).clicked() {
            return page.xor(Some(0));
        }
        let mut page = page?;
        if pages > 1 {
            // Both wrap around, so that the end is one step from the start.
            let back = IconButton::new(Icon::ChevronLeft, "Previous part");
            if ui.add(back.small()).clicked() {
                page = (page + pages - 1) % pages;
            }
            caption(ui, &format!("{}/{pages}", page + 1));
            let on = IconButton::new(Icon::ChevronRight, "Next part");
            if ui.add(on.small()).clicked() {
                page = (page + 1) % pages;
            }
        }
        Some(page)
    }
}

/// A page's words, set apart from the browser's own by a bar.
pub fn quote(ui: &mut Ui, text: &str) {
    let palette = Palette::of(ui);
    let frame = Frame::new().inner_margin(Margin {
        left: 10,
        ..Margin::ZERO
    });
    let excerpt = Excerpt::prose(text, palette.muted).folded_at(300, 5);
    let rect = frame.show(ui, |ui| excerpt.show(ui)).response.rect;
    let bar = Rect::from_min_size(rect.min, vec2(2.0, rect.height()));
    ui.painter().rect_filled(bar, 1.0, palette.press());
}
