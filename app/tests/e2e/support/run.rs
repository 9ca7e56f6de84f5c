//! Runs the binary with a home folder of its own, and with no display unless it is given one.

use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, Mutex};
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;
use test_models::ModelServer;

use super::{Site, until};

pub struct Wrybill {
    command: Command,
    home: TempDir,
    input: Vec<u8>,
}

pub fn wrybill(arguments: &[&str]) -> Wrybill {
    Wrybill::through(&[], arguments)
}

impl Wrybill {
    /// With `wrapper` before it on the command line.
    pub fn through(wrapper: &[&str], arguments: &[&str]) -> Self {
        let home = TempDir::new().unwrap();
        let mut words = wrapper
            .iter()
            .chain(&[env!("CARGO_BIN_EXE_wrybill")])
            .chain(arguments);
        let mut command = Command::new(words.next().unwrap());
        command
            .args(words)
            .env_clear()
            .env("PATH", env::var_os("PATH").unwrap())
            .env("LANG", "C.UTF-8");
        // A mistyped address becomes a search, which must not leave this machine.
        static SINK: LazyLock<Mutex<Site>> = LazyLock::new(|| Site::new("").into());
        for name in ["http_proxy", "https_proxy"] {
            command.env(name, SINK.lock().unwrap().origin());
        }
        command.env("no_proxy", "localhost,.localhost,127.0.0.0/8,127.0.0.1,::1");
        for name in ["HOME", "XDG_RUNTIME_DIR", "TMPDIR"] {
            command.env(name, home.path());
        }
        Self {
            command,
            home,
            input: Vec::new(),
        }
    }

    pub fn arg(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.command.arg(argument);
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    pub fn profile(self, folder: &Path) -> Self {
        self.arg("--profile").arg(folder)
    }

    pub fn model(mut self, server: &ModelServer) -> Self {
        self.command.envs(server.environment());
        self.arg("--model=openai:scripted")
            .arg("--base-url")
            .arg(server.base_url())
    }

    pub fn stdin(self, input: impl Into<Vec<u8>>) -> Self {
        Self {
            input: input.into(),
            ..self
        }
    }

    pub fn start(mut self) -> Running {
        let file = |name| fs::File::create(self.home.path().join(name)).unwrap();
        self.command
            .stdin(Stdio::piped())
            .stdout(file("stdout"))
            .stderr(file("stderr"));
        let mut child = self.command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(&self.input).unwrap();
        let display = self.command.get_envs().find(|(name, _)| *name == "DISPLAY");
        Running {
            display: display.and_then(|(_, value)| value.map(Into::into)),
            child,
            home: self.home,
        }
    }

    #[track_caller]
    pub fn run(self) -> Finished {
        self.start().finish()
    }

    /// The JSON that a successful run prints.
    #[track_caller]
    pub fn json(self) -> Value {
        let run = self.arg("--json").run();
        assert_eq!(run.code, Some(0), "{run:?}");
        run.json()
    }
}

/// Ended when dropped.
pub struct Running {
    display: Option<OsString>,
    child: Child,
    home: TempDir,
}

impl Running {
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    /// The id and name of each live process that this run started, known by its home folder.
    pub fn processes(&self) -> Vec<(u32, String)> {
        let mark = format!("HOME={}", self.home().display());
        let ours = |entry: fs::DirEntry| {
            let environment = fs::read(entry.path().join("environ")).ok()?;
            environment
                .split(|&byte| byte == 0)
                .find(|variable| *variable == mark.as_bytes())?;
            let name = fs::read_to_string(entry.path().join("comm")).ok()?;
            Some((
                entry.file_name().to_str()?.parse().ok()?,
                name.trim().to_owned(),
            ))
        };
        fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .filter_map(ours)
            .collect()
    }

    pub fn web_processes(&self) -> Vec<u32> {
        let processes = self.processes().into_iter();
        processes
            .filter(|(_, name)| name.starts_with("WebKitWebProc"))
            .map(|(id, _)| id)
            .collect()
    }

    /// Sends a signal, by name, to one of this run's processes.
    pub fn signal(&self, id: u32, signal: &str) {
        assert!(self.processes().iter().any(|(ours, _)| *ours == id));
        Command::new("sh")
            .args(["-c", &format!("kill -{signal} {id}")])
            .status()
            .unwrap();
    }

    #[track_caller]
    pub fn finish(&mut self) -> Finished {
        until("the browser exits", || {
            self.child.try_wait().unwrap().is_some()
        });
        self.finish_unhurried()
    }

    pub fn finish_unhurried(&mut self) -> Finished {
        let read = |name| fs::read_to_string(self.home.path().join(name)).unwrap();
        Finished {
            code: self.child.wait().unwrap().code(),
            stdout: read("stdout"),
            stderr: read("stderr"),
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(display) = self.display.as_ref().filter(|_| std::thread::panicking()) {
            let test = std::thread::current()
                .name()
                .unwrap_or_default()
                .replace("::", "-");
            let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(test + ".png");
            let _ = Command::new("import")
                .env("DISPLAY", display)
                .args(["-window", "root"])
                .arg(&file)
                .status();
            eprintln!("The screen is saved as {}", file.display());
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
        if std::thread::panicking() {
            eprintln!(
                "The browser said:\n{}",
                fs::read_to_string(self.home().join("stderr")).unwrap_or_default()
            );
        }
    }
}

#[derive(Debug)]
pub struct Finished {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("no JSON in {self:?}"))
    }

    /// Checks the exit code, and that standard error is one line which names the cause.
    #[track_caller]
    pub fn assert_fails(&self, code: i32, cause: &str) {
        let as_wanted = self.code == Some(code)
            && self.stderr.lines().count() == 1
            && self.stderr.contains(cause);
        assert!(
            as_wanted,
            "wanted exit code {code} and one line with {cause:?}, got {self:?}"
        );
    }
}
