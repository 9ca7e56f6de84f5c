//! A run with no model: makes the expected calls in written order.

use std::sync::Arc;
use std::time::Duration;

use agent::browser::Wait;
use agent::protocol::Caller;
use agent::text::one_line;
use agent::{CancellationToken, DirectCall, Road};
use tokio::time::{sleep, timeout};
use webmcp::{Outcome, PageSummary, Status};

use super::{Bench, NEEDS_YES, Trial, Verdict};
use crate::eval::{Case, ExpectedCall, MadeCall, Score, sample_arguments};

/// How long after the page is ready a tool may still appear.
const PATIENCE: Duration = Duration::from_secs(5);

impl Bench {
    /// Stops at the first step that fails.
    pub async fn smoke(&self, case: &Case) -> Trial {
        let (mut transcript, mut problem) = (Vec::new(), None);
        for call in case.calls().into_iter().filter(|call| !call.optional) {
            let made = match self.page_with(&call.tool).await {
                Ok(page) => self.make(call, &page).await,
                Err(cause) if transcript.is_empty() => {
                    return Trial::unjudged(Verdict::Error, &cause);
                }
                Err(cause) => Err(cause),
            };
            transcript.extend(made.iter().map(Into::into));
            problem = made.map_or_else(
                |cause| Some(one_line(&cause, 600)),
                |made| call.problem_with(&made),
            );
            if problem.is_some() {
                break;
            }
        }
        let problems = Vec::from_iter(problem);
        Trial::judged(
            Score {
                problems,
                ..Score::default()
            },
            transcript,
        )
    }

    async fn make(&self, call: &ExpectedCall, page: &PageSummary) -> Result<MadeCall, String> {
        let tool = page.choose(&call.tool, None).map_err(|it| it.to_string())?;
        let arguments = sample_arguments(
            call.arguments.as_ref(),
            tool.definition.input_schema.as_ref(),
        );
        let arguments = arguments.map_err(|cause| format!("{}: {cause}.", call.tool))?;
        let yes = self.permission.covers_consequential(Some(&tool.origin));
        let direct = DirectCall {
            caller: Caller::CommandLine,
            tool: tool.clone(),
            input: arguments.to_string(),
            timeout: self.limits.call_timeout,
            cancel: CancellationToken::new(),
        };
        let mut outcome = Road::unattended(self.browser.clone(), yes)
            .call(direct)
            .await;
        if outcome.status == Status::Denied {
            outcome = Outcome::error(Status::Denied, NEEDS_YES).into();
        }
        Ok(MadeCall {
            tool: call.tool.clone(),
            arguments,
            outcome,
        })
    }

    /// The page as soon as it is clear which tool has this name, or that none has.
    pub(super) async fn page_with(&self, name: &str) -> Result<Arc<PageSummary>, String> {
        let inspect = |wait| self.browser.inspect(self.tab, wait);
        let appearance = |origin| {
            inspect(Wait::Tool {
                name: name.into(),
                origin,
            })
        };
        let found = async {
            let page = appearance(None).await?;
            let top = page.top().map(|top| top.origin.clone());
            if page.choose(name, top.as_ref()).is_ok() {
                return Ok(page);
            }
            // A frame of another origin must not get the call by registering the name first.
            tokio::select! {
                page = appearance(top) => page,
                page = inspect(Wait::Quiet) => page,
            }
        };
        let given_up = async {
            self.ready().await?;
            sleep(PATIENCE).await;
            inspect(Wait::Now).await
        };
        tokio::select! {
            page = found => page,
            page = given_up => page,
        }
    }

    pub(super) async fn ready(&self) -> Result<Arc<PageSummary>, String> {
        let limit = self.limits.load_timeout;
        let ready = timeout(limit, self.browser.inspect(self.tab, Wait::Ready)).await;
        ready.map_err(|_| format!("The page was not ready after {} s.", limit.as_secs_f64()))?
    }
}
