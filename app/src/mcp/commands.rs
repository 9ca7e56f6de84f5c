//! The server's own tools. Names and arguments are those of chrome-devtools-mcp.

use std::sync::Arc;
use std::time::Duration;

use agent::text::one_line;
use anyhow::{Context, Result, bail};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rmcp::model::{self, ContentBlock, JsonObject, ToolAnnotations};
use serde_json::{Value, json};
use url::Url;
use webmcp::{Origin, TabId, Tool};

use super::arguments::Arguments;
use super::finding::Wanted;
use super::pages::{BLANK, Destination, Pages};
use super::wording;
use crate::address;

#[derive(Clone, Copy)]
pub enum Command {
    ListPages,
    NewPage,
    SelectPage,
    NavigatePage,
    ClosePage,
    TakeScreenshot,
    ListTools,
    ExecuteTool,
}

pub enum Step {
    Done(Vec<ContentBlock>),
    /// For the road. `input` is JSON text.
    Call {
        tool: Arc<Tool>,
        input: String,
    },
}

impl Command {
    pub const ALL: [Self; 8] = [
        Self::ListPages,
        Self::NewPage,
        Self::SelectPage,
        Self::NavigatePage,
        Self::ClosePage,
        Self::TakeScreenshot,
        Self::ListTools,
        Self::ExecuteTool,
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::ListPages => "list_pages",
            Self::NewPage => "new_page",
            Self::SelectPage => "select_page",
            Self::NavigatePage => "navigate_page",
            Self::ClosePage => "close_page",
            Self::TakeScreenshot => "take_screenshot",
            Self::ListTools => "list_webmcp_tools",
            Self::ExecuteTool => "execute_webmcp_tool",
        }
    }

    fn purpose(self) -> &'static str {
        match self {
            Self::ListPages => "Lists the open pages, and the selected page's WebMCP tools.",
            Self::NewPage => "Opens a URL in a new page, and selects that page.",
            Self::SelectPage => {
                "Selects the page whose WebMCP tools this server offers as its own."
            }
            Self::NavigatePage => "Takes a page to a URL, back or forward, or reloads it.",
            Self::ClosePage => "Closes a page. The last one stays open.",
            Self::TakeScreenshot => "Takes a PNG picture of a page's viewport.",
            Self::ListTools => "Lists the WebMCP tools of every frame of a page.",
            Self::ExecuteTool => "Runs one of a page's WebMCP tools.",
        }
    }

    /// Every parameter, and how many of the first are required.
    fn parameters(self) -> (&'static [&'static str], usize) {
        match self {
            Self::ListPages => (&[], 0),
            Self::NewPage => (&["url", "background", "timeout"], 1),
            Self::SelectPage => (&["pageId", "bringToFront"], 1),
            Self::NavigatePage => (&["pageId", "type", "url", "ignoreCache", "timeout"], 0),
            Self::ClosePage => (&["pageId"], 1),
            Self::TakeScreenshot => (&["pageId", "format", "quality"], 0),
            Self::ListTools => (&["pageId", "query"], 0),
            Self::ExecuteTool => (&["toolName", "input", "pageId", "frameId", "origin"], 1),
        }
    }

    pub fn describe(self) -> model::Tool {
        let (names, required) = self.parameters();
        let properties: JsonObject = names.iter().map(|&it| (it.into(), parameter(it))).collect();
        let schema =
            json!({ "type": "object", "properties": properties, "required": names[..required] });
        let only_reads = matches!(
            self,
            Self::ListPages | Self::SelectPage | Self::TakeScreenshot | Self::ListTools
        );
        model::Tool::new(self.name(), self.purpose(), model::object(schema))
            .with_annotations(ToolAnnotations::new().read_only(only_reads))
    }

    pub async fn run(self, mut given: Arguments, pages: &Pages, timeout: Duration) -> Result<Step> {
        given.allow_only(self.parameters().0)?;
        let timeout = given
            .optional("timeout")?
            .filter(|ms| *ms > 0)
            .map_or(timeout, Duration::from_millis);
        let text = match self {
            Self::ListPages => overview(pages, None).await?,
            Self::NewPage => {
                let url = web_address(&given.required::<String>("url")?)?;
                let background = given.optional("background")?.unwrap_or(false);
                let page = pages.open(url.clone(), background).await?;
                let loaded = pages.loaded(page, Some(&url), None, timeout).await;
                loaded.with_context(|| format!("Page {page} is open, but has not loaded"))?;
                overview(pages, Some(page)).await?
            }
            Self::SelectPage => {
                let in_front = given.optional("bringToFront")?.unwrap_or(true);
                pages.select(given.required("pageId")?, in_front).await?;
                overview(pages, None).await?
            }
            Self::NavigatePage => navigate(given, pages, timeout).await?,
            Self::ClosePage => {
                pages.close(given.required("pageId")?).await?;
                wording::pages(&pages.list().await?)
            }
            Self::TakeScreenshot => {
                let png = pages.screenshot(given.optional("pageId")?).await?;
                return Ok(Step::Done(vec![
                    ContentBlock::text("Took a screenshot of the current page's viewport."),
                    ContentBlock::image(BASE64_STANDARD.encode(png), "image/png"),
                ]));
            }
            Self::ListTools => {
                let query: String = given.optional("query")?.unwrap_or_default();
                wording::tools(&*pages.settled(given.optional("pageId")?).await?, &query)
            }
            Self::ExecuteTool => return prepare_call(given, pages).await,
        };
        Ok(Step::Done(vec![ContentBlock::text(text)]))
    }
}

