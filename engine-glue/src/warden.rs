//! What confines an engine's pages, as in a kiosk.

use std::fmt::Debug;
use std::path::PathBuf;

use url::Url;

/// Pages under a warden also get no file chooser, printing, inspector, permission or full screen.
pub trait Warden: Debug {
    /// Asked before any frame or popup goes anywhere, and again at each redirect.
    fn admits(&self, url: &Url) -> bool;

    /// A navigation was not admitted. `by_hand` means that a tap or a key started it.
    fn turned_away(&self, url: &Url, by_hand: bool);

    /// The file to serve at an address of the built-in scheme.
    fn file(&self, url: &Url) -> Option<PathBuf>;

    /// A tap or Enter has left the focus in a text field, or in none.
    fn editing(&self, in_field: bool);
}
