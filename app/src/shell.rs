//! The main thread: one event loop that owns the tabs and the windows, and never blocks.

use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Instant;

use agent::browser::Browser;
use agent::store::Store;
use agent::{Agent, Approver, Limits, ModelChoice, Road};
use anyhow::Result;
use engine_glue::{Engine, Environment};
use tao::event::{Event, WindowEvent};
use tao::event_loop::{ControlFlow, EventLoop, EventLoopProxy, EventLoopWindowTarget};
use tao::platform::run_return::EventLoopExtRunReturn;
use tokio::runtime::Runtime;
use tokio::sync::mpsc::{self, UnboundedReceiver};
use tokio::sync::oneshot;
use url::Url;
use webmcp::TabId;

use crate::kiosk::{self, Kiosk};
use crate::platform::{self, Instance, Offscreen};
use crate::profile::Profile;
use crate::sites;
use crate::tabs::{Errand, Remote, Tabs};
use crate::window::Windows;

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
    surface: Surface,
    browser: Browser,
    remote: Remote,
    errands: UnboundedReceiver<Errand>,
    /// The URLs of each later launch, and the way to say that they were opened.
    launches: Option<UnboundedReceiver<(Vec<Url>, oneshot::Sender<()>)>>,
    alarm: Arc<Alarm>,
    services: Services,
    event_loop: EventLoop<()>,
    _environment: Environment,
}

/// What every window needs.
pub struct Services {
    pub options: Options,
    pub engine_options: engine_glue::Options,
    /// Wakes the event loop.
    pub waker: Waker,
    pub runtime: Runtime,
}

enum Surface {
    Windows(Box<Windows>),
    Kiosk(Box<kiosk::Window>),
    Offscreen {
        tabs: Box<Tabs>,
        _window: Box<Offscreen>,
    },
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
        Self::around(options, Surface::new)
    }

    /// The same, with a kiosk in place of the browser's windows.
    pub fn start_kiosk(options: Options, kiosk: Kiosk) -> Result<Self> {
        Self::around(options, |services, event_loop| {
            Ok(Surface::Kiosk(Box::new(kiosk::Window::new(
                kiosk, services, event_loop,
            )?)))
        })
    }

    fn around(
        options: Options,
        surface: impl FnOnce(&Services, &EventLoopWindowTarget<()>) -> Result<Surface>,
    ) -> Result<Self> {
        let engine_options = engine_glue::Options {
            storage: options.profile.engine_storage(),
            sandbox: options.sandbox,
            headless: options.headless,
            webmcp: std::env::var_os("WRYBILL_WITHOUT_WEBMCP").is_none(),
            sites: sites::file,
            warden: None,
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
        let services = Services {
            options,
            engine_options,
            waker: alarm.clone().into(),
            runtime,
        };

        let mut surface = surface(&services, &event_loop)?;
        let (sender, errands) = mpsc::unbounded_channel();
        Ok(Self {
            browser: surface.tabs().expect("there is a first window").browser(),
            surface,
            remote: Remote(sender),
            errands,
            launches: None,
            alarm,
            services,
            event_loop,
            _environment: environment,
        })
    }

    pub fn open(&mut self, url: &Url) -> Result<TabId> {
        Ok(self
            .surface
            .tabs()
            .expect("there is a first window")
            .open(Some(url))?)
    }

    /// Makes this the user's browser: it restores and keeps their tabs, and serves later launches.
    pub fn resume(&mut self, urls: &[Url], instance: &Instance) -> Result<()> {
        let (sender, launches) = mpsc::unbounded_channel();
        self.launches = Some(launches);
        instance.listen(move |urls| {
            let (opened, done) = oneshot::channel();
            sender.send((urls, opened)).is_ok() && done.blocking_recv().is_ok()
        })?;
        match &mut self.surface {
            Surface::Windows(windows) => windows.resume(urls, &self.services, &self.event_loop),
            Surface::Kiosk(_) | Surface::Offscreen { .. } => Ok(()),
        }
    }

    /// The first window's tabs, or the headless ones.
    pub fn browser(&self) -> Browser {
        self.browser.clone()
    }

    pub fn remote(&self) -> Remote {
        self.remote.clone()
    }

    /// The road whose questions become cards in the first window, if there is one.
    pub fn road(&mut self) -> Option<Road> {
        match &mut self.surface {
            Surface::Windows(windows) => Some(windows.first()?.agent.road().clone()),
            Surface::Kiosk(_) | Surface::Offscreen { .. } => None,
        }
    }

    /// An agent for a job that has no window.
    pub fn agent(&self) -> (Agent, UnboundedReceiver<agent::Event>) {
        self.services
            .agent(self.browser(), self.services.options.profile.store())
    }

    /// Runs the browser until `job` is done.
    pub fn run<T: Send + 'static>(
        mut self,
        job: impl Future<Output = T> + Send + 'static,
    ) -> Result<T, Interruption> {
        let Self {
            surface,
            errands,
            launches,
            alarm,
            services,
            event_loop,
            ..
        } = &mut self;
        let mut job = services.runtime.spawn(async {
            tokio::select! {
                result = job => Ok(result),
                signal = platform::stop_signal() => Err(Interruption::Signal(signal)),
            }
        });
        let mut result = None;
        event_loop.run_return(|event, event_loop, flow| {
            match (event, &mut *surface) {
                _ if result.is_some() => return,
                (
                    Event::WindowEvent {
                        event: WindowEvent::CloseRequested,
                        window_id,
                        ..
                    },
                    Surface::Windows(windows),
                ) => windows.close(window_id),
                (Event::UserEvent(()), _) => alarm.rung.store(false, Ordering::SeqCst),
                (Event::NewEvents(_), _) => {}
                _ => return,
            }
            let context = &mut Context::from_waker(&services.waker);
            while let Poll::Ready(Some(errand)) = errands.poll_recv(context) {
                if let Some(tabs) = surface.tabs() {
                    errand(tabs);
                }
            }
            while let (Some(launches), Surface::Windows(windows)) = (&mut *launches, &mut *surface)
                && let Poll::Ready(Some((urls, opened))) = launches.poll_recv(context)
            {
                windows.launched(urls, services, event_loop);
                let _ = opened.send(());
            }
            let due = surface.update(services, event_loop, context);
            result = match Pin::new(&mut job).poll(context) {
                Poll::Ready(done) => {
                    Some(done.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic())))
                }
                Poll::Pending => surface
                    .tabs()
                    .is_none()
                    .then_some(Err(Interruption::WindowClosed)),
            };
            *flow = if result.is_some() {
                ControlFlow::Exit
            } else {
                due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil)
            };
        });
        result.unwrap_or(Err(Interruption::WindowClosed))
    }
}

