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
        self.focus(title);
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

    /// Gives the keyboard to the window with this title, once there is one.
    #[track_caller]
    pub fn focus(&self, title: &str) {
        self.xdotool(&["windowfocus", "--sync", &self.window(title)]);
    }

    pub fn clipboard(&self) -> String {
        String::from_utf8(
            self.command("xclip")
                .args(["-o", "-selection", "clipboard"])
                .output()
                .unwrap()
                .stdout,
        )
        .unwrap()
    }

    /// `xclip` stays behind to serve the text, until the X server ends.
    pub fn copy(&self, text: &str) {
        let script = "printf %s \"$0\" | xclip -selection clipboard >/dev/null 2>&1";
        self.command("sh")
            .args(["-c", script, text])
            .status()
            .unwrap();
        until("the clipboard is set", || self.clipboard() == text);
    }

    /// Answers a file chooser, and goes back to the browser.
    #[track_caller]
    pub fn choose_file(&self, chooser: &str, path: &std::path::Path) {
        self.focus(chooser);
        // Typing would race with the chooser's own completion.
        self.copy(path.to_str().unwrap());
        self.press("ctrl+a ctrl+v");
        let is_open = || {
            !self
                .xdotool(&["search", "--onlyvisible", "--name", &format!("^{chooser}")])
                .is_empty()
        };
        until("the chooser closes", || {
            self.press("Return");
            !is_open()
        });
        self.focus(".* Wrybill");
    }

    /// Space-separated keys, such as `ctrl+l Return`.
    pub fn press(&self, keys: &str) {
        self.xdotool(&[vec!["key"], keys.split(' ').collect()].concat());
    }

    pub fn write(&self, text: &str) {
        // xdotool would type a line feed as a key of that name.
        self.xdotool(&["type", "--delay", "2", "--", &text.replace('\n', "\r")]);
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
        self.click_with(1, x, y);
    }

    pub fn click_with(&self, button: u8, x: usize, y: usize) {
        self.point(x, y);
        self.xdotool(&["click", &button.to_string()]);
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

/// A page that is all red, so that whatever lies above it stands out.
pub const RED: &str = "<style>html { background: #f00 } body { margin: 0 }</style>";

impl Desktop {
    #[track_caller]
    pub fn wait_for_red_page(&self) {
        self.wait_to_see("the bare page shows", |screen| {
            screen.at(446, 130) == Color32::RED && screen.at(446, 700) == Color32::RED
        });
    }

    #[track_caller]
    pub fn wait_for_prompt(&self) {
        self.wait_to_see("a prompt lies across the page's edge", |screen| {
            screen.at(446, 78) == Color32::WHITE && screen.at(200, 79) != Color32::WHITE
        });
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

    /// The pixels of a prompt's message, by which one is told from the next.
    pub fn words(&self) -> Vec<Color32> {
        (115..135)
            .flat_map(|y| (240..340).map(move |x| self.at(x, y)))
            .collect()
    }

    /// How many pixels have exactly this colour.
    pub fn count(&self, color: Color32) -> usize {
        self.pixels
            .chunks(3)
            .filter(|pixel| **pixel == color.to_array()[..3])
            .count()
    }
}
