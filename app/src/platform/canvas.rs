//! Paints egui's latest frame into a `GLArea`.

use std::cell::RefCell;
use std::ffi::c_void;
use std::rc::Rc;
use std::sync::Arc;
use std::task::Waker;

use anyhow::{Context, Result, bail};
use egui::{ClippedPrimitive, Color32, TexturesDelta};
use egui_glow::{Painter, glow};
use gtk::glib::Propagation;
use gtk::prelude::*;

pub struct Canvas {
    area: gtk::GLArea,
    state: Rc<RefCell<State>>,
}

struct State {
    painter: Painter,
    frame: Frame,
    textures: TexturesDelta,
    unpainted: bool,
}

#[derive(Default)]
pub struct Frame {
    pub primitives: Vec<ClippedPrimitive>,
    pub pixels_per_point: f32,
    pub background: Color32,
}

impl Canvas {
    /// `area` must be in a window. `waker` is woken whenever a frame has been painted.
    pub fn new(area: &gtk::GLArea, waker: Waker) -> Result<Self> {
        area.set_auto_render(false);
        area.realize();
        area.make_current();
        if let Some(error) = area.error() {
            bail!("the window needs OpenGL, which Mesa's drivers provide: {error}");
        }
        let painter =
            Painter::new(Arc::new(load_gl()?), "", None, false).context("cannot set up OpenGL")?;
        let frame = Frame {
            pixels_per_point: 1.0,
            ..Frame::default()
        };
        let state = Rc::new(RefCell::new(State {
            painter,
            frame,
            textures: TexturesDelta::default(),
            unpainted: false,
        }));
        let weak = Rc::downgrade(&state);
        area.connect_render(move |area, _| {
            if let Some(state) = weak.upgrade() {
                let pixels = |points: i32| (points * area.scale_factor()) as u32;
                state.borrow_mut().paint([
                    pixels(area.allocated_width()),
                    pixels(area.allocated_height()),
                ]);
                waker.wake_by_ref();
            }
            Propagation::Stop
        });
        Ok(Self {
            area: area.clone(),
            state,
        })
    }

    /// Whether a frame still waits for the display. This paces frames, and stops them in a hidden window.
    pub fn is_behind(&self) -> bool {
        self.state.borrow().unpainted
    }

    pub fn max_texture_side(&self) -> usize {
        self.state.borrow().painter.max_texture_side()
    }

    pub fn present(&self, frame: Frame, textures: TexturesDelta) {
        let mut state = self.state.borrow_mut();
        state.frame = frame;
        state.textures.append(textures);
        state.unpainted = true;
        self.area.queue_render();
    }
}

impl State {
    fn paint(&mut self, size: [u32; 2]) {
        let Frame {
            primitives,
            pixels_per_point,
            background,
        } = &self.frame;
        self.painter
            .clear(size, background.to_normalized_gamma_f32());
        self.painter.paint_and_update_textures(
            size,
            *pixels_per_point,
            primitives,
            &mut self.textures,
        );
        self.unpainted = false;
    }
}

impl Drop for Canvas {
    fn drop(&mut self) {
        let mut state = self.state.borrow_mut();
        self.area.make_current();
        state.textures.clear();
        state.painter.destroy();
    }
}

/// GTK links libepoxy, which exports each GL function as a variable that points to it.
#[expect(unsafe_code)]
fn load_gl() -> Result<glow::Context> {
    // SAFETY: GTK has already loaded and initialised the library, and never unloads it.
    let epoxy = unsafe { libloading::Library::new("libepoxy.so.0") }?;
    let find = |name: &str| {
        // SAFETY: each `epoxy_gl…` symbol is a variable that holds a function pointer.
        unsafe {
            epoxy
                .get::<*const *const c_void>(format!("epoxy_{name}").as_bytes())
                .map_or(std::ptr::null(), |variable| **variable)
        }
    };
    // SAFETY: the area's context is current.
    Ok(unsafe { glow::Context::from_loader_function(find) })
}