impl Surface {
    fn new(services: &Services, event_loop: &EventLoopWindowTarget<()>) -> Result<Self> {
        if !services.options.headless {
            return Ok(Self::Windows(Box::new(Windows::new(services, event_loop)?)));
        }
        let (window, options) = (Offscreen::new(event_loop)?, services.engine_options.clone());
        let tabs = Tabs::new(
            Engine::new(&options),
            options,
            window.stage(),
            services.waker.clone(),
        );
        Ok(Self::Offscreen {
            tabs: Box::new(tabs),
            _window: Box::new(window),
        })
    }

    /// `None` once every window has closed.
    fn tabs(&mut self) -> Option<&mut Tabs> {
        match self {
            Self::Windows(windows) => Some(&mut windows.first()?.tabs),
            Self::Kiosk(window) => window.tabs(),
            Self::Offscreen { tabs, .. } => Some(tabs),
        }
    }

    /// Gives when it is next due.
    fn update(
        &mut self,
        services: &Services,
        event_loop: &EventLoopWindowTarget<()>,
        context: &mut Context,
    ) -> Option<Instant> {
        match self {
            Self::Windows(windows) => windows.update(services, event_loop, context),
            Self::Kiosk(window) => window.update(context),
            Self::Offscreen { tabs, .. } => {
                // With nobody to ask, the pages' requests are dropped, which refuses them.
                tabs.update(context);
                tabs.deadline()
            }
        }
    }
}

impl Services {
    pub fn agent(
        &self,
        browser: Browser,
        store: Arc<dyn Store>,
    ) -> (Agent, UnboundedReceiver<agent::Event>) {
        let Options {
            approver,
            model,
            limits,
            ..
        } = &self.options;
        let environment = agent::Environment::of_process();
        let options = agent::Options {
            browser,
            store,
            approver: *approver,
            model: model.clone(),
            environment,
            limits: *limits,
        };
        Agent::start(self.runtime.handle(), options)
    }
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
