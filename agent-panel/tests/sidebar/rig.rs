//! The sidebar in a test harness, with the state that it draws and the commands that it sent.

use std::sync::Arc;
use std::time::{Duration, Instant};

use agent::view::AgentView;
use agent::{Command, Event};
use agent_panel::{ALLOW_DELAY, Errand, Inputs, Sidebar, Timeline, View, theme};
use egui::{Key, OutputCommand, Role, Theme, ViewportId, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use webmcp::{FormFacts, PageSummary};

use crate::fixtures::{self, TAB};
use crate::raster::Rasteriser;

const FRAME: f32 = 1.0 / 60.0;
pub const HEIGHT: f32 = 660.0;

#[derive(Default)]
pub struct World {
    pub sidebar: Sidebar,
    pub agent: AgentView,
    pub timeline: Timeline,
    /// How many seconds after `fixtures::noon` it is.
    pub seconds: u64,
    pub page: PageSummary,
    pub forms: Vec<FormFacts>,
    pub loading: bool,
    pub hidden: bool,
    shared_page: Arc<PageSummary>,
    sent: Vec<Command>,
    errands: Vec<Errand>,
    output: Vec<OutputCommand>,
}

pub struct Rig {
    pub ui: Harness<'static, World>,
}

impl Rig {
    /// The shop, with no model.
    pub fn new() -> Self {
        Self::sized(Theme::Light, 380.0)
    }

    /// The shop, with a model.
    pub fn chatting() -> Self {
        let mut rig = Self::new();
        rig.apply([Event::Model(Some(fixtures::model()))]);
        rig
    }

    /// With room for a long form.
    pub fn tall() -> Self {
        let mut rig = Self::new();
        rig.ui.set_size(vec2(396.0, 2.0 * HEIGHT));
        rig
    }

    pub fn sized(theme: Theme, width: f32) -> Self {
        let world = World {
            page: fixtures::shop(),
            ..World::default()
        };
        let show = |ui: &mut egui::Ui, world: &mut World| {
            if *world.shared_page != world.page {
                world.shared_page = Arc::new(world.page.clone());
            }
            let inputs = Inputs {
                agent: &world.agent,
                timeline: &world.timeline,
                tab: TAB,
                title: "Tidewater Outfitters",
                page: &world.shared_page,
                loading: world.loading,
            };
            if !world.hidden {
                world.sent.extend(world.sidebar.show(ui, &inputs));
            }
            for errand in world.sidebar.take_errands() {
                match errand {
                    Errand::ReadForms(_, reply) => _ = reply.send(world.forms.clone()),
                    errand => world.errands.push(errand),
                }
            }
            (world.output).extend(ui.output(|output| output.commands.clone()));
        };
        let ui = Harness::builder()
            .with_size(vec2(width + 16.0, HEIGHT))
            .with_theme(theme)
            .with_step_dt(FRAME)
            .with_render_cursor(false)
            .with_context_setup(theme::install_bundled)
            .renderer(Rasteriser::default())
            .build_ui_state(show, world);
        let mut rig = Self { ui };
        rig.settle();
        rig
    }

    /// Runs enough frames for the layout to come to rest, and for lint to have its say.
    pub fn settle(&mut self) {
        self.ui.run_steps(5);
        if self.is_linting() {
            self.wait_while(Self::is_linting);
        }
    }

    fn is_linting(&self) -> bool {
        self.ui.query_by(|node| node.is_busy()).is_some()
    }

    pub fn change(&mut self, change: impl FnOnce(&mut World)) {
        change(self.ui.state_mut());
        self.settle();
    }

    pub fn apply(&mut self, events: impl IntoIterator<Item = Event>) {
        self.change(|world| {
            let time = fixtures::noon() + Duration::from_secs(world.seconds);
            for event in events {
                let url = world.page.top().map(|top| top.url.clone());
                world.timeline.apply(&event, time, |_| url);
                world.agent.apply(event);
            }
        });
    }

    pub fn open(&mut self, view: View) {
        self.change(|world| world.sidebar.open(view));
    }

    #[track_caller]
    pub fn click(&mut self, name: &str) {
        self.ui.get_by_label(name).click();
        self.ui.step();
        self.ui.remove_cursor();
        self.settle();
    }

    /// Clicks something that may be below the fold.
    #[track_caller]
    pub fn scroll_and_click(&mut self, name: &str) {
        self.ui.get_by_label(name).scroll_to_me();
        self.wait(Duration::from_millis(500));
        self.click(name);
    }

    pub fn press(&mut self, key: Key) {
        self.ui.key_press(key);
        self.settle();
    }

    /// Types into whatever has the keyboard, with the key events of spaces as a keyboard sends them.
    pub fn write(&mut self, text: &str) {
        for word in text.split_inclusive(' ') {
            self.ui.event(egui::Event::Text(word.into()));
            if word.ends_with(' ') {
                self.ui.key_press(Key::Space);
            }
        }
        self.settle();
    }

    /// A finding's place can read the same as a field's name.
    #[track_caller]
    pub fn field<'a>(&'a self, name: &'a str) -> egui_kittest::Node<'a> {
        let mut named = self.ui.query_all_by_label(name);
        (named.find(|it| it.accesskit_node().role() != Role::Label)).expect(name)
    }

    /// Replaces the text of a field.
    #[track_caller]
    pub fn fill(&mut self, field: &str, text: &str) {
        self.field(field).focus();
        self.settle();
        self.ui
            .key_press_modifiers(egui::Modifiers::COMMAND, Key::A);
        self.write(text);
    }

    pub fn scroll(&mut self, points: f32) {
        self.ui.hover_at(egui::pos2(14.0, 200.0));
        self.ui.event(egui::Event::MouseWheel {
            unit: egui::MouseWheelUnit::Point,
            delta: vec2(0.0, points),
            phase: egui::TouchPhase::Move,
            modifiers: egui::Modifiers::NONE,
            source: egui::MouseWheelSource::Wheel,
        });
        self.wait(Duration::from_millis(500));
        self.ui.remove_cursor();
        self.settle();
    }

    /// Lets simulated time pass.
    pub fn wait(&mut self, time: Duration) {
        self.ui.step();
        let later = self.ui.ctx.time() + time.as_secs_f64();
        self.ui.input_mut().time = Some(later);
        self.settle();
    }

    pub fn wait_until_armed(&mut self) {
        self.wait(ALLOW_DELAY);
    }

    /// Waits in real time for a result that is prepared on another thread.
    pub fn wait_for_result(&mut self) {
        self.wait_while(|rig| rig.shows("Opening the result"));
    }

    fn wait_while(&mut self, is_working: fn(&Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while is_working(self) {
            assert!(Instant::now() < deadline, "the work never ended");
            std::thread::sleep(Duration::from_millis(10));
            self.ui.step();
        }
        self.settle();
    }

    /// The commands since the last look.
    pub fn sent(&mut self) -> Vec<Command> {
        std::mem::take(&mut self.ui.state_mut().sent)
    }

    /// What was asked of the window since the last look.
    pub fn errands(&mut self) -> Vec<Errand> {
        std::mem::take(&mut self.ui.state_mut().errands)
    }

    /// The one file that was to be saved.
    #[track_caller]
    pub fn saved(&mut self) -> String {
        match &self.errands()[..] {
            [Errand::SaveFile { bytes, .. }] => String::from_utf8(bytes.clone()).unwrap(),
            other => panic!("expected one file, got {other:?}"),
        }
    }

    #[track_caller]
    pub fn copied(&mut self) -> String {
        match self.output().pop() {
            Some(OutputCommand::CopyText(text)) => text,
            other => panic!("expected a copy, got {other:?}"),
        }
    }

    /// What was copied or opened since the last look.
    pub fn output(&mut self) -> Vec<OutputCommand> {
        std::mem::take(&mut self.ui.state_mut().output)
    }

    pub fn shows(&self, text: &str) -> bool {
        self.ui.query_all_by_label_contains(text).next().is_some()
    }

    pub fn count(&self, role: Role) -> usize {
        self.ui.query_all_by_role(role).count()
    }

    /// The name of what has the keyboard.
    pub fn focused(&self) -> Option<String> {
        let node = self.ui.query_by(|node| node.is_focused())?;
        node.accesskit_node().label()
    }

    /// Whether the sidebar, left alone, stops asking for frames.
    pub fn comes_to_rest(&mut self) -> bool {
        for _ in 0..3 {
            self.wait(Duration::from_secs(2));
        }
        self.ui.output().viewport_output[&ViewportId::ROOT].repaint_delay == Duration::MAX
    }
}
