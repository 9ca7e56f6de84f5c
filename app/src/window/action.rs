//! Everything that the chrome's buttons and the keyboard can ask for.

use egui::{Key, KeyboardShortcut, Modifiers};
use url::Url;
use webmcp::TabId;

use crate::platform::Shortcut;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    NewTab,
    CloseShownTab,
    CloseTab(TabId),
    ShowTab(TabId),
    NextTab,
    PreviousTab,
    Load(Url),
    Open(Url),
    Back,
    Forward,
    Reload,
    Stop,
    FocusAddress,
    FocusPage,
    SwitchFocus,
    ToggleSidebar,
    ShowTools,
    FocusChat,
}

const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

const KEYS: &[(Modifiers, Key, Action)] = &[
    (CTRL, Key::T, Action::NewTab),
    (CTRL, Key::W, Action::CloseShownTab),
    (CTRL, Key::Tab, Action::NextTab),
    (CTRL, Key::PageDown, Action::NextTab),
    (CTRL_SHIFT, Key::Tab, Action::PreviousTab),
    (CTRL, Key::PageUp, Action::PreviousTab),
    (Modifiers::ALT, Key::ArrowLeft, Action::Back),
    (Modifiers::ALT, Key::ArrowRight, Action::Forward),
    (CTRL, Key::R, Action::Reload),
    (Modifiers::NONE, Key::F5, Action::Reload),
    (CTRL, Key::L, Action::FocusAddress),
    (Modifiers::ALT, Key::D, Action::FocusAddress),
    (Modifiers::NONE, Key::F6, Action::SwitchFocus),
    (Modifiers::NONE, Key::F9, Action::ToggleSidebar),
    (CTRL_SHIFT, Key::E, Action::ShowTools),
    (CTRL, Key::E, Action::FocusChat),
];

pub fn shortcuts() -> Vec<Shortcut> {
    let shortcut = |(modifiers, key, action): &(Modifiers, Key, Action)| Shortcut {
        keys: KeyboardShortcut::new(*modifiers, *key),
        takes_keyboard: matches!(
            action,
            Action::NewTab | Action::FocusAddress | Action::ShowTools | Action::FocusChat
        ),
    };
    KEYS.iter().map(shortcut).collect()
}

impl Action {
    pub fn for_keys(keys: KeyboardShortcut) -> Option<Self> {
        let found = KEYS
            .iter()
            .find(|(modifiers, key, _)| KeyboardShortcut::new(*modifiers, *key) == keys);
        found.map(|(.., action)| action.clone())
    }

    /// Its first shortcut, for a tooltip.
    pub fn keys(&self, context: &egui::Context) -> String {
        let found = KEYS.iter().find(|(.., action)| action == self);
        found
            .map(|(modifiers, key, _)| {
                context.format_shortcut(&KeyboardShortcut::new(*modifiers, *key))
            })
            .unwrap_or_default()
    }
}
