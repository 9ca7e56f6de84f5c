//! The window as a screen reader finds it, through AT-SPI.

use crate::support::{Role, Session, wrybill};

#[test]
fn a_screen_reader_sees_and_works_the_chrome_and_the_sidebar() {
    let session = Session::new();
    let _browser = session.open(wrybill(&[]), "Braided");
    session.wait_for("Built into Wrybill");
    session.wait_for("add_to_cart");
    for (role, wanted) in [
        (Role::Tab, "Braided River Outfitters"),
        (Role::Entry, "Address"),
        (Role::Entry, "Search tools"),
        (Role::Button, "Reload"),
    ] {
        let names = session.names_of(role);
        assert!(
            names.iter().any(|name| name.starts_with(wanted)),
            "{role:?}: {names:?}"
        );
        assert!(!names.contains(&String::new()), "{role:?}: {names:?}");
    }
    session.press("Menu");
    session.press("History");
    session.wait_for("Search history");
    session.wait_for("Remove from history");
}
