//! One web view, in engine-neutral terms.

use std::cell::RefCell;
use std::rc::Rc;

use gtk::gio::Cancellable;
use gtk::prelude::*;
use gtk::{cairo, gdk};
use webkit2gtk::{
    BackForwardListExt, BackForwardListItemExt, InputMethodContextExt, SettingsExt,
    SnapshotOptions, SnapshotRegion, UserContentManagerExt, WebView, WebViewExt,
};
use webmcp::Headers;
use wry::{WebViewBuilder, WebViewBuilderExtUnix, WebViewExtUnix};

use super::overtaking::Overtaking;
use super::switchboard::Switchboard;
use super::{Engine, Facts, Reply, Stage, features, requests, signals};
use crate::{Error, Failure, Request};

pub enum ViewEvent<'a> {
    /// A packet from some frame's relay.
    Post(&'a str, Reply),
    /// The response for some frame's next document.
    Response {
        url: &'a str,
        top: bool,
        headers: Headers,
    },
    Html(&'a str),
    StyleSheet {
        url: &'a str,
        /// `None` if the engine cannot give it.
        css: Option<&'a str>,
    },
    Script(&'a str),
    Started,
    Committed,
    Finished,
    /// The navigation's response was not a document, and the page stays.
    NoContent,
    /// The same for some subframe, which had asked for this address.
    NoFrameContent(&'a str),
    Failed(Failure),
    /// The web process ended, in the way described.
    Terminated(&'static str),
    /// The address, title, progress or history changed.
    Changed,
    Request(Request),
    Opened(View),
    Closed,
}

pub struct View {
    pub(super) webkit: WebView,
    pub(super) facts: Rc<RefCell<Facts>>,
    engine: Engine,
    stage: Stage,
    holder: gtk::Box,
    overtaking: Rc<Overtaking>,
    switchboard: Rc<Switchboard>,
    _owner: Box<wry::WebView>,
}

impl View {
    pub(super) fn related_to(
        other: &WebView,
        engine: &Engine,
        stage: &Stage,
    ) -> Result<Self, Error> {
        let holder = gtk::Box::builder().expand(true).visible(true).build();
        stage.attach(&holder, 0, 0, 1, 1);
        let owner = WebViewBuilder::new()
            .with_related_view(other.clone())
            // An ephemeral default context, which goes unused, leaves nothing on disk.
            .with_incognito(true)
            .with_autoplay(false)
            .with_focused(false)
            .build_gtk(&holder)?;
        let webkit = owner.webview();
        super::leaks::free_key_bindings_with(&webkit);
        if let Some(manager) = webkit.user_content_manager() {
            engine
                .0
                .scripts
                .iter()
                .for_each(|script| manager.add_script(script));
        }
        if let Some(input) = webkit.input_method_context() {
            input.set_enable_preedit(true);
        }
        if let Some(settings) = WebViewExt::settings(&webkit) {
            settings.set_enable_developer_extras(!engine.0.headless);
            // With no user there are no gestures, which a popup otherwise needs.
            settings.set_javascript_can_open_windows_automatically(engine.0.headless);
        }
        // Only a page that the user is looking at may open the print dialog.
        let headless = engine.0.headless;
        webkit.connect_print(move |view, _| headless || !view.is_mapped());
        if let Some(warden) = &engine.0.warden {
            super::confinement::confine(&webkit, warden);
        }
        // A hidden page has its timers throttled, so headless ones all count as shown.
        holder.set_child_visible(engine.0.headless);
        Ok(Self {
            overtaking: Overtaking::watch(&webkit),
            switchboard: Switchboard::of(&webkit),
            webkit,
            facts: Rc::default(),
            engine: engine.clone(),
            stage: stage.clone(),
            holder,
            _owner: Box::new(owner),
        })
    }

    pub(crate) fn listen(&self, handle: impl Fn(ViewEvent) + 'static) {
        let handle: Rc<dyn Fn(ViewEvent)> = Rc::new(handle);
        requests::connect(&self.webkit, &handle);
        features::track(&self.webkit, &self.facts, &handle);
        let on_post = handle.clone();
        self.switchboard.join(&self.webkit, move |packet, reply| {
            on_post(ViewEvent::Post(packet, reply))
        });
        let switchboard = Rc::downgrade(&self.switchboard);
        let with_popups = move |mut event: ViewEvent| {
            if let ViewEvent::Opened(popup) = &mut event
                && let Some(shared) = switchboard.upgrade()
            {
                popup.switchboard = shared;
            }
            handle(event);
        };
        signals::connect(
            &self.webkit,
            &self.engine,
            &self.stage,
            Rc::new(with_popups),
        );
    }

    /// The address being loaded, or else shown. Empty in a new tab.
    pub(crate) fn url(&self) -> String {
        self.webkit.uri().map(Into::into).unwrap_or_default()
    }

    /// The address of the page on show.
    pub fn committed_url(&self) -> String {
        committed_url(&self.webkit)
    }

    pub fn title(&self) -> String {
        self.webkit.title().map(Into::into).unwrap_or_default()
    }

    pub fn is_loading(&self) -> bool {
        self.webkit.is_loading() || self.overtaking.is_pending()
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        self.webkit.estimated_load_progress() as f32
    }

    pub fn can_go_back(&self) -> bool {
        self.webkit.can_go_back()
    }

    pub fn can_go_forward(&self) -> bool {
        self.webkit.can_go_forward()
    }

    pub fn stop(&self) {
        self.overtaking.forget();
        self.webkit.stop_loading();
    }

    pub fn set_shown(&self, shown: bool) {
        // Unlike `set_visible`, this leaves a page behind with the size that it will have on show.
        self.holder
            .set_child_visible(shown || self.engine.0.headless);
    }

    pub fn focus(&self) {
        self.webkit.grab_focus();
    }

    /// A PNG of what the page shows.
    pub fn screenshot(&self, then: impl FnOnce(Result<Vec<u8>, String>) + 'static) {
        let encode = |surface: cairo::Surface| {
            let image = cairo::ImageSurface::try_from(surface).ok()?;
            let pixels = gdk::pixbuf_get_from_surface(&image, 0, 0, image.width(), image.height())?;
            pixels.save_to_bufferv("png", &[]).ok()
        };
        self.webkit.snapshot(
            SnapshotRegion::Visible,
            SnapshotOptions::NONE,
            Cancellable::NONE,
            move |surface| {
                then(
                    surface
                        .map_err(|error| error.to_string())
                        .and_then(|surface| {
                            encode(surface).ok_or("The page has no picture.".into())
                        }),
                );
            },
        );
    }

    pub(crate) fn load(&self, url: &str) {
        self.overtaking.load(&self.webkit, url);
    }

    pub(crate) fn reload(&self, from_network: bool) {
        self.overtaking.forget();
        if from_network {
            self.webkit.reload_bypass_cache()
        } else {
            self.webkit.reload()
        }
    }

    pub(crate) fn go_back(&self) {
        self.overtaking.forget();
        self.webkit.go_back();
    }

    pub(crate) fn go_forward(&self) {
        self.overtaking.forget();
        self.webkit.go_forward();
    }
}

pub(super) fn committed_url(view: &WebView) -> String {
    let item = || view.back_forward_list()?.current_item()?.uri();
    if view.is_loading() {
        item()
    } else {
        view.uri()
    }
    .map(Into::into)
    .unwrap_or_default()
}

impl Drop for View {
    fn drop(&mut self) {
        self.stage.remove(&self.holder);
    }
}
