//! The caps on requests to the model. The day's count is on disk, so a restart does not renew it.

use std::fs;
use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use agent::Allowance;
use anyhow::{Context, Result};
use jiff::ZonedDateTime;
use serde::{Deserialize, Serialize};

use super::file::AgentSettings;

pub const VISIT_SPENT: &str =
    "That is all the assistant can do in one visit. You can still use the page.";
pub const DAY_SPENT: &str = "The assistant has finished for today. You can still use the page.";

pub struct Budget {
    per_visitor: u32,
    per_day: u32,
    file: PathBuf,
    tally: Mutex<Tally>,
}

#[derive(Default, Serialize, Deserialize)]
struct Tally {
    day: String,
    requests: u32,
}

impl Budget {
    pub fn open(file: PathBuf, assistant: &AgentSettings) -> Result<Arc<Self>> {
        let tally = fs::read(&file)
            .ok()
            .and_then(|json| serde_json::from_slice(&json).ok());
        let tally = tally.unwrap_or_default();
        save(&file, &tally).with_context(|| format!("cannot write {}", file.display()))?;
        Ok(Arc::new(Self {
            per_visitor: assistant.requests_per_visitor.0,
            per_day: assistant.requests_per_day.0,
            file,
            tally: Mutex::new(tally),
        }))
    }

    pub fn for_visitor(self: &Arc<Self>) -> Allowance {
        let (budget, used) = (self.clone(), AtomicU32::new(0));
        Arc::new(move || {
            if used.load(Ordering::Relaxed) >= budget.per_visitor {
                return Err(VISIT_SPENT.into());
            }
            budget.spend(ZonedDateTime::now().date().to_string())?;
            used.fetch_add(1, Ordering::Relaxed);
            Ok(())
        })
    }

    fn spend(&self, day: String) -> Result<(), &'static str> {
        let mut tally = self.tally.lock().unwrap_or_else(PoisonError::into_inner);
        if tally.day != day {
            *tally = Tally { day, requests: 0 };
        }
        if tally.requests >= self.per_day {
            return Err(DAY_SPENT);
        }
        tally.requests += 1;
        if let Err(error) = save(&self.file, &tally) {
            super::log(&format!("cannot write {}: {error}", self.file.display()));
        }
        Ok(())
    }
}

fn save(file: &std::path::Path, tally: &Tally) -> io::Result<()> {
    crate::files::replace(file, &serde_json::to_vec(tally)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_new_day_renews_the_count() {
        let folder = tempfile::tempdir().unwrap();
        let assistant = toml_edit::de::from_str("model = 'x'\nrequests_per_day = 2").unwrap();
        let spend = |day: &str| {
            Budget::open(folder.path().join("use"), &assistant)
                .unwrap()
                .spend(day.into())
                .is_ok()
        };
        assert_eq!(
            ["mon", "mon", "mon", "tue"].map(spend),
            [true, true, false, true]
        );
    }
}
