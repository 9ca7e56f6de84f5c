//! One place that models come from: its key, its models and, for Ollama, downloads.

use agent::model::{Endpoint, Provider};
use agent::protocol::{Availability, Pull, RECOMMENDED_MODEL, Secret, SetupCommand, Source};
use agent::view::{AgentView, SetupView, Task};
use egui::{Color32, Frame, Rect, Role, Sense, Ui, WidgetInfo, vec2};

use super::failure;
use crate::sidebar::Requests;
use crate::theme::{Palette, font, size, space};
use crate::widgets::{
    Button, Field, Icon, IconButton, caption, chevron, line, option_row, paint_elided, paint_icon,
    row, working,
};
use crate::wording;

const MODELS_SHOWN: usize = 8;

pub fn is_ready(source: &Source) -> bool {
    !matches!(
        source.availability,
        Availability::NeedsKey | Availability::NotRunning
    )
}

/// Returns whether it was clicked.
pub fn source_row(ui: &mut Ui, source: &Source, open: bool) -> bool {
    let palette = Palette::of(ui);
    let status = match &source.availability {
        Availability::KeyInEnvironment(variable) => &format!("Key found in {variable}"),
        Availability::KeyInKeyring => "Key in your keyring",
        Availability::NeedsKey => "Needs a key",
        Availability::Running => "Running",
        Availability::NotRunning => "Not running",
    };
    let is_server =
        source.endpoint.base_url.is_some() || source.endpoint.provider == Provider::Ollama;
    let icon = if is_server { Icon::Server } else { Icon::Cloud };
    let color = if is_ready(source) {
        palette.accent
    } else {
        palette.muted
    };
    titled_row(ui, (icon, color), source.endpoint.label(), status, open)
}

pub fn titled_row(
    ui: &mut Ui,
    mark: (Icon, Color32),
    title: &str,
    status: &str,
    open: bool,
) -> bool {
    let (icon, color) = mark;
    let response = row(ui, 46.0, &format!("{title}: {status}"));
    let rect = response.rect;
    let tile = Rect::from_center_size(rect.left_center() + vec2(23.0, 0.0), vec2(30.0, 30.0));
    ui.painter()
        .rect_filled(tile, space::S, Palette::tint(color));
    paint_icon(ui.painter(), tile.center(), icon, size::ICON, color);
    chevron(ui, &response, rect.right_center() - vec2(14.0, 0.0), open);
    let text = Rect::from_min_max(rect.min + vec2(48.0, 6.0), rect.max - vec2(24.0, 6.0));
    let (upper, lower) = text.split_top_bottom_at_fraction(0.5);
    paint_elided(ui, upper, title, font::chrome(), Palette::of(ui).text);
    paint_elided(ui, lower, status, font::caption(), color);
    response.clicked()
}

/// Returns whether it was clicked.
pub fn model_row(ui: &mut Ui, name: &str, in_use: bool) -> bool {
    let name = wording::line(name, 120);
    option_row(ui, &name, &format!("Use {name}"), in_use)
}

pub struct SourcePanel {
    pub endpoint: Endpoint,
    key: String,
    /// Filters the list, and names a model that is not in it.
    name: String,
    /// How the source stood when its models were last asked for.
    listed_as: Option<Availability>,
}

impl SourcePanel {
    pub fn new(endpoint: Endpoint) -> Self {
        Self {
            endpoint,
            key: String::new(),
            name: String::new(),
            listed_as: None,
        }
    }

