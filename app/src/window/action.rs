//! Everything that the chrome can ask for. Drawing code only queues these; the window carries them out.

use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::task::Waker;
use std::time::Duration;

use engine_glue::{Edit, Input};
use url::Url;
use webmcp::TabId;

use super::Command;
use crate::profile::settings::Setting;

#[derive(Clone)]
pub enum Action {
    Command(Command),
    Agent(agent::Command),
    Tab(TabId, TabAction),
    /// In the tab on show.
    Load(Url),
    Open(Url),
    OpenBehind(Url),
    OpenPrivately(Url),
    FocusPage,
    Find(String),
    Edit(Edit),
    Download(Url),
    /// To the oldest prompt of the tab on show. `None` refuses.
    Answer {
        input: Option<Input>,
        remember: bool,
    },
    Library(LibraryAction),
    /// By its place in the window's list of downloads.
    CancelDownload(usize),
    ClearDownloads,
    /// In its usual application.
    OpenPath(PathBuf),
    /// Tells the user, until dismissed.
    Say(String),
    Dismiss,
}

#[derive(Clone, Copy)]
pub enum TabAction {
    Show,
    Close,
    CloseOthers,
    Duplicate,
    ToggleMute,
    MoveTo(usize),
}

#[derive(Clone)]
pub enum LibraryAction {
    Set(&'static Setting, toml_edit::Item),
    ChooseFolder(&'static Setting),
    ForgetPage(String),
    RenameBookmark { url: String, title: String },
    RemoveBookmark { url: String, folder: String },
    ChooseImport,
    Import(crate::profile::bookmarks::Import),
    Export,
    ResetPermission { origin: String, permission: String },
    Clear(Clearing),
}

#[derive(Clone, Copy)]
pub struct Clearing {
    /// `None` for all time.
    pub period: Option<Duration>,
    pub history: bool,
    pub cookies: bool,
    pub cache: bool,
    pub site_settings: bool,
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Self::Command(command)
    }
}

impl From<LibraryAction> for Action {
    fn from(action: LibraryAction) -> Self {
        Self::Library(action)
    }
}

/// Brings a window the actions that come later, as from a file chooser.
#[derive(Clone)]
pub struct Mailbox(pub Sender<Action>, pub Waker);

impl Mailbox {
    pub fn send(&self, action: impl Into<Action>) {
        // The window may have closed.
        let _ = self.0.send(action.into());
        self.1.wake_by_ref();
    }
}
