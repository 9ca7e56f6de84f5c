//! Keeps the tables in the user guide the same as the definitions that they are made from.

use super::command;
use crate::profile::settings::{self, Kind};

const GUIDE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/browser.md");

fn shortcuts() -> String {
    let rows = command::ALL.chunk_by(|a, b| a.1 == b.1).map(|same| {
        let keys: Vec<_> = same
            .iter()
            .flat_map(|(command, ..)| command.key_names())
            .map(|keys| format!("`{keys}`"))
            .collect();
        let keys = if same.len() > 1 {
            format!("{} to {}", keys[0], keys[keys.len() - 1])
        } else {
            keys.join(", ")
        };
        format!("| {} | {keys} |\n", same[0].1)
    });
    "| Command | Keys |\n|---|---|\n".to_owned() + &rows.collect::<String>()
}

fn settings() -> String {
    let rows = settings::ALL.map(|setting| {
        let values = match setting.kind {
            Kind::Switch => "`true`, `false`".into(),
            Kind::Choice(choices) => {
                Vec::from_iter(choices.iter().map(|choice| format!("`\"{choice}\"`"))).join(", ")
            }
            Kind::Folder => "A path".to_owned(),
        };
        format!("| `{}` | {values} | {} |\n", setting.key, setting.help)
    });
    "| Key | Values, the default first | Meaning |\n|---|---|---|\n".to_owned() + &rows.concat()
}

#[test]
fn the_guide_is_current() {
    let written = std::fs::read_to_string(GUIDE).unwrap();
    let mut guide = written.clone();
    for (name, table) in [("shortcuts", shortcuts()), ("settings", settings())] {
        let mark = format!("<!-- generated: {name} -->\n");
        let start = guide.find(&mark).unwrap() + mark.len();
        let end = start + guide[start..].find("<!-- end -->").unwrap();
        guide.replace_range(start..end, &table);
    }
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(GUIDE, guide).unwrap();
    } else {
        assert!(
            guide == written,
            "docs/browser.md is stale; run this test with UPDATE_SNAPSHOTS=1"
        );
    }
}

#[test]
fn no_two_commands_share_keys() {
    let mut keys: Vec<_> = command::ALL
        .iter()
        .flat_map(|(command, ..)| command.key_names())
        .collect();
    keys.sort();
    assert_eq!(keys.windows(2).find(|pair| pair[0] == pair[1]), None);
}
