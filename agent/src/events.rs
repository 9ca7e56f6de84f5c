//! Where events go.

use std::sync::{Arc, Mutex};

use tokio::sync::mpsc;

use crate::lock;
use crate::protocol::{Entry, Event};
use crate::store::StoreResult;
use crate::view::extend_thread;

pub type Thread = Arc<Mutex<Vec<Entry>>>;

/// By default nobody listens.
#[derive(Clone, Default)]
pub struct Events {
    listener: Option<mpsc::UnboundedSender<Event>>,
    thread: Option<Thread>,
}

impl Events {
    pub fn new(listener: mpsc::UnboundedSender<Event>) -> Self {
        Self {
            listener: Some(listener),
            thread: None,
        }
    }

    /// The same listener, with each event also applied to a chat's own copy of its thread.
    pub fn recording(&self, thread: Thread) -> Self {
        Self {
            listener: self.listener.clone(),
            thread: Some(thread),
        }
    }

    pub fn are_heard(&self) -> bool {
        self.listener.is_some()
    }

    pub fn send(&self, event: Event) {
        if let Some(thread) = &self.thread {
            extend_thread(&mut lock(thread), &event);
        }
        if let Some(listener) = &self.listener {
            // A listener that has gone needs no more events.
            let _ = listener.send(event);
        }
    }

    /// Reports a failure of the store. The agent goes on without what it asked for.
    pub fn stored<T>(&self, result: StoreResult<T>) -> Option<T> {
        result
            .map_err(|cause| self.send(Event::StoreFailed(cause)))
            .ok()
    }
}
