//! A browser of made-up sites that answers the agent's requests and records what it was made to do.

use std::collections::HashMap;
use std::sync::Arc;

use agent::browser::{PageText, Request, TabInfo, Wait};
use serde_json::Value;
use tokio::sync::mpsc::UnboundedSender;
use webmcp::{
    Annotations, CallId, Definition, DocumentId, FrameSummary, Origin, Outcome, PageSummary,
    Status, TabId, Tool, ToolId, ToolKind,
};

type Effect = Arc<dyn Fn(&mut World, TabId) + Send + Sync>;

#[derive(Clone)]
pub struct FakeTool {
    definition: Definition,
    kind: ToolKind,
    /// `None` never answers.
    outcome: Option<Outcome>,
    effect: Option<Effect>,
}

pub fn tool(name: &str) -> FakeTool {
    FakeTool {
        definition: Definition {
            name: name.into(),
            description: format!("Does {name}."),
            ..Definition::default()
        },
        kind: ToolKind::Script,
        outcome: Some(Outcome::completed(Some("ok".into()))),
        effect: None,
    }
}

impl FakeTool {
    fn hint(mut self, set: fn(&mut Annotations)) -> Self {
        set(self.definition.annotations.get_or_insert_default());
        self
    }

    pub fn read_only(self) -> Self {
        self.hint(|hints| hints.read_only_hint = true)
    }

    pub fn untrusted(self) -> Self {
        self.hint(|hints| hints.untrusted_content_hint = true)
    }

    pub fn consequential(self) -> Self {
        self.hint(|hints| hints.consequential_hint = true)
    }

    pub fn described(mut self, description: &str) -> Self {
        self.definition.description = description.into();
        self
    }

    pub fn schema(mut self, schema: Value) -> Self {
        self.definition.input_schema = Some(schema);
        self
    }

    pub fn kind(mut self, kind: ToolKind) -> Self {
        self.kind = kind;
        match kind {
            ToolKind::WaitingForm | ToolKind::PlainForm => self.ends(Outcome::awaiting_user()),
            ToolKind::Script | ToolKind::AutoSubmitForm => self,
        }
    }

    pub fn ends(mut self, outcome: Outcome) -> Self {
        self.outcome = Some(outcome);
        self
    }

    pub fn returns(self, output: &str) -> Self {
        self.ends(Outcome::completed(Some(output.into())))
    }

    pub fn hangs(mut self) -> Self {
        self.outcome = None;
        self
    }

    pub fn then(mut self, effect: impl Fn(&mut World, TabId) + Send + Sync + 'static) -> Self {
        self.effect = Some(Arc::new(effect));
        self
    }
}

#[derive(Clone, Default)]
pub struct Site {
    pub url: String,
    pub title: String,
    pub text: String,
    pub tools: Vec<FakeTool>,
    pub frames: Vec<Site>,
    pub redirect: Option<String>,
    pub never_loads: bool,
}

pub fn site(url: &str, tools: impl IntoIterator<Item = FakeTool>) -> Site {
    Site {
        url: url.into(),
        tools: tools.into_iter().collect(),
        ..Site::default()
    }
}

impl Site {
    pub fn text(mut self, text: &str) -> Self {
        self.text = text.into();
        self
    }

    pub fn title(mut self, title: &str) -> Self {
        self.title = title.into();
        self
    }

    pub fn frame(mut self, frame: Site) -> Self {
        self.frames.push(frame);
        self
    }
}

struct Tab {
    id: TabId,
    site: Site,
    frames: Vec<FrameSummary>,
    forms: Vec<Arc<Tool>>,
}

#[derive(Default)]
pub struct World {
    /// The sites that navigation can reach.
    pub web: Vec<Site>,
    tabs: Vec<Tab>,
    behaviours: HashMap<ToolId, FakeTool>,
    pub shown: Option<TabId>,
    /// Every tool that ran, with its input.
    pub ran: Vec<(Arc<Tool>, Value)>,
    /// Every address that the agent had loaded.
    pub visited: Vec<String>,
    pub cancelled: Vec<CallId>,
    /// Calls that have not had their last outcome.
    pub pending: Vec<UnboundedSender<Outcome>>,
    /// Waits for pages that never load.
    pub unanswered: Vec<Request>,
}

impl World {
    pub fn open(&mut self, site: Site) -> TabId {
        let id = TabId::next();
        self.shown = Some(id);
        self.load(id, site);
        id
    }

    /// Gives the tab a new document.
    pub fn load(&mut self, id: TabId, site: Site) {
        let documents = Vec::from_iter(std::iter::once(&site).chain(&site.frames).cloned());
        let frames = documents
            .iter()
            .enumerate()
            .map(|(index, document)| FrameSummary {
                document: DocumentId::next(),
                origin: Origin::parse(&document.url)
                    .unwrap_or(Origin::Opaque(DocumentId::next().0)),
                url: document.url.clone(),
                depth: index.min(1),
                blocked: None,
                tools: Vec::new(),
                notes: Vec::new(),
            });
        self.close(id);
        self.tabs.push(Tab {
            id,
            site,
            frames: frames.collect(),
            forms: Vec::new(),
        });
        for (frame, document) in documents.into_iter().enumerate() {
            for tool in document.tools {
                self.register_in(id, frame, tool);
            }
        }
    }

