//! The window's side of the inspector: feeds its timeline and runs the sidebar's errands.

use std::collections::HashMap;
use std::time::SystemTime;

use agent::Event;
use agent::protocol::CallState;
use agent_panel::{Errand, Timeline};
use webmcp::TabId;

use super::Window;
use crate::tabs::Tabs;

#[derive(Default)]
pub struct Inspector {
    pub timeline: Timeline,
    /// The number of each tab's latest tool event on the timeline.
    seen: HashMap<TabId, u64>,
}

impl Inspector {
    pub fn follow_tools(&mut self, tabs: &Tabs) {
        let before = std::mem::take(&mut self.seen);
        for tab in tabs.iter() {
            let mut seen = before.get(&tab.id()).copied().unwrap_or_default();
            for event in tab.tool_events(seen) {
                seen = event.number;
                self.timeline.add_tool_event(event);
            }
            self.seen.insert(tab.id(), seen);
        }
    }

    pub fn follow_calls(&mut self, event: &Event, tabs: &Tabs) {
        let mut time = SystemTime::now();
        // A page's own call is heard of once it has ended.
        if let Event::CallStarted(call) = event
            && let CallState::Ended { duration, .. } = call.state
        {
            time -= duration;
        }
        self.timeline
            .apply(event, time, |tab| Some(tabs.entry(tab)?.address()));
    }
}

impl Window {
    pub(super) fn run_errands(&mut self) {
        for errand in self.chrome.sidebar.take_errands() {
            match errand {
                Errand::SaveFile { name, bytes } => self.save_file(name, bytes),
                Errand::Highlight(tool) => {
                    if let Some(tab) = self.tabs.get(tool.tab) {
                        tab.highlight(&tool);
                    }
                }
                Errand::ReadForms(tab, reply) => {
                    if let Some(tab) = self.tabs.get(tab) {
                        // Lint may have stopped waiting.
                        tab.form_facts(move |forms| _ = reply.send(forms));
                    }
                }
            }
        }
    }
}
