//! GTK's input as a queue of egui events.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use std::task::Waker;

use egui::{
    Event, Key, KeyboardShortcut, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton, Pos2,
    TouchPhase, vec2,
};
use gtk::gdk::{self, EventMask, ModifierType};
use gtk::glib::{self, Propagation};
use gtk::prelude::*;

/// Points scrolled by one notch of a wheel.
const NOTCH: f32 = 53.0;

pub enum Item {
    Event(Event),
    Shortcut(Pressed),
}

#[derive(Clone, Copy)]
pub struct Pressed {
    pub keys: KeyboardShortcut,
    /// The page had the keyboard.
    pub in_page: bool,
}

pub struct Input {
    /// `None` holds the place of a paste whose text has not come yet.
    queue: RefCell<VecDeque<Rc<RefCell<Option<Item>>>>>,
    modifiers: Cell<Modifiers>,
    waker: Waker,
}

impl Input {
    pub fn new(waker: Waker) -> Rc<Self> {
        Rc::new(Self {
            queue: RefCell::default(),
            modifiers: Cell::default(),
            waker,
        })
    }

    pub fn push(&self, event: Event) {
        self.push_item(Item::Event(event));
    }

    pub fn push_item(&self, item: Item) {
        self.queue
            .borrow_mut()
            .push_back(Rc::new(RefCell::new(Some(item))));
        self.waker.wake_by_ref();
    }

    /// Queues an event with a clipboard's text, ahead of whatever is typed while that is fetched.
    pub fn paste(&self, selection: &gdk::Atom, event: impl FnOnce(String) -> Event + 'static) {
        let (place, waker) = (Rc::new(RefCell::new(None)), self.waker.clone());
        self.queue.borrow_mut().push_back(place.clone());
        gtk::Clipboard::get(selection).request_text(move |_, text| {
            place.replace(Some(Item::Event(event(
                text.unwrap_or_default().replace("\r\n", "\n"),
            ))));
            waker.wake();
        });
    }

    pub fn has_events(&self) -> bool {
        self.queue
            .borrow()
            .front()
            .is_some_and(|event| event.borrow().is_some())
    }

    /// The next item, if it is a shortcut.
    pub fn take_shortcut(&self) -> Option<Pressed> {
        self.take_if(|item| match item {
            Item::Shortcut(pressed) => Some(*pressed),
            Item::Event(_) => None,
        })
    }

    /// The events for one frame. One that can move the focus has a frame to itself, so that however
    /// slow frames are, each key goes where the user expects.
    pub fn take_events(&self) -> Vec<Event> {
        let mut events: Vec<Event> = Vec::new();
        while !events.last().is_some_and(moves_focus)
            && let Some(event) = self.take_if(|item| match item {
                Item::Event(event) if !moves_focus(event) || !events.iter().any(is_typing) => {
                    Some(event.clone())
                }
                _ => None,
            })
        {
            events.push(event);
        }
        events
    }

    fn take_if<T>(&self, wanted: impl Fn(&Item) -> Option<T>) -> Option<T> {
        let mut queue = self.queue.borrow_mut();
        let taken = wanted(queue.front()?.borrow().as_ref()?)?;
        queue.pop_front();
        Some(taken)
    }

    /// Notes the modifiers that came with an event, and gives them.
    pub fn modifiers(&self, state: ModifierType) -> Modifiers {
        let modifiers = to_modifiers(state);
        if self.modifiers.replace(modifiers) != modifiers {
            self.push(Event::ModifiersChanged(modifiers));
        }
        modifiers
    }

    pub fn connect_pointer(self: &Rc<Self>, area: &gtk::GLArea) {
        area.add_events(
            EventMask::POINTER_MOTION_MASK
                | EventMask::BUTTON_PRESS_MASK
                | EventMask::BUTTON_RELEASE_MASK
                | EventMask::LEAVE_NOTIFY_MASK
                | EventMask::SMOOTH_SCROLL_MASK,
        );
        area.connect_event(glib::clone!(
            #[strong(rename_to = input)]
            self,
            move |area, event| input.pointer(area, event)
        ));
    }

