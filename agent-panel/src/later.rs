//! Work that could take longer than a frame.

use std::sync::{Arc, OnceLock};

use egui::Context;

pub struct Later<T>(Arc<OnceLock<T>>);

impl<T: Send + Sync + 'static> Later<T> {
    /// Quick work is done at once. Other work gets a thread, which asks for a frame when it ends.
    pub fn start(ctx: &Context, is_quick: bool, work: impl FnOnce() -> T + Send + 'static) -> Self {
        if is_quick {
            return Self(Arc::new(work().into()));
        }
        let result = Arc::new(OnceLock::new());
        let (ctx, shared) = (ctx.clone(), result.clone());
        std::thread::spawn(move || {
            shared.get_or_init(work);
            ctx.request_repaint();
        });
        Self(result)
    }

    pub fn get(&self) -> Option<&T> {
        self.0.get()
    }
}

/// Whether a schema or a result is small enough to be checked within a frame.
pub fn is_small(value: &impl serde::Serialize) -> bool {
    serde_json::to_writer(&mut [0; 4 << 10][..], value).is_ok()
}
