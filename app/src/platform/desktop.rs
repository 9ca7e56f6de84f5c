//! The desktop around the browser: its light or dark look, its file choosers and its applications.

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use egui::Theme;
use gtk::prelude::*;
use gtk::{FileChooserAction, gio, glib};

/// Keeps GTK's preference for a dark look, which pages and the chrome follow, in step with the
/// desktop's and the user's.
#[derive(Default)]
pub struct Appearance {
    desktop_is_dark: Cell<bool>,
    forced: Cell<Option<Theme>>,
    portal: RefCell<Option<gio::DBusProxy>>,
}

const SCHEME: (&str, &str) = ("org.freedesktop.appearance", "color-scheme");

impl Appearance {
    pub fn follow_desktop() -> Rc<Self> {
        let appearance = Rc::new(Self::default());
        appearance.desktop_is_dark.set(
            gtk::Settings::default()
                .is_some_and(|settings| settings.is_gtk_application_prefer_dark_theme()),
        );
        // Without the settings portal, GTK's own settings stand.
        glib::spawn_future_local(appearance.clone().ask_portal());
        appearance
    }

    async fn ask_portal(self: Rc<Self>) -> Result<(), glib::Error> {
        let (name, path) = (
            "org.freedesktop.portal.Desktop",
            "/org/freedesktop/portal/desktop",
        );
        let flags = gio::DBusProxyFlags::DO_NOT_LOAD_PROPERTIES;
        let portal = gio::DBusProxy::for_bus_future(
            gio::BusType::Session,
            flags,
            None,
            name,
            path,
            "org.freedesktop.portal.Settings",
        )
        .await?;
        let appearance = Rc::downgrade(&self);
        portal.connect_local("g-signal", false, move |arguments| {
            let (namespace, key, value) =
                arguments[3]
                    .get::<glib::Variant>()
                    .ok()?
                    .get::<(String, String, glib::Variant)>()?;
            if (namespace.as_str(), key.as_str()) == SCHEME {
                appearance.upgrade()?.set_scheme(&value);
            }
            None
        });
        self.portal.replace(Some(portal.clone()));
        let answer = portal
            .call_future(
                "Read",
                Some(&SCHEME.to_variant()),
                gio::DBusCallFlags::NONE,
                -1,
            )
            .await?;
        self.set_scheme(&answer.child_value(0));
        Ok(())
    }

    fn set_scheme(&self, value: &glib::Variant) {
        let unwrapped =
            std::iter::successors(Some(value.clone()), |value| value.get::<glib::Variant>()).last();
        let scheme = unwrapped.and_then(|value| value.get::<u32>());
        self.desktop_is_dark.set(scheme == Some(1));
        self.apply();
    }

    pub fn force(&self, theme: Option<Theme>) {
        if self.forced.replace(theme) != theme {
            self.apply();
        }
    }

    fn apply(&self) {
        if let Some(settings) = gtk::Settings::default() {
            settings.set_gtk_application_prefer_dark_theme(
                self.forced
                    .get()
                    .map_or(self.desktop_is_dark.get(), |theme| theme == Theme::Dark),
            );
        }
    }
}

/// The same rule by which WebKit answers `prefers-color-scheme`.
pub fn system_theme() -> Theme {
    let settings = gtk::Settings::default();
    let name = std::env::var("GTK_THEME")
        .ok()
        .or_else(|| Some(settings.as_ref()?.gtk_theme_name()?.into()));
    let named_dark = name.is_some_and(|name| name.to_ascii_lowercase().ends_with("dark"));
    let prefers_dark =
        settings.is_some_and(|settings| settings.is_gtk_application_prefer_dark_theme());
    if named_dark || prefers_dark {
        Theme::Dark
    } else {
        Theme::Light
    }
}

/// For one window.
#[derive(Clone)]
pub struct Desktop(pub(super) gtk::ApplicationWindow);

impl Desktop {
    pub fn choose_file(&self, title: &str, then: impl FnOnce(PathBuf) + 'static) {
        self.choose(title, FileChooserAction::Open, None, then);
    }

    pub fn choose_folder(&self, title: &str, then: impl FnOnce(PathBuf) + 'static) {
        self.choose(title, FileChooserAction::SelectFolder, None, then);
    }

    pub fn choose_new_file(&self, suggested_name: &str, then: impl FnOnce(PathBuf) + 'static) {
        self.choose("Save", FileChooserAction::Save, Some(suggested_name), then);
    }

    fn choose(
        &self,
        title: &str,
        action: FileChooserAction,
        name: Option<&str>,
        then: impl FnOnce(PathBuf) + 'static,
    ) {
        let chooser = gtk::FileChooserNative::new(Some(title), Some(&self.0), action, None, None);
        chooser.set_modal(true);
        chooser.set_do_overwrite_confirmation(true);
        if let Some(name) = name {
            chooser.set_current_name(name);
        }
        // Nothing else keeps the chooser alive until it is answered.
        let pending = Cell::new(Some((chooser.clone(), then)));
        chooser.connect_response(move |_, response| {
            if let Some((chooser, then)) = pending.take()
                && let Some(path) = chooser
                    .filename()
                    .filter(|_| response == gtk::ResponseType::Accept)
            {
                then(path);
            }
        });
        chooser.show();
    }

    /// Opens a file or a folder in its usual application.
    pub fn open(&self, path: &Path, failed: impl FnOnce(String) + 'static) {
        let uri = gio::File::for_path(path).uri();
        gio::AppInfo::launch_default_for_uri_async(
            &uri,
            gio::AppLaunchContext::NONE,
            gio::Cancellable::NONE,
            |result| {
                result.unwrap_or_else(|error| failed(error.to_string()));
            },
        );
    }
}
