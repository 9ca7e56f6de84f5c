//! The settings file, which people may edit. Each setting is defined once, here: the settings page
//! and the manual are made from these definitions.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use agent::ModelChoice;
use anyhow::{Context, Result, anyhow, bail};
use directories::UserDirs;
use serde::Deserialize;
use toml_edit::{Document, DocumentMut, Item};

#[derive(Debug, PartialEq)]
pub struct Setting {
    pub key: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub kind: Kind,
}

#[derive(Debug, PartialEq)]
pub enum Kind {
    /// On unless turned off.
    Switch,
    /// The first is the default. The file holds it in any letter case.
    Choice(&'static [&'static str]),
    Folder,
}

pub const SEARCH_ENGINE: Setting = Setting {
    key: "search_engine",
    label: "Search engine",
    help: "Gets what you type in the address bar when it is not an address, and only once you press Enter.",
    kind: Kind::Choice(&["DuckDuckGo", "Brave", "Ecosia", "Bing", "Google"]),
};
pub const THEME: Setting = Setting {
    key: "theme",
    label: "Theme",
    help: "For the browser, and for pages that have a dark look.",
    kind: Kind::Choice(&["System", "Light", "Dark"]),
};
pub const RESTORE_TABS: Setting = Setting {
    key: "restore_tabs",
    label: "Restore tabs",
    help: "Start with the tabs that were open. After a crash they come back either way.",
    kind: Kind::Switch,
};
pub const PREVENT_TRACKING: Setting = Setting {
    key: "prevent_tracking",
    label: "Prevent tracking",
    help: "Blocks third-party cookies, and limits the storage of sites that follow you across the web.",
    kind: Kind::Switch,
};
pub const DOWNLOAD_FOLDER: Setting = Setting {
    key: "download_folder",
    label: "Download folder",
    help: "Where downloads are saved. Unless set, your usual folder for them.",
    kind: Kind::Folder,
};
pub const ALL: [&Setting; 5] = [
    &SEARCH_ENGINE,
    &THEME,
    &RESTORE_TABS,
    &PREVENT_TRACKING,
    &DOWNLOAD_FOLDER,
];

/// The table that the sidebar's model set-up writes.
const MODEL: &str = "model";

/// A file whose every entry is valid.
#[derive(Default)]
pub struct Settings(DocumentMut);

impl Settings {
    pub fn read(path: &Path) -> Result<Self> {
        let read = || match std::fs::read_to_string(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::default()),
            text => Self::parse(&text?),
        };
        read().map_err(|error| anyhow!("{}: {error}", path.display()))
    }

    fn parse(text: &str) -> Result<Self> {
        let line = |span| crate::files::line_of(text, span);
        let document = Document::parse(text)
            .map_err(|error| anyhow!("line {}: {}", line(error.span()), error.message()))?;
        for (key, item) in document.iter() {
            check(key, item).map_err(|error| anyhow!("line {}: {error}", line(item.span())))?;
        }
        Ok(Self(document.into_mut()))
    }

    /// Changes one entry and keeps the rest of the file, comments included. A file that cannot be
    /// read is left alone, and a crash leaves the old file or the new.
    pub fn write(path: &Path, key: &str, value: Item) -> Result<()> {
        let mut settings = Self::read(path)?;
        settings.set(key, value);
        // The file may be a link into a folder of dotfiles.
        let path = path.canonicalize().unwrap_or(path.into());
        crate::files::replace(&path, settings.0.to_string().as_bytes())
            .map_err(|error| anyhow!("{}: {error}", path.display()))
    }

    pub fn write_model(path: &Path, model: &ModelChoice) -> Result<()> {
        Self::write(path, MODEL, toml_edit::ser::to_document(model)?.into_item())
    }

    pub fn set(&mut self, key: &str, mut value: Item) {
        if let (Some(old), Some(new)) = (
            self.0.get(key).and_then(Item::as_value),
            value.as_value_mut(),
        ) {
            *new.decor_mut() = old.decor().clone();
        }
        self.0[key] = value;
    }

    pub fn model(&self) -> Option<ModelChoice> {
        to_model(self.0.get(MODEL)?).ok()
    }

    pub fn is_on(&self, setting: &Setting) -> bool {
        self.0
            .get(setting.key)
            .and_then(Item::as_bool)
            .unwrap_or(true)
    }

    pub fn choice(&self, setting: &Setting) -> &'static str {
        match setting.kind {
            Kind::Choice(choices) => self
                .0
                .get(setting.key)
                .and_then(|item| chosen(choices, item))
                .unwrap_or(choices[0]),
            _ => "",
        }
    }

    pub fn download_folder(&self) -> PathBuf {
        static USER: LazyLock<Option<UserDirs>> = LazyLock::new(UserDirs::new);
        let user = &*USER;
        let home = user.as_ref().map_or(Path::new("."), |user| user.home_dir());
        match self.0.get(DOWNLOAD_FOLDER.key).and_then(Item::as_str) {
            Some(folder) => home.join(folder.strip_prefix("~/").unwrap_or(folder)),
            None => user
                .as_ref()
                .and_then(|user| user.download_dir())
                .map_or(home.join("Downloads"), Into::into),
        }
    }
}

