//! The moments that are listed. Each is judged once, and again only while it can still change.

use std::collections::VecDeque;

use webmcp::Status;

use super::{Moment, Timeline, rows};
use crate::search;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Only {
    #[default]
    All,
    Calls,
    Errors,
    Registrations,
}

impl Only {
    pub const CHOICES: [(Self, &str); 4] = [
        (Self::All, "All"),
        (Self::Calls, "Calls"),
        (Self::Errors, "Errors"),
        (Self::Registrations, "Registrations"),
    ];
}

#[derive(Default)]
pub struct Filter {
    pub query: String,
    pub only: Only,
    /// The moments before this one were cleared from view.
    start: usize,
    /// The first moment that has not been judged.
    next: usize,
    unsettled: Vec<usize>,
    listed: VecDeque<usize>,
}

impl Filter {
    /// The numbers of the moments that pass, in order.
    pub fn listed(&self) -> &VecDeque<usize> {
        &self.listed
    }

    pub fn is_set(&self) -> bool {
        !self.query.is_empty() || self.only != Only::All
    }

    /// Call this after changing `query` or `only`.
    pub fn restart(&mut self) {
        self.next = self.start;
        self.unsettled.clear();
        self.listed.clear();
    }

    pub fn clear(&mut self, timeline: &Timeline) {
        self.start = timeline.end();
        self.restart();
    }

    /// Returns how many listed moments the timeline has forgotten since the last time.
    pub fn catch_up(&mut self, timeline: &Timeline) -> usize {
        let forgotten = self.listed.partition_point(|it| *it < timeline.forgotten);
        self.listed.drain(..forgotten);
        let new = self.next.max(timeline.forgotten)..timeline.end();
        self.next = new.end;
        for number in std::mem::take(&mut self.unsettled).into_iter().chain(new) {
            let Some(moment) = timeline.get(number) else {
                continue;
            };
            match (self.listed.binary_search(&number), self.passes(moment)) {
                (Err(place), true) => self.listed.insert(place, number),
                (Ok(place), false) => _ = self.listed.remove(place),
                _ => {}
            }
            self.unsettled
                .extend((!moment.is_settled()).then_some(number));
        }
        forgotten
    }

    fn passes(&self, moment: &Moment) -> bool {
        match moment {
            Moment::Tool(event) => {
                let texts = [
                    &event.name,
                    event.origin.as_str(),
                    rows::change(event.change),
                ];
                matches!(self.only, Only::All | Only::Registrations)
                    && search::finds(&self.query, texts)
            }
            Moment::Call(call) => {
                let (call, outcome) = (&call.record, call.record.outcome());
                let is_wanted = match self.only {
                    Only::All | Only::Calls => true,
                    Only::Errors => outcome.is_some_and(|it| {
                        !matches!(it.status, Status::Completed | Status::AwaitingUser)
                    }),
                    Only::Registrations => false,
                };
                let answer = outcome.into_iter().flat_map(|it| [&it.output, &it.error]);
                let texts = [&call.tool, &*call.arguments, rows::caller(call.caller)].into_iter();
                let texts = texts.chain(call.origin.iter().map(|it| it.as_str()));
                let texts = texts.chain(answer.flatten().map(String::as_str));
                is_wanted && search::finds(&self.query, texts)
            }
        }
    }
}
