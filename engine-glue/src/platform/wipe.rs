//! Makes a used view as good as new, which takes far less time than starting its processes again.

use gtk::gio::Cancellable;
use gtk::glib::{self, TimeSpan};
use webkit2gtk::{
    NetworkProxyMode, WebViewExt, WebsiteDataManagerExt, WebsiteDataManagerExtManual,
    WebsiteDataTypes,
};

use super::View;

impl View {
    pub fn shares_storage_with(&self, other: &Self) -> bool {
        self.webkit.website_data_manager() == other.webkit.website_data_manager()
    }

    /// Deletes all that sites have stored, and tells whether the engine then finds nothing. It
    /// refuses unless the storage is only in memory and the view shows a blank page.
    pub fn wipe(&self, then: impl FnOnce(bool) + 'static) {
        let is_blank = self.webkit.uri().is_some_and(|url| url == "about:blank");
        let manager = self.webkit.website_data_manager();
        let Some(manager) = manager.filter(|it| is_blank && it.is_ephemeral()) else {
            return then(false);
        };
        let view = self.webkit.clone();
        let wipe = async move {
            // A frame's name outlasts its documents.
            view.evaluate_javascript_future("name = ''", None, None)
                .await
                .ok()?;
            // So does a beacon, whose response could set a cookie. Changing the proxy aborts it.
            manager.set_network_proxy_settings(NetworkProxyMode::NoProxy, None);
            manager.set_network_proxy_settings(NetworkProxyMode::Default, None);
            let (reply, cleared) = futures::channel::oneshot::channel();
            manager.clear(
                WebsiteDataTypes::ALL,
                TimeSpan(0),
                Cancellable::NONE,
                |result| drop(reply.send(result)),
            );
            cleared.await.ok()?.ok()?;
            manager.fetch_future(WebsiteDataTypes::ALL).await.ok()
        };
        glib::spawn_future_local(async { then(wipe.await.is_some_and(|left| left.is_empty())) });
    }
}
