//! One browser for each profile. A second launch hands its URLs to the first, over a socket in the
//! profile's private folder.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::fd::AsRawFd;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use url::Url;

/// How long a browser that is starting or stopping may keep a second launch waiting.
const PATIENCE: Duration = Duration::from_secs(20);
const TAKEN: &[u8] = b"taken";

/// Holds the profile until it is dropped, or the process dies.
pub struct Instance {
    listener: UnixListener,
    _lock: File,
}

impl Instance {
    /// Gives `None` if a running browser has taken the URLs.
    pub fn claim(folder: &Path, urls: &[Url]) -> Result<Option<Self>> {
        let about = || format!("cannot use the profile in {}", folder.display());
        let lock = File::open(folder).with_context(about)?;
        // A socket's path can be only about a hundred bytes long, and a profile's may be longer.
        let socket = format!("/proc/self/fd/{}/launcher", lock.as_raw_fd());
        let deadline = Instant::now() + PATIENCE;
        loop {
            match lock.try_lock() {
                Ok(()) => {
                    let _stale = std::fs::remove_file(&socket);
                    return Ok(Some(Self {
                        listener: UnixListener::bind(&socket).with_context(about)?,
                        _lock: lock,
                    }));
                }
                Err(TryLockError::Error(error)) => return Err(error).with_context(about),
                Err(TryLockError::WouldBlock) if hand_over(&socket, urls).unwrap_or(false) => {
                    return Ok(None);
                }
                Err(_) if Instant::now() > deadline => {
                    bail!("{}: another Wrybill has it, and does not answer", about())
                }
                Err(_) => thread::sleep(Duration::from_millis(20)),
            }
        }
    }

    /// Calls `launched` on another thread for each later launch. It gives whether it took the URLs.
    pub fn listen(&self, launched: impl Fn(Vec<Url>) -> bool + Send + 'static) -> io::Result<()> {
        let listener = self.listener.try_clone()?;
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let text = stream
                    .set_read_timeout(Some(PATIENCE))
                    .and_then(|()| io::read_to_string(&stream));
                if text.is_ok_and(|text| launched(text.lines().flat_map(Url::parse).collect())) {
                    let _ = stream.write_all(TAKEN);
                }
            }
        });
        Ok(())
    }
}

fn hand_over(socket: &str, urls: &[Url]) -> io::Result<bool> {
    let mut stream = UnixStream::connect(socket)?;
    stream.set_read_timeout(Some(PATIENCE))?;
    urls.iter().try_for_each(|url| writeln!(stream, "{url}"))?;
    stream.shutdown(Shutdown::Write)?;
    let mut answer = Vec::new();
    stream.read_to_end(&mut answer)?;
    Ok(answer == TAKEN)
}
