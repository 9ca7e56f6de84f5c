//! WebKit's shared context: storage, the sandbox and the built-in sites.
//!
//! wry's own context has neither the sandbox nor process swapping, so views are made in this one.

use std::rc::Rc;

use gtk::prelude::*;
use gtk::{gio, glib};
use url::Url;
use webkit2gtk::{
    CookieManagerExt, CookiePersistentStorage, DownloadExt, SecurityManagerExt, URISchemeRequest,
    URISchemeRequestExt, UserContentInjectedFrames, UserScript, UserScriptInjectionTime,
    WebContext, WebContextExt, WebView, WebsiteDataManager, WebsiteDataManagerExt,
};
use webmcp::BUILT_IN_SCHEME;

use super::View;
use crate::{Error, Options, runtime};

/// The widget that web views are stacked in.
pub type Stage = gtk::Grid;

/// The tabs of one engine share cookies and storage.
#[derive(Clone)]
pub struct Engine(pub(super) Rc<Shared>);

pub(super) struct Shared {
    context: WebContext,
    pub scripts: Vec<UserScript>,
    pub headless: bool,
}

impl Engine {
    pub fn new(options: &Options) -> Self {
        let context = WebContext::builder()
            .website_data_manager(&data_manager(options))
            .process_swap_on_cross_site_navigation_enabled(true)
            .build();
        context.set_sandbox_enabled(options.sandbox);
        context.connect_download_started(|_, download| download.cancel());

        let sites = options.sites;
        context.register_uri_scheme(BUILT_IN_SCHEME, move |request| serve(request, sites));
        if let Some(security) = context.security_manager() {
            security.register_uri_scheme_as_secure(BUILT_IN_SCHEME);
        }

        let (frames, time) = (
            UserContentInjectedFrames::AllFrames,
            UserScriptInjectionTime::Start,
        );
        let scripts = options.webmcp.then(|| {
            vec![
                UserScript::for_world(
                    &runtime::relay_script(),
                    frames,
                    time,
                    runtime::WORLD,
                    &[],
                    &[],
                ),
                UserScript::new(&runtime::page_script(), frames, time, &[], &[]),
            ]
        });
        Self(Rc::new(Shared {
            context,
            scripts: scripts.unwrap_or_default(),
            headless: options.headless,
        }))
    }

    /// wry takes a context only from a related view, whose process the new view then has to itself.
    pub(crate) fn view(&self, stage: &Stage) -> Result<View, Error> {
        let seed = WebView::builder().web_context(&self.0.context).build();
        let view = View::related_to(&seed, self, stage);
        // SAFETY: nothing else refers to the seed.
        #[expect(unsafe_code)]
        unsafe {
            seed.destroy();
        }
        view
    }
}

fn data_manager(options: &Options) -> WebsiteDataManager {
    let Some(storage) = &options.storage else {
        return WebsiteDataManager::new_ephemeral();
    };
    let manager = WebsiteDataManager::builder()
        .base_data_directory(storage.data.to_string_lossy())
        .base_cache_directory(storage.cache.to_string_lossy())
        .build();
    if let Some(cookies) = manager.cookie_manager() {
        let file = storage.data.join("cookies.sqlite");
        cookies.set_persistent_storage(&file.to_string_lossy(), CookiePersistentStorage::Sqlite);
    }
    manager
}

fn serve(request: &URISchemeRequest, sites: fn(&str, &str) -> Option<&'static [u8]>) {
    let find = |url: Url| {
        let index = if url.path().is_empty() || url.path().ends_with('/') {
            "index.html"
        } else {
            ""
        };
        let path = format!("{}{index}", url.path().trim_start_matches('/'));
        Some((sites(&url.host_str()?.to_ascii_lowercase(), &path)?, path))
    };
    match request
        .uri()
        .and_then(|uri| Url::parse(&uri).ok())
        .and_then(find)
    {
        Some((body, path)) => {
            let stream = gio::MemoryInputStream::from_bytes(&glib::Bytes::from_static(body));
            request.finish(
                &stream,
                body.len() as i64,
                mime_guess::from_path(path).first_raw(),
            );
        }
        None => request.finish_error(&mut glib::Error::new(
            gio::IOErrorEnum::NotFound,
            "No such built-in page",
        )),
    }
}
