//! What must be in place before the toolkit starts: a display, and a sandbox that works.

use std::env;
use std::ffi::OsStr;
use std::path::Path;

use gtk::glib;
use webkit2gtk::{WebsiteDataManager, WebsiteDataManagerExt};

use super::private_display::PrivateDisplay;
use super::sandbox;
use crate::{Error, Options};

/// Keep it for as long as the engine runs.
pub struct Environment {
    _network: Option<WebsiteDataManager>,
    _display: Option<PrivateDisplay>,
}

impl Environment {
    /// Call this on the main thread, before any other thread starts: it sets environment variables.
    pub fn prepare(options: &Options) -> Result<Self, Error> {
        let mut display = options
            .headless
            .then(PrivateDisplay::start)
            .transpose()
            .map_err(Error::PrivateDisplay)?;
        if options.sandbox {
            sandbox::check()?;
            set("WEBKIT_FORCE_SANDBOX", None);
            set("WEBKIT_DISABLE_SANDBOX_THIS_IS_DANGEROUS", None);
        }
        if let Some(display) = &mut display {
            set(
                "DISPLAY",
                Some(display.name().map_err(Error::PrivateDisplay)?.as_ref()),
            );
            set("XAUTHORITY", Some(display.authority().as_ref()));
            set("WAYLAND_DISPLAY", None);
            for (name, value) in [
                ("GDK_BACKEND", "x11"),
                ("GDK_GL", "disable"),
                ("GDK_SCALE", "1"),
                ("WEBKIT_DISABLE_COMPOSITING_MODE", "1"),
                ("WEBKIT_DISABLE_DMABUF_RENDERER", "1"),
                // Or WebKit loads Mesa and LLVM into this process, only to look for a GPU.
                ("WEBKIT_WEB_RENDER_DEVICE_FILE", "/dev/null"),
            ] {
                set(name, Some(value.as_ref()));
            }
        }
        // With no GPU, WebKit would paint through an emulated one, which is slower than painting.
        if !Path::new("/dev/dri").exists() {
            set("WEBKIT_SKIA_ENABLE_CPU_RENDERING", Some("1".as_ref()));
        }
        // With no session bus, GLib would start one that outlives the browser.
        let has_bus = env::var_os("DBUS_SESSION_BUS_ADDRESS").is_some()
            || glib::user_runtime_dir().join("bus").exists();
        if !has_bus {
            set("DBUS_SESSION_BUS_ADDRESS", Some("disabled:".as_ref()));
        }
        if !has_bus || options.headless {
            set("NO_AT_BRIDGE", Some("1".as_ref()));
            set("WEBKIT_A11Y_BUS_ADDRESS", Some("".as_ref()));
        }
        glib::set_prgname(Some("wrybill"));
        gtk::init().map_err(|_| Error::NoDisplay)?;
        Ok(Self {
            _network: options.storage.is_none().then(shared_network_process),
            _display: display,
        })
    }
}

/// Each session without storage starts a network process of its own, unless one with storage is
/// there to share its process, and wry makes such a session for every tab. This one stands in for
/// a profile. No page uses it, and its folder cannot exist.
fn shared_network_process() -> WebsiteDataManager {
    let manager = WebsiteDataManager::builder()
        .base_data_directory("/dev/null")
        .base_cache_directory("/dev/null")
        .build();
    // WebKit makes the session when it is first asked about.
    manager.is_itp_enabled();
    manager
}

#[expect(unsafe_code)]
fn set(name: &str, value: Option<&OsStr>) {
    // SAFETY: `prepare` runs while the process has one thread.
    unsafe {
        match value {
            Some(value) => env::set_var(name, value),
            None => env::remove_var(name),
        }
    }
}
