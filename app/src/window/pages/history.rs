//! The history page.

use std::sync::Arc;

use agent_panel::widgets::{self, Button, Icon, IconButton};
use egui::Ui;
use jiff::{Timestamp, ZonedDateTime};

use super::{Scene, Search, heading, open_on_click, paint_initial, two_lines};
use crate::profile::history::Query;
use crate::tabs::InternalPage;
use crate::window::chrome::text::short_address;
use crate::window::{Action, Command, LibraryAction};

#[derive(Default)]
pub struct HistoryPage(Search<Arc<str>>);

impl HistoryPage {
    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, focus: bool, actions: &mut Vec<Action>) {
        heading(ui, InternalPage::History, |ui| {
            actions.extend(
                ui.add(Button::outlined("Clear…"))
                    .clicked()
                    .then_some(Command::Show(InternalPage::Settings).into()),
            );
        });
        let (history, now) = (&scene.library.history, ZonedDateTime::now());
        self.0.show(ui, "Search history", focus, scene, |text| {
            history.search(&Query::new(text))
        });
        self.0.list(
            ui,
            (
                Icon::History,
                "No history yet",
                "The pages that you visit will be listed here.",
            ),
            |ui, url| {
                let Some(visit) = history.get(url) else {
                    return;
                };
                let address = short_address(url);
                let title = if visit.title.is_empty() {
                    &address
                } else {
                    &visit.title
                };
                let row = two_lines(
                    ui,
                    title,
                    &address,
                    |ui, rect| paint_initial(ui, rect, url),
                    |ui| {
                        if ui
                            .add(IconButton::new(Icon::X, "Remove from history"))
                            .clicked()
                        {
                            actions.push(LibraryAction::ForgetPage(url.to_string()).into());
                        }
                        widgets::caption(ui, &when(visit.last, &now));
                    },
                );
                open_on_click(&row, url, actions);
            },
        );
    }
}

fn when(seconds: i64, now: &ZonedDateTime) -> String {
    let time = Timestamp::from_second(seconds)
        .unwrap_or_default()
        .to_zoned_datetime(now.time_zone().clone());
    let format = match (time.date() == now.date(), time.year() == now.year()) {
        (true, _) => "%H:%M",
        (false, true) => "%-d %b",
        (false, false) => "%-d %b %Y",
    };
    time.strftime(format).to_string()
}
