"""Runs a command with a terminal as its standard error, and prints what that got, with ESC as ^."""

import contextlib
import os
import pty
import subprocess
import sys

ours, theirs = pty.openpty()
with subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=theirs):
    os.close(theirs)
    shown = b""
    with contextlib.suppress(OSError):  # how Linux says that the other end is closed
        while chunk := os.read(ours, 4096):
            shown += chunk
sys.stdout.buffer.write(shown.replace(b"\x1b", b"^").replace(b"\r", b""))
