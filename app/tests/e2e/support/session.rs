//! A desktop session of a test's own: its D-Bus, its keyring, and the view that a screen reader
//! has of the window, by which a test finds controls by their names.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;
use zbus::{Connection, OwnedObjectPath, Proxy, block_on, connection, proxy};

use super::{Desktop, Running, Wrybill, eventually, until};

const ACCESSIBLE: &str = "org.a11y.atspi.Accessible";
/// The bit of `ATSPI_STATE_ENABLED`.
const ENABLED: u32 = 1 << 8;

/// From `AtspiRole`.
#[derive(Clone, Copy, Debug)]
pub enum Role {
    Tab = 37,
    Password = 40,
    Button = 43,
    Entry = 79,
}

/// A bus name and a path.
type Node = (String, OwnedObjectPath);

pub struct Session {
    pub desktop: Desktop,
    home: TempDir,
    /// Lives until its input is closed, and takes the services that it started with it.
    bus: Child,
    address: String,
    keyring: Option<Child>,
    reader: Connection,
}

impl Session {
    pub fn new() -> Self {
        let home = TempDir::new().unwrap();
        let mut bus = confined("dbus-run-session", &home)
            .args(["--", "sh", "-c", "echo $DBUS_SESSION_BUS_ADDRESS; exec cat"])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut address = String::new();
        BufReader::new(bus.stdout.as_mut().unwrap())
            .read_line(&mut address)
            .unwrap();
        let address = address.trim().to_owned();

        let session = connect(&address);
        let launcher = |interface| {
            block_on(Proxy::new(
                &session,
                "org.a11y.Bus",
                "/org/a11y/bus",
                interface,
            ))
            .unwrap()
        };
        let reader: String = block_on(launcher("org.a11y.Bus").call("GetAddress", &())).unwrap();
        block_on(launcher("org.a11y.Status").set_property("IsEnabled", true)).unwrap();
        Self {
            desktop: Desktop::new(),
            home,
            bus,
            address,
            keyring: None,
            reader: connect(&reader),
        }
    }

    /// Starts an unlocked, empty GNOME Keyring.
    pub fn with_keyring(mut self) -> Self {
        let mut keyring = confined("gnome-keyring-daemon", &self.home)
            .args(["--foreground", "--unlock", "--components=secrets"])
            .env("DBUS_SESSION_BUS_ADDRESS", &self.address)
            .spawn()
            .unwrap();
        keyring
            .stdin
            .take()
            .unwrap()
            .write_all(b"password")
            .unwrap();
        self.keyring = Some(keyring);
        let bus = block_on(zbus::fdo::DBusProxy::new(&connect(&self.address))).unwrap();
        until("the keyring is on the bus", || {
            block_on(bus.name_has_owner("org.freedesktop.secrets".try_into().unwrap())).unwrap()
        });
        self
    }

    #[track_caller]
    pub fn open(&self, browser: Wrybill, title: &str) -> Running {
        // Without GTK's own bridge, the chrome is all that is read.
        let browser = browser.env("NO_AT_BRIDGE", "1");
        self.desktop.open(
            browser.env("DBUS_SESSION_BUS_ADDRESS", &self.address),
            title,
        )
    }

    pub fn shows(&self, text: &str) -> bool {
        self.nodes().iter().any(|(_, name)| name.contains(text))
    }

    pub fn names_of(&self, role: Role) -> Vec<String> {
        let nodes = self.nodes().into_iter();
        let wanted = nodes.filter(|(node, _)| self.has_role(node, role));
        wanted.map(|(_, name)| name).collect()
    }

    #[track_caller]
    pub fn wait_for(&self, text: &str) {
        until(&format!("the window shows {text}"), || self.shows(text));
    }

    /// Presses the last control whose name starts with this, once there is one that is enabled.
    #[track_caller]
    pub fn press(&self, name: &str) {
        until(&format!("{name} is pressed"), || self.try_press(name));
    }

    pub fn try_press(&self, name: &str) -> bool {
        self.controls(name).any(|node| {
            let action = self.proxy(&node, "org.a11y.atspi.Action");
            block_on(action.call("DoAction", &0)).unwrap_or(false)
        })
    }

    /// Clicks the field of this name, and replaces its text.
    #[track_caller]
    pub fn fill(&self, name: &str, text: &str) {
        let (x, y, width, height): (i32, i32, i32, i32) =
            eventually(&format!("there is a field {name}"), || {
                let is_field = |node: &Node| {
                    self.has_role(node, Role::Entry) || self.has_role(node, Role::Password)
                };
                let node = self.controls(name).find(is_field)?;
                let component = self.proxy(&node, "org.a11y.atspi.Component");
                block_on(component.call("GetExtents", &0_u32)).ok()
            });
        self.desktop
            .click((x + width / 2) as usize, (y + height / 2) as usize);
        self.desktop.press("ctrl+a");
        self.desktop.write(text);
    }

    fn has_role(&self, node: &Node, role: Role) -> bool {
        block_on(self.proxy(node, ACCESSIBLE).call("GetRole", &())) == Ok(role as u32)
    }

    fn controls(&self, name: &str) -> impl Iterator<Item = Node> {
        let named = self
            .nodes()
            .into_iter()
            .rev()
            .filter(move |(_, it)| it.starts_with(name));
        named.map(|(node, _)| node).filter(|node| {
            let state: zbus::Result<Vec<u32>> =
                block_on(self.proxy(node, ACCESSIBLE).call("GetState", &()));
            state.is_ok_and(|bits| bits[0] & ENABLED != 0)
        })
    }

    /// Every node with its name, in reading order. One that goes meanwhile is passed over.
    fn nodes(&self) -> Vec<(Node, String)> {
        let root = "/org/a11y/atspi/accessible/root".try_into().unwrap();
        let (mut pending, mut nodes) = (vec![("org.a11y.atspi.Registry".into(), root)], Vec::new());
        while let Some(node) = pending.pop() {
            let proxy = self.proxy(&node, ACCESSIBLE);
            let children: Vec<Node> = block_on(proxy.call("GetChildren", &())).unwrap_or_default();
            pending.extend(children.into_iter().rev());
            nodes.push((
                node,
                block_on(proxy.get_property("Name")).unwrap_or_default(),
            ));
        }
        nodes
    }

    fn proxy(&self, (name, path): &Node, interface: &'static str) -> Proxy<'static> {
        let builder = proxy::Builder::new(&self.reader)
            .destination(name.clone())
            .path(path.clone())
            .interface(interface)
            .cache_properties(proxy::CacheProperties::No);
        block_on(builder.build()).unwrap()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if let Some(keyring) = &mut self.keyring {
            let _ = keyring.kill();
            let _ = keyring.wait();
        }
        let _ = self.bus.wait();
    }
}

fn connect(address: &str) -> Connection {
    block_on(connection::Builder::address(address).build()).unwrap()
}

/// A program that knows nothing of the user's own session.
fn confined(program: &str, home: &TempDir) -> Command {
    let mut command = Command::new(program);
    command
        .env_clear()
        .env("PATH", std::env::var_os("PATH").unwrap())
        .env("GSETTINGS_BACKEND", "memory")
        .envs(["HOME", "XDG_RUNTIME_DIR"].map(|name| (name, home.path())))
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    command
}
