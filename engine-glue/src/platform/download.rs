//! Downloads. One starts only if somebody takes its request and names a folder.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use gtk::glib;
use webkit2gtk::{DownloadError, DownloadExt, URIRequestExt, URIResponseExt};

use crate::file_name;

/// Dropping an unfinished one cancels it.
pub struct Download {
    webkit: webkit2gtk::Download,
    suggested_name: String,
    state: Rc<RefCell<DownloadState>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DownloadState {
    Running,
    Done,
    Cancelled,
    Failed(String),
}

impl Download {
    /// `changed` is called as the download goes on.
    pub(super) fn follow(
        webkit: &webkit2gtk::Download,
        suggested_name: &str,
        changed: impl Fn() + Clone + 'static,
    ) -> Self {
        let state = Rc::new(RefCell::new(DownloadState::Running));
        let (failed, finished, done) = (state.clone(), state.clone(), changed.clone());
        webkit.connect_failed(move |_, error| {
            if *failed.borrow() != DownloadState::Running {
                return;
            }
            let cancelled = error.matches(DownloadError::CancelledByUser);
            failed.replace(if cancelled {
                DownloadState::Cancelled
            } else {
                DownloadState::Failed(error.message().into())
            });
        });
        webkit.connect_finished(move |_| {
            if *finished.borrow() == DownloadState::Running {
                finished.replace(DownloadState::Done);
            }
            done();
        });
        webkit.connect_estimated_progress_notify(move |_| changed());
        Self {
            webkit: webkit.clone(),
            suggested_name: suggested_name.into(),
            state,
        }
    }

    /// Lets the download go on, into a new file in `folder`.
    pub fn save_in(&self, folder: &Path) {
        // WebKit writes to `NAME.wkdownload` until it is done.
        let is_taken = |path: &Path| {
            [path.to_owned(), path.with_added_extension("wkdownload")]
                .iter()
                .any(|path| path.symlink_metadata().is_ok())
        };
        let destination = std::fs::create_dir_all(folder)
            .map(|()| file_name::unused(folder, &self.suggested_name, is_taken));
        match destination
            .map_err(|error| error.to_string())
            .and_then(|path| glib::filename_to_uri(path, None).map_err(|error| error.to_string()))
        {
            Ok(uri) => self.webkit.set_destination(&uri),
            Err(cause) => {
                self.state.replace(DownloadState::Failed(format!(
                    "{}: {cause}",
                    folder.display()
                )));
                self.webkit.cancel();
            }
        }
    }

    pub fn state(&self) -> DownloadState {
        self.state.borrow().clone()
    }

    pub fn url(&self) -> String {
        self.webkit
            .request()
            .and_then(|request| request.uri())
            .unwrap_or_default()
            .into()
    }

    pub fn path(&self) -> Option<PathBuf> {
        Some(glib::filename_from_uri(&self.webkit.destination()?).ok()?.0)
    }

    /// The bytes received, and how many there are to be if the server has said.
    pub fn progress(&self) -> (u64, Option<u64>) {
        let total = self
            .webkit
            .response()
            .map(|response| response.content_length());
        (
            self.webkit.received_data_length(),
            total.filter(|&total| total > 0),
        )
    }

    pub fn is_running(&self) -> bool {
        self.state() == DownloadState::Running
    }

    pub fn cancel(&self) {
        if self.is_running() {
            self.webkit.cancel();
        }
    }
}

impl Drop for Download {
    fn drop(&mut self) {
        self.cancel();
    }
}
