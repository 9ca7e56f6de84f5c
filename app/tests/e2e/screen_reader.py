"""Starts the command in its arguments, presses New tab through AT-SPI, and prints what it saw."""

import subprocess
import sys
import time

from gi.repository import Gio, GLib

Gio.bus_get_sync(Gio.BusType.SESSION).call_sync(
    "org.a11y.Bus", "/org/a11y/bus", "org.freedesktop.DBus.Properties", "Set",
    GLib.Variant("(ssv)", ("org.a11y.Status", "IsEnabled", GLib.Variant("b", True))),
    None, Gio.DBusCallFlags.NONE, -1,
)
import pyatspi  # noqa: E402 (it connects on import, so the bus must be up)


def walk(node):
    node.clearCache()
    yield f"{node.getRoleName()}: {node.name}", node
    if node.getRole() != pyatspi.ROLE_DOCUMENT_WEB:
        for child in filter(None, node):
            yield from walk(child)


def wait_for(text):
    deadline = time.monotonic() + 20
    while time.monotonic() < deadline:
        try:
            nodes = list(walk(pyatspi.Registry.getDesktop(0)))
        except GLib.Error:
            continue  # The tree changed during the walk.
        for line, node in nodes:
            if text in line:
                print(*(line for line, _ in nodes), sep="\n")
                return node
    sys.exit(f"never saw {text} in {[line for line, _ in nodes]}")


browser = subprocess.Popen(sys.argv[1:])
try:
    wait_for("add_to_cart")
    wait_for("button: New tab").queryAction().doAction(0)
    wait_for("page tab: New tab")
finally:
    browser.terminate()
    browser.wait()
