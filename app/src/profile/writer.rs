//! Writes to the profile on a thread of its own, so that a slow disk never stalls the window.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::task::Waker;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use rusqlite::types::Value;
use rusqlite::{Connection, params_from_iter};

use super::settings::Settings;

const RETRY_AFTER: Duration = Duration::from_secs(5);

pub type Statement = (&'static str, Vec<Value>);

pub enum Job {
    Statements(Vec<Statement>),
    /// Makes every earlier session needless.
    Session(Vec<Statement>),
    Setting(&'static str, toml_edit::Item),
}

/// Dropping it waits for what is queued.
pub struct Writer {
    jobs: Option<Sender<Job>>,
    thread: Option<JoinHandle<()>>,
    pub problems: Receiver<String>,
}

impl Writer {
    pub fn start(connection: Option<Connection>, settings: Option<PathBuf>, waker: Waker) -> Self {
        let ((jobs, inbox), (complaints, problems)) = (mpsc::channel(), mpsc::channel());
        let complain = move |problem| {
            let _ = complaints.send(problem);
            waker.wake_by_ref();
        };
        let thread = thread::spawn(move || work(connection, settings, &inbox, complain));
        Self {
            jobs: Some(jobs),
            thread: Some(thread),
            problems,
        }
    }

    pub fn send(&self, job: Job) {
        if let Some(jobs) = &self.jobs {
            let _ = jobs.send(job);
        }
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.jobs = None;
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

/// What cannot be written, as on a full disk, is kept and tried again.
fn work(
    mut connection: Option<Connection>,
    settings: Option<PathBuf>,
    inbox: &Receiver<Job>,
    complain: impl Fn(String),
) {
    let (mut statements, mut session, mut failing) = (Vec::new(), Vec::new(), false);
    loop {
        let first = inbox.recv_timeout(if failing { RETRY_AFTER } else { Duration::MAX });
        let is_last = matches!(first, Err(RecvTimeoutError::Disconnected));
        for job in first.into_iter().chain(inbox.try_iter()) {
            match (job, &settings) {
                (Job::Statements(more), _) => statements.extend(more),
                (Job::Session(latest), _) => session = latest,
                (Job::Setting(key, value), Some(path)) => {
                    if let Err(error) = Settings::write(path, key, value) {
                        complain(format!("The setting was not saved. {error}"));
                    }
                }
                (Job::Setting(..), None) => {}
            }
        }
        let result = connection.as_mut().map_or(Ok(()), |connection| {
            commit(connection, statements.iter().chain(&session))
        });
        match &result {
            Ok(()) => (statements, session) = Default::default(),
            Err(error) if !failing => complain(format!(
                "History, bookmarks and tabs cannot be saved: {error}. Wrybill keeps trying."
            )),
            Err(_) => {}
        }
        failing = result.is_err();
        if is_last {
            return;
        }
    }
}

fn commit<'a>(
    connection: &mut Connection,
    statements: impl Iterator<Item = &'a Statement>,
) -> rusqlite::Result<()> {
    let transaction = connection.transaction()?;
    let mut forgets = false;
    for (sql, values) in statements {
        transaction
            .prepare_cached(sql)?
            .execute(params_from_iter(values))?;
        forgets |= sql.starts_with("DELETE FROM history");
    }
    transaction.commit()?;
    if forgets {
        super::database::purge_log(connection)
    } else {
        Ok(())
    }
}
