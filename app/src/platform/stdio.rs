//! Standard input and output as a private channel.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::pin::Pin;
use std::task::{Context, Poll};

use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::runtime::Handle;

const BUFFER: usize = 64 * 1024;

pub struct Stdio {
    input: File,
    output: File,
}

impl Stdio {
    /// From here on, libraries and child processes read nothing, and print to standard error.
    pub fn take() -> io::Result<Self> {
        let input = io::stdin().as_fd().try_clone_to_owned()?.into();
        let output = io::stdout().as_fd().try_clone_to_owned()?.into();
        rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
        rustix::stdio::dup2_stdout(io::stderr())?;
        Ok(Self { input, output })
    }

    /// Input is read on a plain thread: the runtime could not shut down during a read of its own.
    pub fn open(
        self,
        at_end: impl FnOnce() + Send + 'static,
    ) -> (impl AsyncRead + Unpin, impl AsyncWrite + Unpin) {
        let Self { mut input, output } = self;
        let (reader, mut feed) = tokio::io::duplex(BUFFER);
        let runtime = Handle::current();
        std::thread::spawn(move || {
            let mut buffer = vec![0; BUFFER];
            loop {
                match input.read(&mut buffer) {
                    Ok(n @ 1..) if runtime.block_on(feed.write_all(&buffer[..n])).is_ok() => {}
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    _ => return at_end(),
                }
            }
        });
        (reader, Direct(output))
    }
}

/// Writes on the calling thread, which saves each message a hand-over to another.
struct Direct(File);

impl AsyncWrite for Direct {
    fn poll_write(
        mut self: Pin<&mut Self>,
        _: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Poll::Ready(self.0.write(bytes))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