    fn pointer(&self, area: &gtk::GLArea, event: &gdk::Event) -> Propagation {
        let (x, y) = event.coords().unwrap_or_default();
        let pos = Pos2::new(x as f32, y as f32);
        let modifiers = || self.modifiers(event.state().unwrap_or(ModifierType::empty()));
        match event.event_type() {
            gdk::EventType::MotionNotify => self.push(Event::PointerMoved(pos)),
            // A drag goes on outside the area.
            gdk::EventType::LeaveNotify
                if !event
                    .state()
                    .is_some_and(|state| state.contains(ModifierType::BUTTON1_MASK)) =>
            {
                self.push(Event::PointerGone);
            }
            kind @ (gdk::EventType::ButtonPress | gdk::EventType::ButtonRelease) => {
                let pressed = kind == gdk::EventType::ButtonPress;
                let Some(button) = event.button().and_then(to_button) else {
                    return Propagation::Proceed;
                };
                if pressed {
                    area.grab_focus();
                }
                self.push(Event::PointerMoved(pos));
                self.push(Event::PointerButton {
                    pos,
                    button,
                    pressed,
                    modifiers: modifiers(),
                });
                if pressed && button == PointerButton::Middle {
                    self.paste(&gdk::SELECTION_PRIMARY, move |text| {
                        Event::MiddleClickPaste { pos, text }
                    });
                }
            }
            gdk::EventType::Scroll => self.push(Event::MouseWheel {
                unit: MouseWheelUnit::Point,
                delta: -NOTCH * scrolled(event),
                phase: TouchPhase::Move,
                source: match event.source_device().map(|device| device.source()) {
                    Some(gdk::InputSource::Touchpad) => MouseWheelSource::Trackpad,
                    _ => MouseWheelSource::Wheel,
                },
                modifiers: modifiers(),
            }),
            _ => return Propagation::Proceed,
        }
        Propagation::Stop
    }
}

fn moves_focus(event: &Event) -> bool {
    match event {
        Event::Key { key, pressed, .. } => {
            *pressed
                && matches!(
                    key,
                    Key::Tab | Key::Enter | Key::Escape | Key::ArrowUp | Key::ArrowDown
                )
        }
        _ => matches!(event, Event::PointerButton { .. }),
    }
}

fn is_typing(event: &Event) -> bool {
    matches!(
        event,
        Event::Key { .. } | Event::Text(_) | Event::Paste(_) | Event::Ime(_)
    )
}

fn scrolled(event: &gdk::Event) -> egui::Vec2 {
    let (x, y) = match event.scroll_direction() {
        Some(gdk::ScrollDirection::Up) => (0.0, -1.0),
        Some(gdk::ScrollDirection::Down) => (0.0, 1.0),
        Some(gdk::ScrollDirection::Left) => (-1.0, 0.0),
        Some(gdk::ScrollDirection::Right) => (1.0, 0.0),
        _ => event.scroll_deltas().unwrap_or_default(),
    };
    vec2(x as f32, y as f32)
}

fn to_button(number: u32) -> Option<PointerButton> {
    Some(match number {
        1 => PointerButton::Primary,
        2 => PointerButton::Middle,
        3 => PointerButton::Secondary,
        8 => PointerButton::Extra1,
        9 => PointerButton::Extra2,
        _ => return None,
    })
}

pub fn to_modifiers(state: ModifierType) -> Modifiers {
    let ctrl = state.contains(ModifierType::CONTROL_MASK);
    Modifiers {
        alt: state.contains(ModifierType::MOD1_MASK),
        shift: state.contains(ModifierType::SHIFT_MASK),
        ctrl,
        command: ctrl,
        mac_cmd: false,
    }
}
