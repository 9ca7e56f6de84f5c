//! The latest registrations and removals of one tab, for the inspector.

use std::collections::VecDeque;
use std::time::SystemTime;

use crate::registry::Registry;
use crate::{Origin, Tool, ToolId, ToolKind};

const EVENTS_KEPT: usize = 2_000;

#[derive(Clone, Debug, PartialEq)]
pub struct ToolEvent {
    /// Counts from 1 within the tab.
    pub number: u64,
    pub time: SystemTime,
    pub change: Change,
    pub tool: ToolId,
    pub name: String,
    pub origin: Origin,
    pub kind: ToolKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// Also when its page returns from the back/forward cache.
    Registered,
    /// The page withdrew it.
    Unregistered,
    /// Its document went, or may no longer use tools.
    Lost,
}

#[derive(Debug, Default)]
pub(crate) struct Timeline(VecDeque<ToolEvent>);

impl Timeline {
    pub fn record(&mut self, change: Change, tool: &Tool) {
        if tool.kind == ToolKind::PlainForm {
            return;
        }
        self.0.push_back(ToolEvent {
            number: self.0.back().map_or(1, |last| last.number + 1),
            time: SystemTime::now(),
            change,
            tool: tool.id,
            name: tool.definition.name.clone(),
            origin: tool.origin.clone(),
            kind: tool.kind,
        });
        if self.0.len() > EVENTS_KEPT {
            self.0.pop_front();
        }
    }

    pub fn record_all(&mut self, change: Change, registry: &Registry) {
        for entry in registry.entries() {
            self.record(change, &entry.tool);
        }
    }

    pub fn after(&self, number: u64) -> Vec<ToolEvent> {
        let seen = self.0.partition_point(|event| event.number <= number);
        self.0.range(seen..).cloned().collect()
    }
}
