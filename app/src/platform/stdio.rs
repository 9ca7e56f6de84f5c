//! Standard input and output as a private channel.
//!
//! Both are used on the calling thread, which saves each message a hand-over to another. They stay
//! in blocking mode, since that mode is shared with whoever else has them open.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::unix::pipe::Receiver;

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

    pub fn open(
        self,
        at_end: impl Fn() + Send + Unpin + 'static,
    ) -> io::Result<(impl AsyncRead + Unpin, impl AsyncWrite + Unpin)> {
        let input = Input {
            watch: Receiver::from_file_unchecked(self.input.try_clone()?).ok(),
            file: self.input,
            at_end,
        };
        Ok((input, Output(self.output)))
    }
}

struct Input<AtEnd> {
    file: File,
    /// `None` for a plain file, which never has to be waited for.
    watch: Option<Receiver>,
    at_end: AtEnd,
}

impl<AtEnd: Fn() + Unpin> AsyncRead for Input<AtEnd> {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        while let Some(watch) = &self.watch {
            ready!(watch.poll_read_ready(context))?;
            if watch.try_io(|| check_readable(&self.file)).is_ok() {
                break;
            }
        }
        let read = (&self.file).read(buffer.initialize_unfilled());
        if !matches!(read, Ok(1..)) {
            (self.at_end)();
        }
        Poll::Ready(read.map(|length| buffer.advance(length)))
    }
}

fn check_readable(file: &File) -> io::Result<()> {
    let at_once = Timespec::default();
    match poll(&mut [PollFd::new(file, PollFlags::IN)], Some(&at_once))? {
        0 => Err(io::ErrorKind::WouldBlock.into()),
        _ => Ok(()),
    }
}

struct Output(File);

impl AsyncWrite for Output {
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
