//! Turns a web view's signals into [`ViewEvent`]s.

use std::cell::Cell;
use std::rc::Rc;

use gtk::gio::{Cancellable, TlsCertificateFlags};
use gtk::glib;
use gtk::prelude::*;
use webkit2gtk::{
    LoadEvent, NetworkError, PluginError, PolicyDecisionExt, PolicyError, ResponsePolicyDecision,
    ResponsePolicyDecisionExt, URIRequestExt, URIResponseExt, WebProcessTerminationReason,
    WebResourceExt, WebView, WebViewExt,
};
use webmcp::Headers;

use super::features::CLOSING;
use super::{Engine, Stage, View, ViewEvent};
use crate::Failure;

type Handler = Rc<dyn Fn(ViewEvent)>;

/// More views than this are a page opening popups without end.
const MOST_VIEWS_FOR_POPUPS: usize = 500;

pub fn connect(view: &WebView, engine: &Engine, stage: &Stage, handle: Handler) {
    for property in [
        "uri",
        "title",
        "is-loading",
        "estimated-load-progress",
        "is-playing-audio",
        "is-muted",
        "is-web-process-responsive",
    ] {
        let handle = handle.clone();
        view.connect_notify_local(Some(property), move |_, _| handle(ViewEvent::Changed));
    }
    connect_loads(view, handle.clone());
    connect_responses(view, handle.clone());
    connect_sources(view, handle.clone());
    connect_life(view, engine.clone(), stage.clone(), handle);
}

fn connect_loads(view: &WebView, handle: Handler) {
    // A failed page is replaced by an empty one, whose own start is no new navigation.
    let replacing = Rc::new(Cell::new(false));
    view.connect_load_changed(glib::clone!(
        #[strong]
        handle,
        #[strong]
        replacing,
        move |view, event| match event {
            LoadEvent::Committed if view.uri().as_deref() == Some(&CLOSING) =>
                handle(ViewEvent::Closed),
            LoadEvent::Started if !replacing.take() => handle(ViewEvent::Started),
            LoadEvent::Committed => handle(ViewEvent::Committed),
            LoadEvent::Finished => handle(ViewEvent::Finished),
            _ => {}
        }
    ));
    let on_failure = handle.clone();
    let fail = move |view: &WebView, url: &str, failure| {
        on_failure(ViewEvent::Failed(failure));
        replacing.set(true);
        view.load_alternate_html("", url, None);
        true
    };
    let refuse = fail.clone();
    view.connect_load_failed_with_tls_errors(move |view, url, _, faults| {
        refuse(
            view,
            url,
            Failure::Certificate {
                url: url.into(),
                fault: describe(faults),
            },
        )
    });
    view.connect_load_failed(move |view, _, url, error| {
        if error.matches(PolicyError::FrameLoadInterruptedByPolicyChange) {
            handle(ViewEvent::NoContent);
        } else if !error.matches(NetworkError::Cancelled)
            && !error.matches(PluginError::WillHandleLoad)
        {
            fail(
                view,
                url,
                Failure::Load {
                    url: url.into(),
                    cause: error.message().into(),
                },
            );
        }
        true
    });
}

fn describe(faults: TlsCertificateFlags) -> &'static str {
    let known = [
        (TlsCertificateFlags::REVOKED, "has been revoked"),
        (
            TlsCertificateFlags::UNKNOWN_CA,
            "was not issued by an authority that this system trusts",
        ),
        (TlsCertificateFlags::BAD_IDENTITY, "belongs to another site"),
        (TlsCertificateFlags::EXPIRED, "has expired"),
        (TlsCertificateFlags::NOT_ACTIVATED, "is not valid yet"),
    ];
    known
        .iter()
        .find(|(fault, _)| faults.contains(*fault))
        .map_or("is not valid", |(_, words)| words)
}

fn connect_responses(view: &WebView, handle: Handler) {
    view.connect_decide_policy(move |_, decision, _| {
        let Some(decision) = decision.downcast_ref::<ResponsePolicyDecision>() else {
            return false;
        };
        // The response's own address is normalised, and so can differ from its document's.
        let url = decision.request().and_then(|request| request.uri());
        let (Some(response), Some(url)) = (decision.response(), url) else {
            return false;
        };
        if matches!(response.status_code(), 204 | 205) {
            decision.ignore();
            if !decision.is_main_frame_main_resource() {
                handle(ViewEvent::NoFrameContent(&url));
            }
            return true;
        }
        if decision.is_main_frame_main_resource() && !decision.is_mime_type_supported() {
            decision.download();
            return true;
        }
        let header = |name| Some(response.http_headers()?.list(name)?.into());
        handle(ViewEvent::Response {
            url: &url,
            top: decision.is_main_frame_main_resource(),
            headers: Headers {
                permissions_policy: header("Permissions-Policy"),
                feature_policy: header("Feature-Policy"),
                content_security_policy: header("Content-Security-Policy"),
                origin_agent_cluster: header("Origin-Agent-Cluster"),
            },
        });
        false
    });
}

/// Reads style sheets and scripts from the engine's memory, so their source costs no second request.
fn connect_sources(view: &WebView, handle: Handler) {
    view.connect_resource_load_started(move |view, resource, _| {
        let (handle, url) = (handle.clone(), resource.uri().unwrap_or_default());
        let is_top = view.main_resource().as_ref() == Some(resource);
        resource.connect_finished(move |resource| {
            let media_type = resource
                .response()
                .and_then(|response| response.mime_type());
            let event: for<'a> fn(&'a str, &'a str) -> ViewEvent<'a> = match media_type.as_deref() {
                // WebKit cannot find a resource by an address that was redirected or has a fragment.
                Some("text/css") => |url, css| ViewEvent::StyleSheet {
                    url,
                    css: Some(css).filter(|css| !matches!(*css, "" | "\0")),
                },
                // It keeps a subframe's HTML to itself.
                Some("text/html") if is_top => |_, source| ViewEvent::Html(source),
                Some(other) if other.ends_with("javascript") => {
                    |_, source| ViewEvent::Script(source)
                }
                _ => return,
            };
            let (handle, url) = (handle.clone(), url.clone());
            WebResourceExt::data(resource, Cancellable::NONE, move |data| {
                handle(event(
                    &url,
                    &String::from_utf8_lossy(&data.unwrap_or_default()),
                ));
            });
        });
    });
}

fn connect_life(view: &WebView, engine: Engine, stage: Stage, handle: Handler) {
    let on_create = handle.clone();
    view.connect_create(move |opener, _| {
        if stage.children().len() >= MOST_VIEWS_FOR_POPUPS {
            return None;
        }
        let popup = View::related_to(opener, &engine, &stage).ok()?;
        let widget: gtk::Widget = popup.webkit.clone().upcast();
        on_create(ViewEvent::Opened(popup));
        super::leaks::release_popup(&widget);
        Some(widget)
    });
    // wry destroys the view when its page calls `window.close()`.
    let on_destroy = handle.clone();
    view.connect_destroy(move |_| on_destroy(ViewEvent::Closed));
    view.connect_web_process_terminated(move |_, reason| {
        handle(ViewEvent::Terminated(match reason {
            WebProcessTerminationReason::ExceededMemoryLimit => "ran out of memory",
            WebProcessTerminationReason::TerminatedByApi => "was ended",
            _ => "crashed",
        }));
    });
}
