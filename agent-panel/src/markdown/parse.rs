//! Markdown as a flat list of blocks, each small enough to lay out within a frame.

use std::borrow::Cow;
use std::mem::take;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use url::Url;

/// Longer paragraphs, listings and tables are continued in another block.
const BLOCK_BYTES: usize = 4000;
const TABLE_ROWS: usize = 40;

#[derive(Debug, PartialEq)]
pub struct Block {
    pub content: Content,
    /// How many lists it is in.
    pub indent: usize,
    pub quoted: bool,
    /// The bullet or number, on the first block of a list item.
    pub marker: Option<String>,
}

#[derive(Debug, PartialEq)]
pub enum Content {
    Paragraph(Vec<Span>),
    Heading(HeadingLevel, Vec<Span>),
    Code(String),
    /// Rows of cells. The first row is the header.
    Table(Vec<Vec<Vec<Span>>>),
    Rule,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Span {
    pub text: String,
    pub strong: bool,
    pub emphasis: bool,
    pub struck: bool,
    pub code: bool,
    /// The browser's own remark: where a link really leads.
    pub aside: bool,
    /// Always http or https.
    pub link: Option<Url>,
}

pub fn parse(source: &str) -> Vec<Block> {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let mut builder = Builder::default();
    for event in Parser::new_ext(source, options) {
        builder.read(event);
    }
    builder.end_paragraph();
    builder.blocks
}

#[derive(Default)]
struct Builder {
    blocks: Vec<Block>,
    spans: Vec<Span>,
    /// The length of the text in `spans`.
    bytes: usize,
    /// The style of each open inline element, the innermost last.
    styles: Vec<Span>,
    link_text: String,
    /// The next number of each open list, or `None` for bullets.
    lists: Vec<Option<u64>>,
    marker: Option<String>,
    quotes: usize,
    code: Option<String>,
    table: Vec<Vec<Vec<Span>>>,
}

impl Builder {
    fn read(&mut self, event: Event) {
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                match &mut self.code {
                    Some(code) => code.push_str(&in_order(&text)),
                    None => self.write(&text, self.style()),
                }
            }
            Event::Code(text) => {
                let code = Span {
                    code: true,
                    ..self.style()
                };
                self.write(&text, code);
            }
            // Models mean their line breaks, as people do in a chat.
            Event::SoftBreak | Event::HardBreak => self.write("\n", self.style()),
            Event::TaskListMarker(done) => self.marker = Some(if done { "✓" } else { "○" }.into()),
            Event::Rule => {
                self.end_paragraph();
                self.push(Content::Rule);
            }
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag) {
        match tag {
            Tag::Strong => self.open(|style| style.strong = true),
            Tag::Emphasis => self.open(|style| style.emphasis = true),
            Tag::Strikethrough => self.open(|style| style.struck = true),
            Tag::Link { dest_url, .. } => self.open_link(&dest_url),
            Tag::Image { dest_url, .. } => {
                self.open_link(&dest_url);
                self.write("Image: ", self.style());
            }
            Tag::TableHead | Tag::TableRow => self.table.push(Vec::new()),
            block => {
                self.end_paragraph();
                match block {
                    Tag::BlockQuote(_) => self.quotes += 1,
                    Tag::CodeBlock(_) => self.code = Some(String::new()),
                    Tag::List(first) => self.lists.push(first),
                    Tag::Item => self.marker = Some(self.next_marker()),
                    _ => {}
                }
            }
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Strong | TagEnd::Emphasis | TagEnd::Strikethrough => drop(self.styles.pop()),
            TagEnd::Link | TagEnd::Image => self.close_link(),
            TagEnd::Heading(level) => {
                let spans = self.take_spans();
                self.push(Content::Heading(level, spans));
            }
            TagEnd::CodeBlock => {
                let code = self.code.take().unwrap_or_default();
                for piece in pieces(code.trim_end()) {
                    self.push(Content::Code(piece.trim_end_matches('\n').into()));
                }
            }
            TagEnd::TableCell => {
                let cell = self.take_spans();
                if let Some(row) = self.table.last_mut() {
                    row.push(cell);
                }
            }
            TagEnd::Table => self.end_table(),
            block => {
                self.end_paragraph();
                match block {
                    TagEnd::BlockQuote(_) => self.quotes -= 1,
                    TagEnd::List(_) => drop(self.lists.pop()),
                    _ => {}
                }
            }
        }
    }

    fn style(&self) -> Span {
        self.styles.last().cloned().unwrap_or_default()
    }

    fn open(&mut self, change: impl FnOnce(&mut Span)) {
        let mut style = self.style();
        change(&mut style);
        self.styles.push(style);
    }

    fn open_link(&mut self, target: &str) {
        let url = Url::parse(target).ok();
        self.link_text.clear();
        self.open(|style| style.link = url.filter(|url| matches!(url.scheme(), "http" | "https")));
    }

