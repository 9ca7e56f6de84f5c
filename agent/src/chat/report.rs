//! What a model is told about a call. A page's words are marked as data, and capped in size.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use webmcp::{CallId, Origin, Outcome, Status};

use crate::parts::{self, Part};
use crate::tools::BrowserTool;

/// Bytes of one result that a model is shown at a time, at most and at least.
pub const MAX_EXCERPT: usize = 16_000;
pub const MIN_EXCERPT: usize = 400;
const MAX_KEPT_BYTES: usize = 32 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The browser's own words.
    pub remark: String,
    pub excerpt: Option<Excerpt>,
    pub failed: bool,
}

/// A stretch of text that came from a page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    pub id: CallId,
    /// An origin, or the browser's words for several.
    pub source: String,
    pub text: String,
    /// Where it starts in the whole, and how long the whole is, in bytes.
    pub offset: usize,
    pub total: usize,
}

impl Report {
    /// Whether showing `cap` bytes leaves some of the text unread.
    pub fn is_cut(&self, cap: usize) -> bool {
        let excerpt = self.excerpt.as_ref();
        excerpt.is_some_and(|it| it.offset + it.text.floor_char_boundary(cap) < it.total)
    }

    pub fn render(&self, cap: usize) -> String {
        let Some(excerpt) = &self.excerpt else {
            return self.remark.clone();
        };
        let shown = &excerpt.text[..excerpt.text.floor_char_boundary(cap)];
        // The page cannot close the marker. Inside a JSON string, this spelling means the same.
        let escaped = shown.replace("</", "<\\/");
        let (remark, source) = (&self.remark, &excerpt.source);
        let mut text = format!("{remark}\n<page_data from=\"{source}\">\n{escaped}\n</page_data>");
        if self.is_cut(cap) {
            let (id, offset, total) = (excerpt.id, excerpt.offset + shown.len(), excerpt.total);
            let tool = BrowserTool::ReadMore.name();
            text += &format!(
                "\nCut at {offset} of {total} bytes. \
                 To read on: {tool} {{\"id\":{id},\"offset\":{offset}}}"
            );
        }
        text.trim_start().into()
    }
}

/// Where a result came from.
#[derive(Clone, Debug)]
pub struct Provenance {
    pub source: String,
    /// The origins whose untrusted content it holds.
    pub untrusted: Vec<Origin>,
}

/// Makes reports, and keeps the latest long results so that the model can read on.
#[derive(Default)]
pub struct Reporter {
    long: VecDeque<(CallId, Provenance, String)>,
}

impl Reporter {
    /// `provenance` is `None` for an outcome that holds only the browser's words.
    pub fn report(
        &mut self,
        id: CallId,
        outcome: &Outcome,
        provenance: Option<Provenance>,
    ) -> Report {
        let words = [&outcome.error, &outcome.output].into_iter().flatten();
        let words: Vec<_> = words.map(|text| without_images(text)).collect();
        let words = words.join("\n");
        let status = match outcome.status {
            Status::Completed if words.is_empty() => "Done, with no result.",
            Status::Completed => "",
            Status::Failed => "Failed.",
            Status::Invalid => "Not run.",
            Status::Denied => "Denied, and not run. Do not try to get around this.",
            Status::Cancelled => "Stopped.",
            Status::Timeout => "Timed out. It may have taken effect.",
            Status::AwaitingUser => "The form is filled in. Ask the user to check and submit it.",
            Status::Unknown => "It may have taken effect. Do not repeat it.",
        };
        let failed = !matches!(outcome.status, Status::Completed | Status::AwaitingUser);
        let Some(provenance) = provenance.filter(|_| !words.is_empty()) else {
            return Report {
                remark: format!("{status} {words}").trim().into(),
                excerpt: None,
                failed,
            };
        };
        let excerpt = excerpt(id, &provenance, &words, 0);
        if words.len() > MIN_EXCERPT {
            self.keep(id, provenance, words);
        }
        Report {
            remark: status.into(),
            excerpt: Some(excerpt),
            failed,
        }
    }

    pub fn read_on(&self, id: CallId, offset: usize) -> Result<(Excerpt, &Provenance), String> {
        let kept = self.long.iter().rfind(|kept| kept.0 == id);
        let (_, provenance, text) = kept.ok_or("No result with this \"id\" is kept.")?;
        if offset >= text.len() {
            return Err(format!("\"offset\" must be less than {}.", text.len()));
        }
        Ok((excerpt(id, provenance, text, offset), provenance))
    }

    fn keep(&mut self, id: CallId, provenance: Provenance, text: String) {
        let mut bytes = text.len() + self.long.iter().map(|it| it.2.len()).sum::<usize>();
        while bytes > MAX_KEPT_BYTES
            && let Some((_, _, oldest)) = self.long.pop_front()
        {
            bytes -= oldest.len();
        }
        self.long.push_back((id, provenance, text));
    }
}

fn excerpt(id: CallId, provenance: &Provenance, text: &str, offset: usize) -> Excerpt {
    let offset = text.floor_char_boundary(offset);
    Excerpt {
        id,
        source: provenance.source.clone(),
        text: text[offset..text.floor_char_boundary(offset + MAX_EXCERPT)].into(),
        offset,
        total: text.len(),
    }
}

/// Base64 would fill the context and tell the model nothing.
fn without_images(output: &str) -> String {
    let parts = parts::split(output);
    if !parts.iter().any(|part| matches!(part, Part::Image { .. })) {
        return output.into();
    }
    let texts = parts.into_iter().map(|part| match part {
        Part::Text(text) => text,
        Part::Json(value) => value.to_string(),
        Part::Image { .. } => "[An image, which the user can see]".into(),
    });
    texts.collect::<Vec<_>>().join("\n")
}
