//! Finds an endpoint's address and key. A key goes only to the server that it was given for.

use std::time::Duration;

use rig_core::providers::anthropic::{Anthropic, AnthropicConfig};
use rig_core::providers::gemini::{Gemini, GeminiConfig};
use rig_core::providers::ollama::{Ollama, OllamaConfig};
use rig_core::providers::openai::wire::Auth;
use rig_core::providers::openai::{OpenAI, OpenAIConfig};
use rig_reqwest::{ReqwestClient, reqwest};
use tokio::sync::OnceCell;
use url::Url;
use webmcp::Origin;

use super::choice::parse_base_url;
use super::{Endpoint, Provider};
use crate::Environment;
use crate::protocol::{Availability, Secret};

const OPENROUTER: &str = "https://openrouter.ai/api/v1";
/// llama.cpp and LM Studio.
const LOCAL_SERVERS: &str = "http://127.0.0.1:8080/v1,http://127.0.0.1:1234/v1";
const OLLAMA_PORT: u16 = 11434;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// The variable that moves a provider, and its usual address.
fn usual_address(provider: Provider) -> (&'static str, &'static str) {
    match provider {
        Provider::OpenAi => ("OPENAI_BASE_URL", "https://api.openai.com/v1"),
        Provider::Anthropic => ("ANTHROPIC_BASE_URL", "https://api.anthropic.com"),
        Provider::Gemini => (
            "GOOGLE_GEMINI_BASE_URL",
            "https://generativelanguage.googleapis.com",
        ),
        Provider::Ollama => ("OLLAMA_HOST", "127.0.0.1"),
    }
}

fn key_variables(endpoint: &Endpoint) -> &'static [&'static str] {
    let is_at = |usual| {
        let url = endpoint.base_url.as_ref();
        url.is_some_and(|url| Origin::of(url) == Origin::parse(usual))
    };
    let is_usual = endpoint.base_url.is_none() || is_at(usual_address(endpoint.provider).1);
    match endpoint.provider {
        _ if is_at(OPENROUTER) => &["OPENROUTER_API_KEY"],
        _ if !is_usual => &["WRYBILL_API_KEY"],
        Provider::OpenAi => &["OPENAI_API_KEY"],
        Provider::Anthropic => &["ANTHROPIC_API_KEY"],
        Provider::Gemini => &["GEMINI_API_KEY", "GOOGLE_API_KEY"],
        Provider::Ollama => &["OLLAMA_API_KEY"],
    }
}

/// The endpoint's name in the keyring. Local servers have none, so using them never opens it.
fn keyring_account(endpoint: &Endpoint) -> Option<String> {
    match (&endpoint.base_url, endpoint.provider) {
        (None, Provider::Ollama) => None,
        (None, provider) => Some(provider.prefix().into()),
        (Some(url), _) => (!is_loopback(url)).then(|| url.origin().ascii_serialization()),
    }
}

fn is_loopback(url: &Url) -> bool {
    Origin::of(url).is_some_and(|origin| origin.is_loopback())
}

/// The way to every model server. HTTP clients are built on first use.
pub struct Servers {
    environment: Environment,
    local: OnceCell<reqwest::Client>,
    remote: OnceCell<reqwest::Client>,
}

impl Servers {
    pub fn new(environment: Environment) -> Self {
        Self {
            environment,
            local: OnceCell::new(),
            remote: OnceCell::new(),
        }
    }

    /// The services that need a key.
    pub fn hosted() -> Vec<Endpoint> {
        let providers = [Provider::OpenAi, Provider::Anthropic, Provider::Gemini];
        let router = Endpoint::new(Provider::OpenAi, Some(OPENROUTER));
        providers
            .map(Into::into)
            .into_iter()
            .chain(router)
            .collect()
    }

    /// Where servers on this machine usually listen.
    pub fn local(&self) -> Vec<Endpoint> {
        let listed = self
            .environment
            .address("WRYBILL_LOCAL_SERVERS", LOCAL_SERVERS);
        let compatible = listed
            .split(',')
            .filter_map(|url| Endpoint::new(Provider::OpenAi, Some(url.trim())).ok());
        std::iter::once(Provider::Ollama.into())
            .chain(compatible)
            .collect()
    }

    /// The endpoint's key and where it was found. The environment wins over the keyring.
    pub async fn key(&self, endpoint: &Endpoint) -> Result<Option<(Secret, Availability)>, String> {
        for &name in key_variables(endpoint) {
            if let Some(key) = self.environment.variable(name) {
                let place = Availability::KeyInEnvironment(name.into());
                return Ok(Some((Secret::new(&key), place)));
            }
        }
        let Some(account) = keyring_account(endpoint) else {
            return Ok(None);
        };
        let key = self.environment.stored_key(account).await?;
        Ok(key.map(|key| (key, Availability::KeyInKeyring)))
    }

