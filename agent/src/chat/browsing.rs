//! Carries out the browser's own tools.

use rig_core::message::ToolFunction;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;
use url::Url;
use webmcp::{CallId, Origin, Outcome, Status, TabId};

use super::Chats;
use super::report::{Excerpt, Provenance, Report};
use crate::browser::{Reply, Request, TabInfo};
use crate::gate::{self, Action, Schema};
use crate::road::{Subject, Trip, cancelled};
use crate::text::{one_line, shorten};
use crate::tools::BrowserTool;

const MAX_URL: usize = 300;
const MAX_TITLE: usize = 120;

enum Answer {
    /// The browser's own words.
    Own(String),
    Quoted(String, Provenance),
    More(Excerpt),
}

impl Chats {
    pub(super) async fn call_browser(
        &mut self,
        tool: BrowserTool,
        function: &ToolFunction,
        whole: bool,
        stop: &CancellationToken,
    ) -> Report {
        let mut trip = self.chat.begin_unbound(function, stop);
        let cancel = trip.cancel.clone();
        let work = self.browse(&mut trip, tool, function.arguments_value(), whole);
        let answer = cancel.run_until_cancelled(work).await;
        let (outcome, provenance) = match answer.unwrap_or_else(|| Err(cancelled())) {
            Ok(Answer::Own(text)) => (Outcome::completed(Some(text)), None),
            Ok(Answer::Quoted(text, from)) => (Outcome::completed(Some(text)), Some(from)),
            Ok(Answer::More(excerpt)) => {
                trip.end(Outcome::completed(Some(excerpt.text.clone())));
                return Report {
                    remark: String::new(),
                    excerpt: Some(excerpt),
                    failed: false,
                };
            }
            Err(outcome) => (outcome, None),
        };
        for origin in provenance.iter().flat_map(|it| &it.untrusted) {
            self.chat.gate.note_untrusted(origin);
        }
        let outcome = trip.end(outcome);
        self.chat.reporter.report(trip.id, &outcome, provenance)
    }

    async fn browse(
        &mut self,
        trip: &mut Trip,
        tool: BrowserTool,
        arguments: Value,
        whole: bool,
    ) -> Result<Answer, Outcome> {
        let input = arguments.to_string();
        let schema = Schema::compile(Some(&tool.parameters()));
        schema.check(whole.then_some(&input)).map_err(invalid)?;
        let text = |field| arguments[field].as_str().unwrap_or_default();
        let number = |field| {
            let number = arguments[field].as_u64();
            number.ok_or_else(|| invalid(format!("\"{field}\" must be a whole number from 0 up.")))
        };
        match tool {
            BrowserTool::ReadPage => self.read_page(trip).await,
            BrowserTool::Navigate | BrowserTool::OpenTab => self.go(trip, tool, text("url")).await,
            BrowserTool::ListTabs => self.list_tabs(trip).await,
            BrowserTool::SwitchTab => self.switch_tab(trip, TabId(number("tab")?)).await,
            BrowserTool::FindTools => {
                let found = self.chat.catalog.find(text("query"), &mut self.chat.gate);
                Ok(quoted(found, "this page's tools", Vec::new()))
            }
            BrowserTool::ReadMore => {
                let offset = usize::try_from(number("offset")?).unwrap_or(usize::MAX);
                let more = self.chat.reporter.read_on(CallId(number("id")?), offset);
                let (excerpt, provenance) = more.map_err(invalid)?;
                for origin in &provenance.untrusted {
                    self.chat.gate.note_untrusted(origin);
                }
                Ok(Answer::More(excerpt))
            }
        }
    }

    async fn read_page(&mut self, trip: &mut Trip) -> Result<Answer, Outcome> {
        let tab = self.own_tab()?;
        // The gate judges the document that was really read, before the model sees a word of it.
        let page = self.ask(|reply| Request::ReadText { tab, reply }).await;
        let page = page.map_err(|_| unloaded())?;
        let subject = subject(BrowserTool::ReadPage, Some(&page.origin), "{}");
        self.pass_gate(trip, Action::Look(&[(tab, &page.url)]), subject)
            .await?;
        let text = format!("{}\n\n{}", shorten(&page.url, MAX_URL), page.text);
        Ok(quoted(
            text,
            page.origin.as_str(),
            vec![page.origin.clone()],
        ))
    }

