#!/usr/bin/env python3
"""Run the WebMCP conformance cases in a browser. See README.md."""

import argparse
import contextlib
import itertools
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

HERE = Path(__file__).resolve().parent
HOSTS = {"A": "localhost", "B": "localhost", "C": "127.0.0.1", "SPARE": "127.0.0.1"}
SILENCE_LIMIT_S = 20
TOTAL_LIMIT_S = 240
CHROMIUM = (
    "env BREAKPAD_DUMP_LOCATION={scratch}"  # Two cases crash a frame; discard the dumps.
    " chromium --headless --disable-gpu --disable-quic --no-first-run"
    " --disable-background-networking --disable-component-update --disable-sync"
    " --disable-popup-blocking"
    " --enable-features=WebMCP --user-data-dir={scratch}/profile"
) + (" --no-sandbox" if os.geteuid() == 0 else "")  # Its sandbox refuses to start as root.


@dataclass
class Suite:
    """What the pages have reported so far. They run `cases` one at a time, in order."""

    files: dict[str, Path]
    only: str
    chromium: bool
    origins: dict[str, str] = field(default_factory=dict)
    cases: list[dict[str, Any]] = field(default_factory=list)
    results: dict[str, Any] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)
    finished: threading.Event = field(default_factory=threading.Event)
    last_report: float = field(default_factory=time.monotonic)

    def waiting(self) -> list[dict[str, Any]]:
        return [case for case in self.cases if case["name"] not in self.results]

    def record(self, report: dict[str, Any]) -> str:
        """Store a report and return the URL of the next case, or "" after the last."""
        self.last_report = time.monotonic()
        if "cases" in report:
            self.cases = [case for case in report["cases"] if self.only in case["name"]]
            skipped = {"crashesChromium", "racesInChromium"} if self.chromium else set()
            self.cases = [case for case in self.cases if skipped.isdisjoint(case)]
            self.errors += report["errors"]
        elif waiting := self.waiting():
            self.results.setdefault(report["name"] or waiting[0]["name"], report["actual"])
        if waiting := self.waiting():
            return str(waiting[0]["url"])
        self.finished.set()
        return ""


class Server(ThreadingHTTPServer):
    def __init__(self, suite: Suite) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.suite = suite
        self.visits = itertools.count()


class Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        suite, url = self.server.suite, urlsplit(self.path)
        query = parse_qs(url.query)
        body, headers = "".join(query.get("body", [])), query.get("header", [])
        if url.path in ("/", "/page"):
            scripts = suite.files if url.path == "/" else query.get("script", [])
            tags = "".join(f'<script src="{src}"></script>' for src in ["/harness.js", *scripts])
            self.reply("text/html", f"<!doctype html>{tags}<body>{body}", headers)
        elif url.path == "/style.css":
            self.reply("text/css", body, headers)
        elif url.path == "/file":
            self.reply(query["type"][0], body, headers)
        elif url.path == "/redirect":
            self.reply("text/plain", "", [f"Location: {body}", *headers], status=302)
        elif url.path == "/alternating":
            self.reply("text/html", body, headers if next(self.server.visits) % 2 else [])
        elif url.path == "/stalled":
            self.rfile.read(1)  # Until the browser hangs up.
        elif url.path == "/harness.js":
            source = (HERE / "harness.js").read_text("utf-8")
            self.reply("text/javascript", f"const ORIGINS = {json.dumps(suite.origins)}; {source}")
        elif url.path in suite.files:
            self.reply("text/javascript", suite.files[url.path].read_text("utf-8"))
        else:
            self.send_error(404)

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path == "/report":
            following = self.server.suite.record(json.loads(body))
            self.reply("text/plain", following, ["Access-Control-Allow-Origin: *"])
        else:
            self.do_GET()

    def reply(self, kind: str, text: str, headers: Sequence[str] = (), status: int = 200) -> None:
        data = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(data)))
        if not any(header.startswith("Cache-Control") for header in headers):
            self.send_header("Cache-Control", "no-store")
        for header in headers:
            self.send_header(*header.split(": ", 1))
        self.end_headers()
        self.wfile.write(data)

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        pass


def drive(suite: Suite, command: list[str], log: Path) -> None:
    """Run the browser until it has reported every case, failed or used up its time."""
    with log.open("wb") as output:
        browser = subprocess.Popen(command, stdout=output, stderr=output, start_new_session=True)
    deadline = time.monotonic() + TOTAL_LIMIT_S
    try:
        while not suite.finished.wait(0.1):
            limit = min(deadline, suite.last_report + SILENCE_LIMIT_S)
            if browser.poll() or time.monotonic() > limit:
                why = f"exited with {browser.returncode}" if browser.returncode else "timed out"
                print(f"The browser {why}. Its last output:")
                print(log.read_text("utf-8", "replace")[-2000:])
                return
    finally:
        for ending in (signal.SIGTERM, signal.SIGKILL):
            with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
                os.killpg(browser.pid, ending)
                browser.wait(3)


def summarise(suite: Suite) -> int:
    """Print the failures and the totals, and return the exit status."""
    failures, chromium = list(suite.errors), suite.chromium
    if not suite.cases:
        failures.append("no cases were selected" if suite.finished.is_set() else "no report came")
    passed = limited = 0
    for case in suite.cases:
        name, key = case["name"], "chromium" if chromium and "chromium" in case else "expected"
        expected = json.dumps(case[key])
        actual = json.dumps(suite.results[name]) if name in suite.results else "(not reported)"
        if actual == expected:
            passed += 1
        elif not chromium and "webkit" in case and actual == json.dumps(case["webkit"]):
            limited += 1
            print(f"EXPECTED FAILURE {name}\n  {case['because']}")
        else:
            failures.append(f"{name}\n  expected {expected}\n  actual   {actual}")
    for failure in failures:
        print(f"FAIL {failure}")
    if limited:
        print(f"{limited} expected to fail")
    print(f"{passed} passed, {len(failures)} failed")
    return 1 if failures else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=Path, default=HERE / "cases", metavar="DIR")
    parser.add_argument("--only", default="", metavar="TEXT", help="run names containing TEXT")
    parser.add_argument("--chromium", action="store_true", help="check against Chromium 156")
    parser.add_argument("command", nargs="*", help="the browser; the suite's URL is appended")
    args = parser.parse_args()
    if not args.command and not args.chromium:
        parser.error("give a browser command after --, or --chromium")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))

    files = {f"/cases/{path.name}": path for path in sorted(args.cases.glob("*.js"))}
    suite = Suite(files, args.only, args.chromium)
    for name, host in HOSTS.items():
        server = Server(suite)
        suite.origins[name] = f"http://{host}:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        command = args.command or [word.format(scratch=scratch) for word in CHROMIUM.split()]
        try:
            drive(suite, [*command, suite.origins["A"] + "/"], Path(scratch, "browser.log"))
        except OSError as error:
            print(f"The browser did not start: {error}")
    return summarise(suite)


if __name__ == "__main__":
    sys.exit(main())
