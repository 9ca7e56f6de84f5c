//! Shows egui's widgets to screen readers, through AccessKit and AT-SPI.

use std::sync::mpsc::{self, Receiver, Sender};

use accesskit_unix::Adapter;
use egui::accesskit::{
    self, ActionHandler, ActionRequest, ActivationHandler, DeactivationHandler, TreeUpdate,
};
use gtk::prelude::*;

pub struct Accessibility {
    adapter: Adapter,
    actions: Receiver<ActionRequest>,
}

/// Called on AccessKit's thread.
#[derive(Clone)]
struct Handler {
    context: egui::Context,
    actions: Sender<ActionRequest>,
}

impl Accessibility {
    /// egui builds its tree only while a screen reader is on.
    pub fn new(context: &egui::Context) -> Self {
        let (sender, actions) = mpsc::channel();
        let handler = Handler {
            context: context.clone(),
            actions: sender,
        };
        Self {
            adapter: Adapter::new(handler.clone(), handler.clone(), handler),
            actions,
        }
    }

    pub fn events(&self) -> impl Iterator<Item = egui::Event> {
        self.actions
            .try_iter()
            .map(egui::Event::AccessKitActionRequest)
    }

    pub fn update(&mut self, tree: TreeUpdate, area: &gtk::GLArea) {
        if let Some((_, x, y)) = area.window().map(|window| window.origin()) {
            let scale = f64::from(area.scale_factor());
            let corner = (f64::from(x) * scale, f64::from(y) * scale);
            let size = (
                f64::from(area.allocated_width()) * scale,
                f64::from(area.allocated_height()) * scale,
            );
            let bounds = accesskit::Rect::from_origin_size(corner, size);
            self.adapter.set_root_window_bounds(bounds, bounds);
        }
        self.adapter.update_if_active(|| tree);
        self.adapter.update_window_focus_state(area.has_focus());
    }
}

impl ActivationHandler for Handler {
    fn request_initial_tree(&mut self) -> Option<TreeUpdate> {
        self.context.enable_accesskit();
        self.context.request_repaint();
        None
    }
}

impl ActionHandler for Handler {
    fn do_action(&mut self, request: ActionRequest) {
        let _ = self.actions.send(request);
        self.context.request_repaint();
    }
}

impl DeactivationHandler for Handler {
    fn deactivate_accessibility(&mut self) {
        self.context.disable_accesskit();
    }
}
