"""Headless Chromium, driven through the DevTools protocol on a pair of pipes.

It opens local files only. It listens on no port, and can resolve no host name.
"""

import base64
import fcntl
import json
import os
import select
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-extensions",
    "--disable-sync",
    "--no-first-run",
    "--no-startup-window",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--disable-gpu",
    "--disable-dev-shm-usage",
]
PATIENCE_SECONDS = 60


class Browser:
    """One tab. Leaving the `with` fails if a page threw, logged or asked for another file."""

    def __enter__(self) -> "Browser":
        program = shutil.which("chromium") or sys.exit("these tests need 'chromium' on the PATH")
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        commands, self.commands = os.pipe()
        self.replies, replies = os.pipe()

        def connect() -> None:
            # Chromium reads descriptor 3 and writes 4, either of which a pipe may have by now.
            ends = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 5) for end in (commands, replies)]
            for number, end in enumerate(ends, 3):
                os.dup2(end, number)

        # As root, Chromium starts only without its sandbox.
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        self.log = Path(self.profile.name, "log")
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [program, *FLAGS, *as_root, f"--user-data-dir={self.profile.name}"],
                env=os.environ | {"HOME": self.profile.name},
                preexec_fn=connect,
                close_fds=False,
                stdout=log,
                stderr=log,
            )
        os.close(commands)
        os.close(replies)
        self.unread = b""
        self.session: dict[str, str] = {}
        self.url = "about:blank"
        self.loaded = False
        self.faults: list[Any] = []
        target = self.call("Target.createTarget", url=self.url)
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.resize(1280, 1300)
        return self

    def __exit__(self, *_: object) -> None:
        # It ends when its pipe does.
        os.close(self.commands)
        try:
            self.process.wait(PATIENCE_SECONDS)
        finally:
            self.process.kill()
            os.close(self.replies)
            self.profile.cleanup()
        assert not self.faults, self.faults

    def receive(self) -> Any:
        while b"\0" not in self.unread:
            ready = select.select([self.replies], [], [], PATIENCE_SECONDS)[0]
            more = ready and os.read(self.replies, 1 << 20)
            if not more:
                sys.exit(f"Chromium does not answer:\n{self.log.read_text()}")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        match message.get("method"):
            case "Page.loadEventFired":
                self.loaded = True
            case "Runtime.exceptionThrown" | "Runtime.consoleAPICalled" | "Log.entryAdded":
                self.faults.append(message)
            case "Network.requestWillBeSent" if message["params"]["request"]["url"] != self.url:
                self.faults.append(message)
        return message

    def call(self, method: str, **params: Any) -> Any:
        command = {"id": 1, "method": method, "params": params, **self.session}
        os.write(self.commands, json.dumps(command).encode() + b"\0")
        while "id" not in (reply := self.receive()):
            pass
        assert "result" in reply, reply
        return reply["result"]

    def evaluate(self, script: str) -> Any:
        reply = self.call(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in reply, (script, reply)
        return reply["result"].get("value")

    def settle(self) -> None:
        """Waits until the next frame is drawn."""
        self.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")

    def resize(self, width: int, height: int, scale: float = 1) -> None:
        size = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)

    def open(self, path: Path) -> None:
        self.url, self.loaded = path.resolve().as_uri(), False
        self.call("Page.navigate", url=self.url)
        while not self.loaded:
            self.receive()
        self.settle()

    def each(self, selector: str, script: str) -> Any:
        """The values of `script` for each element `it` that is shown."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{found}.filter(it => it.checkVisibility()).map(it => {script})")

    def texts(self, selector: str) -> list[str]:
        return list(self.each(selector, "it.textContent"))

    def boxes(self, selector: str) -> list[dict[str, float]]:
        return list(self.each(selector, "it.getBoundingClientRect().toJSON()"))

    def centre(self, selector: str) -> tuple[float, float]:
        box = self.boxes(selector)[0]
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def mouse(self, kind: str, point: tuple[float, float], **more: Any) -> None:
        self.call("Input.dispatchMouseEvent", type=kind, x=point[0], y=point[1], **more)

    def hover(self, point: tuple[float, float]) -> None:
        self.mouse("mouseMoved", point)

    def drag(self, start: tuple[float, float], end: tuple[float, float]) -> None:
        self.mouse("mousePressed", start, button="left", clickCount=1)
        if end != start:
            self.mouse("mouseMoved", end, button="left")
        self.mouse("mouseReleased", end, button="left", clickCount=1)
        self.settle()

    def click(self, target: str | tuple[float, float]) -> None:
        point = self.centre(target) if isinstance(target, str) else target
        self.drag(point, point)

    def wheel(self, point: tuple[float, float], pixels: float, shift: bool = False) -> None:
        self.mouse("mouseWheel", point, deltaX=0, deltaY=pixels, modifiers=8 * shift)
        self.settle()

    def press(self, key: str) -> None:
        self.call("Input.dispatchKeyEvent", type="keyDown", key=key)
        self.settle()

    def type(self, selector: str, text: str) -> None:
        """Replaces what a field holds."""
        self.each(selector, "(it.focus(), it.select())")
        self.call("Input.insertText", text=text)
        self.settle()

    def screenshot(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
