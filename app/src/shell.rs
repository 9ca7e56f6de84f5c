//! The main thread: one event loop that owns the tabs and the window, and never blocks.

use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};

use agent::browser::{Browser, Request};
use agent::{Agent, Approver, Limits, ModelChoice};
use anyhow::Result;
use engine_glue::Environment;
use tao::event::{Event, WindowEvent};
use tao::event_loop::{ControlFlow, EventLoop, EventLoopProxy};
use tao::platform::run_return::EventLoopExtRunReturn;
use tokio::runtime::Runtime;
use tokio::sync::mpsc::{self, UnboundedReceiver};
use url::Url;
use webmcp::TabId;

use crate::platform::{self, Host, Offscreen};
use crate::profile::Profile;
use crate::sites;
use crate::tabs::{Errand, Remote, Tabs};
use crate::window::{self, Window};

pub struct Options {
    pub profile: Profile,
    pub headless: bool,
    pub sandbox: bool,
    pub approver: Approver,
    pub model: Option<ModelChoice>,
    pub limits: Limits,
}

/// Fields drop in order, and the display must go last.
pub struct Shell {
    tabs: Tabs,
    surface: Surface,
    requests: UnboundedReceiver<Request>,
    browser: Browser,
    errands: UnboundedReceiver<Errand>,
    remote: Remote,
    alarm: Arc<Alarm>,
    options: Options,
    runtime: Runtime,
    event_loop: EventLoop<()>,
    _environment: Environment,
}

enum Surface {
    Window(Box<Window>),
    Offscreen { _window: Offscreen },
}

/// Why the shell stopped before its job was done.
pub enum Interruption {
    WindowClosed,
    /// With the signal's number.
    Signal(u8),
}

impl Shell {
    /// Call this before any other thread starts.
    pub fn start(options: Options) -> Result<Self> {
        let engine_options = engine_glue::Options {
            storage: options.profile.engine_storage(),
            sandbox: options.sandbox,
            headless: options.headless,
            webmcp: std::env::var_os("WRYBILL_WITHOUT_WEBMCP").is_none(),
            sites: sites::file,
        };
        if options.headless {
            platform::silence_engine()?;
        }
        let environment = Environment::prepare(&engine_options)?;
        let event_loop = EventLoop::new();
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(2)
            .enable_all()
            .build()?;
        let alarm = Arc::new(Alarm {
            proxy: event_loop.create_proxy(),
            rung: AtomicBool::new(false),
        });
        let (sender, requests) = mpsc::unbounded_channel();
        let browser = Browser::new(sender);
        let (sender, errands) = mpsc::unbounded_channel();
        let remote = Remote(sender);

        let (stage, surface) = if options.headless {
            let window = Offscreen::new(&event_loop)?;
            (window.stage(), Surface::Offscreen { _window: window })
        } else {
            let host = Host::new(&event_loop, alarm.clone().into(), window::shortcuts())?;
            let (agent, events) = start_agent(&runtime, &browser, &options);
            (
                host.stage(),
                Surface::Window(Box::new(Window::new(host, agent, events))),
            )
        };
        let tabs = Tabs::new(engine_options, stage, alarm.clone().into());
        Ok(Self {
            tabs,
            surface,
            requests,
            browser,
            errands,
            remote,
            alarm,
            options,
            runtime,
            event_loop,
            _environment: environment,
        })
    }

    pub fn open(&mut self, url: &Url) -> Result<TabId> {
        Ok(self.tabs.open(Some(url))?)
    }

    pub fn browser(&self) -> Browser {
        self.browser.clone()
    }

    pub fn remote(&self) -> Remote {
        self.remote.clone()
    }

    /// An agent for a job that has no window.
    pub fn agent(&self) -> (Agent, UnboundedReceiver<agent::Event>) {
        start_agent(&self.runtime, &self.browser, &self.options)
    }

    /// Runs the browser until `job` is done.
    pub fn run<T: Send + 'static>(
        mut self,
        job: impl Future<Output = T> + Send + 'static,
    ) -> Result<T, Interruption> {
        let mut job = self.runtime.spawn(async {
            tokio::select! {
                result = job => Ok(result),
                signal = platform::stop_signal() => Err(Interruption::Signal(signal)),
            }
        });
        let waker = Waker::from(self.alarm.clone());
        let mut result = Err(Interruption::WindowClosed);
        let Self {
            tabs,
            surface,
            requests,
            errands,
            alarm,
            event_loop,
            ..
        } = &mut self;
        event_loop.run_return(|event, _, flow| {
            match event {
                Event::WindowEvent {
                    event: WindowEvent::CloseRequested,
                    ..
                } => return *flow = ControlFlow::Exit,
                Event::UserEvent(()) => alarm.rung.store(false, Ordering::SeqCst),
                Event::NewEvents(_) => {}
                _ => return,
            }
            let context = &mut Context::from_waker(&waker);
            while let Poll::Ready(Some(request)) = requests.poll_recv(context) {
                tabs.answer(request);
            }
            while let Poll::Ready(Some(errand)) = errands.poll_recv(context) {
                errand(tabs);
            }
            let news = tabs.update();
            let repaint = match surface {
                Surface::Window(window) => window.update(tabs, news, context),
                Surface::Offscreen { .. } => None,
            };
            *flow = match repaint.into_iter().chain(tabs.deadline()).min() {
                _ if tabs.is_empty() && matches!(surface, Surface::Window(_)) => ControlFlow::Exit,
                Some(deadline) => ControlFlow::WaitUntil(deadline),
                None => ControlFlow::Wait,
            };
            if matches!(result, Err(Interruption::WindowClosed))
                && let Poll::Ready(done) = Pin::new(&mut job).poll(context)
            {
                result = done.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()));
                *flow = ControlFlow::Exit;
            }
        });
        result
    }
}

fn start_agent(
    runtime: &Runtime,
    browser: &Browser,
    options: &Options,
) -> (Agent, UnboundedReceiver<agent::Event>) {
    let options = agent::Options {
        browser: browser.clone(),
        store: options.profile.store(),
        approver: options.approver,
        model: options.model.clone(),
        environment: agent::Environment::of_process(),
        limits: options.limits,
    };
    Agent::start(runtime.handle(), options)
}

/// Wakes the event loop, from any thread.
struct Alarm {
    proxy: EventLoopProxy<()>,
    rung: AtomicBool,
}

impl Wake for Alarm {
    fn wake(self: Arc<Self>) {
        if !self.rung.swap(true, Ordering::SeqCst) {
            // It fails only once the loop has ended.
            let _ = self.proxy.send_event(());
        }
    }
}
