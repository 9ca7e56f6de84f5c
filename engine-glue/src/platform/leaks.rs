//! References that WebKit never releases, which would add up in a browser that stays open.

use gtk::glib;
use gtk::prelude::*;
use webkit2gtk::WebView;

/// Each view has a hidden text view for its key bindings, of some 20 kB, that it never unparents.
pub fn free_key_bindings_with(view: &WebView) {
    view.forall(|child| {
        if child.is::<gtk::TextView>() {
            let child = child.clone();
            view.connect_destroy(move |_| child.unparent());
        }
    });
}

/// The binding hands WebKit a reference to a popup's view, which would keep the view's whole session
/// alive, with its cookies. Call it from the `create` signal.
#[expect(unsafe_code)]
pub fn release_popup(view: &gtk::Widget) {
    let view = view.as_ptr();
    // SAFETY: by then the signal has returned, and the reference that it added is ours to release.
    glib::idle_add_local_once(move || unsafe { glib::gobject_ffi::g_object_unref(view.cast()) });
}
