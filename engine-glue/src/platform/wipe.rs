//! Makes a used view as good as new, which takes far less time than starting its processes again.

use std::cell::Cell;

use futures::channel::oneshot;
use gtk::gio::Cancellable;
use gtk::glib::{self, TimeSpan};
use gtk::prelude::*;
use javascriptcore::ValueExt;
use url::Url;
use webkit2gtk::{
    BackForwardListExt, BackForwardListItemExt, LoadEvent, NetworkProxyMode, WebView, WebViewExt,
    WebsiteDataManagerExt, WebsiteDataManagerExtManual, WebsiteDataTypes,
};

use super::View;
use crate::runtime::WORLD;

const BLANK_PAGE: &str = "<title>wiping</title>";
/// A frame's name outlasts its documents.
const IS_BLANK_WITH_NO_WORKER: &str = "name = '';
    const workers = location.protocol === 'about:' ? [] : await navigator.serviceWorker?.getRegistrations();
    return document.title === 'wiping' && !workers?.length;";

impl View {
    pub fn shares_storage_with(&self, other: &Self) -> bool {
        self.webkit.website_data_manager() == other.webkit.website_data_manager()
    }

    /// Leaves the page, deletes all that sites have stored, and tells whether nothing is left.
    /// It refuses unless the storage is only in memory. `frames` are the addresses of the page's frames.
    pub fn wipe(&self, frames: Vec<String>, then: impl FnOnce(bool) + 'static) {
        let view = self.webkit.clone();
        glib::spawn_future_local(async move { then(wipe(&view, frames).await.is_some()) });
    }
}

async fn wipe(view: &WebView, mut addresses: Vec<String>) -> Option<()> {
    let manager = view.website_data_manager().filter(|it| it.is_ephemeral())?;

    // In memory, WebKit neither deletes nor lists service workers. Only a document of their origin
    // can tell whether there are any, so the view must have been to one origin at most.
    let history = view.back_forward_list()?;
    let items = history
        .back_list()
        .into_iter()
        .chain(history.current_item())
        .chain(history.forward_list());
    addresses.extend(items.filter_map(|item| item.uri().map(String::from)));
    let urls = addresses
        .iter()
        .filter_map(|address| Url::parse(address).ok());
    let mut origins = urls
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .map(|url| url.origin());
    let origin = origins.next();
    origins.all(|other| Some(other) == origin).then_some(())?;
    let base = origin.map(|origin| origin.ascii_serialization() + "/.wiping");
    load_blank_page(view, base.as_deref()).await;
    let is_clear = view.call_async_javascript_function_future(
        IS_BLANK_WITH_NO_WORKER,
        None,
        Some(WORLD),
        None,
    );
    is_clear.await.ok()?.to_boolean().then_some(())?;

    // A beacon outlasts its page, and its response could set a cookie. Changing the proxy aborts it.
    manager.set_network_proxy_settings(NetworkProxyMode::NoProxy, None);
    manager.set_network_proxy_settings(NetworkProxyMode::Default, None);
    let (reply, cleared) = oneshot::channel();
    manager.clear(
        WebsiteDataTypes::ALL,
        TimeSpan(0),
        Cancellable::NONE,
        |result| drop(reply.send(result)),
    );
    cleared.await.ok()?.ok()?;
    manager
        .fetch_future(WebsiteDataTypes::ALL)
        .await
        .ok()?
        .is_empty()
        .then_some(())
}

/// The load that this one interrupts also finishes, but without a new commit.
async fn load_blank_page(view: &WebView, base: Option<&str>) {
    let (reply, loaded) = oneshot::channel();
    let (reply, is_committed) = (Cell::new(Some(reply)), Cell::new(false));
    let listener = view.connect_load_changed(move |_, event| match event {
        LoadEvent::Started => is_committed.set(false),
        LoadEvent::Committed => is_committed.set(true),
        LoadEvent::Finished if is_committed.get() => drop(reply.take().map(|reply| reply.send(()))),
        _ => {}
    });
    view.load_html(BLANK_PAGE, base);
    let _ = loaded.await;
    view.disconnect(listener);
}
