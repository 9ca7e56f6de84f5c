//! The downloads page.

use agent_panel::theme::{Palette, space};
use agent_panel::widgets::{self, Button, Icon, IconButton};
use agent_panel::wording::bytes;
use egui::{Rect, ScrollArea, Ui, vec2};
use engine_glue::{Download, DownloadState};

use super::{Scene, heading, two_lines};
use crate::tabs::InternalPage;
use crate::window::Action;
use crate::window::chrome::text::address_parts;

pub fn show(ui: &mut Ui, scene: &Scene, actions: &mut Vec<Action>) {
    let folder = scene.library.settings().download_folder();
    heading(ui, InternalPage::Downloads, |ui| {
        let clear = Button::outlined("Clear list")
            .disabled_if(scene.downloads.is_empty(), "The list is empty");
        actions.extend(ui.add(clear).clicked().then_some(Action::ClearDownloads));
        actions.extend(
            ui.add(Button::outlined("Open folder"))
                .clicked()
                .then(|| Action::OpenPath(folder.clone())),
        );
    });
    if scene.downloads.is_empty() {
        return widgets::empty_state(
            ui,
            Icon::Download,
            "No downloads",
            &format!("Files are saved in {}.", folder.display()),
            |_| {},
        );
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for (place, download) in scene.downloads.iter().enumerate().rev() {
            ui.push_id(place, |ui| row(ui, place, download, actions));
        }
    });
}

fn row(ui: &mut Ui, place: usize, download: &Download, actions: &mut Vec<Action>) {
    let (palette, state, path) = (Palette::of(ui), download.state(), download.path());
    let (icon, color, status) = match (&state, download.progress()) {
        (DownloadState::Running, (received, Some(total))) => (
            Icon::Download,
            palette.accent,
            format!("{} of {}", bytes(received), bytes(total)),
        ),
        (DownloadState::Running, (received, None)) => {
            (Icon::Download, palette.accent, bytes(received))
        }
        (DownloadState::Done, (received, _)) => (Icon::FileCheck, palette.accent, bytes(received)),
        (DownloadState::Cancelled, _) => (Icon::FileX, palette.muted, "Cancelled".into()),
        (DownloadState::Failed(cause), _) => {
            (Icon::CircleAlert, palette.error, format!("Failed: {cause}"))
        }
    };
    let [_, host, _] = address_parts(download.url().trim_start_matches("blob:"));
    let name = path
        .as_ref()
        .and_then(|path| path.file_name())
        .map_or("Download".into(), |name| name.to_string_lossy());
    let mark = |ui: &Ui, rect: Rect| {
        ui.painter()
            .rect_filled(rect, space::S, Palette::tint(color));
        widgets::paint_icon(ui.painter(), rect.center(), icon, 16.0, color);
    };
    let row = two_lines(ui, &name, &format!("{status} · {host}"), mark, |ui| {
        if state == DownloadState::Running
            && ui
                .add(IconButton::new(Icon::X, "Cancel download"))
                .clicked()
        {
            actions.push(Action::CancelDownload(place));
        }
    });
    match state {
        DownloadState::Running => paint_progress(
            ui,
            row.rect
                .shrink2(vec2(52.0, 0.0))
                .with_min_y(row.rect.bottom() - 3.0),
            download,
        ),
        DownloadState::Done if row.clicked() => actions.extend(path.clone().map(Action::OpenPath)),
        _ => {}
    }
}

pub fn paint_progress(ui: &Ui, bar: Rect, download: &Download) {
    let (accent, (received, total)) = (Palette::of(ui).accent, download.progress());
    let share = total.map_or(0.5, |total| (received as f32 / total as f32).min(1.0));
    ui.painter().rect_filled(bar, 1.5, Palette::tint(accent));
    ui.painter().rect_filled(
        bar.with_max_x(bar.left() + bar.width() * share),
        1.5,
        accent,
    );
}