fn chosen(choices: &[&'static str], item: &Item) -> Option<&'static str> {
    let written = item.as_str()?.trim();
    choices
        .iter()
        .copied()
        .find(|choice| choice.eq_ignore_ascii_case(written))
}

fn to_model(item: &Item) -> Result<ModelChoice> {
    use serde::de::IntoDeserializer;
    let value = item
        .clone()
        .into_value()
        .ok()
        .context("model must be a table")?;
    ModelChoice::deserialize(value.into_deserializer())
        .map_err(|error| anyhow!("model: {}", error.message()))
}

fn check(key: &str, item: &Item) -> Result<()> {
    match ALL
        .iter()
        .find(|setting| setting.key == key)
        .map(|setting| &setting.kind)
    {
        None if key == MODEL => to_model(item).map(drop),
        None => bail!("there is no setting named {key}"),
        Some(Kind::Switch) if !item.is_bool() => bail!("{key} must be true or false"),
        Some(Kind::Folder) if !item.is_str() => bail!("{key} must be a path in quotes"),
        Some(Kind::Choice(choices)) if chosen(choices, item).is_none() => {
            bail!("{key} must be one of {}", choices.join(", "))
        }
        Some(_) => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_as_people_save_it_reads_like_a_clean_one() {
        let settings =
            Settings::parse("\u{feff}# Mine\r\n\r\ntheme = 'DARK'\r\nrestore_tabs=false").unwrap();
        assert_eq!(
            (settings.choice(&THEME), settings.is_on(&RESTORE_TABS)),
            ("Dark", false)
        );
        assert_eq!(
            (
                settings.choice(&SEARCH_ENGINE),
                settings.is_on(&PREVENT_TRACKING)
            ),
            ("DuckDuckGo", true)
        );
    }

    #[test]
    fn a_fault_names_its_line() {
        for (text, cause) in [
            (
                "\ntheme = 'blue'",
                "line 2: theme must be one of System, Light, Dark",
            ),
            (
                "\n\nthem = 'Dark'",
                "line 3: there is no setting named them",
            ),
            (
                "restore_tabs = 'yes'",
                "line 1: restore_tabs must be true or false",
            ),
            (
                "[model]\nprovider = 'openai'",
                "line 1: model: missing field `name`",
            ),
            ("\ntheme = ", "line 2:"),
        ] {
            let error = Settings::parse(text).err().unwrap().to_string();
            assert!(error.starts_with(cause), "{error}");
        }
    }

    #[test]
    fn a_change_keeps_the_rest_and_spares_a_damaged_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        std::fs::write(&path, "# Mine\ntheme = \"Dark\" # At night\n").unwrap();
        let model = ModelChoice::parse("openai:m", Some("http://localhost:1/v1")).unwrap();
        Settings::write_model(&path, &model).unwrap();
        Settings::write(&path, THEME.key, "Light".into()).unwrap();
        assert!(
            std::fs::read_to_string(&path)
                .unwrap()
                .starts_with("# Mine\ntheme = \"Light\" # At night\n")
        );
        assert_eq!(Settings::read(&path).unwrap().model(), Some(model));

        std::fs::write(&path, "theme = ").unwrap();
        assert!(Settings::write(&path, THEME.key, "Light".into()).is_err());
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "theme = ");
    }
}
