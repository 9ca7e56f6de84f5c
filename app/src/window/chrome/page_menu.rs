//! The page's context menu.

use agent_panel::widgets::Icon;
use egui::{Id, Popup, PopupAnchor, PopupKind, Rect, SetOpenCommand, Ui, Vec2};
use engine_glue::{Edit, Target};
use url::Url;

use super::Scene;
use super::menu::{self, Menu};
use crate::window::{Action, Command};

#[derive(Default)]
pub struct PageMenu {
    target: Option<Target>,
    opening: bool,
}

impl PageMenu {
    pub fn open(&mut self, target: Target) {
        *self = Self {
            target: Some(target),
            opening: true,
        };
    }

    pub fn show(&mut self, ui: &mut Ui, page: Rect, scene: &Scene, actions: &mut Vec<Action>) {
        let Some(target) = &self.target else {
            return;
        };
        let anchor = PopupAnchor::Position(page.min + Vec2::from(target.position));
        let popup = Popup::new(
            Id::unique("page menu"),
            ui.ctx().clone(),
            anchor,
            ui.layer_id(),
        )
        .kind(PopupKind::Menu);
        let popup = popup
            .open_memory(std::mem::take(&mut self.opening).then_some(SetOpenCommand::Bool(true)));
        let mut chosen = Vec::new();
        let is_open = menu::show(popup, |menu| items(menu, target, scene, &mut chosen));
        // Editing acts on the page's selection, so the page gets the keyboard back first.
        if !chosen.is_empty() || (!is_open && ui.memory(|memory| memory.focused().is_none())) {
            actions.push(Action::FocusPage);
        }
        actions.append(&mut chosen);
        if !is_open {
            self.target = None;
        }
    }
}

fn items(menu: &mut Menu, target: &Target, scene: &Scene, actions: &mut Vec<Action>) {
    // A page must not lead the user to what it cannot open itself.
    let own_scheme = Url::parse(&scene.entry.address())
        .map(|url| url.scheme().to_owned())
        .unwrap_or_default();
    let can_open =
        |url: &Url| matches!(url.scheme(), "http" | "https") || url.scheme() == own_scheme;
    let things = [
        ("link", &target.link),
        ("image", &target.image),
        ("media", &target.media),
    ];
    for (noun, url) in things
        .iter()
        .filter_map(|(noun, url)| Some((noun, url.as_ref()?)))
    {
        let mut offer = |icon, label: String, action: fn(Url) -> Action| {
            actions.extend(menu.item(icon, &label, "").then(|| action(url.clone())))
        };
        if can_open(url) {
            offer(
                Icon::ExternalLink,
                format!("Open {noun} in new tab"),
                Action::OpenBehind,
            );
        }
        if can_open(url) && *noun == "link" {
            offer(
                Icon::VenetianMask,
                "Open link in private window".into(),
                Action::OpenPrivately,
            );
        }
        if can_open(url) || matches!(url.scheme(), "blob" | "data") {
            offer(Icon::Download, format!("Download {noun}"), Action::Download);
        }
        if menu.item(Icon::Link, &format!("Copy {noun} address"), "") {
            menu.ui.copy_text(url.to_string());
        }
        menu.separator();
    }
    let edits = [
        (target.editable, Icon::Scissors, "Cut", "Ctrl+X", Edit::Cut),
        (
            target.editable || target.selection,
            Icon::Copy,
            "Copy",
            "Ctrl+C",
            Edit::Copy,
        ),
        (
            target.editable,
            Icon::ClipboardPaste,
            "Paste",
            "Ctrl+V",
            Edit::Paste,
        ),
        (
            target.editable,
            Icon::TextSelect,
            "Select all",
            "Ctrl+A",
            Edit::SelectAll,
        ),
    ];
    for (_, icon, label, keys, edit) in edits.into_iter().filter(|(applies, ..)| *applies) {
        actions.extend(menu.item(icon, label, keys).then_some(Action::Edit(edit)));
    }
    if target.editable || target.selection {
        menu.separator();
    } else if things.iter().all(|(_, url)| url.is_none()) {
        for (icon, command) in [
            (Icon::ArrowLeft, Command::Back),
            (Icon::ArrowRight, Command::Forward),
            (Icon::RotateCw, Command::Reload),
            (Icon::Printer, Command::Print),
        ] {
            menu.command(icon, command, actions);
        }
        menu.separator();
    }
    menu.command(Icon::Code, Command::Inspector, actions);
}
