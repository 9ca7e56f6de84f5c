//! tao's event loop, with the shell's work as a source of its own in it.
//!
//! A user event would do, but tao goes round GTK's loop four times for each, which costs a call
//! more than the rest of the main thread's work. It also stops while a dialog runs a loop of its own.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow::{self, Break, Continue};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::task::{Wake, Waker};
use std::time::{Duration, Instant};

use gtk::glib::{self, Priority, Source};
use gtk::prelude::*;
use tao::event::{Event, WindowEvent};
use tao::event_loop::{self, EventLoop, EventLoopWindowTarget};
use tao::platform::run_return::EventLoopExtRunReturn;
use tao::window::WindowId;

/// `GDK_PRIORITY_REDRAW`
const PAINTING: i32 = 120;

thread_local! {
    static IS_STEPPING: Cell<bool> = const { Cell::new(false) };
    static STEP: Cell<Option<Box<dyn FnMut()>>> = const { Cell::new(None) };
}

pub struct MainLoop {
    events: EventLoop<()>,
    waker: Waker,
}

impl MainLoop {
    pub fn new() -> Self {
        Self {
            events: EventLoop::new(),
            waker: Arc::new(Alarm::default()).into(),
        }
    }

    pub fn target(&self) -> &EventLoopWindowTarget<()> {
        &self.events
    }

    /// Asks for a step, from any thread.
    pub fn waker(&self) -> Waker {
        self.waker.clone()
    }

    /// Takes a step whenever one is asked for or due, until one breaks. Each gets the windows that
    /// the user has asked to close, and gives when the next is due.
    pub fn run<T: 'static>(
        &mut self,
        mut step: impl FnMut(
            &EventLoopWindowTarget<()>,
            Vec<WindowId>,
        ) -> ControlFlow<T, Option<Instant>>
        + 'static,
    ) -> Option<T> {
        let (closing, result) = (Rc::new(RefCell::new(Vec::new())), Rc::new(Cell::new(None)));
        let (target, proxy) = (self.target().clone(), self.events.create_proxy());
        let (to_close, outcome) = (closing.clone(), result.clone());
        let mut timer = Some(Timer::new(self.waker()));
        STEP.set(Some(Box::new(move || {
            let Some(running) = &mut timer else { return };
            match step(&target, to_close.take()) {
                Continue(due) => running.set(due),
                Break(value) => {
                    timer = None;
                    outcome.set(Some(value));
                    // The loop is running, so this cannot fail.
                    let _ = proxy.send_event(());
                    // A dialog's own loop would keep tao's from ending.
                    let windows = gtk::Window::list_toplevels().into_iter();
                    windows
                        .filter(|it| it.is::<gtk::Dialog>())
                        .for_each(|it| it.hide());
                }
            }
        })));
        self.waker.wake_by_ref();
        self.events.run_return(|event, _, flow| match event {
            Event::NewEvents(_) => *flow = event_loop::ControlFlow::Wait,
            Event::UserEvent(()) => *flow = event_loop::ControlFlow::Exit,
            Event::WindowEvent {
                event: WindowEvent::CloseRequested,
                window_id,
                ..
            } => {
                closing.borrow_mut().push(window_id);
                self.waker.wake_by_ref();
            }
            _ => {}
        });
        STEP.take();
        result.take()
    }
}

#[derive(Default)]
struct Alarm {
    rung: AtomicBool,
}

impl Wake for Alarm {
    fn wake(self: Arc<Self>) {
        if self.rung.swap(true, SeqCst) {
            return;
        }
        // A step that asks for another takes turns with GTK's painting, or it could starve that.
        let priority = if IS_STEPPING.get() {
            PAINTING.into()
        } else {
            Priority::DEFAULT
        };
        glib::idle_add_full(priority, move || {
            self.rung.store(false, SeqCst);
            if let Some(mut step) = STEP.take() {
                IS_STEPPING.set(true);
                step();
                IS_STEPPING.set(false);
                STEP.set(Some(step));
            }
            glib::ControlFlow::Break
        });
    }
}

struct Timer {
    waker: Waker,
    source: Option<Source>,
}

impl Timer {
    fn new(waker: Waker) -> Self {
        Self {
            waker,
            source: None,
        }
    }

    fn set(&mut self, due: Option<Instant>) {
        self.source.take().inspect(Source::destroy);
        self.source = due.map(|due| {
            // GLib counts whole milliseconds, and the step must not come early.
            let wait = due.saturating_duration_since(Instant::now());
            let wait = Duration::from_millis(wait.as_nanos().div_ceil(1_000_000) as u64);
            let waker = self.waker.clone();
            let source = glib::timeout_source_new(wait, None, Priority::DEFAULT, move || {
                waker.wake_by_ref();
                glib::ControlFlow::Break
            });
            source.attach(None);
            source
        });
    }
}
