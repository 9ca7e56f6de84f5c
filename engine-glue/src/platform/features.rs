//! The everyday features of a web view: its state as a browser shows it, and the user's commands.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use gtk::prelude::*;
use gtk::{cairo, gdk, gdk_pixbuf, glib};
use webkit2gtk::{
    BackForwardListExt, FindControllerExt, FindOptions, HitTestResultExt, PrintOperation,
    PrintOperationExt, WebInspectorExt, WebView, WebViewExt, WebViewSessionState,
};

use super::{View, ViewEvent};

/// A view that arrives here has been asked to close, and its page has agreed. No page can guess it.
/// A fragment would be a move within the document of a tab that is already blank.
pub(super) static CLOSING: LazyLock<String> =
    LazyLock::new(|| format!("about:blank?{}", glib::uuid_string_random()));

/// Counting stops here.
pub const MOST_MATCHES: u32 = 1000;

/// What the engine reports only by signals.
#[derive(Default)]
pub struct Facts {
    /// The target of the link under the pointer.
    pub hovered_link: Option<String>,
    pub favicon: Option<Arc<Favicon>>,
    /// How often the text last searched for occurs.
    pub matches: Option<u32>,
    /// An element fills the screen.
    pub fullscreen: bool,
    /// A secure page has loaded something over plain http.
    pub mixed_content: bool,
}

#[derive(PartialEq)]
pub struct Favicon {
    /// `SIDE` by `SIDE` pixels, not premultiplied.
    pub rgba: Vec<u8>,
}

impl Favicon {
    pub const SIDE: usize = 32;

    fn of(view: &WebView) -> Option<Self> {
        let image = cairo::ImageSurface::try_from(view.favicon()?).ok()?;
        let pixels = gdk::pixbuf_get_from_surface(&image, 0, 0, image.width(), image.height())?;
        let scaled = pixels.scale_simple(
            Self::SIDE as i32,
            Self::SIDE as i32,
            gdk_pixbuf::InterpType::Bilinear,
        )?;
        let rgba = scaled
            .add_alpha(false, 0, 0, 0)
            .ok()?
            .read_pixel_bytes()
            .to_vec();
        Some(Self { rgba })
    }
}

