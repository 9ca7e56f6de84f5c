//! Answers the engine's questions from the kiosk file, and keeps its news for the screen.

use std::cell::Cell;
use std::fmt;
use std::path::PathBuf;
use std::rc::Rc;
use std::task::Waker;

use url::Url;
use webmcp::Origin;

use super::{Kiosk, log};

pub struct Warden {
    kiosk: Rc<Kiosk>,
    waker: Waker,
    /// The visitor tapped something that leads outside.
    pub refused: Cell<bool>,
    /// Whether the visitor is now in a text field of the page, if that is news.
    pub editing: Cell<Option<bool>>,
}

impl Warden {
    pub fn new(kiosk: Rc<Kiosk>, waker: Waker) -> Self {
        Self {
            kiosk,
            waker,
            refused: Cell::default(),
            editing: Cell::default(),
        }
    }
}

impl engine_glue::Warden for Warden {
    fn admits(&self, url: &Url) -> bool {
        self.kiosk.allowlist.admits(url)
    }

    fn turned_away(&self, url: &Url, by_hand: bool) {
        let place = Origin::of(url)
            .map_or_else(|| format!("{}:", url.scheme()), |origin| origin.to_string());
        log(&format!("{place} is not on the allow list"));
        if by_hand {
            self.refused.set(true);
            self.waker.wake_by_ref();
        }
    }

    fn file(&self, url: &Url) -> Option<PathBuf> {
        self.kiosk.folder.as_ref()?.find(url)
    }

    fn editing(&self, in_field: bool) {
        self.editing.set(Some(in_field));
        self.waker.wake_by_ref();
    }
}

impl fmt::Debug for Warden {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kiosk.allowlist.fmt(f)
    }
}
