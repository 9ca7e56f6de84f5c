//! The tools that the browser itself offers. None of them clicks or types.

use serde_json::{Value, json};
use webmcp::Origin;

use crate::model::ToolSpec;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BrowserTool {
    ReadPage,
    Navigate,
    OpenTab,
    ListTabs,
    SwitchTab,
    /// Offered while some of the page's tools are not listed in full.
    FindTools,
    /// Offered while a result is cut short.
    ReadMore,
}

impl BrowserTool {
    pub const ALL: [Self; 7] = [
        Self::ReadPage,
        Self::Navigate,
        Self::OpenTab,
        Self::ListTabs,
        Self::SwitchTab,
        Self::FindTools,
        Self::ReadMore,
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|tool| tool.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::ReadPage => "browser_read_page",
            Self::Navigate => "browser_navigate",
            Self::OpenTab => "browser_open_tab",
            Self::ListTabs => "browser_list_tabs",
            Self::SwitchTab => "browser_switch_tab",
            Self::FindTools => "browser_find_tools",
            Self::ReadMore => "browser_read_more",
        }
    }

    pub fn parameters(self) -> Value {
        let (text, number) = (json!({ "type": "string" }), json!({ "type": "integer" }));
        let fields = match self {
            Self::ReadPage | Self::ListTabs => return json!({"type": "object", "properties": {}}),
            Self::Navigate | Self::OpenTab => json!({ "url": text }),
            Self::SwitchTab => json!({ "tab": number }),
            Self::FindTools => json!({ "query": text }),
            Self::ReadMore => json!({ "id": number, "offset": number }),
        };
        let required: Vec<_> = fields.as_object().iter().flat_map(|it| it.keys()).collect();
        json!({ "type": "object", "properties": fields, "required": required })
    }

    /// `site` is where the chat is. Saying it here keeps the system prompt constant.
    pub fn spec(self, site: Option<&Origin>) -> ToolSpec {
        let description = match (self, site) {
            (Self::ReadPage, Some(site)) => &format!("Read the current page, on {site}."),
            (Self::ReadPage, None) => "Read the current page. None is loaded now.",
            (Self::Navigate, _) => "Go to a URL in this tab.",
            (Self::OpenTab, _) => "Open a URL in a new tab.",
            (Self::ListTabs, _) => "List the open tabs.",
            (Self::SwitchTab, _) => "Work in another tab.",
            (Self::FindTools, _) => "Search all the page's tools, including unlisted ones.",
            (Self::ReadMore, _) => "Read on in a result that was cut short.",
        };
        ToolSpec {
            name: self.name().into(),
            description: description.into(),
            parameters: self.parameters(),
        }
    }
}
