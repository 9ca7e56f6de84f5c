//! WebKit's shared context: storage, the sandbox and the built-in sites.
//!
//! wry's own context has neither the sandbox nor process swapping, so views are made in this one.

use std::rc::Rc;
use std::time::Duration;

use gtk::prelude::*;
use gtk::{gio, glib};
use url::Url;
use webkit2gtk::{
    CookieManagerExt, CookiePersistentStorage, FaviconDatabaseExt, MemoryPressureSettings,
    SecurityManagerExt, URISchemeRequest, URISchemeRequestExt, UserContentInjectedFrames,
    UserScript, UserScriptInjectionTime, WebContext, WebContextExt, WebView, WebsiteDataManager,
    WebsiteDataManagerExt, WebsiteDataManagerExtManual, WebsiteDataTypes,
};
use webmcp::BUILT_IN_SCHEME;

use super::{View, confinement};
use crate::{Error, Options, Warden, runtime};

/// The widget that web views are stacked in.
pub type Stage = gtk::Grid;

/// The tabs of one engine share cookies and storage.
#[derive(Clone)]
pub struct Engine(pub(super) Rc<Shared>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SiteData {
    pub cache: bool,
    pub cookies_and_storage: bool,
}

pub(super) struct Shared {
    context: WebContext,
    pub scripts: Vec<UserScript>,
    pub headless: bool,
    pub warden: Option<Rc<dyn Warden>>,
}

impl Engine {
    pub fn new(options: &Options) -> Self {
        let context = WebContext::builder()
            .website_data_manager(&data_manager(options))
            .memory_pressure_settings(&memory_limits())
            .process_swap_on_cross_site_navigation_enabled(true)
            .build();
        context.set_sandbox_enabled(options.sandbox);
        if !options.headless && options.warden.is_none() {
            let folder = options
                .storage
                .as_ref()
                .map(|storage| storage.cache.join("icons"));
            context
                .set_favicon_database_directory(folder.as_ref().and_then(|folder| folder.to_str()));
        }

        let (sites, warden) = (options.sites, options.warden.clone());
        context.register_uri_scheme(BUILT_IN_SCHEME, move |request| {
            if !warden
                .as_ref()
                .is_some_and(|warden| confinement::serve(request, &**warden))
            {
                serve(request, sites);
            }
        });
        if let Some(security) = context.security_manager() {
            security.register_uri_scheme_as_secure(BUILT_IN_SCHEME);
            // Web pages can neither link to it nor frame it.
            security.register_uri_scheme_as_display_isolated(BUILT_IN_SCHEME);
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
        let engine = Self(Rc::new(Shared {
            context,
            scripts: scripts.unwrap_or_default(),
            headless: options.headless,
            warden: options.warden.clone(),
        }));
        engine.prevent_tracking(true);
        engine
    }

    /// WebKit's tracking prevention, which also blocks third-party cookies. It starts on.
    pub fn prevent_tracking(&self, on: bool) {
        if let Some(manager) = self.0.context.website_data_manager() {
            manager.set_itp_enabled(on);
        }
    }

    /// Deletes what was stored within the last `period`, or ever. WebKit cannot tell a cookie's age
    /// and would keep them all, so with cookies the period is always for ever.
    pub fn clear(
        &self,
        what: SiteData,
        period: Option<Duration>,
        then: impl FnOnce(Result<(), String>) + Send + 'static,
    ) {
        let caches = WebsiteDataTypes::MEMORY_CACHE | WebsiteDataTypes::DISK_CACHE;
        let mut types = WebsiteDataTypes::empty();
        types.set(caches, what.cache);
        types.set(WebsiteDataTypes::ALL - caches, what.cookies_and_storage);
        if let Some(icons) = self.0.context.favicon_database().filter(|_| what.cache) {
            icons.clear();
        }
        if let Some(manager) = self.0.context.website_data_manager() {
            let period = period.filter(|_| !what.cookies_and_storage);
            let span =
                glib::TimeSpan::from_seconds(period.map_or(0, |period| period.as_secs() as i64));
            manager.clear(types, span, gio::Cancellable::NONE, |result| {
                then(result.map_err(|error| error.to_string()))
            });
        }
    }

    /// wry takes a context only from a related view, whose process the new view then has to itself.
    pub(crate) fn view(&self, stage: &Stage) -> Result<View, Error> {
        let seed = WebView::builder().web_context(&self.0.context).build();
        super::leaks::free_key_bindings_with(&seed);
        let view = View::related_to(&seed, self, stage);
        // SAFETY: nothing else refers to the seed.
        #[expect(unsafe_code)]
        unsafe {
            seed.destroy();
        }
        view
    }
}

/// WebKit counts from 3 GB, or all the memory of a smaller machine. By itself it never ends a page.
fn memory_limits() -> MemoryPressureSettings {
    let mut limits = MemoryPressureSettings::new();
    limits.set_kill_threshold(1.5);
    limits.set_poll_interval(5.0);
    limits
}

fn data_manager(options: &Options) -> WebsiteDataManager {
    let Some(storage) = &options.storage else {
        return WebsiteDataManager::new_ephemeral();
    };
    let manager = WebsiteDataManager::builder()
        .base_data_directory(storage.data.to_string_lossy())
        .base_cache_directory(storage.cache.to_string_lossy())
        .build();
    // Passwords typed into a login prompt last for the session, and stay out of the keyring.
    manager.set_persistent_credential_storage_enabled(false);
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
