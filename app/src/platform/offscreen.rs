//! The window that holds the pages on the private display. A page in no window counts as hidden.

use anyhow::Result;
use engine_glue::Stage;
use gtk::prelude::*;
use tao::dpi::LogicalSize;
use tao::event_loop::EventLoopWindowTarget;
use tao::platform::unix::{WindowBuilderExtUnix, WindowExtUnix};
use tao::window::{Window, WindowBuilder};

pub struct Offscreen {
    stage: Stage,
    _window: Window,
}

impl Offscreen {
    pub fn new(event_loop: &EventLoopWindowTarget<()>) -> Result<Self> {
        let builder = WindowBuilder::new().with_inner_size(LogicalSize::new(1280, 800));
        let window = builder.with_default_vbox(false).build(event_loop)?;
        let stage = Stage::builder().visible(true).build();
        window.gtk_window().add(&stage);
        Ok(Self {
            stage,
            _window: window,
        })
    }

    pub fn stage(&self) -> Stage {
        self.stage.clone()
    }
}
