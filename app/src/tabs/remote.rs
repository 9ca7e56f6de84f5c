//! The tabs, from another thread. This is for the commands; a model has only `agent::browser`.

use agent::browser::Reply;
use anyhow::{Context, Result};
use tokio::sync::{mpsc, oneshot};
use webmcp::TabId;

use super::Tabs;
use super::requests::answer;

pub type Errand = Box<dyn FnOnce(&mut Tabs) + Send>;

#[derive(Clone)]
pub struct Remote(pub mpsc::UnboundedSender<Errand>);

impl Remote {
    /// Does `work` on the main thread.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Tabs) -> T + Send + 'static,
    ) -> Result<T> {
        self.ask(|tabs, reply| answer(reply, Ok(work(tabs)))).await
    }

    /// A PNG of what the tab shows.
    pub async fn screenshot(&self, tab: TabId) -> Result<Vec<u8>> {
        self.ask(move |tabs, reply| {
            tabs.with_tab(tab, reply, |tab, reply| {
                tab.view().screenshot(|png| answer(reply, png))
            })
        })
        .await
    }

    async fn ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Tabs, Reply<T>) + Send + 'static,
    ) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        // If the browser has closed, this drops the reply.
        let _ = self.0.send(Box::new(|tabs| work(tabs, reply)));
        answer
            .await
            .context("the browser has closed")?
            .map_err(anyhow::Error::msg)
    }
}
