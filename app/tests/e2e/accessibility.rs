//! The window as a screen reader finds it, through AT-SPI.

use crate::support::{Desktop, Wrybill};

#[test]
fn a_screen_reader_sees_and_works_the_chrome_and_the_sidebar() {
    let reader = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/screen_reader.py");
    let desktop = Desktop::new();
    let run = desktop
        .start(Wrybill::through(
            &["dbus-run-session", "/usr/bin/python3", reader],
            &[],
        ))
        .finish();
    assert_eq!(run.code, Some(0), "{run:?}");
    for control in [
        "page tab: Braided River Outfitters",
        "entry: Address",
        "button: Reload",
        "button: Menu",
        "entry: Search tools",
        "add_to_cart",
        "page tab: New tab",
    ] {
        assert!(
            run.stdout.contains(control),
            "no {control} in {}",
            run.stdout
        );
    }
    assert!(
        !run.stdout.lines().any(|line| line.ends_with("button: ")),
        "a button has no name in {}",
        run.stdout
    );
}
