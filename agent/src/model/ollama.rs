//! What only Ollama offers: facts about a model, and downloads.

use std::time::Duration;

use futures::TryFutureExt;
use rig_core::ProviderError;
use rig_reqwest::reqwest;
use serde_json::{Value, json};

use super::Failure;
use super::server::Server;
use crate::protocol::Pull;
use crate::text::one_line;

/// Ollama sets aside memory for the whole context, so a model's full size is rarely affordable.
const MAX_CONTEXT: usize = 16_384;

impl Server {
    /// The context size to ask for, in tokens. Fails if the model cannot call tools.
    pub(super) async fn ollama_context(
        &self,
        model: &str,
        timeout: Duration,
    ) -> Result<usize, Failure> {
        let response = self.post("show", model, timeout).await?;
        let facts: Value = self
            .within(timeout, response.json().map_err(transport))
            .await?;
        let capabilities = facts["capabilities"].as_array();
        if capabilities.is_some_and(|all| all.iter().all(|it| it != "tools")) {
            return Err(format!("{model} cannot call tools. Choose another model.").into());
        }
        let mut details = facts["model_info"].as_object().into_iter().flatten();
        let context = details.find(|(key, _)| key.ends_with(".context_length"));
        let context = context.and_then(|(_, tokens)| usize::try_from(tokens.as_u64()?).ok());
        Ok(context.map_or(MAX_CONTEXT, |tokens| tokens.min(MAX_CONTEXT)))
    }

    pub async fn pull(
        &self,
        model: &str,
        timeout: Duration,
        progress: impl Fn(Pull),
    ) -> Result<(), Failure> {
        let mut response = self.post("pull", model, timeout).await?;
        let mut unread = Vec::new();
        loop {
            let chunk = response.chunk().map_err(transport);
            let Some(chunk) = self.within(timeout, chunk).await? else {
                return Err(self.says("broke off the download").into());
            };
            unread.extend_from_slice(&chunk);
            while let Some(end) = unread.iter().position(|byte| *byte == b'\n') {
                let line: Value = serde_json::from_slice(&unread[..end]).unwrap_or_default();
                unread.drain(..=end);
                match (line["error"].as_str(), line["status"].as_str()) {
                    (Some(error), _) => return Err(self.says(&format!("failed: {error}")).into()),
                    (None, Some("success")) => return Ok(()),
                    (None, Some(status)) => progress(Pull {
                        model: model.into(),
                        status: one_line(status, 80),
                        completed: line["completed"].as_u64().unwrap_or(0),
                        total: line["total"].as_u64().unwrap_or(0),
                    }),
                    (None, None) => {}
                }
            }
        }
    }

    async fn post(
        &self,
        route: &str,
        model: &str,
        timeout: Duration,
    ) -> Result<reqwest::Response, Failure> {
        let mut request = self.http.post(format!("{}/api/{route}", self.base()));
        if let Some(key) = &self.key {
            request = request.bearer_auth(key.expose());
        }
        let response = request.json(&json!({ "model": model })).send();
        let response = self.within(timeout, response.map_err(transport)).await?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let body = self
            .within(timeout, response.text().map_err(transport))
            .await?;
        Err(self.explain(&ProviderError::from_http_response(status, body)))
    }
}

fn transport(error: reqwest::Error) -> ProviderError {
    ProviderError::from_transport_error(rig_reqwest::from_reqwest(error))
}