    async fn go(
        &mut self,
        trip: &mut Trip,
        tool: BrowserTool,
        address: &str,
    ) -> Result<Answer, Outcome> {
        let url = Url::parse(address);
        let url = url.map_err(|error| invalid(format!("\"url\" is not a full URL: {error}.")))?;
        // The card shows the address as it will be requested, not as the model spelled it.
        let (origin, input) = (Origin::of(&url), json!({ "url": url }).to_string());
        let subject = subject(tool, origin.as_ref(), &input);
        self.pass_gate(trip, Action::Navigate(&url), subject)
            .await?;
        let tab = if tool == BrowserTool::OpenTab {
            self.ask(|reply| Request::OpenTab { url, reply }).await?
        } else {
            let tab = self.own_tab()?;
            self.ask(|reply| Request::Navigate { tab, url, reply })
                .await?;
            tab
        };
        self.arrive(tab).await
    }

    async fn list_tabs(&mut self, trip: &mut Trip) -> Result<Answer, Outcome> {
        let tabs = self.web_tabs().await?;
        let places: Vec<_> = tabs.iter().map(|tab| (tab.id, &*tab.url)).collect();
        let subject = subject(BrowserTool::ListTabs, None, "{}");
        self.pass_gate(trip, Action::Look(&places), subject).await?;
        let rows = tabs.iter().map(|tab| {
            json!({
                "tab": tab.id,
                "url": shorten(&tab.url, MAX_URL),
                "title": one_line(&tab.title, MAX_TITLE),
                "current": self.chat.gate.tab() == Some(tab.id),
            })
        });
        // A title is page text.
        let origins = tabs.iter().filter_map(|tab| Origin::parse(&tab.url));
        let list = Value::from_iter(rows).to_string();
        Ok(quoted(list, "the open tabs", origins.collect()))
    }

    async fn switch_tab(&mut self, trip: &mut Trip, tab: TabId) -> Result<Answer, Outcome> {
        let url = self.url_of(tab).await?;
        let origin = Origin::parse(&url);
        let input = json!({ "tab": tab, "url": url }).to_string();
        let subject = subject(BrowserTool::SwitchTab, origin.as_ref(), &input);
        self.pass_gate(trip, Action::Look(&[(tab, &url)]), subject)
            .await?;
        if Origin::parse(&self.url_of(tab).await?) != origin {
            return Err(failed("The tab went to another site meanwhile."));
        }
        self.ask(|reply| Request::ShowTab { tab, reply }).await?;
        self.arrive(tab).await
    }

    /// Moves the chat to a tab, and says where that really is: a redirect may have led elsewhere.
    /// Only the origin is named, because the page chooses the rest of its URL.
    async fn arrive(&mut self, tab: TabId) -> Result<Answer, Outcome> {
        self.chat.enter(tab);

        let page = self.settled_page(tab).await.map_err(|_| unloaded())?;
        let origin = &page.top().ok_or_else(unloaded)?.origin;
        self.chat.gate.note_page(tab, origin);
        Ok(Answer::Own(format!("Now in tab {tab}, on {origin}.")))
    }

    fn own_tab(&self) -> Result<TabId, Outcome> {
        let tab = self.chat.gate.tab();
        tab.ok_or_else(|| failed("The chat has no tab. Open one."))
    }

    async fn web_tabs(&self) -> Result<Vec<TabInfo>, Outcome> {
        let mut tabs = self.ask(Request::ListTabs).await?;
        tabs.retain(|tab| gate::is_web(&tab.url));
        Ok(tabs)
    }

    async fn url_of(&self, tab: TabId) -> Result<String, Outcome> {
        let info = self.web_tabs().await?.into_iter().find(|it| it.id == tab);
        let unknown = || invalid("\"tab\" is not the number of an open web page.");
        info.map(|info| info.url).ok_or_else(unknown)
    }

    async fn ask<T>(&self, request: impl FnOnce(Reply<T>) -> Request) -> Result<T, Outcome> {
        let answer = self.road.browser().ask(request);
        let answer = tokio::time::timeout(self.limits.call_timeout, answer).await;
        let silent = |_| Outcome::error(Status::Timeout, "The page did not answer.");
        answer.map_err(silent)?.map_err(failed)
    }
}

fn subject<'a>(tool: BrowserTool, origin: Option<&'a Origin>, input: &'a str) -> Subject<'a> {
    Subject {
        origin,
        tool: tool.name(),
        description: "",
        input,
    }
}

fn quoted(text: String, source: &str, untrusted: Vec<Origin>) -> Answer {
    let source = source.into();
    Answer::Quoted(text, Provenance { source, untrusted })
}

/// Without the browser's own cause, which could quote an address that a page chose.
fn unloaded() -> Outcome {
    failed("The page did not load, or does not answer.")
}

fn invalid(cause: impl Into<String>) -> Outcome {
    Outcome::error(Status::Invalid, cause)
}

fn failed(cause: impl Into<String>) -> Outcome {
    Outcome::error(Status::Failed, cause)
}
