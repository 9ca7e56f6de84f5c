//! A page's dialogs, logins and requests for permission. The card overlaps the toolbar, where no
//! page can draw.

use agent::text::{one_line, reveal};
use agent_panel::ALLOW_DELAY;
use agent_panel::theme::{Palette, font, size, space};
use agent_panel::widgets::{self, Button, Field, Icon};
use egui::{Align2, Area, Frame, Id, Key, Order, Rect, Response, Role, ScrollArea, Ui, vec2};
use engine_glue::{Input, Permission, Prompt, Question};
use webmcp::TabId;

use super::Scene;
use super::text::short_address;
use crate::window::Action;
use crate::window::tab_state::memory_key;

const WIDTH: f32 = 400.0;
const LONGEST_MESSAGE: usize = 4000;

#[derive(Default)]
pub struct PromptCard {
    pub wants_focus: bool,
    /// Which prompt is on show, and since when.
    current: Option<((TabId, u64), f64)>,
    input: Input,
    fields: Vec<Id>,
}

impl PromptCard {
    /// Gives whether a dialog has just appeared, and takes the keyboard from the page.
    pub fn show(&mut self, ui: &Ui, page: Rect, scene: &Scene, actions: &mut Vec<Action>) -> bool {
        let state = scene.states.get(&scene.entry.id);
        let Some((state, prompt)) = state.and_then(|state| Some((state, state.prompts.front()?)))
        else {
            self.forget(ui);
            return false;
        };
        let which = (scene.entry.id, state.answered);
        let mut takes_keyboard = false;
        if self.current.is_none_or(|(shown, _)| shown != which) {
            let text = if let Question::Text { default, .. } = &prompt.question {
                default.clone()
            } else {
                String::new()
            };
            // A request for permission leaves the keyboard where it is, so typing cannot answer it.
            takes_keyboard =
                !matches!(prompt.question, Question::Permission(_)) && !ui.text_edit_focused();
            self.forget(ui);
            *self = Self {
                fields: Vec::new(),
                wants_focus: takes_keyboard,
                current: Some((which, ui.time())),
                input: Input {
                    text,
                    ..Input::default()
                },
            };
        }
        let width = WIDTH.min(ui.content_rect().width() - 4.0 * space::L);
        let area = Area::new(Id::unique(("prompt", which)))
            .order(Order::Middle)
            .fade_in(false)
            .role(Role::AlertDialog);
        area.pivot(Align2::CENTER_TOP)
            .fixed_pos(page.center_top() - vec2(0.0, space::S))
            .show(ui, |ui| {
                Frame::menu(ui.style())
                    .inner_margin(space::L)
                    .show(ui, |ui| {
                        ui.set_width(width);
                        self.contents(ui, prompt, scene, actions);
                    });
            });
        takes_keyboard
    }

    /// egui would keep what was typed in memory for Undo, passwords included.
    fn forget(&mut self, ui: &Ui) {
        for field in std::mem::take(self).fields {
            egui::TextEdit::store_state(ui, field, Default::default());
        }
    }

