//! Turns what went wrong with a model's server into one line, and into what to do about it.

use std::error::Error;
use std::time::{Duration, SystemTime};

use rig_core::ProviderError;
use serde_json::Value;

use super::server::Server;
use crate::text::one_line;

/// How servers say that a prompt does not fit.
const TOO_LONG: [&str; 6] = [
    "context length",
    "context size",
    "context window",
    "prompt is too long",
    "maximum number of tokens",
    "request too large",
];

#[derive(Debug)]
pub struct Failure {
    pub kind: FailureKind,
    /// One line, with no key in it.
    pub cause: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    /// 429 or 5xx, with the pause that the server asked for.
    Busy(Option<Duration>),
    TooLong,
    /// Something in the request is not acceptable.
    BadRequest,
    Other,
}

impl From<String> for Failure {
    fn from(cause: String) -> Self {
        Self {
            kind: FailureKind::Other,
            cause,
        }
    }
}

impl Server {
    /// Gives the server `timeout` to do its part.
    pub(super) async fn within<T>(
        &self,
        timeout: Duration,
        work: impl Future<Output = Result<T, ProviderError>>,
    ) -> Result<T, Failure> {
        match tokio::time::timeout(timeout, work).await {
            Ok(result) => result.map_err(|error| self.explain(&error)),
            Err(_) => {
                let seconds = timeout.as_secs_f64();
                Err(self.says(&format!("was silent for {seconds} s")).into())
            }
        }
    }

    pub(super) fn explain(&self, error: &ProviderError) -> Failure {
        let Some(response) = error.provider_response() else {
            let cause = match error {
                ProviderError::Truncated => "broke off its reply".into(),
                ProviderError::Http(error) => format!("cannot be reached: {}", root_cause(error)),
                _ => format!("failed: {error}"),
            };
            return self.says(&cause).into();
        };
        let message = message_in(error.provider_response_body().unwrap_or_default());
        let status = error.provider_response_status().map(|it| it.as_u16());
        let status = status.filter(|status| *status != 200);
        let lowercase = message.to_lowercase();
        let kind = match status {
            _ if TOO_LONG.iter().any(|it| lowercase.contains(it)) => FailureKind::TooLong,
            Some(413) => FailureKind::TooLong,
            Some(429 | 500..) => FailureKind::Busy(error.report().retry_after(SystemTime::now())),
            Some(400 | 422) => FailureKind::BadRequest,
            None if response.is_retryable() => FailureKind::Busy(None),
            _ => FailureKind::Other,
        };
        let cause = self.says(&match status {
            Some(status) if message.is_empty() => format!("answered {status}"),
            Some(status) => format!("answered {status}: {message}"),
            None => format!("failed: {message}"),
        });
        Failure { kind, cause }
    }

    /// A sentence about this server. Errors can quote the key, and Gemini's URLs hold it.
    pub(super) fn says(&self, predicate: &str) -> String {
        let predicate = match self.key.as_ref().filter(|key| !key.expose().is_empty()) {
            Some(key) => predicate.replace(key.expose(), "[key]"),
            None => predicate.into(),
        };
        let (server, predicate) = (self.url.authority(), one_line(&predicate, 400));
        let predicate = predicate.trim_end_matches('.');
        format!("The model server at {server} {predicate}.")
    }
}

fn message_in(body: &str) -> String {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let places = ["/error/message", "/0/error/message", "/error", "/message"];
    let message = places.iter().find_map(|it| json.pointer(it)?.as_str());
    message.unwrap_or(body).trim().into()
}

fn root_cause(mut error: &dyn Error) -> String {
    while let Some(source) = error.source() {
        error = source;
    }
    error.to_string()
}
