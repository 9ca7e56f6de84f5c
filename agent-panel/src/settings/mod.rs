//! Choosing a model, and taking back standing grants.

mod custom;
mod grants;
mod source;

use agent::Command;
use agent::model::Endpoint;
use agent::protocol::{Availability, SetupCommand, Source};
use agent::view::{AgentView, Task};
use egui::Ui;

use self::custom::CustomServer;
pub use self::source::model_row;
use self::source::{SourcePanel, source_row};
use crate::lazy_list::LazyList;
use crate::sidebar::{Requests, View};
use crate::theme::{Palette, font, size, space};
use crate::widgets::{
    Button, Icon, IconButton, caption, card, line, notice, paragraph, rule, section, spinner,
    working,
};
use crate::wording;

#[derive(Default)]
pub struct Settings {
    list: LazyList,
    unfolded: Unfolded,
}

#[derive(Default)]
enum Unfolded {
    #[default]
    Nothing,
    Source(SourcePanel),
    Custom(CustomServer),
}

impl Requests {
    fn setup(&mut self, command: SetupCommand) {
        self.send(Command::Setup(command));
    }
}

impl Settings {
    pub fn enter(&mut self, out: &mut Requests) {
        self.unfolded = Unfolded::Nothing;
        out.setup(SetupCommand::Discover);
        out.send(Command::ListGrants);
    }

    pub fn show(&mut self, ui: &mut Ui, agent: &AgentView, out: &mut Requests) {
        let mut chose = false;
        self.list.show(ui, "settings", false, |rows| {
            if let Some(cause) = &agent.store_error {
                rows.add("error", 40.0, |ui| failure(ui, cause));
                rows.gap(space::M);
            }
            if agent.model.is_some() {
                rows.add("current", 140.0, |ui| current_model(ui, agent, out));
                rows.gap(space::L);
            }
            rows.add("sources", 400.0, |ui| {
                chose = sources(ui, agent, &mut self.unfolded, out);
            });
            rows.gap(space::XL);
            grants::add_to(rows, &agent.grants, out);
        });
        if chose {
            self.unfolded = Unfolded::Nothing;
            self.list.jump_to_start();
        }
    }
}

fn failure(ui: &mut Ui, cause: &str) {
    notice(
        ui,
        Icon::CircleAlert,
        Palette::of(ui).error,
        &wording::line(cause, 400),
    );
}

fn current_model(ui: &mut Ui, agent: &AgentView, out: &mut Requests) {
    let palette = Palette::of(ui);
    let Some(model) = &agent.model else {
        return;
    };
    let test = agent
        .setup
        .test
        .as_ref()
        .filter(|(tested, _)| tested == model);
    let test = test.map(|(_, task)| task);
    card(ui).show(ui, |ui| {
        ui.take_available_width();
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            caption(ui, &format!("In use, from {}", model.endpoint.label()));
            paragraph(
                ui,
                &wording::line(&model.name, 120),
                font::heading(),
                palette.text,
            );
        });
        match test {
            Some(Task::Running) => working(ui, "Trying a real tool call…"),
            Some(Task::Done(())) => {
                notice(
                    ui,
                    Icon::CircleCheck,
                    palette.accent,
                    "It works, and can call tools.",
                );
            }
            Some(Task::Failed(cause)) => failure(ui, cause),
            None => {}
        }
        ui.horizontal(|ui| {
            if ui.add(Button::primary("Start chatting")).clicked() {
                out.open(View::Chat);
            }
            let testing = test == Some(&Task::Running);
            let button =
                Button::outlined("Send a test call").disabled_if(testing, "A test is running");
            let about = "Sends the model one short message, with nothing from your pages.";
            if ui.add(button).on_hover_text(about).clicked() {
                out.setup(SetupCommand::Test(model.clone()));
            }
        });
    });
}

/// Returns whether a model was chosen.
fn sources(ui: &mut Ui, agent: &AgentView, unfolded: &mut Unfolded, out: &mut Requests) -> bool {
    let refresh = |ui: &mut Ui| {
        if agent.setup.discovering {
            spinner(ui);
        } else if (ui.add(IconButton::new(Icon::RefreshCw, "Look again").small())).clicked() {
            out.setup(SetupCommand::Discover);
        }
    };
    line(ui, size::CHIP, refresh, |ui| {
        section(ui, "Choose a model");
    });
    ui.add_space(-space::S);
    caption(ui, "Nothing goes to a model until you send it.");

    let mut chose = false;
    card(ui).inner_margin(space::XS).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for source in listed(agent, unfolded) {
            ui.scope_builder(scope(ui, &source.endpoint), |ui| {
                let is_open =
                    matches!(unfolded, Unfolded::Source(it) if it.endpoint == source.endpoint);
                if source_row(ui, &source, is_open) {
                    *unfolded = if is_open {
                        Unfolded::Nothing
                    } else {
                        Unfolded::Source(SourcePanel::new(source.endpoint.clone()))
                    };
                } else if is_open && let Unfolded::Source(panel) = unfolded {
                    chose = panel.show(ui, &source, agent, out);
                }
            });
            rule(ui);
        }
        let is_open = matches!(unfolded, Unfolded::Custom(_));
        if custom::row(ui, is_open) {
            *unfolded = if is_open {
                Unfolded::Nothing
            } else {
                Unfolded::Custom(CustomServer::default())
            };
        } else if let Unfolded::Custom(form) = unfolded
            && let Some(endpoint) = form.show(ui)
        {
            *unfolded = Unfolded::Source(SourcePanel::new(endpoint));
            ui.request_repaint();
        }
    });
    chose
}

/// Ids that follow a source when the list is reordered.
fn scope(ui: &Ui, endpoint: &Endpoint) -> egui::UiBuilder {
    egui::UiBuilder::new().scope_id(ui.scope_id().with(endpoint))
}

/// The sources that are ready to use come first. One that was just entered is listed at once.
fn listed(agent: &AgentView, unfolded: &Unfolded) -> Vec<Source> {
    let mut sources = agent.setup.sources.clone();
    sources.sort_by_key(|source| !source::is_ready(source));
    if let Unfolded::Source(panel) = unfolded
        && sources.iter().all(|it| it.endpoint != panel.endpoint)
    {
        sources.push(Source {
            endpoint: panel.endpoint.clone(),
            availability: Availability::NotRunning,
        });
    }
    sources
}
