//! `wrybill kiosk`, with the test as its operator and its visitors.

mod assistant;
mod confinement;
mod file;
mod recovery;
mod visitors;

use std::fs;

use tempfile::TempDir;
use test_models::ModelServer;

use crate::support::{Desktop, Running, Site, until, wrybill};

/// On this screen one point is one pixel.
const SCREEN: (usize, usize) = (1024, 640);
const START_OVER: (usize, usize) = (950, 31);
const HOME: (usize, usize) = (858, 31);
const BACK: (usize, usize) = (806, 31);
const PAGE: (usize, usize) = (300, 200);
const LAST_CHOICE: (usize, usize) = (920, 590);
const COMPOSER: (usize, usize) = (800, 596);

/// Styles a page so that any tap on it lands on the element `#all`.
const FILLED: &str = "<style>#all { position: fixed; inset: 0; width: 100%; height: 100%; background: #00f }</style>";

struct Stand {
    kiosk: Running,
    desktop: Desktop,
    _folder: TempDir,
}

impl Stand {
    fn at(site: &Site, settings: &str) -> Self {
        Self::new(
            &format!("home = '{}'\n{settings}", site.url()),
            TempDir::new().unwrap(),
            &[],
        )
    }

    fn new(settings: &str, folder: TempDir, arguments: &[&str]) -> Self {
        let (desktop, file) = (
            Desktop::with_size(SCREEN.0, SCREEN.1),
            folder.path().join("kiosk.toml"),
        );
        fs::write(&file, settings).unwrap();
        let kiosk = desktop.start(wrybill(&[&["kiosk"], arguments].concat()).arg(file));
        Self {
            kiosk,
            desktop,
            _folder: folder,
        }
    }

    fn tap(&self, (x, y): (usize, usize)) {
        self.desktop.click(x, y);
    }

    /// Waits until the screen has this colour at a place.
    #[track_caller]
    fn sees(&self, (x, y): (usize, usize), color: egui::Color32) {
        self.desktop
            .wait_to_see(&format!("{x},{y} is {color:?}"), |screen| {
                screen.at(x, y) == color
            });
    }

    #[track_caller]
    fn sees_page(&self) {
        self.sees((20, 200), egui::Color32::BLUE);
    }

    fn say(&self, text: &str) {
        self.tap(COMPOSER);
        self.desktop.write(text);
        self.desktop.press("Return");
    }

    fn log(&self) -> String {
        fs::read_to_string(self.kiosk.home().join("stderr")).unwrap()
    }

    #[track_caller]
    fn logs(&self, text: &str, times: usize) {
        until(&format!("the log has {text:?} {times} times"), || {
            self.log().matches(text).count() >= times
        });
    }
}

/// The start of an `[agent]` table.
fn agent(model: &ModelServer) -> String {
    format!(
        "[agent]\nmodel = 'openai:scripted'\nbase_url = '{}'\n",
        model.base_url()
    )
}
