//! An X server on which a test is the user.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use egui::Color32;

use super::{Running, Wrybill, eventually, until};

pub struct Desktop {
    server: Child,
    display: String,
    width: usize,
}

impl Desktop {
    pub fn new() -> Self {
        Self::with_size(1280, 800)
    }

    pub fn with_size(width: usize, height: usize) -> Self {
        let mut server = Command::new("Xvfb")
            .args([
                "-displayfd",
                "1",
                "-nolisten",
                "tcp",
                "-noreset",
                "-screen",
                "0",
                &format!("{width}x{height}x24"),
            ])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut number = String::new();
        BufReader::new(server.stdout.take().unwrap())
            .read_line(&mut number)
            .unwrap();
        Self {
            server,
            display: format!(":{}", number.trim()),
            width,
        }
    }

    pub fn start(&self, browser: Wrybill) -> Running {
        browser.env("DISPLAY", &self.display).start()
    }

    /// Starts the browser, waits until its window has this title, and gives it the keyboard.
    #[track_caller]
    pub fn open(&self, browser: Wrybill, title: &str) -> Running {
        let running = self.start(browser);
        self.xdotool(&["windowfocus", "--sync", &self.window(title)]);
        running
    }

    /// Waits until a window's title starts with this, and gives its id.
    #[track_caller]
    pub fn window(&self, title: &str) -> String {
        eventually(&format!("a window is titled {title}"), || {
            self.xdotool(&["search", "--onlyvisible", "--name", &format!("^{title}")])
                .lines()
                .next()
                .map(str::to_owned)
        })
    }

    /// Space-separated keys, such as `ctrl+l Return`.
    pub fn press(&self, keys: &str) {
        self.xdotool(&[vec!["key"], keys.split(' ').collect()].concat());
    }

    pub fn write(&self, text: &str) {
        self.xdotool(&["type", "--delay", "2", "--", text]);
    }

    pub fn go_to(&self, address: &str) {
        self.press("ctrl+l");
        self.write(address);
        self.press("Return");
    }

    pub fn point(&self, x: usize, y: usize) {
        self.xdotool(&["mousemove", &x.to_string(), &y.to_string()]);
    }

    pub fn click(&self, x: usize, y: usize) {
        self.point(x, y);
        self.xdotool(&["click", "1"]);
    }

    pub fn xdotool(&self, arguments: &[&str]) -> String {
        String::from_utf8_lossy(
            &self
                .command("xdotool")
                .args(arguments)
                .output()
                .unwrap()
                .stdout,
        )
        .into()
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .env("DISPLAY", &self.display)
            .env("LC_ALL", "C.UTF-8");
        command
    }

    pub fn screenshot(&self) -> Screenshot {
        let output = self
            .command("import")
            .args(["-silent", "-window", "root", "-depth", "8", "rgb:-"])
            .output()
            .unwrap();
        Screenshot {
            pixels: output.stdout,
            width: self.width,
        }
    }

    #[track_caller]
    pub fn wait_to_see(&self, what: &str, holds: impl Fn(&Screenshot) -> bool) {
        until(what, || holds(&self.screenshot()));
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        // Asked to stop, it removes its socket.
        let _ = Command::new("sh")
            .args(["-c", &format!("kill {}", self.server.id())])
            .status();
        let _ = self.server.wait();
    }
}

#[derive(PartialEq)]
pub struct Screenshot {
    pixels: Vec<u8>,
    width: usize,
}

impl Screenshot {
    pub fn at(&self, x: usize, y: usize) -> Color32 {
        let pixel = &self.pixels[(y * self.width + x) * 3..];
        Color32::from_rgb(pixel[0], pixel[1], pixel[2])
    }

    /// How many pixels have exactly this colour.
    pub fn count(&self, color: Color32) -> usize {
        self.pixels
            .chunks(3)
            .filter(|pixel| **pixel == color.to_array()[..3])
            .count()
    }
}
