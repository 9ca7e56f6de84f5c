//! The kiosk file, `--check` and `--bundle`.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;
use tempfile::TempDir;

use super::Stand;
use crate::support::{Site, wrybill};

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/kiosk/kiosk.toml");

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

#[test]
fn the_example_reads_the_same_as_windows_saves_it() {
    let clean = wrybill(&["kiosk", "--check", EXAMPLE]).run();
    assert!(clean.stdout.contains("wrybill://courier"), "{clean:?}");
    let text = format!(
        "\u{feff}{}",
        fs::read_to_string(EXAMPLE).unwrap().replace('\n', "\r\n")
    );
    let logo = fs::read_to_string(Path::new(EXAMPLE).with_file_name("logo.svg")).unwrap();
    let folder = folder_with(&[("k.toml", &text), ("logo.svg", &logo)]);
    assert_eq!(
        wrybill(&["kiosk", "--check"])
            .arg(folder.path().join("k.toml"))
            .run()
            .stdout,
        clean.stdout
    );
}

#[test]
fn every_mistake_names_its_line() {
    for (rest, complaint) in [
        ("idle = 5", "line 3: unknown field `idle`"),
        ("idle_reset_seconds = 0", "line 3: give a whole number"),
        ("idle_reset_seconds = '5'", "line 3: invalid type"),
        (
            "allow = [\n'https://a.test',\n'https://b.test/x']",
            "line 5: \"https://b.test/x\" is more than an origin",
        ),
        ("pin = '12'", "line 3: a PIN is"),
        ("pin = ", "line 3"),
        ("[brand]\naccent = 'teal'", "line 4: give a colour"),
        ("[brand]\ntheme = 'blue'", "line 4: the theme is"),
        ("[brand]\nlogo = 'k.toml'", "line 4"),
        (
            "[agent]\nmodel = 'gpt'",
            "line 4: \"gpt\" is not PROVIDER:NAME",
        ),
        (
            "[agent]\nmodel = 'openai:x'\nbase_url = 'ftp://x'",
            "line 5: the base URL",
        ),
        (
            "[agent]\nmodel = 'openai:x'\napi_key = 'x'",
            "line 5: unknown field `api_key`",
        ),
    ] {
        let folder = folder_with(&[("k.toml", &format!("home = 'wrybill://shop/'\n\n{rest}\n"))]);
        wrybill(&["kiosk", "--check"])
            .arg(folder.path().join("k.toml"))
            .run()
            .assert_fails(2, complaint);
    }
    for home in ["file:///", "missing", ".", ""] {
        let folder = folder_with(&[("k.toml", &format!("\nhome = '{home}'"))]);
        wrybill(&["kiosk", "--check"])
            .arg(folder.path().join("k.toml"))
            .run()
            .assert_fails(2, "line 2");
    }
    wrybill(&["kiosk", "--yes", EXAMPLE])
        .run()
        .assert_fails(2, "no --yes");
}

#[test]
fn a_folder_is_a_secure_site_that_keeps_its_secrets() {
    let listener = Site::new("");
    let page = format!(
        r#"<script type=module>
        const get = (path) => fetch(path).then((it) => it.text(), () => null);
        const texts = await Promise.all(["a b/", ".env", "kiosk.toml", "a b/..%2Fkiosk.toml", "outside"].map(get));
        fetch("{}report", {{ method: "POST", body: JSON.stringify([isSecureContext, !!document.modelContext, texts]) }});
        </script>"#,
        listener.url()
    );
    let folder = folder_with(&[
        ("index.html", &page),
        ("a b/index.html", "inner"),
        (".env", "secret"),
    ]);
    std::os::unix::fs::symlink(EXAMPLE, folder.path().join("outside")).unwrap();
    let _stand = Stand::new("home = '.'", folder, &[]);
    assert_eq!(
        listener.report(),
        json!([true, true, ["inner", null, null, null, null]])
    );
}

#[test]
fn a_bundle_is_whole_and_holds_no_key() {
    const KEY: &str = "sk-made-up-for-this-test";
    let logo = Path::new(EXAMPLE).with_file_name("logo.svg");
    let settings = format!("home = '../www'\n[brand]\nlogo = {logo:?}");
    let folder = folder_with(&[
        ("own/k.toml", &settings),
        ("www/index.html", "Hello"),
        ("www/.env", KEY),
        ("www/js/app.js", KEY),
    ]);
    let at = |name| folder.path().join(name);
    let bundle = || {
        wrybill(&["kiosk", "--bundle"])
            .arg(at("own/k.toml"))
            .arg("--output")
            .arg(at("out.tar"))
            .env("OPENAI_API_KEY", KEY)
            .run()
    };
    bundle().assert_fails(2, "app.js holds the key in OPENAI_API_KEY");
    assert!(!at("out.tar").exists());

    fs::write(at("www/js/app.js"), "").unwrap();
    assert_eq!(bundle().code, Some(0));
    fs::remove_dir_all(at("www")).unwrap();
    assert!(
        Command::new("tar")
            .args(["-xf", "out.tar"])
            .current_dir(&folder)
            .status()
            .unwrap()
            .success()
    );
    assert!(at("wrybill-kiosk/site/js/app.js").exists() && !at("wrybill-kiosk/site/.env").exists());
    let check = Command::new(at("wrybill-kiosk/run"))
        .arg("--check")
        .output()
        .unwrap();
    assert!(
        String::from_utf8_lossy(&check.stdout).contains("wrybill-kiosk/site"),
        "{check:?}"
    );
}
