//! The kiosk file. Every complaint about it names a line.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use agent::ModelChoice;
use anyhow::{Context, Result, anyhow};
use egui::{Color32, ColorImage, Theme};
use serde::Deserialize;
use toml_edit::Document;
use url::Url;

use super::allowlist::{self, Allowlist, Pattern};
use super::folder::Folder;
use super::pin::Pin;
use crate::platform;

const LOGO_HEIGHT: i32 = 256;
const DAY: u32 = 86_400;

/// A kiosk file, with all that it names found and checked.
pub struct Kiosk {
    pub text: String,
    pub settings: Settings,
    pub home: Url,
    /// What is served at `home`, if that is a folder.
    pub folder: Option<Folder>,
    pub allowlist: Allowlist,
    pub logo: Option<(PathBuf, ColorImage)>,
    pub model: Option<ModelChoice>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    home: String,
    #[serde(default)]
    allow: Vec<Located<Pattern>>,
    #[serde(default = "number::<90, DAY>")]
    pub idle_reset_seconds: Number<DAY>,
    #[serde(default = "number::<10, DAY>")]
    pub countdown_seconds: Number<DAY>,
    pub pin: Option<Pin>,
    #[serde(default = "yes")]
    pub keyboard: bool,
    #[serde(default)]
    pub brand: Brand,
    pub agent: Option<AgentSettings>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Brand {
    pub name: Option<String>,
    logo: Option<PathBuf>,
    pub accent: Option<Accent>,
    #[serde(default)]
    pub theme: Look,
    pub welcome: Option<String>,
    #[serde(default)]
    pub prompts: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AgentSettings {
    model: String,
    base_url: Option<String>,
    #[serde(default)]
    pub instructions: String,
    pub tools: Option<BTreeSet<String>>,
    #[serde(default = "number::<40, { u32::MAX }>")]
    pub requests_per_visitor: Number<{ u32::MAX }>,
    #[serde(default = "number::<2000, { u32::MAX }>")]
    pub requests_per_day: Number<{ u32::MAX }>,
}

/// A complaint about a newtype has its own line, and any other that of the list around it.
#[derive(Deserialize)]
struct Located<T>(T);

/// From 1 to `MAX`.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "i64")]
pub struct Number<const MAX: u32>(pub u32);

impl<const MAX: u32> TryFrom<i64> for Number<MAX> {
    type Error = String;

    fn try_from(number: i64) -> Result<Self, String> {
        let number = u32::try_from(number)
            .ok()
            .filter(|it| (1..=MAX).contains(it));
        number
            .map(Self)
            .ok_or_else(|| format!("give a whole number from 1 to {MAX}"))
    }
}

fn number<const VALUE: u32, const MAX: u32>() -> Number<MAX> {
    Number(VALUE)
}

fn yes() -> bool {
    true
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct Accent(pub Color32);

impl TryFrom<String> for Accent {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let color = Color32::from_hex(text.trim())
            .ok()
            .filter(Color32::is_opaque);
        color.map(Self).ok_or("give a colour such as \"#0f766b\"")
    }
}

/// `None` follows the system.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "String")]
pub struct Look(pub Option<Theme>);

impl TryFrom<String> for Look {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        match text.trim().to_lowercase().as_str() {
            "light" => Ok(Self(Some(Theme::Light))),
            "dark" => Ok(Self(Some(Theme::Dark))),
            "system" => Ok(Self(None)),
            _ => Err("the theme is \"light\", \"dark\" or \"system\""),
        }
    }
}

impl Kiosk {
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display();
        let text = fs::read_to_string(path).with_context(|| format!("cannot read {name}"))?;
        let complain = |span: Option<Range<usize>>, cause: &str| {
            let line = crate::files::line_of(&text, span);
            anyhow!("{name}, line {line}: {cause}")
        };
        let document = Document::parse(text.clone())
            .map_err(|error| complain(error.span(), error.message()))?;
        let settings: Settings = toml_edit::de::from_document(document.clone())
            .map_err(|error| complain(error.span(), error.message()))?;
        let at = |keys: &[&str], cause: String| {
            let item = keys
                .iter()
                .try_fold(document.as_item(), |item, key| item.get(key));
            complain(item.and_then(|item| item.span()), &cause)
        };

        let beside = |other: &Path| path.with_file_name("").join(other);
        let (home, folder) = match settings.home.trim() {
            address if address.contains("://") || address.is_empty() => {
                let url = Url::parse(address).ok().filter(allowlist::is_site);
                let cause = || {
                    at(
                        &["home"],
                        format!("{address:?} is neither an http(s) address nor a folder"),
                    )
                };
                (url.ok_or_else(cause)?, None)
            }
            folder => {
                let folder = Folder::open(&beside(folder.as_ref()), path)
                    .map_err(|cause| at(&["home"], cause))?;
                (Folder::url(), Some(folder))
            }
        };
        let logo = settings.brand.logo.as_deref().map(beside).map(|file| {
            match platform::read_picture(&file, LOGO_HEIGHT) {
                Ok(picture) => Ok((file, picture)),
                Err(cause) => Err(at(&["brand", "logo"], cause)),
            }
        });
        let model = settings.agent.as_ref().map(|agent| {
            let choose = |key, base_url| {
                ModelChoice::parse(agent.model.trim(), base_url)
                    .map_err(|error| at(&["agent", key], error.to_string()))
            };
            choose("model", None).and_then(|_| choose("base_url", agent.base_url.as_deref()))
        });
        Ok(Self {
            logo: logo.transpose()?,
            model: model.transpose()?,
            allowlist: Allowlist::new(
                &home,
                settings.allow.iter().map(|it| it.0.clone()).collect(),
            ),
            text,
            settings,
            home,
            folder,
        })
    }
}
