//! The conformance suite, in `wrybill --headless`.

use std::process::Command;

#[test]
fn every_case_passes() {
    let runner = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/conformance/run.py");
    let output = Command::new("python3")
        .args([runner, "--", env!("CARGO_BIN_EXE_wrybill"), "--headless"])
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stdout)
    );
}
