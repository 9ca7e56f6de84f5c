//! What the browser has read in a page's HTML, scripts and style sheets, for its relays to know.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::limits;
use crate::protocol::{REMOVED_API, Sighting, ToFrame};

#[derive(Debug, Default)]
pub(crate) struct Sources {
    sightings: Vec<Sighting>,
    /// By URL, the loaded style sheets that use the tool pseudo-classes, or may, or import others.
    style_sheets: BTreeMap<Arc<str>, Option<Arc<str>>>,
}

impl Sources {
    /// All that a new relay must be told.
    pub fn messages(&self) -> Vec<ToFrame> {
        let sightings = self.sightings.iter().map(|&what| ToFrame::Sighted { what });
        let sheets = self.style_sheets.clone().into_iter();
        sightings
            .chain(sheets.map(|(url, css)| ToFrame::StyleSheet { url, css }))
            .collect()
    }

    /// This and the next two give what is news.
    pub fn read_html(&mut self, source: &str) -> Vec<ToFrame> {
        let lowercase = source.to_ascii_lowercase();
        let mut news = self.read_script(&lowercase);
        news.extend(self.sight(Sighting::DeclaredRoots, || {
            lowercase.contains("shadowrootmode")
        }));
        news
    }

    pub fn read_script(&mut self, source: &str) -> Vec<ToFrame> {
        let forms = self.sight(Sighting::FormTools, || source.contains("toolname"));
        let styles = self.sight(Sighting::PseudoClasses, || uses_pseudo_class(source));
        forms.into_iter().chain(styles).collect()
    }

    /// The engine drops the rules that use the tool pseudo-classes, so the relays need their
    /// source, or to know that it is missing.
    pub fn read_style_sheet(&mut self, url: &str, css: Option<&str>) -> Vec<ToFrame> {
        let css = match css.map(|css| relevant_part(css.trim_start_matches('\u{feff}'))) {
            Some("") => return Vec::new(),
            css => css,
        };
        let known = self.style_sheets.get(url);
        if known.is_some_and(|known| css.is_none() || known.as_deref() == css)
            || self.style_sheets.len() >= limits::STYLE_SHEETS
        {
            return Vec::new();
        }
        let (url, css): (Arc<str>, _) = (url.into(), css.map(Arc::from));
        self.style_sheets.insert(url.clone(), css.clone());
        vec![ToFrame::StyleSheet { url, css }]
    }

    fn sight(&mut self, what: Sighting, is_there: impl FnOnce() -> bool) -> Option<ToFrame> {
        (!self.sightings.contains(&what) && is_there()).then(|| {
            self.sightings.push(what);
            ToFrame::Sighted { what }
        })
    }
}

pub(crate) fn mentions_removed_api(source: &str) -> bool {
    source.contains("modelContext") && REMOVED_API.iter().any(|spelling| source.contains(spelling))
}

/// All of a sheet that uses the pseudo-classes. Of any other, only its imports.
fn relevant_part(css: &str) -> &str {
    let lowercase = css.to_ascii_lowercase();
    if uses_pseudo_class(&lowercase) {
        return css;
    }
    let Some(last) = lowercase.rfind("@import") else {
        return "";
    };
    &css[..css[last..].find('{').map_or(css.len(), |end| last + end)]
}

/// Whether a sleeping document must wake for this message.
pub(crate) fn wakes(message: &ToFrame) -> bool {
    match message {
        ToFrame::Collect { .. } => true,
        ToFrame::Sighted { what } => *what == Sighting::PseudoClasses,
        ToFrame::StyleSheet { css: Some(css), .. } => uses_pseudo_class(&css.to_ascii_lowercase()),
        _ => false,
    }
}

fn uses_pseudo_class(text: &str) -> bool {
    text.contains(":tool-form-active") || text.contains(":tool-submit-active")
}