    /// Returns whether a model was chosen.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        source: &Source,
        agent: &AgentView,
        out: &mut Requests,
    ) -> bool {
        let needs_key = source.availability == Availability::NeedsKey;
        if self.listed_as.as_ref() != Some(&source.availability) {
            self.listed_as = Some(source.availability.clone());
            if !needs_key {
                out.setup(SetupCommand::ListModels(self.endpoint.clone()));
            }
        }
        let shown = Frame::new().inner_margin(space::S).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = space::S;
            let chosen = if needs_key {
                None
            } else {
                self.models(ui, agent, out)
            };
            if self.endpoint.provider != Provider::Ollama {
                self.key(ui, source, &agent.setup, out);
            } else if is_ready(source) {
                self.downloads(ui, &agent.setup, out);
            } else {
                caption(
                    ui,
                    "Install Ollama from ollama.com and start it, then try again.",
                );
            }
            chosen
        });
        let Some(name) = shown.inner else {
            return false;
        };
        out.setup(SetupCommand::Choose(self.endpoint.model(&name)));
        true
    }

    /// Returns the name that was chosen.
    fn models(&mut self, ui: &mut Ui, agent: &AgentView, out: &mut Requests) -> Option<String> {
        let field = Field::new(&mut self.name, "Model name").icon(Icon::Search);
        let field = ui.add(field.hint("Find a model, or type its name"));
        let names = match agent.setup.models.get(&self.endpoint) {
            Some(Task::Done(names)) => names.as_slice(),
            Some(Task::Failed(cause)) => {
                failure(ui, cause);
                if (ui.add(Button::outlined("Try again").icon(Icon::RotateCw))).clicked() {
                    out.setup(SetupCommand::Discover);
                    out.setup(SetupCommand::ListModels(self.endpoint.clone()));
                }
                &[]
            }
            Some(Task::Running) | None => {
                working(ui, "Listing models…");
                &[]
            }
        };
        let typed = self.name.trim();
        let wanted = typed.to_lowercase();
        let mut found: Vec<&str> = names.iter().map(String::as_str).collect();
        found.retain(|name| name.to_lowercase().contains(&wanted));
        found.sort_by_key(|name| *name != typed);
        let more = found.len().saturating_sub(MODELS_SHOWN);
        found.truncate(MODELS_SHOWN);
        if !typed.is_empty() && !found.contains(&typed) {
            found.push(typed);
        }

        let submitted = Field::submitted(&field) && !typed.is_empty();
        let mut chosen = found.first().copied().filter(|_| submitted);
        if !found.is_empty() {
            ui.scope(|ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                for &name in &found {
                    if model_row(ui, name, agent.model == Some(self.endpoint.model(name))) {
                        chosen = Some(name);
                    }
                }
            });
        }
        if more > 0 {
            caption(ui, &format!("Type to search {more} more."));
        }
        chosen.map(Into::into)
    }

    fn key(&mut self, ui: &mut Ui, source: &Source, setup: &SetupView, out: &mut Requests) {
        let endpoint = self.endpoint.clone();
        let hint = match source.availability {
            Availability::KeyInEnvironment(_) => return,
            Availability::KeyInKeyring => {
                if (ui.add(Button::outlined("Forget the key").icon(Icon::KeyRound))).clicked() {
                    out.setup(SetupCommand::ForgetKey(endpoint));
                }
                return setup.keyring_error.iter().for_each(|it| failure(ui, it));
            }
            Availability::NeedsKey => "Paste your API key",
            Availability::Running | Availability::NotRunning => "API key, if it needs one",
        };
        // The field's ids must hold still while the list above it loads.
        let builder = egui::UiBuilder::new().scope_id(ui.scope_id().with("key"));
        ui.scope_builder(builder, |ui| {
            let field = Field::new(&mut self.key, "API key").icon(Icon::KeyRound);
            let field = ui.add(field.hint(hint).secret());
            let is_typed = !self.key.trim().is_empty();
            let save = Button::primary("Save the key").disabled_if(!is_typed, "Paste a key first");
            let pressed = (is_typed || !is_ready(source)) && ui.add(save).clicked();
            if is_typed && (pressed || Field::submitted(&field)) {
                let key = Secret::new(&std::mem::take(&mut self.key));
                out.setup(SetupCommand::StoreKey { endpoint, key });
                // Undo would bring the key back.
                egui::TextEdit::store_state(ui, field.id, Default::default());
            }
        });
        match &setup.keyring_error {
            Some(cause) => failure(ui, cause),
            None => drop(caption(
                ui,
                "Keys go in the system keyring, never in a file.",
            )),
        }
    }

    fn downloads(&self, ui: &mut Ui, setup: &SetupView, out: &mut Requests) {
        if let Some(pull) = &setup.pull {
            return progress(ui, pull, out);
        }
        if let Some(cause) = &setup.pull_error {
            failure(ui, cause);
        }
        let name = match self.name.trim() {
            "" => RECOMMENDED_MODEL,
            typed => typed,
        };
        let Some(Task::Done(names)) = setup.models.get(&self.endpoint) else {
            return;
        };
        if names.iter().any(|it| it == name) {
            return;
        }
        if (ui.add(Button::primary(&format!("Download {name}")).icon(Icon::Download))).clicked() {
            out.setup(SetupCommand::Pull(self.endpoint.model(name)));
        }
        if name == RECOMMENDED_MODEL {
            caption(
                ui,
                "A small model that can call tools. It runs on this computer.",
            );
        }
    }
}

fn progress(ui: &mut Ui, pull: &Pull, out: &mut Requests) {
    let palette = Palette::of(ui);
    ui.spacing_mut().item_spacing.y = space::XS;
    let title = format!("Downloading {}", wording::line(&pull.model, 60));
    let cancel = |ui: &mut Ui| {
        if (ui.add(IconButton::new(Icon::X, "Cancel the download").small())).clicked() {
            out.setup(SetupCommand::CancelPull);
        }
    };
    line(ui, 20.0, cancel, |ui| {
        ui.add(egui::Label::new(&title).truncate());
    });

    let share = (pull.completed as f32 / pull.total.max(1) as f32).min(1.0);
    let (track, bar) = ui.allocate_exact_size(vec2(ui.available_width(), 6.0), Sense::hover());
    bar.widget_info(|| WidgetInfo {
        value: Some(f64::from(share * 100.0)),
        ..WidgetInfo::labeled(Role::ProgressIndicator, true, "Download progress")
    });
    ui.painter().rect_filled(track, 3.0, palette.hover());
    let done = track.with_max_x(track.left() + track.width() * share);
    ui.painter().rect_filled(done, 3.0, palette.accent);
    let status = match pull.total {
        0 => wording::line(&pull.status, 80),
        total => format!(
            "{} of {}",
            wording::bytes(pull.completed),
            wording::bytes(total)
        ),
    };
    caption(ui, &status);
}
