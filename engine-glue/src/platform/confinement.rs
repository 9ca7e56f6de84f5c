//! Puts a web view under a [`Warden`].

use std::rc::Rc;

use gtk::gio::{self, Cancellable};
use gtk::prelude::*;
use url::Url;
use webkit2gtk::{
    ColorChooserRequestExt, FileChooserRequestExt, LoadEvent, NavigationAction,
    NavigationPolicyDecision, NavigationPolicyDecisionExt, PermissionRequestExt, PolicyDecisionExt,
    SettingsExt, URIRequestExt, URIResponseExt, URISchemeRequest, URISchemeRequestExt,
    UserContentInjectedFrames, UserContentManagerExt, UserScript, UserScriptInjectionTime,
    WebResourceExt, WebView, WebViewExt,
};

use super::{View, posts};
use crate::Warden;

/// The isolated world of `fields.js`, and its message handler.
const WORLD: &str = "warden";

/// Call this before any other handler is connected: the first to answer a signal decides.
pub fn confine(view: &WebView, warden: &Rc<dyn Warden>) {
    guard_navigation(view, warden);
    watch_fields(view, warden);
    if let Some(settings) = WebViewExt::settings(view) {
        settings.set_enable_developer_extras(false);
        // Leaving a page's full screen would take the window out of its own.
        settings.set_enable_fullscreen(false);
    }
    view.connect_print(|_, _| true);
    view.connect_run_file_chooser(|_, request| {
        request.cancel();
        true
    });
    view.connect_run_color_chooser(|_, request| {
        request.cancel();
        true
    });
    view.connect_permission_request(|_, request| {
        request.deny();
        true
    });
}

fn guard_navigation(view: &WebView, warden: &Rc<dyn Warden>) {
    let own = warden.clone();
    view.connect_decide_policy(move |_, decision, _| {
        let navigation = decision.downcast_ref::<NavigationPolicyDecision>();
        let refused = navigation.is_some_and(|it| {
            !it.navigation_action()
                .is_some_and(|action| admit(&action, &*own))
        });
        if refused {
            decision.ignore();
        }
        refused
    });
    let warden = warden.clone();
    view.connect_create(move |view, action| {
        if !admit(action, &*warden) {
            view.stop_signal_emission_by_name("create");
        }
        None
    });
}

fn admit(action: &NavigationAction, warden: &dyn Warden) -> bool {
    let Some(address) = action.request().and_then(|request| request.uri()) else {
        return false;
    };
    // `window.open()` with no address makes a blank page.
    address.is_empty()
        || Url::parse(&address).is_ok_and(|url| {
            let admitted = warden.admits(&url);
            if !admitted {
                warden.turned_away(&url, action.is_user_gesture());
            }
            admitted
        })
}

fn watch_fields(view: &WebView, warden: &Rc<dyn Warden>) {
    if let Some(manager) = view.user_content_manager() {
        let source = format!("{{{}}}", include_str!("../../runtime/warden/fields.js"));
        let (frames, time) = (
            UserContentInjectedFrames::AllFrames,
            UserScriptInjectionTime::Start,
        );
        manager.add_script(&UserScript::for_world(
            &source,
            frames,
            time,
            WORLD,
            &[],
            &[],
        ));
        let warden = warden.clone();
        posts::receive(&manager, WORLD, move |message, reply| {
            warden.editing(message == "true");
            reply.send("");
        });
    }
    let warden = warden.clone();
    view.connect_load_changed(move |_, event| {
        if event == LoadEvent::Committed {
            warden.editing(false);
        }
    });
}

/// Answers with the warden's file, if it has one for this request.
pub fn serve(request: &URISchemeRequest, warden: &dyn Warden) -> bool {
    let Some(path) = request
        .uri()
        .and_then(|uri| warden.file(&Url::parse(&uri).ok()?))
    else {
        return false;
    };
    let length = path.metadata().map_or(-1, |file| file.len() as i64);
    match gio::File::for_path(&path).read(Cancellable::NONE) {
        Ok(stream) => request.finish(&stream, length, mime_guess::from_path(path).first_raw()),
        Err(mut error) => request.finish_error(&mut error),
    }
    true
}

impl View {
    /// Whether it has ever set out for an address. A blank popup has not.
    pub fn has_navigated(&self) -> bool {
        self.webkit.main_resource().is_some()
    }

    /// Calls `then` once the page's process has found time to answer, or has ended.
    pub fn ping(&self, then: impl FnOnce() + 'static) {
        self.webkit
            .evaluate_javascript("0", Some(WORLD), None, Cancellable::NONE, |_| then());
    }

    /// The HTTP status of the latest navigation, once its server has answered.
    pub fn status(&self) -> Option<u32> {
        Some(self.webkit.main_resource()?.response()?.status_code())
    }
}