fn parameter(name: &str) -> Value {
    let plain = |kind: &str, text: &str| json!({ "type": kind, "description": text });
    let choice = |values: &[&str], text: &str| json!({ "type": "string", "enum": values, "description": text });
    match name {
        "pageId" => plain(
            "integer",
            "From list_pages. Where optional, the selected page by default.",
        ),
        "url" => plain("string", "An http or https address."),
        "background" => plain("boolean", "Leave the page behind the one on show."),
        "bringToFront" => plain("boolean", "Show the page. True by default."),
        "ignoreCache" => plain("boolean", "Reload from the network."),
        "timeout" => plain("integer", "Milliseconds to wait for the page to load."),
        "type" => choice(&["url", "back", "forward", "reload"], "By default, url."),
        "format" => choice(&["png", "jpeg", "webp"], "No effect: the picture is a PNG."),
        "quality" => plain("number", "No effect."),
        "query" => plain(
            "string",
            "Only tools with this in their name or description.",
        ),
        "toolName" => plain("string", "From list_webmcp_tools."),
        "frameId" => plain(
            "integer",
            "Chooses among frames that offer this name. From list_webmcp_tools.",
        ),
        "origin" => plain(
            "string",
            "Chooses a frame by its origin, such as https://example.com.",
        ),
        "input" => json!({
            "anyOf": [{ "type": "string" }, { "type": "object" }],
            "description": "The tool's arguments, as an object or as JSON text.",
        }),
        _ => unreachable!("{name} is no command's parameter"),
    }
}

fn web_address(text: &str) -> Result<Url> {
    let url =
        address::parse(text).filter(|url| agent::is_web(url.as_str()) || url.as_str() == BLANK);
    url.with_context(|| {
        let text = one_line(text, 200);
        format!("Only http and https addresses can be opened, and \"{text}\" is none.")
    })
}

/// The pages, and the tools of this one or of the selected one.
async fn overview(pages: &Pages, page: Option<TabId>) -> Result<String> {
    let tools = pages.summary(page).await.unwrap_or_default();
    let list = wording::pages(&pages.list().await?);
    Ok(format!("{list}\n{}", wording::tools(&tools, "")))
}

async fn navigate(mut given: Arguments, pages: &Pages, timeout: Duration) -> Result<String> {
    let kind: Option<String> = given.optional("type")?;
    let (destination, success) = match kind.as_deref().unwrap_or("url") {
        "url" => {
            let url = web_address(&given.required::<String>("url")?)?;
            let success = format!("navigated to {url}");
            (Destination::Url(url), success)
        }
        "back" => (Destination::Back, "navigated back".into()),
        "forward" => (Destination::Forward, "navigated forward".into()),
        "reload" => {
            let from_network = given.optional("ignoreCache")?.unwrap_or(false);
            (
                Destination::Reload { from_network },
                "reloaded the page".into(),
            )
        }
        _ => bail!("\"type\" must be url, back, forward or reload."),
    };
    let url = match &destination {
        Destination::Url(url) => Some(url.clone()),
        _ => None,
    };
    let (page, before) = pages
        .navigate(given.optional("pageId")?, destination)
        .await?;
    pages
        .loaded(page, url.as_ref(), before, timeout)
        .await
        .context("Unable to navigate")?;
    Ok(format!(
        "Successfully {success}.\n{}",
        overview(pages, Some(page)).await?
    ))
}

async fn prepare_call(mut given: Arguments, pages: &Pages) -> Result<Step> {
    let origin = given.optional::<String>("origin")?.map(|text| {
        Origin::parse(&text).context("\"origin\" must be an origin, such as https://example.com.")
    });
    let wanted = Wanted {
        name: given.required("toolName")?,
        frame: given.optional("frameId")?,
        origin: origin.transpose()?,
    };
    let input = given.json_text("input")?;
    let tool = wanted.find(pages, given.optional("pageId")?).await?;
    Ok(Step::Call { tool, input })
}
