//! The pages visited, held in memory so that a search takes a fraction of a frame.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

const DAY: i64 = 86_400;

#[derive(Clone, Debug, PartialEq)]
pub struct Visit {
    pub url: Arc<str>,
    pub title: String,
    pub count: i64,
    /// Seconds since the Unix epoch.
    pub last: i64,
    haystack: String,
}

impl Visit {
    pub fn new(url: &str, title: &str, count: i64, last: i64) -> Self {
        Self {
            url: url.into(),
            title: title.into(),
            count,
            last,
            haystack: haystack(url, title),
        }
    }

    /// Visits count for less as they age.
    fn weight(&self, now: i64) -> i64 {
        1 + self.count * 1000 / (7 + (now - self.last).max(0) / DAY)
    }
}

/// What a [`Query`] is looked for in: the address as people type it, then the title.
pub fn haystack(url: &str, title: &str) -> String {
    format!("{} {title}", bare(url)).to_lowercase()
}

fn bare(url: &str) -> &str {
    let url = url
        .strip_prefix("https://")
        .or(url.strip_prefix("http://"))
        .unwrap_or(url);
    url.strip_prefix("www.").unwrap_or(url)
}

/// Words that must all occur, in any order and letter case.
pub struct Query(Vec<String>);

impl Query {
    pub fn new(text: &str) -> Self {
        Self(
            text.to_lowercase()
                .split_whitespace()
                .map(|word| bare(word).into())
                .collect(),
        )
    }

    pub fn matches(&self, haystack: &str) -> bool {
        self.0.iter().all(|word| haystack.contains(word.as_str()))
    }

    fn starts(&self, haystack: &str) -> bool {
        self.0
            .first()
            .is_some_and(|word| haystack.starts_with(word.as_str()))
    }
}

#[derive(Default)]
pub struct History {
    visits: Vec<Visit>,
    places: HashMap<Arc<str>, usize>,
}

impl FromIterator<Visit> for History {
    fn from_iter<Visits: IntoIterator<Item = Visit>>(visits: Visits) -> Self {
        let visits = Vec::from_iter(visits);
        let places = visits
            .iter()
            .enumerate()
            .map(|(place, visit)| (visit.url.clone(), place))
            .collect();
        Self { visits, places }
    }
}

impl History {
    pub fn get(&self, url: &str) -> Option<&Visit> {
        self.visits.get(*self.places.get(url)?)
    }

    pub(super) fn put(&mut self, visit: Visit) {
        let place = *self
            .places
            .entry(visit.url.clone())
            .or_insert(self.visits.len());
        match self.visits.get_mut(place) {
            Some(known) => *known = visit,
            None => self.visits.push(visit),
        }
    }

    pub(super) fn retain(&mut self, keep: impl Fn(&Visit) -> bool) {
        *self = std::mem::take(&mut self.visits)
            .into_iter()
            .filter(keep)
            .collect();
    }

    /// The addresses that match, newest first.
    pub fn search(&self, query: &Query) -> Vec<Arc<str>> {
        let mut found: Vec<_> = self
            .visits
            .iter()
            .rev()
            .filter(|visit| query.matches(&visit.haystack))
            .collect();
        found.sort_by_key(|visit| Reverse(visit.last));
        found.iter().map(|visit| visit.url.clone()).collect()
    }

    /// The likeliest matches. Those whose address starts with the query come first.
    pub fn best(&self, query: &Query, most: usize, now: i64) -> Vec<&Visit> {
        let mut best: Vec<(_, &Visit)> = Vec::with_capacity(most + 1);
        for visit in self.visits.iter().rev() {
            let rank = Reverse((query.starts(&visit.haystack), visit.weight(now)));
            let place = best.partition_point(|(other, _)| *other <= rank);
            if place < most && query.matches(&visit.haystack) {
                best.insert(place, (rank, visit));
                best.truncate(most);
            }
        }
        best.into_iter().map(|(_, visit)| visit).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn history() -> History {
        History::from_iter([
            Visit::new("https://old.example/birds", "Old birds", 20, 0),
            Visit::new("https://new.example/", "Birds of ÖLAND", 5, 400 * DAY),
            Visit::new("https://www.birds.example/", "Home", 1, 300 * DAY),
            Visit::new("https://fish.example/", "Fish", 90, 400 * DAY),
        ])
    }

    #[test]
    fn suggestions_prefer_a_matching_start_then_recent_visits() {
        let history = history();
        let titles = |text, most| {
            Vec::from_iter(
                history
                    .best(&Query::new(text), most, 400 * DAY)
                    .iter()
                    .map(|visit| visit.title.clone()),
            )
        };
        assert_eq!(titles("Bird", 9), ["Home", "Birds of ÖLAND", "Old birds"]);
        assert_eq!(titles("bird", 1), ["Home"]);
        assert_eq!(titles("öland birds", 9), ["Birds of ÖLAND"]);
        assert_eq!(titles("https://www.birds.ex", 9), ["Home"]);
    }

    #[test]
    fn a_search_lists_the_newest_first_and_forgets_what_was_removed() {
        let mut history = history();
        history.put(Visit::new(
            "https://old.example/birds",
            "Old birds",
            21,
            500 * DAY,
        ));
        history.retain(|visit| visit.title != "Home");
        assert_eq!(
            history.search(&Query::new("birds")),
            [
                "https://old.example/birds".into(),
                "https://new.example/".into()
            ]
        );
        assert_eq!(history.get("https://fish.example/").unwrap().count, 90);
    }
}