    /// `None` removes the key.
    pub async fn store_key(&self, endpoint: &Endpoint, key: Option<Secret>) -> Result<(), String> {
        let variable = key_variables(endpoint)[0];
        let account = keyring_account(endpoint)
            .ok_or_else(|| format!("A local server takes its key from {variable}."))?;
        self.environment.store_key(account, key).await
    }

    pub async fn open(&self, endpoint: &Endpoint) -> Result<Server, String> {
        // A keyring that cannot be read holds no key, and the server may need none.
        let key = self.key(endpoint).await.ok().flatten();
        if key.is_none() && Self::hosted().contains(endpoint) {
            let (label, variable) = (endpoint.label(), key_variables(endpoint)[0]);
            return Err(format!(
                "{label} needs a key. Set {variable}, or store one in the model set-up."
            ));
        }
        let mut server = self.open_without_key(endpoint).await?;
        server.key = key.map(|(key, _)| key);
        Ok(server)
    }

    /// For a port on which anything might be listening.
    pub async fn open_without_key(&self, endpoint: &Endpoint) -> Result<Server, String> {
        let url = self.address(endpoint)?;
        let builder = reqwest::Client::builder()
            .connect_timeout(CONNECT_TIMEOUT)
            // llama-server closes a connection after a stream, just as it would be reused.
            .pool_max_idle_per_host(0)
            // A redirect would carry the key and the chat to another server.
            .redirect(reqwest::redirect::Policy::none());
        let (client, builder) = if is_loopback(&url) {
            (&self.local, builder.no_proxy())
        } else {
            (&self.remote, builder)
        };
        let http = client.get_or_try_init(async || builder.build()).await;
        let http = http.map_err(|error| format!("Cannot set up HTTP: {error}"))?;
        Ok(Server {
            endpoint: endpoint.clone(),
            url,
            key: None,
            http: http.clone(),
        })
    }

    fn address(&self, endpoint: &Endpoint) -> Result<Url, String> {
        if let Some(url) = &endpoint.base_url {
            return Ok(url.clone());
        }
        let (variable, usual) = usual_address(endpoint.provider);
        let mut text = self.environment.address(variable, usual);
        // Ollama's own variable may leave out the scheme and the port.
        if endpoint.provider == Provider::Ollama && !text.contains("://") {
            let has_port = text.rsplit(']').next().is_some_and(|it| it.contains(':'));
            let port = (!has_port).then(|| format!(":{OLLAMA_PORT}"));
            text = format!("http://{text}{}", port.unwrap_or_default());
        }
        parse_base_url(&text).map_err(|error| format!("{variable}: {error}."))
    }
}

pub struct Server {
    pub endpoint: Endpoint,
    pub(super) url: Url,
    pub(super) key: Option<Secret>,
    pub(super) http: reqwest::Client,
}

pub(super) enum Client {
    OpenAi(Box<OpenAI>),
    Anthropic(Box<Anthropic>),
    Gemini(Gemini),
    Ollama(Ollama),
}

impl Server {
    pub(super) fn base(&self) -> &str {
        self.url.as_str().trim_end_matches('/')
    }

    pub(super) fn client(&self) -> Client {
        let http = ReqwestClient::from(self.http.clone());
        let (base, key) = (self.base(), self.key.as_ref().map_or("", Secret::expose));
        match self.endpoint.provider {
            Provider::OpenAi => {
                let config = OpenAIConfig::new(key).with_auth(Auth::OptionalBearer);
                Client::OpenAi(config.with_base_url(base).connect(http).into())
            }
            Provider::Anthropic => {
                let config = AnthropicConfig::new(key).with_base_url(base);
                Client::Anthropic(config.connect(http).into())
            }
            Provider::Gemini => {
                Client::Gemini(GeminiConfig::new(key).with_base_url(base).connect(http))
            }
            Provider::Ollama => {
                let config = OllamaConfig::new().with_api_key(key);
                Client::Ollama(config.with_base_url(base).connect(http))
            }
        }
    }

    /// The names of its models, sorted.
    pub async fn models(&self, timeout: Duration) -> Result<Vec<String>, String> {
        let list = async {
            match self.client() {
                Client::OpenAi(client) => client.list_models().await,
                Client::Anthropic(client) => client.list_models().await,
                Client::Gemini(client) => client.list_models().await,
                Client::Ollama(client) => client.list_models().await,
            }
        };
        let list = self.within(timeout, list).await.map_err(|it| it.cause)?;
        let mut names: Vec<_> = list.data.into_iter().map(|model| model.id).collect();
        names.sort();
        names.dedup();
        Ok(names)
    }
}
