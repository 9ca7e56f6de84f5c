//! Keys and input methods for egui.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use egui::output::IMEOutput;
use egui::{Event, ImeEvent, Key, KeyboardShortcut};
use gtk::gdk;
use gtk::glib::{self, Propagation};
use gtk::prelude::*;

use super::input::{Input, Item, Pressed, to_modifiers};

/// Keys that the window takes for itself.
pub struct Shortcut {
    pub keys: KeyboardShortcut,
    /// A page never sees them. It sees any others first, and may use them.
    pub reserved: bool,
    /// What is typed next is meant for the chrome.
    pub takes_keyboard: bool,
}

pub fn connect_shortcuts(
    window: &gtk::ApplicationWindow,
    area: gtk::GLArea,
    input: Rc<Input>,
    shortcuts: Vec<Shortcut>,
) {
    window.connect_key_press_event(return_unused_keys());
    window.connect_key_press_event(move |window, event| {
        let (key, mut modifiers) = (to_key(event), to_modifiers(event.state()));
        // Some layouts need Shift for these.
        modifiers.shift &= !matches!(key, Some(Key::Plus | Key::Equals));
        let matches = |shortcut: &&Shortcut| {
            Some(shortcut.keys.logical_key) == key
                && modifiers.matches_exact(shortcut.keys.modifiers)
        };
        let Some(shortcut) = shortcuts.iter().find(matches) else {
            return Propagation::Proceed;
        };
        // WebKit sends a key here a second time if the page did not use it.
        if shortcut.reserved || area.is_focus() || !window.propagate_key_event(event) {
            let (keys, in_page) = (shortcut.keys, !area.is_focus());
            if shortcut.takes_keyboard {
                area.grab_focus();
            }
            input.push_item(Item::Shortcut(Pressed { keys, in_page }));
        }
        Propagation::Stop
    });
}

/// WebKit sends a key that the page did not use through the window again, and swallows the next key
/// that reaches it, expecting that one. If the focus has moved meanwhile, it would be a real one.
fn return_unused_keys() -> impl Fn(&gtk::ApplicationWindow, &gdk::EventKey) -> Propagation {
    const REMEMBERED: usize = 64;
    let sent = RefCell::new(VecDeque::<(_, glib::WeakRef<gtk::Widget>)>::new());
    move |window, event| {
        let press = (event.time(), event.hardware_keycode());
        let earlier = sent
            .borrow()
            .iter()
            .find(|it| it.0 == press)
            .and_then(|it| it.1.upgrade());
        match (earlier, window.focused_widget()) {
            (Some(view), focused) if focused.as_ref() != Some(&view) => {
                view.event(event);
                return Propagation::Stop;
            }
            // The on-screen keyboard's presses have no time to tell them apart by.
            (None, Some(focused)) if event.time() != gdk::ffi::GDK_CURRENT_TIME as u32 => {
                sent.borrow_mut().truncate(REMEMBERED);
                sent.borrow_mut().push_front((press, focused.downgrade()));
            }
            _ => {}
        }
        Propagation::Proceed
    }
}

pub struct Keyboard {
    input: Rc<Input>,
    method: gtk::IMMulticontext,
    /// A text field has the focus, so keys go to the input method first.
    editing: Cell<bool>,
    composing: Cell<bool>,
}

impl Keyboard {
    /// `area` must be realised.
    pub fn connect(area: &gtk::GLArea, input: Rc<Input>) -> Rc<Self> {
        let method = gtk::IMMulticontext::new();
        method.set_client_window(area.window().as_ref());
        let keyboard = Rc::new(Self {
            input,
            method,
            editing: Cell::new(false),
            composing: Cell::new(false),
        });
        keyboard.method.connect_commit(glib::clone!(
            #[weak]
            keyboard,
            move |_, text| keyboard.commit(text)
        ));
        keyboard.method.connect_preedit_changed(glib::clone!(
            #[weak]
            keyboard,
            move |_| keyboard.preedit()
        ));
        let weak = Rc::downgrade(&keyboard);
        // Every key stops here, or GTK would move its own focus on Tab and the arrows.
        let on_key = move |_: &gtk::GLArea, event: &gdk::EventKey| {
            if let Some(keyboard) = weak.upgrade() {
                keyboard.key(event);
            }
            Propagation::Stop
        };
        area.connect_key_press_event(on_key.clone());
        area.connect_key_release_event(on_key);
        keyboard
    }