pub(super) fn track(view: &WebView, facts: &Rc<RefCell<Facts>>, handle: &Rc<dyn Fn(ViewEvent)>) {
    let setter = || {
        let (facts, handle) = (facts.clone(), handle.clone());
        move |change: &dyn Fn(&mut Facts)| {
            change(&mut facts.borrow_mut());
            handle(ViewEvent::Changed);
        }
    };
    let (set, known) = (setter(), facts.clone());
    view.connect_mouse_target_changed(move |_, hit, _| {
        let link = hit.link_uri().map(String::from);
        if known.borrow().hovered_link != link {
            set(&|facts| facts.hovered_link = link.clone());
        }
    });
    let set = setter();
    view.connect_favicon_notify(move |view| {
        set(&|facts| facts.favicon = Favicon::of(view).map(Arc::new))
    });
    let set = setter();
    view.connect_insecure_content_detected(move |_, _| set(&|facts| facts.mixed_content = true));
    let set = setter();
    view.connect_load_changed(move |_, event| {
        if event == webkit2gtk::LoadEvent::Committed {
            set(&|facts| {
                *facts = Facts {
                    favicon: facts.favicon.take(),
                    ..Facts::default()
                }
            });
        }
    });
    for (signal, fullscreen) in [("enter-fullscreen", true), ("leave-fullscreen", false)] {
        let set = setter();
        view.connect_local(signal, false, move |_| {
            set(&|facts| facts.fullscreen = fullscreen);
            Some(false.to_value())
        });
    }
    if let Some(finder) = view.find_controller() {
        let set = setter();
        finder.connect_counted_matches(move |_, count| set(&|facts| facts.matches = Some(count)));
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Cut,
    Copy,
    Paste,
    SelectAll,
}

impl View {
    pub fn facts(&self) -> std::cell::Ref<'_, Facts> {
        self.facts.borrow()
    }

    pub fn is_playing_audio(&self) -> bool {
        self.webkit.is_playing_audio()
    }

    pub fn is_muted(&self) -> bool {
        self.webkit.is_muted()
    }

    pub fn set_muted(&self, muted: bool) {
        self.webkit.set_is_muted(muted);
    }

    /// The page has not answered the engine for some seconds.
    pub fn is_hung(&self) -> bool {
        !self.webkit.is_web_process_responsive()
    }

    pub fn end_process(&self) {
        self.webkit.terminate_web_process();
    }

    /// Closes the tab unless the page asks the user, who chooses to stay.
    pub fn ask_to_close(&self) {
        // WebKit's `try_close` gives the page only 50 ms, so a busy one would lose its work.
        self.webkit.load_uri(&CLOSING);
    }

    pub fn zoom(&self) -> f64 {
        self.webkit.zoom_level()
    }

    pub fn set_zoom(&self, factor: f64) {
        self.webkit.set_zoom_level(factor);
    }

    /// Marks every match and selects the first. An empty text ends the search.
    pub fn find(&self, text: &str) {
        self.facts.borrow_mut().matches = None;
        let options = (FindOptions::CASE_INSENSITIVE | FindOptions::WRAP_AROUND).bits();
        match self.webkit.find_controller() {
            Some(finder) if text.is_empty() => finder.search_finish(),
            Some(finder) => {
                // Otherwise each letter typed would move on to the next match.
                self.webkit.execute_editing_command("Unselect");
                finder.count_matches(text, options, MOST_MATCHES);
                finder.search(text, options, MOST_MATCHES);
            }
            None => {}
        }
    }

    pub fn find_again(&self, backward: bool) {
        match self
            .webkit
            .find_controller()
            .filter(|finder| finder.search_text().is_some())
        {
            Some(finder) if backward => finder.search_previous(),
            Some(finder) => finder.search_next(),
            None => {}
        }
    }

    pub fn edit(&self, edit: Edit) {
        // The variants have WebKit's names for the commands.
        self.webkit.execute_editing_command(&format!("{edit:?}"));
    }

    pub fn download(&self, url: &url::Url) {
        self.webkit.download_uri(url.as_str());
    }

    pub fn print(&self) {
        let (operation, window) = (
            PrintOperation::new(&self.webkit),
            self.webkit.toplevel().and_downcast::<gtk::Window>(),
        );
        // The dialog runs a loop of its own, which must not start inside ours.
        glib::idle_add_local_once(move || {
            operation.run_dialog(window.as_ref());
        });
    }

    pub fn toggle_inspector(&self) {
        match self.webkit.inspector() {
            Some(inspector) if inspector.web_view().is_some() => inspector.close(),
            Some(inspector) => inspector.show(),
            None => {}
        }
    }

    /// The back and forward lists, with scroll positions, in the engine's own format.
    pub fn trail(&self) -> Vec<u8> {
        self.webkit
            .session_state()
            .and_then(|state| state.serialize())
            .map(|bytes| bytes.to_vec())
            .unwrap_or_default()
    }

    /// Goes back to where a `trail` ended. Gives false if the engine cannot read it.
    pub(crate) fn resume(&self, trail: &[u8]) -> bool {
        let bytes = glib::Bytes::from(trail);
        // SAFETY: the bytes are valid, and the result is a new reference or null.
        #[expect(unsafe_code)]
        let state: Option<WebViewSessionState> = unsafe {
            use glib::translate::{ToGlibPtr, from_glib_full};
            from_glib_full(webkit2gtk::ffi::webkit_web_view_session_state_new(
                bytes.to_glib_none().0,
            ))
        };
        if let Some(state) = state {
            self.webkit.restore_session_state(&state);
        }
        let current = self
            .webkit
            .back_forward_list()
            .and_then(|list| list.current_item());
        current
            .inspect(|item| self.webkit.go_to_back_forward_list_item(item))
            .is_some()
    }
}
