//! An X server of our own, for running with no window on the user's screen.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use tempfile::NamedTempFile;

pub struct PrivateDisplay {
    server: Child,
    authority: NamedTempFile,
}

impl PrivateDisplay {
    /// Starts the server. It ends when the calling thread does, however that happens.
    #[expect(unsafe_code)]
    pub fn start() -> io::Result<Self> {
        let authority = write_authority()?;
        let mut command = Command::new("Xvfb");
        command
            .args(["-displayfd", "1", "-nolisten", "tcp", "-extension", "GLX"])
            .args(["-screen", "0", "1280x800x24", "-noreset", "-auth"])
            .arg(authority.path())
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            // Ctrl+C is for the browser, which needs its display until it has shut down.
            .process_group(0);
        // SAFETY: the closure makes one async-signal-safe system call.
        unsafe {
            command.pre_exec(
                || match libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGTERM) {
                    0 => Ok(()),
                    _ => Err(io::Error::last_os_error()),
                },
            );
        }
        Ok(Self {
            server: command.spawn()?,
            authority,
        })
    }

    /// Waits until the server accepts connections, and gives the value for `DISPLAY`.
    pub fn name(&mut self) -> io::Result<String> {
        let mut number = String::new();
        if let Some(output) = self.server.stdout.take() {
            BufReader::new(output).read_line(&mut number)?;
        }
        match number.trim() {
            "" => Err(io::Error::other(format!(
                "it ended with {}",
                self.server.wait()?
            ))),
            number => Ok(format!(":{number}")),
        }
    }

    pub fn authority(&self) -> &Path {
        self.authority.path()
    }
}

/// An Xauthority file with a random cookie, which keeps other users off the display.
fn write_authority() -> io::Result<NamedTempFile> {
    let mut cookie = [0; 16];
    File::open("/dev/urandom")?.read_exact(&mut cookie)?;
    let mut entry = vec![0xff, 0xff]; // Any address family.
    for field in [&b""[..], b"", b"MIT-MAGIC-COOKIE-1", &cookie] {
        entry.extend((field.len() as u16).to_be_bytes());
        entry.extend(field);
    }
    let mut file = NamedTempFile::with_prefix("wrybill-display-")?;
    file.write_all(&entry)?;
    Ok(file)
}
