//! The window as a screen reader finds it, through AT-SPI.

use crate::support::{Session, wrybill};

#[test]
fn a_screen_reader_sees_and_works_the_chrome_and_the_sidebar() {
    let session = Session::new();
    let _browser = session.open(wrybill(&[]), "Braided");
    for name in [
        "Braided River Outfitters",
        "Address",
        "Reload",
        "Built into Wrybill",
        "Search tools",
        "add_to_cart",
    ] {
        session.wait_for(name);
    }
    session.press("Menu");
    session.press("History");
    session.wait_for("Search history");
    session.wait_for("Remove from history");
}