    /// Tells the input method whether and where text is being edited.
    pub fn follow(&self, field: Option<IMEOutput>) {
        let was_editing = self.editing.replace(field.is_some());
        let Some(field) = field else {
            if was_editing {
                self.method.reset();
                self.method.focus_out();
            }
            return;
        };
        if !was_editing {
            self.method.focus_in();
        }
        if field.should_interrupt_composition {
            self.method.reset();
        }
        let secret = field.purpose == egui::IMEPurpose::Password;
        self.method.set_input_purpose(if secret {
            gtk::InputPurpose::Password
        } else {
            gtk::InputPurpose::FreeForm
        });
        self.method
            .set_cursor_location(&super::output::to_rectangle(field.cursor_rect));
    }

    fn commit(&self, text: &str) {
        self.input.push(if self.composing.take() {
            Event::Ime(ImeEvent::Commit(text.into()))
        } else {
            Event::Text(text.into())
        });
    }

    fn preedit(&self) {
        let (text, _, cursor) = self.method.preedit_string();
        if self.composing.replace(!text.is_empty()) || !text.is_empty() {
            let cursor = cursor as usize;
            self.input.push(Event::Ime(ImeEvent::Preedit {
                text: text.into(),
                active_range_chars: Some(cursor..cursor),
            }));
        }
    }

    fn key(&self, event: &gdk::EventKey) {
        let pressed = event.event_type() == gdk::EventType::KeyPress;
        let modifiers = self.input.modifiers(event.state());
        if self.editing.get() && self.method.filter_keypress(event) {
            return;
        }
        let key = to_key(event);
        match (key, modifiers.ctrl, modifiers.shift) {
            (Some(Key::C | Key::Insert), true, false) if pressed => self.input.push(Event::Copy),
            (Some(Key::X), true, false) if pressed => self.input.push(Event::Cut),
            (Some(Key::V), true, _) | (Some(Key::Insert), false, true) if pressed => {
                self.input.paste(&gdk::SELECTION_CLIPBOARD, Event::Paste);
            }
            (Some(key), ..) => self.input.push(Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers,
            }),
            (None, ..) => {}
        }
        // Keys typed just as a field takes the focus come before the input method is on.
        let character = event
            .keyval()
            .to_unicode()
            .filter(|character| !character.is_control());
        if let Some(character) = character.filter(|_| pressed && !modifiers.ctrl && !modifiers.alt)
        {
            self.input.push(Event::Text(character.into()));
        }
    }
}

/// On a layout without Latin letters, a key is the one that has its place in another layout.
pub(super) fn to_key(event: &gdk::EventKey) -> Option<Key> {
    named(event.keyval()).or_else(|| {
        let keymap = gdk::Keymap::for_display(&event.window()?.display())?;
        let entries = keymap.entries_for_keycode(event.hardware_keycode().into());
        entries
            .into_iter()
            .filter(|(place, _)| place.level() == 0)
            .find_map(|(_, value)| named(value.into()))
    })
}

fn named(value: gdk::keys::Key) -> Option<Key> {
    let name = value.name()?;
    match name.strip_prefix("KP_").unwrap_or(&name) {
        "ISO_Left_Tab" => Some(Key::Tab),
        "BackSpace" => Some(Key::Backspace),
        "Page_Up" => Some(Key::PageUp),
        "Page_Down" => Some(Key::PageDown),
        name => Key::from_name(name).or_else(|| Key::from_name(&value.to_unicode()?.to_string())),
    }
}
