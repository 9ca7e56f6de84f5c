//! The main thread: one event loop that owns the tabs and the windows, and never blocks.

use std::ops::ControlFlow::{Break, Continue};
use std::panic::resume_unwind;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::Instant;

use agent::browser::Browser;
use agent::store::Store;
use agent::{Agent, Approver, Limits, ModelChoice, Road};
use anyhow::Result;
use engine_glue::{Engine, Environment};
use tao::event_loop::EventLoopWindowTarget;
use tao::window::WindowId;
use tokio::runtime::{Builder, Runtime};
use tokio::sync::mpsc::{self, UnboundedReceiver};
use tokio::sync::oneshot;
use url::Url;
use webmcp::TabId;

use crate::kiosk::{self, Kiosk};
use crate::platform::{self, Instance, MainLoop, Offscreen};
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
    core: Core,
    browser: Browser,
    remote: Remote,
    main_loop: MainLoop,
    _environment: Environment,
}

/// What each step of the loop works on.
struct Core {
    surface: Surface,
    errands: UnboundedReceiver<Errand>,
    /// The URLs of each later launch, and the way to say that they were opened.
    launches: Option<UnboundedReceiver<(Vec<Url>, oneshot::Sender<()>)>>,
    services: Services,
}

/// What every window needs.
pub struct Services {
    pub options: Options,
    pub engine_options: engine_glue::Options,
    /// Wakes the event loop.
    pub waker: Waker,
    pub runtime: Runtime,
    /// One for all windows, as it may hold keys.
    environment: agent::Environment,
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
        let main_loop = MainLoop::new();
        let runtime = Builder::new_multi_thread()
            // A second worker keeps a window's agent going beside other work, and slows each call.
            .worker_threads(if options.headless { 1 } else { 2 })
            .enable_all()
            .build()?;
        let services = Services {
            options,
            engine_options,
            waker: main_loop.waker(),
            runtime,
            environment: agent::Environment::of_process(),
        };

        let mut surface = surface(&services, main_loop.target())?;
        let (sender, errands) = mpsc::unbounded_channel();
        Ok(Self {
            browser: surface.tabs().expect("there is a first window").browser(),
            core: Core {
                surface,
                errands,
                launches: None,
                services,
            },
            remote: Remote(sender),
            main_loop,
            _environment: environment,
        })
    }

    pub fn open(&mut self, url: &Url) -> Result<TabId> {
        Ok(self
            .core
            .surface
            .tabs()
            .expect("there is a first window")
            .open(Some(url))?)
    }

    /// Makes this the user's browser: it restores and keeps their tabs, and serves later launches.
    pub fn resume(&mut self, urls: &[Url], instance: &Instance) -> Result<()> {
        let (sender, launches) = mpsc::unbounded_channel();
        self.core.launches = Some(launches);
        instance.listen(move |urls| {
            let (opened, done) = oneshot::channel();
            sender.send((urls, opened)).is_ok() && done.blocking_recv().is_ok()
        })?;
        match &mut self.core.surface {
            Surface::Windows(windows) => {
                windows.resume(urls, &self.core.services, self.main_loop.target())
            }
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
        match &mut self.core.surface {
            Surface::Windows(windows) => Some(windows.first()?.agent.road().clone()),
            Surface::Kiosk(_) | Surface::Offscreen { .. } => None,
        }
    }

    /// An agent for a job that has no window.
    pub fn agent(&self) -> (Agent, UnboundedReceiver<agent::Event>) {
        let services = &self.core.services;
        services.agent(self.browser(), services.options.profile.store())
    }

    /// Runs the browser until `job` is done.
    pub fn run<T: Send + 'static>(
        mut self,
        job: impl Future<Output = T> + Send + 'static,
    ) -> Result<T, Interruption> {
        let (mut core, waker) = (self.core, self.main_loop.waker());
        let mut job = core.services.runtime.spawn(async {
            tokio::select! {
                result = job => Ok(result),
                signal = platform::stop_signal() => Err(Interruption::Signal(signal)),
            }
        });
        let result = self.main_loop.run(move |event_loop, closing| {
            let context = &mut Context::from_waker(&waker);
            let due = core.step(event_loop, closing, context);
            match Pin::new(&mut job).poll(context) {
                Poll::Ready(done) => {
                    Break(done.unwrap_or_else(|it| resume_unwind(it.into_panic())))
                }
                Poll::Pending if core.surface.is_closed() => Break(Err(Interruption::WindowClosed)),
                Poll::Pending => Continue(due),
            }
        });
        result.unwrap_or(Err(Interruption::WindowClosed))
    }
}

impl Core {
    /// Gives when the next is due.
    fn step(
        &mut self,
        event_loop: &EventLoopWindowTarget<()>,
        closing: Vec<WindowId>,
        context: &mut Context,
    ) -> Option<Instant> {
        while let Poll::Ready(Some(errand)) = self.errands.poll_recv(context) {
            if let Some(tabs) = self.surface.tabs() {
                errand(tabs);
            }
        }
        if let Surface::Windows(windows) = &mut self.surface {
            closing.into_iter().for_each(|window| windows.close(window));
            while let Some(launches) = &mut self.launches
                && let Poll::Ready(Some((urls, opened))) = launches.poll_recv(context)
            {
                windows.launched(urls, &self.services, event_loop);
                let _ = opened.send(());
            }
        }
        self.surface.update(&self.services, event_loop, context)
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

    fn is_closed(&mut self) -> bool {
        match self {
            Self::Windows(windows) => windows.is_empty(),
            other => other.tabs().is_none(),
        }
    }

    /// Those that commands work on, which are never a private window's.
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
        let options = agent::Options {
            browser,
            store,
            approver: *approver,
            model: model.clone(),
            environment: self.environment.clone(),
            limits: *limits,
        };
        Agent::start(self.runtime.handle(), options)
    }
}
