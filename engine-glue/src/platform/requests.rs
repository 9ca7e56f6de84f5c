//! Turns the signals by which a page asks for a person into [`Request`]s.

use std::rc::Rc;

use gtk::glib::translate::{ToGlibPtr, ToGlibPtrMut};
use gtk::prelude::*;
use gtk::{gdk, gio};
use url::Url;
use webkit2gtk::{
    AuthenticationRequest, AuthenticationRequestExt, AuthenticationScheme, Credential,
    CredentialPersistence, DownloadExt, HitTestResultExt, NavigationPolicyDecision,
    NavigationPolicyDecisionExt, NavigationType, PermissionRequest, PermissionRequestExt,
    PolicyDecisionExt, ScriptDialogType, URIRequestExt, UserMediaPermissionRequest,
    UserMediaPermissionRequestExt, WebContext, WebContextExt, WebView, WebViewExt,
    WebsiteDataAccessPermissionRequest, WebsiteDataAccessPermissionRequestExt, ffi,
};
use webmcp::{BUILT_IN_SCHEME, Origin};

use super::view::committed_url;
use super::{Download, ViewEvent};
use crate::request::{Permission, Prompt, Question, Request, Target};

type Handler = Rc<dyn Fn(ViewEvent)>;

pub fn connect(view: &WebView, handle: &Handler) {
    let asker = || {
        let handle = handle.clone();
        move |request| handle(ViewEvent::Request(request))
    };
    connect_dialogs(view, asker());
    connect_logins(view, asker());
    connect_permissions(view, asker());
    connect_links(view, asker());
    connect_menu(view, asker());
    if let Some(context) = view.context() {
        connect_downloads(view, context, handle.clone());
    }
}

fn origin_of(view: &WebView) -> Option<Origin> {
    Origin::parse(&committed_url(view))
}

fn connect_dialogs(view: &WebView, ask: impl Fn(Request) + 'static) {
    view.connect_script_dialog(move |view, dialog| {
        let (kind, message) = (
            dialog.dialog_type(),
            dialog.message().unwrap_or_default().into(),
        );
        let question = match kind {
            ScriptDialogType::Confirm => Question::Confirm(message),
            ScriptDialogType::Prompt => Question::Text {
                message,
                default: dialog.prompt_get_default_text().unwrap_or_default().into(),
            },
            ScriptDialogType::BeforeUnloadConfirm => Question::Leave,
            _ => Question::Alert(message),
        };
        let dialog = dialog.clone();
        ask(Request::Prompt(Prompt::new(
            origin_of(view),
            question,
            move |input| {
                match (kind, input) {
                    (ScriptDialogType::Prompt, Some(input)) => dialog.prompt_set_text(&input.text),
                    (ScriptDialogType::Confirm | ScriptDialogType::BeforeUnloadConfirm, input) => {
                        dialog.confirm_set_confirmed(input.is_some())
                    }
                    _ => {}
                }
                dialog.close();
            },
        )));
        true
    });
}

fn connect_logins(view: &WebView, ask: impl Fn(Request) + 'static) {
    view.connect_authenticate(move |_, request| {
        use AuthenticationScheme::{Default, HttpBasic, HttpDigest, Ntlm};
        if !matches!(request.scheme(), Default | HttpBasic | HttpDigest | Ntlm) {
            authenticate(request, None);
            return true;
        }
        let origin = request
            .security_origin()
            .and_then(|origin| Origin::parse(&origin.to_string()));
        let question = Question::Login {
            realm: request.realm().unwrap_or_default().into(),
            failed_before: request.is_retry(),
        };
        let request = request.clone();
        ask(Request::Prompt(Prompt::new(
            origin,
            question,
            move |input| {
                authenticate(
                    &request,
                    input.map(|input| {
                        Credential::new(
                            &input.text,
                            &input.password,
                            CredentialPersistence::ForSession,
                        )
                    }),
                );
            },
        )));
        true
    });
}

/// With no credential, the server's own refusal is shown. The crate has no binding for this call.
#[expect(unsafe_code)]
fn authenticate(request: &AuthenticationRequest, mut credential: Option<Credential>) {
    let credential = credential
        .as_mut()
        .map_or(std::ptr::null_mut(), |credential| {
            credential.to_glib_none_mut().0
        });
    // SAFETY: the request is valid, and the credential is valid or null. WebKit copies it.
    unsafe {
        ffi::webkit_authentication_request_authenticate(request.to_glib_none().0, credential)
    };
}

