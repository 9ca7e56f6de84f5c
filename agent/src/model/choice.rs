//! Which model to use, and where it is served.

use std::fmt;

use serde::{Deserialize, Serialize};
use url::Url;

/// A wire protocol, and by default the company or program behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    OpenAi,
    Anthropic,
    Gemini,
    Ollama,
}

impl Provider {
    pub const ALL: [Self; 4] = [Self::OpenAi, Self::Anthropic, Self::Gemini, Self::Ollama];

    /// The part before the colon in `--model`.
    pub fn prefix(self) -> &'static str {
        match self {
            Self::OpenAi => "openai",
            Self::Anthropic => "anthropic",
            Self::Gemini => "gemini",
            Self::Ollama => "ollama",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::OpenAi => "OpenAI",
            Self::Anthropic => "Anthropic",
            Self::Gemini => "Gemini",
            Self::Ollama => "Ollama",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Endpoint {
    pub provider: Provider,
    /// `None` for the provider's usual address.
    pub base_url: Option<Url>,
}

impl Endpoint {
    pub fn new(provider: Provider, base_url: Option<&str>) -> Result<Self, ChoiceError> {
        let base_url = base_url.map(parse_base_url).transpose()?;
        Ok(Self { provider, base_url })
    }

    /// The provider's name, or the server's host and port.
    pub fn label(&self) -> &str {
        self.base_url
            .as_ref()
            .map_or(self.provider.label(), Url::authority)
    }

    pub fn model(&self, name: &str) -> ModelChoice {
        ModelChoice {
            endpoint: self.clone(),
            name: name.into(),
        }
    }
}

impl std::str::FromStr for Provider {
    type Err = ChoiceError;

    fn from_str(name: &str) -> Result<Self, ChoiceError> {
        let mut known = Self::ALL.into_iter();
        let found = known.find(|it| it.prefix().eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| ChoiceError::Provider(name.into()))
    }
}

impl From<Provider> for Endpoint {
    fn from(provider: Provider) -> Self {
        Self {
            provider,
            base_url: None,
        }
    }
}

pub(crate) fn parse_base_url(text: &str) -> Result<Url, ChoiceError> {
    let url = Url::parse(text)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or(ChoiceError::NotHttp)?;
    // The address is stored and shown, so it must have no room for a key.
    let plain = url.username().is_empty()
        && url.password().is_none()
        && url.query().is_none()
        && url.fragment().is_none();
    plain.then_some(url).ok_or(ChoiceError::NotPlain)
}

/// Holds no key, so it can be stored. `Display` gives `PROVIDER:NAME`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ModelChoice {
    #[serde(flatten)]
    pub endpoint: Endpoint,
    pub name: String,
}

impl ModelChoice {
    /// From `--model PROVIDER:NAME` and `--base-url URL`.
    pub fn parse(model: &str, base_url: Option<&str>) -> Result<Self, ChoiceError> {
        let (prefix, name) = model
            .split_once(':')
            .filter(|(_, name)| !name.trim().is_empty())
            .ok_or_else(|| ChoiceError::Form(model.into()))?;
        Ok(Endpoint::new(prefix.parse()?, base_url)?.model(name.trim()))
    }
}

impl fmt::Display for ModelChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.endpoint.provider.prefix(), self.name)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ChoiceError {
    #[error("{0:?} is not PROVIDER:NAME, as in ollama:qwen3:4b")]
    Form(String),
    #[error("{0:?} is not a provider; use openai, anthropic, gemini or ollama")]
    Provider(String),
    #[error("the base URL must start with http:// or https://")]
    NotHttp,
    #[error("the base URL must have no user name, password, query or fragment")]
    NotPlain,
}
