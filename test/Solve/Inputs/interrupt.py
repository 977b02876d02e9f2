"""interrupt.py COMMAND...: runs it on a terminal, and types Ctrl-C once it shows progress."""

import contextlib
import os
import pty
import sys

pid, terminal = pty.fork()
if pid == 0:
    os.execvp(sys.argv[1], sys.argv[1:])

shown = b""
while b"at least" not in shown:
    shown += os.read(terminal, 4096)
os.write(terminal, b"\x03")
with contextlib.suppress(OSError):  # Linux reports a closed terminal as an error.
    while more := os.read(terminal, 4096):
        shown += more
print(shown.decode().replace("\r", "\n"))
sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
