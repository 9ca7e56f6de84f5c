//! Every registration and call, in the order in which they came.

mod command;
mod export;
mod filter;
mod rows;
mod view;

use std::collections::{HashMap, VecDeque};
use std::time::SystemTime;

use agent::Event;
use agent::protocol::CallRecord;
use webmcp::{CallId, Status, TabId, ToolEvent};

pub(crate) use view::TimelineView;

/// Beyond either limit the oldest moments are forgotten.
const MAX_MOMENTS: usize = 20_000;
const MAX_BYTES: usize = 64 << 20;

/// Moments are numbered from 0, and keep their numbers when older ones are forgotten.
#[derive(Default)]
pub struct Timeline {
    moments: VecDeque<Moment>,
    forgotten: usize,
    bytes: usize,
    unsettled: HashMap<CallId, usize>,
}

enum Moment {
    Call(Call),
    Tool(ToolEvent),
}

struct Call {
    time: SystemTime,
    /// What its tab showed at the time. `None` for the browser's own tools.
    url: Option<String>,
    record: CallRecord,
}

impl Timeline {
    /// Takes in what the event says about a call, if anything.
    pub fn apply(
        &mut self,
        event: &Event,
        time: SystemTime,
        url_of: impl FnOnce(TabId) -> Option<String>,
    ) {
        match event {
            Event::CallStarted(record) => {
                let call = Moment::Call(Call {
                    time,
                    url: record.registration.and_then(|(tab, _)| url_of(tab)),
                    record: record.clone(),
                });
                if !call.is_settled() {
                    self.unsettled.insert(record.id, self.end());
                }
                self.push(call);
            }
            Event::CallChanged { call: id, state } => {
                let place = self.unsettled.get(id).map(|it| it - self.forgotten);
                let Some(moment) = place.map(|place| &mut self.moments[place]) else {
                    return;
                };
                self.bytes -= moment.bytes();
                if let Moment::Call(call) = moment {
                    call.record.state = state.clone();
                }
                self.bytes += moment.bytes();
                if moment.is_settled() {
                    self.unsettled.remove(id);
                }
                self.forget_oldest();
            }
            _ => {}
        }
    }

    pub fn add_tool_event(&mut self, event: ToolEvent) {
        self.push(Moment::Tool(event));
    }

    fn push(&mut self, moment: Moment) {
        self.bytes += moment.bytes();
        self.moments.push_back(moment);
        self.forget_oldest();
    }

    fn forget_oldest(&mut self) {
        while self.moments.len() > MAX_MOMENTS || (self.bytes > MAX_BYTES && self.moments.len() > 1)
        {
            if let Some(moment) = self.moments.pop_front() {
                self.bytes -= moment.bytes();
                moment
                    .call()
                    .and_then(|it| self.unsettled.remove(&it.record.id));
            }
            self.forgotten += 1;
        }
    }

    /// The number of the next moment.
    fn end(&self) -> usize {
        self.forgotten + self.moments.len()
    }

    fn get(&self, number: usize) -> Option<&Moment> {
        self.moments.get(number.checked_sub(self.forgotten)?)
    }
}

impl Moment {
    fn call(&self) -> Option<&Call> {
        match self {
            Self::Call(call) => Some(call),
            Self::Tool(_) => None,
        }
    }

    fn time(&self) -> SystemTime {
        match self {
            Self::Call(call) => call.time,
            Self::Tool(event) => event.time,
        }
    }

    /// Whether it will change no more.
    fn is_settled(&self) -> bool {
        self.call().is_none_or(|call| {
            (call.record.outcome()).is_some_and(|it| it.status != Status::AwaitingUser)
        })
    }

    fn bytes(&self) -> usize {
        self.call().map_or(0, |Call { url, record, .. }| {
            let texts = record
                .outcome()
                .map(|it| [&it.output, &it.error, &it.stack]);
            let texts = texts.into_iter().flatten().chain([url]).flatten();
            record.tool.len() + record.arguments.len() + texts.map(String::len).sum::<usize>()
        })
    }
}
