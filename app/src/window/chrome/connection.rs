//! The start of the address bar: how the page is connected, and what its site may do.

use agent_panel::theme::{Palette, font, space};
use agent_panel::widgets::{self, Chip, Icon, IconButton};
use egui::{Frame, Popup, Ui};
use engine_glue::{Failure, Tab};
use url::Url;
use webmcp::Origin;

use super::{Scene, menu};
use crate::window::{Action, pages};

struct Connection {
    icon: Icon,
    name: &'static str,
    meaning: &'static str,
    is_safe: bool,
}

impl Connection {
    fn of(tab: &Tab) -> Option<Self> {
        // What is not on show yet has no connection to describe.
        let url = Url::parse(&tab.address())
            .ok()
            .filter(|url| tab.failure().is_some() || url.as_str() == tab.view().committed_url())?;
        let safe = |icon, name, meaning| {
            Some(Self {
                icon,
                name,
                meaning,
                is_safe: true,
            })
        };
        let unsafe_ = |meaning| {
            Some(Self {
                icon: Icon::TriangleAlert,
                name: "Not secure",
                meaning,
                is_safe: false,
            })
        };
        match (url.scheme(), tab.failure()) {
            (_, Some(Failure::Certificate { .. })) => {
                unsafe_("The site's certificate is not valid.")
            }
            (_, Some(_)) => None,
            ("https", _) if tab.view().facts().mixed_content => {
                unsafe_("Parts of this page came without encryption.")
            }
            ("https", _) => safe(
                Icon::Lock,
                "Secure connection",
                "What you send to this site is encrypted.",
            ),
            ("http", _) if Origin::of(&url)?.is_loopback() => safe(
                Icon::Laptop,
                "On this computer",
                "The connection does not leave this computer.",
            ),
            ("http" | "data", _) => {
                unsafe_("Others may be able to read and change this page, and what you send to it.")
            }
            ("file", _) => safe(
                Icon::File,
                "A file on this computer",
                "The page came from your own disk.",
            ),
            (webmcp::BUILT_IN_SCHEME, _) => safe(
                Icon::Bird,
                "Built into Wrybill",
                "This site is part of the browser, and uses no network.",
            ),
            _ => None,
        }
    }
}

pub fn show(ui: &mut Ui, scene: &Scene, is_typing: bool, actions: &mut Vec<Action>) {
    let palette = Palette::of(ui);
    let Some(connection) = scene
        .entry
        .tab()
        .filter(|_| !is_typing)
        .and_then(Connection::of)
    else {
        let (_, rect) = ui.allocate_space(egui::Vec2::splat(20.0));
        return widgets::paint_icon(
            ui.painter(),
            rect.center(),
            Icon::Search,
            14.0,
            palette.muted,
        );
    };
    let opener = if connection.is_safe {
        ui.add(IconButton::new(connection.icon, connection.name).small())
    } else {
        ui.add(
            Chip::new(connection.name)
                .icon(connection.icon)
                .color(palette.warning)
                .clickable(),
        )
    };
    menu::show(Popup::menu(&opener).gap(space::S), |menu| {
        Frame::new().inner_margin(space::S).show(menu.ui, |ui| {
            ui.spacing_mut().item_spacing.y = space::XS;
            widgets::paragraph(
                ui,
                connection.name,
                font::semibold(14.0),
                if connection.is_safe {
                    palette.text
                } else {
                    palette.warning
                },
            );
            widgets::paragraph(ui, connection.meaning, font::text(), palette.muted);
            let origin = Origin::parse(&scene.entry.address()).map(|origin| origin.to_string());
            let permissions = scene
                .library
                .permissions
                .iter()
                .filter(|((owner, _), _)| !scene.private && Some(owner) == origin.as_ref());
            for (key, &allowed) in permissions {
                pages::permission_row(ui, &key.1, key, allowed, actions);
            }
        });
    });
}
