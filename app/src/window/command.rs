//! The browser's commands. Their names and keys are defined once, here: the menu, the tooltips and
//! the manual are made from this table.

use egui::{Key, KeyboardShortcut, ModifierNames, Modifiers};

use crate::platform::Shortcut;
use crate::tabs::InternalPage;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    NewTab,
    NewWindow,
    NewPrivateWindow,
    CloseTab,
    ReopenTab,
    NextTab,
    PreviousTab,
    MoveTabLeft,
    MoveTabRight,
    /// Counted from 1. The ninth is the last.
    NthTab(u8),
    Back,
    Forward,
    Reload,
    ReloadFromNetwork,
    Stop,
    FocusAddress,
    SwitchFocus,
    Menu,
    Bookmark,
    Find,
    FindNext,
    FindPrevious,
    ZoomIn,
    ZoomOut,
    ZoomReset,
    Print,
    OpenFile,
    Fullscreen,
    Inspector,
    Show(InternalPage),
    ToggleSidebar,
    ShowTools,
    FocusChat,
    CloseWindow,
    Quit,
}

const BARE: Modifiers = Modifiers::NONE;
const ALT: Modifiers = Modifiers::ALT;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

type Definition = (Command, &'static str, &'static [(Modifiers, Key)]);

#[rustfmt::skip]
pub const ALL: &[Definition] = {
    use Command::*;
    &[
        (NewTab, "New tab", &[(CTRL, Key::T)]),
        (NewWindow, "New window", &[(CTRL, Key::N)]),
        (NewPrivateWindow, "New private window", &[(CTRL_SHIFT, Key::N), (CTRL_SHIFT, Key::P)]),
        (CloseTab, "Close tab", &[(CTRL, Key::W), (CTRL, Key::F4)]),
        (ReopenTab, "Reopen closed tab", &[(CTRL_SHIFT, Key::T)]),
        (NextTab, "Next tab", &[(CTRL, Key::Tab), (CTRL, Key::PageDown)]),
        (PreviousTab, "Previous tab", &[(CTRL_SHIFT, Key::Tab), (CTRL, Key::PageUp)]),
        (MoveTabLeft, "Move tab left", &[(CTRL_SHIFT, Key::PageUp)]),
        (MoveTabRight, "Move tab right", &[(CTRL_SHIFT, Key::PageDown)]),
        (NthTab(1), "Tab by number", &[(CTRL, Key::Num1)]),
        (NthTab(2), "Tab by number", &[(CTRL, Key::Num2)]),
        (NthTab(3), "Tab by number", &[(CTRL, Key::Num3)]),
        (NthTab(4), "Tab by number", &[(CTRL, Key::Num4)]),
        (NthTab(5), "Tab by number", &[(CTRL, Key::Num5)]),
        (NthTab(6), "Tab by number", &[(CTRL, Key::Num6)]),
        (NthTab(7), "Tab by number", &[(CTRL, Key::Num7)]),
        (NthTab(8), "Tab by number", &[(CTRL, Key::Num8)]),
        (NthTab(9), "Last tab", &[(CTRL, Key::Num9)]),
        (Back, "Back", &[(ALT, Key::ArrowLeft)]),
        (Forward, "Forward", &[(ALT, Key::ArrowRight)]),
        (Reload, "Reload", &[(CTRL, Key::R), (BARE, Key::F5)]),
        (ReloadFromNetwork, "Reload without the cache", &[(CTRL_SHIFT, Key::R), (CTRL, Key::F5)]),
        (Stop, "Stop loading", &[(Modifiers::SHIFT, Key::Escape)]),
        (FocusAddress, "Address bar", &[(CTRL, Key::L), (ALT, Key::D)]),
        (SwitchFocus, "Between page and browser", &[(BARE, Key::F6)]),
        (Menu, "Menu", &[(BARE, Key::F10)]),
        (Bookmark, "Bookmark this page", &[(CTRL, Key::D)]),
        (Find, "Find in page", &[(CTRL, Key::F)]),
        (FindNext, "Next match", &[(CTRL, Key::G), (BARE, Key::F3)]),
        (FindPrevious, "Previous match", &[(CTRL_SHIFT, Key::G), (Modifiers::SHIFT, Key::F3)]),
        (ZoomIn, "Zoom in", &[(CTRL, Key::Plus), (CTRL, Key::Equals)]),
        (ZoomOut, "Zoom out", &[(CTRL, Key::Minus)]),
        (ZoomReset, "Actual size", &[(CTRL, Key::Num0)]),
        (Print, "Print", &[(CTRL, Key::P)]),
        (OpenFile, "Open a file", &[(CTRL, Key::O)]),
        (Fullscreen, "Full screen", &[(BARE, Key::F11)]),
        (Inspector, "Web inspector", &[(BARE, Key::F12), (CTRL_SHIFT, Key::I)]),
        (Show(InternalPage::History), "History", &[(CTRL, Key::H)]),
        (Show(InternalPage::Bookmarks), "Bookmarks", &[(CTRL_SHIFT, Key::O)]),
        (Show(InternalPage::Downloads), "Downloads", &[(CTRL, Key::J)]),
        (Show(InternalPage::Settings), "Settings", &[(CTRL, Key::Comma)]),
        (ToggleSidebar, "Sidebar", &[(BARE, Key::F9)]),
        (FocusChat, "Chat", &[(CTRL, Key::E)]),
        (ShowTools, "This page's tools", &[(CTRL_SHIFT, Key::E)]),
        (CloseWindow, "Close window", &[(CTRL_SHIFT, Key::W)]),
        (Quit, "Quit", &[(CTRL, Key::Q)]),
    ]
};

pub fn shortcuts() -> Vec<Shortcut> {
    use Command::*;
    let shortcut = |command: Command, keys| Shortcut {
        keys,
        // Editors and the like have their own use for these.
        reserved: !matches!(
            command,
            Bookmark
                | Find
                | FindNext
                | FindPrevious
                | Print
                | OpenFile
                | Show(_)
                | ZoomIn
                | ZoomOut
                | ZoomReset
        ),
        takes_keyboard: matches!(
            command,
            NewTab | FocusAddress | SwitchFocus | Menu | Find | Show(_) | ShowTools | FocusChat
        ),
    };
    ALL.iter()
        .flat_map(|(command, ..)| command.keys().map(|keys| shortcut(*command, keys)))
        .collect()
}

impl Command {
    pub fn for_keys(keys: KeyboardShortcut) -> Option<Self> {
        ALL.iter()
            .map(|(command, ..)| *command)
            .find(|command| command.keys().any(|own| own == keys))
    }

    fn definition(self) -> Option<&'static Definition> {
        ALL.iter().find(|(command, ..)| *command == self)
    }

    pub fn label(self) -> &'static str {
        self.definition().map_or("", |(_, label, _)| label)
    }

    fn keys(self) -> impl Iterator<Item = KeyboardShortcut> {
        let keys = self.definition().into_iter().flat_map(|(.., keys)| *keys);
        keys.map(|&(modifiers, key)| KeyboardShortcut::new(modifiers, key))
    }

    /// Its shortcuts as text, the usual one first.
    pub fn key_names(self) -> impl Iterator<Item = String> {
        self.keys().map(|keys| {
            keys.format(&ModifierNames::NAMES, false)
                .replace("Comma", ",")
        })
    }

    pub fn hint(self) -> String {
        self.key_names().next().unwrap_or_default()
    }
}
