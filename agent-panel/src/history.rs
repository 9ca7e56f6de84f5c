//! Saved chats.

use std::time::{SystemTime, UNIX_EPOCH};

use agent::Command;
use agent::store::{ChatId, ChatSummary};
use agent::view::AgentView;
use egui::{Rect, Ui, vec2};

use crate::lazy_list::LazyList;
use crate::sidebar::{Requests, View};
use crate::theme::{Palette, font, size, space};
use crate::widgets::{
    Button, Icon, IconButton, empty_state, line, notice, paint_elided, row, section,
};
use crate::wording;

const ROW: f32 = 52.0;

#[derive(Default)]
pub struct History {
    list: LazyList,
    question: Option<Question>,
}

/// Whether to delete a chat, asked in its row.
struct Question {
    chat: ChatId,
    /// It has yet to take the keyboard.
    fresh: bool,
}

impl History {
    pub fn show(&mut self, ui: &mut Ui, agent: &AgentView, out: &mut Requests) {
        self.list.show(ui, "chats", false, |rows| {
            if let Some(cause) = &agent.store_error {
                rows.add("error", ROW, |ui| {
                    notice(ui, Icon::CircleAlert, Palette::of(ui).error, cause);
                });
                rows.gap(space::S);
            }
            rows.add("title", size::ROW, |ui| {
                if agent.chats.is_empty() {
                    let text = "Your chats are kept on this computer, to be picked up later.";
                    empty_state(ui, Icon::History, "No saved chats", text, |_| {});
                } else {
                    let title = |ui: &mut Ui| {
                        ui.add_space(space::S);
                        section(ui, "Saved chats");
                    };
                    line(ui, size::ROW, |_| {}, title);
                }
            });
            rows.each(agent.chats.len(), ROW, |rows, index| {
                let chat = &agent.chats[index];
                rows.add(chat.id, ROW, |ui| {
                    if let Some(question) = self.question.as_mut().filter(|it| it.chat == chat.id) {
                        if confirm_deletion(ui, question, out) {
                            self.question = None;
                        }
                    } else if entry(ui, chat, agent.chat == Some(chat.id), out) {
                        self.question = Some(Question {
                            chat: chat.id,
                            fresh: true,
                        });
                    }
                });
            });
        });
    }
}

/// Returns whether its delete button was pressed.
fn entry(ui: &mut Ui, chat: &ChatSummary, current: bool, out: &mut Requests) -> bool {
    let palette = Palette::of(ui);
    let title = wording::line(&chat.title, 120);
    let response = row(ui, ROW, &title);
    if response.clicked() {
        if !current {
            out.send(Command::OpenChat(chat.id));
        }
        out.open(View::Chat);
    }
    let now = SystemTime::now().duration_since(UNIX_EPOCH);
    let age = now.map_or(0, |now| (now.as_secs() as i64).saturating_sub(chat.updated));
    let (when, color) = if current {
        ("Open now".into(), palette.accent)
    } else {
        (wording::ago(age), palette.muted)
    };
    let inner = response.rect.shrink2(vec2(space::S, 7.0));
    let text = inner.with_max_x(inner.right() - size::ROW);
    let (upper, lower) = text.split_top_bottom_at_fraction(0.5);
    paint_elided(ui, upper, &title, font::chrome(), palette.text);
    paint_elided(ui, lower, &when, font::caption(), color);

    let spot = Rect::from_center_size(inner.right_center() - vec2(10.0, 0.0), vec2(28.0, 28.0));
    let name = format!("Delete “{title}”");
    (ui.place(spot, IconButton::new(Icon::Trash2, &name))).clicked()
}

/// Returns whether the question was answered.
fn confirm_deletion(ui: &mut Ui, question: &mut Question, out: &mut Requests) -> bool {
    let mut answered = false;
    let buttons = |ui: &mut Ui| {
        // Keep lies where the bin was, so that a double click deletes nothing.
        let keep = ui.add(Button::outlined("Keep"));
        if std::mem::take(&mut question.fresh) {
            keep.request_focus();
        }
        let delete = ui.add(Button::neutral("Delete"));
        if delete.clicked() {
            out.send(Command::DeleteChat(question.chat));
        }
        answered = keep.clicked() || delete.clicked();
    };
    line(ui, ROW, buttons, |ui| {
        ui.add_space(space::S);
        ui.label("Delete this chat?");
    });
    answered
}
