//! Keeps a case's model to its own tab, away from the cases that run beside it.

use agent::browser::{Browser, Request};
use tokio::sync::mpsc;
use webmcp::TabId;

/// A browser that has no tab but `own`.
pub fn confined(browser: Browser, own: TabId) -> Browser {
    const ONE_TAB: &str = "An eval has only one tab.";
    let (sender, mut requests) = mpsc::unbounded_channel();
    tokio::spawn(async move {
        while let Some(request) = requests.recv().await {
            match request {
                Request::ListTabs(reply) => {
                    let tabs = browser.ask(Request::ListTabs).await;
                    let _ = reply.send(
                        tabs.map(|tabs| tabs.into_iter().filter(|tab| tab.id == own).collect()),
                    );
                }
                Request::OpenTab { reply, .. } => drop(reply.send(Err(ONE_TAB.into()))),
                Request::ShowTab { tab, reply } if tab != own => {
                    drop(reply.send(Err(ONE_TAB.into())))
                }
                request => browser.send(request),
            }
        }
    });
    Browser::new(sender)
}