    fn contents(&mut self, ui: &mut Ui, prompt: &Prompt, scene: &Scene, actions: &mut Vec<Action>) {
        let palette = Palette::of(ui);
        let who = prompt
            .origin
            .as_ref()
            .map_or("This page".into(), |origin| short_address(origin.as_str()));
        widgets::paragraph(
            ui,
            &heading(&who, &prompt.question, scene),
            font::semibold(14.0),
            palette.text,
        );
        let mut fields = Vec::new();
        match &prompt.question {
            Question::Alert(message) | Question::Confirm(message) => quote(ui, message),
            Question::Text { message, .. } => {
                quote(ui, message);
                fields.push(ui.add(Field::new(&mut self.input.text, "Answer")));
            }
            Question::Leave => drop(widgets::paragraph(
                ui,
                "Changes that you made may not be saved.",
                font::text(),
                palette.muted,
            )),
            Question::Login {
                realm,
                failed_before,
            } => {
                quote(ui, realm);
                if !prompt
                    .origin
                    .as_ref()
                    .is_some_and(|origin| origin.is_trustworthy())
                {
                    widgets::notice(
                        ui,
                        Icon::TriangleAlert,
                        palette.warning,
                        "Your password would be sent without encryption.",
                    );
                }
                if *failed_before {
                    widgets::notice(
                        ui,
                        Icon::CircleAlert,
                        palette.error,
                        "That name and password were not accepted.",
                    );
                }
                fields.push(ui.add(Field::new(&mut self.input.text, "User name")));
                fields.push(ui.add(Field::new(&mut self.input.password, "Password").secret()));
            }
            Question::Permission(Permission::Launch(url)) => quote(ui, url.as_str()),
            Question::Permission(_) => {}
        }
        self.fields = fields.iter().map(|field| field.id).collect();
        ui.add_space(space::XS);
        let (chosen, buttons) = self.buttons(ui, prompt, scene.private);

        if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
            let is_permission = matches!(prompt.question, Question::Permission(_));
            fields
                .first()
                .or(if is_permission {
                    buttons.first()
                } else {
                    buttons.last()
                })
                .inspect(|first| first.request_focus());
        }
        let escaped = fields.iter().chain(&buttons).any(Response::lost_focus)
            && ui.input(|input| input.key_pressed(Key::Escape));
        let submitted = fields.iter().any(Field::submitted).then_some((true, false));
        if let Some((accepts, remember)) =
            chosen.or(submitted).or(escaped.then_some((false, false)))
        {
            actions.push(Action::Answer {
                input: accepts.then(|| self.input.clone()),
                remember,
            });
        }
    }

    /// Gives whether the chosen one accepts and is to be remembered, and the buttons from the left.
    fn buttons(
        &self,
        ui: &mut Ui,
        prompt: &Prompt,
        private: bool,
    ) -> (Option<(bool, bool)>, Vec<Response>) {
        let choices: &[(&str, bool, bool)] = match &prompt.question {
            Question::Alert(_) => &[("OK", true, false)],
            Question::Confirm(_) | Question::Text { .. } => {
                &[("Cancel", false, false), ("OK", true, false)]
            }
            Question::Leave => &[("Stay", false, false), ("Leave", true, false)],
            Question::Login { .. } => &[("Cancel", false, false), ("Sign in", true, false)],
            Question::Permission(_) if private || memory_key(prompt).is_none() => {
                &[("Not now", false, false), ("Allow", true, false)]
            }
            Question::Permission(_) => &[
                ("Not now", false, false),
                ("Never", false, true),
                ("Allow once", true, false),
                ("Always", true, true),
            ],
        };
        // A page could time its request so that a click meant for the page lands on Allow.
        let is_permission = matches!(prompt.question, Question::Permission(_));
        let is_early = is_permission
            && self
                .current
                .is_some_and(|(_, since)| ui.time() - since < ALLOW_DELAY.as_secs_f64());
        let (mut chosen, mut responses) = (None, Vec::new());
        ui.horizontal(|ui| {
            let gap = ui.spacing().item_spacing.x;
            let width = ((ui.available_width() + gap) / choices.len() as f32 - gap).min(96.0);
            ui.set_min_height(size::CONTROL);
            ui.add_space(ui.available_width() + gap - (width + gap) * choices.len() as f32);
            for &(label, accepts, remember) in choices {
                let response = ui.add(
                    if accepts && !remember {
                        Button::primary(label)
                    } else {
                        Button::outlined(label)
                    }
                    .width(width),
                );
                chosen = chosen
                    .or((response.clicked() && !(accepts && is_early))
                        .then_some((accepts, remember)));
                responses.push(response);
            }
        });
        (chosen, responses)
    }
}

fn heading(who: &str, question: &Question, scene: &Scene) -> String {
    let wish = match question {
        Question::Leave => return format!("Leave {who}?"),
        Question::Login { .. } => return format!("Sign in to {who}"),
        Question::Alert(_) | Question::Confirm(_) | Question::Text { .. } => {
            let page = scene
                .entry
                .tab()
                .map(|tab| tab.summary())
                .unwrap_or_default();
            let has_guests = page
                .frames
                .windows(2)
                .any(|pair| pair[0].origin != pair[1].origin);
            return format!(
                "{who}{} says",
                if has_guests {
                    ", or a site embedded in it,"
                } else {
                    ""
                }
            );
        }
        Question::Permission(Permission::Camera) => "use your camera",
        Question::Permission(Permission::Microphone) => "use your microphone",
        Question::Permission(Permission::CameraAndMicrophone) => "use your camera and microphone",
        Question::Permission(Permission::Screen) => "see your screen",
        Question::Permission(Permission::Location) => "know your location",
        Question::Permission(Permission::Notifications) => "show notifications",
        Question::Permission(Permission::Clipboard) => "read your clipboard",
        Question::Permission(Permission::Cookies(guest)) => {
            &format!("let {} use its cookies here", one_line(guest, 253))
        }
        Question::Permission(Permission::Launch(_)) => "open another application",
    };
    format!("{who} wants to {wish}")
}

fn quote(ui: &mut Ui, text: &str) {
    if !text.is_empty() {
        let text = reveal(&text[..text.floor_char_boundary(LONGEST_MESSAGE)]);
        let height = ui.content_rect().height() * 0.4;
        ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height)
            .show(ui, |ui| {
                widgets::paragraph(ui, &text, font::text(), Palette::of(ui).muted);
            });
    }
}