fn connect_permissions(view: &WebView, ask: impl Fn(Request) + 'static) {
    view.connect_permission_request(move |view, request| {
        let Some(permission) = permission_of(request) else {
            return false;
        };
        let request = request.clone();
        let reply = move |input: Option<_>| {
            if input.is_some() {
                request.allow()
            } else {
                request.deny()
            }
        };
        ask(Request::Prompt(Prompt::new(
            origin_of(view),
            Question::Permission(permission),
            reply,
        )));
        true
    });
}

/// WebKit's own answer stands for the rest: it allows pointer lock, which Escape ends, and refuses all else.
fn permission_of(request: &PermissionRequest) -> Option<Permission> {
    if let Some(media) = request.downcast_ref::<UserMediaPermissionRequest>() {
        return Some(
            match (media.is_for_video_device(), media.is_for_audio_device()) {
                (true, true) => Permission::CameraAndMicrophone,
                (true, false) => Permission::Camera,
                (false, true) => Permission::Microphone,
                (false, false) => Permission::Screen,
            },
        );
    }
    if let Some(access) = request.downcast_ref::<WebsiteDataAccessPermissionRequest>() {
        return Some(Permission::Cookies(access.requesting_domain()?.into()));
    }
    match request.type_().name() {
        "WebKitGeolocationPermissionRequest" => Some(Permission::Location),
        "WebKitNotificationPermissionRequest" => Some(Permission::Notifications),
        "WebKitClipboardPermissionRequest" => Some(Permission::Clipboard),
        _ => None,
    }
}

fn connect_links(view: &WebView, ask: impl Fn(Request) + 'static) {
    view.connect_decide_policy(move |view, decision, _| {
        let action = decision
            .downcast_ref::<NavigationPolicyDecision>()
            .and_then(|decision| decision.navigation_action());
        let Some((action, url)) = action.and_then(|action| {
            Url::parse(&action.request()?.uri()?)
                .ok()
                .map(|url| (action, url))
        }) else {
            return false;
        };
        let with_ctrl = gdk::ModifierType::from_bits_truncate(action.modifiers())
            .contains(gdk::ModifierType::CONTROL_MASK);
        let clicked =
            action.navigation_type() == NavigationType::LinkClicked && action.is_user_gesture();
        match url.scheme() {
            "http" | "https"
                if clicked && (with_ctrl || action.mouse_button() == gdk::BUTTON_MIDDLE) =>
            {
                ask(Request::OpenBehind(url))
            }
            "http" | "https" | "file" | "about" | "blob" | "data" | "javascript"
            | BUILT_IN_SCHEME => return false,
            _ => {
                let question = Question::Permission(Permission::Launch(url.clone()));
                let mut prompt = Prompt::new(origin_of(view), question, move |input| {
                    if input.is_some() {
                        gio::AppInfo::launch_default_for_uri_async(
                            url.as_str(),
                            gio::AppLaunchContext::NONE,
                            gio::Cancellable::NONE,
                            drop,
                        );
                    }
                });
                prompt.is_unbidden = !action.is_user_gesture();
                ask(Request::Prompt(prompt));
            }
        }
        decision.ignore();
        true
    });
}

fn connect_menu(view: &WebView, ask: impl Fn(Request) + 'static) {
    view.connect_context_menu(move |_, _, event, hit| {
        let url = |uri: Option<gtk::glib::GString>| Url::parse(&uri?).ok();
        let (x, y) = event.coords().unwrap_or_default();
        ask(Request::Menu(Target {
            position: (x as f32, y as f32),
            link: url(hit.link_uri()),
            image: url(hit.image_uri()),
            media: url(hit.media_uri()),
            editable: hit.context_is_editable(),
            selection: hit.context_is_selection(),
        }));
        true
    });
}

/// Downloads belong to the context, so each view picks out its own for as long as it lives.
fn connect_downloads(view: &WebView, context: WebContext, handle: Handler) {
    let own = view.downgrade();
    let connection = context.connect_download_started(move |_, download| {
        if download
            .web_view()
            .is_some_and(|view| Some(view) == own.upgrade())
        {
            let handle = handle.clone();
            download.connect_decide_destination(move |download, name| {
                let on_change = handle.clone();
                let download =
                    Download::follow(download, name, move || on_change(ViewEvent::Changed));
                handle(ViewEvent::Request(Request::Download(download)));
                true
            });
        } else {
            // Runs last, so only where no view took it. WebKit's own default would save the file unasked.
            download.connect_local("decide-destination", true, |arguments| {
                arguments[0].get::<webkit2gtk::Download>().ok()?.cancel();
                Some(true.to_value())
            });
        }
    });
    let connection = std::cell::Cell::new(Some(connection));
    view.connect_destroy(move |_| {
        connection
            .take()
            .into_iter()
            .for_each(|connection| context.disconnect(connection))
    });
}