    /// Names the link's host, unless its text is already its address.
    fn close_link(&mut self) {
        let Some(url) = self.styles.pop().and_then(|style| style.link) else {
            return;
        };
        let host = url.host_str().unwrap_or_default();
        let text = self.link_text.trim_end_matches('/');
        let is_address = url.authority() == host && text == url.as_str().trim_end_matches('/');
        if !is_address && text != host {
            let aside = Span {
                aside: true,
                ..Span::default()
            };
            self.write(&format!(" ({host})"), aside);
        }
    }

    fn next_marker(&mut self) -> String {
        match self.lists.last_mut() {
            Some(Some(number)) => {
                *number += 1;
                format!("{}.", *number - 1)
            }
            _ => "•".into(),
        }
    }

    fn write(&mut self, text: &str, style: Span) {
        if style.link.is_some() {
            self.link_text.push_str(text);
        }
        for piece in pieces(&in_order(text)) {
            if self.bytes >= BLOCK_BYTES {
                self.end_paragraph();
            }
            self.bytes += piece.len();
            self.spans.push(Span {
                text: piece.into(),
                ..style.clone()
            });
        }
    }

    fn take_spans(&mut self) -> Vec<Span> {
        self.bytes = 0;
        take(&mut self.spans)
    }

    fn end_paragraph(&mut self) {
        let mut spans = self.take_spans();
        if let Some(last) = spans.last_mut() {
            last.text.truncate(last.text.trim_end_matches('\n').len());
            self.push(Content::Paragraph(spans));
        }
    }

    fn end_table(&mut self) {
        let table = take(&mut self.table);
        let Some((header, body)) = table.split_first() else {
            return;
        };
        let mut parts = body.chunks(TABLE_ROWS);
        let first = parts.next().unwrap_or_default();
        for rows in std::iter::once(first).chain(parts) {
            self.push(Content::Table(
                [std::slice::from_ref(header), rows].concat(),
            ));
        }
    }

    fn push(&mut self, content: Content) {
        self.blocks.push(Block {
            content,
            indent: self.lists.len(),
            quoted: self.quotes > 0,
            marker: self.marker.take(),
        });
    }
}

/// Reveals text that would reorder what follows it, such as a link's host. Other text keeps its
/// invisible characters, which emoji and many scripts need.
fn in_order(text: &str) -> Cow<'_, str> {
    if text.contains(|c| matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')) {
        agent::text::reveal(text)
    } else {
        text.into()
    }
}

/// Cuts text into pieces of at most a block, at line ends where there are any.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut end = text.floor_char_boundary(BLOCK_BYTES);
        if end < text.len() {
            end = text[..end].rfind('\n').map_or(end, |newline| newline + 1);
        }
        let (piece, rest) = text.split_at(end);
        text = rest;
        (!piece.is_empty()).then_some(piece)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spans(source: &str) -> Vec<Span> {
        let paragraphs = parse(source).into_iter().map(|block| match block.content {
            Content::Paragraph(spans) => spans,
            other => panic!("not a paragraph: {other:?}"),
        });
        paragraphs.flatten().collect()
    }

    fn text(source: &str) -> String {
        spans(source).into_iter().map(|span| span.text).collect()
    }

    #[test]
    fn only_web_addresses_become_links() {
        for target in ["javascript:alert(1)", "file:///a", "data:,a", "/a"] {
            let spans = spans(&format!("[a]({target}) ![b]({target})"));
            assert!(spans.iter().all(|span| span.link.is_none()), "{target}");
        }
        assert!(spans("[a](https://a.example)")[0].link.is_some());
    }

    #[test]
    fn a_link_names_its_real_host() {
        for (source, shown) in [
            ("<https://a.example>", "https://a.example"),
            ("[a.example](https://b.example)", "a.example (b.example)"),
            ("[a&#x202E;](https://b.example)", "a⟨U+202E⟩ (b.example)"),
            ("![cat](https://b.example/c)", "Image: cat (b.example)"),
            ("[a](https://аpple.example)", "a (xn--pple-43d.example)"),
            (
                "<https://a.example@b.example>",
                "https://a.example@b.example (b.example)",
            ),
        ] {
            assert_eq!(text(source), shown);
        }
    }

    #[test]
    fn html_stays_text() {
        let html = "<img src=\"https://a.example/x\">";
        assert_eq!(text(html), html);
    }

    #[test]
    fn lists_number_and_nest() {
        let blocks = parse("3. a\n   - b\n4. c");
        let shape: Vec<_> = (blocks.iter())
            .map(|block| (block.marker.as_deref().unwrap(), block.indent))
            .collect();
        assert_eq!(shape, [("3.", 1), ("•", 2), ("4.", 1)]);
    }

    #[test]
    fn a_huge_paragraph_is_split_and_loses_nothing() {
        let source = "é".repeat(50_000);
        assert_eq!(parse(&source).len(), 25);
        assert_eq!(text(&source), source);
    }

    #[test]
    fn deep_nesting_needs_no_recursion() {
        assert_eq!(text(&format!("{} a", ">".repeat(20_000))), "a");
    }
}