    pub fn close(&mut self, id: TabId) {
        self.tabs.retain(|tab| tab.id != id);
    }

    /// Registers a tool in the top frame, in place of any with its name.
    pub fn register(&mut self, id: TabId, fake: FakeTool) {
        let top = &mut self.tab(id).unwrap().frames[0];
        top.tools
            .retain(|it| it.definition.name != fake.definition.name);
        self.register_in(id, 0, fake);
    }

    fn register_in(&mut self, id: TabId, frame: usize, fake: FakeTool) {
        let tab = self.tab(id).unwrap();
        let frame = &mut tab.frames[frame];
        let tool = Arc::new(Tool {
            id: ToolId::next(),
            provenance: Default::default(),
            tab: id,
            document: frame.document,
            origin: frame.origin.clone(),
            kind: fake.kind,
            definition: fake.definition.clone(),
        });
        match fake.kind {
            ToolKind::PlainForm => tab.forms.push(tool.clone()),
            _ => frame.tools.push(tool.clone()),
        }
        self.behaviours.insert(tool.id, fake);
    }

    pub fn page(&mut self, id: TabId) -> Result<PageSummary, String> {
        let frames = self.tab(id)?.frames.clone();
        Ok(PageSummary { frames })
    }

    pub fn ran_names(&self) -> Vec<&str> {
        self.ran.iter().map(|it| &*it.0.definition.name).collect()
    }

    fn tab(&mut self, id: TabId) -> Result<&mut Tab, String> {
        let tab = self.tabs.iter_mut().find(|tab| tab.id == id);
        tab.ok_or_else(|| "The tab is closed.".into())
    }

    fn fetch(&mut self, url: &str) -> Site {
        self.visited.push(url.into());
        let known = self.web.iter().find(|it| url.starts_with(&it.url)).cloned();
        let found = known.unwrap_or_else(|| site(url, []));
        found.redirect.clone().map_or(found, |to| self.fetch(&to))
    }

    fn call(&mut self, tool: Arc<Tool>, input: &str, outcomes: UnboundedSender<Outcome>) {
        let is_live = self.tab(tool.tab).is_ok_and(|tab| {
            let registered = tab.frames.iter().flat_map(|frame| &frame.tools);
            registered.chain(&tab.forms).any(|it| it.id == tool.id)
        });
        if !is_live {
            let _ = outcomes.send(Outcome::error(Status::Failed, "The tool is gone."));
            return;
        }
        let fake = self.behaviours[&tool.id].clone();
        self.ran
            .push((tool.clone(), serde_json::from_str(input).unwrap()));
        if let Some(effect) = fake.effect {
            effect(self, tool.tab);
        }
        if fake.outcome.is_none() || fake.kind == ToolKind::WaitingForm {
            self.pending.push(outcomes.clone());
        }
        if let Some(outcome) = fake.outcome {
            let _ = outcomes.send(outcome);
        }
    }

    pub fn answer(&mut self, request: Request) {
        match request {
            Request::Inspect { tab, ref wait, .. }
                if *wait != Wait::Now && self.tab(tab).is_ok_and(|it| it.site.never_loads) =>
            {
                self.unanswered.push(request);
            }
            Request::Inspect { tab, reply, .. } => drop(reply.send(self.page(tab).map(Arc::new))),
            Request::ListTabs(reply) => {
                let tabs = self.tabs.iter().map(|tab| TabInfo {
                    id: tab.id,
                    url: tab.site.url.clone(),
                    title: tab.site.title.clone(),
                    shown: self.shown == Some(tab.id),
                });
                drop(reply.send(Ok(tabs.collect())));
            }
            Request::Call {
                tool,
                input,
                outcomes,
                ..
            } => self.call(tool, &input, outcomes),
            Request::Cancel { call, .. } => self.cancelled.push(call),
            Request::PlainForms { tab, reply } => {
                drop(reply.send(self.tab(tab).map(|tab| tab.forms.clone())));
            }
            Request::ReadText { tab, reply } => {
                drop(reply.send(self.tab(tab).map(|tab| PageText {
                    document: tab.frames[0].document,
                    origin: tab.frames[0].origin.clone(),
                    url: tab.site.url.clone(),
                    text: tab.site.text.clone(),
                })));
            }
            Request::Navigate { tab, url, reply } => {
                let result = self.tab(tab).map(drop);
                if result.is_ok() {
                    let site = self.fetch(url.as_str());
                    self.load(tab, site);
                }
                drop(reply.send(result));
            }
            Request::OpenTab { url, reply } => {
                let site = self.fetch(url.as_str());
                drop(reply.send(Ok(self.open(site))));
            }
            Request::ShowTab { tab, reply } => {
                self.shown = Some(tab);
                drop(reply.send(Ok(())));
            }
        }
    }
}
