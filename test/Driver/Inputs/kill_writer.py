"""kill_writer.py COMMAND...: kills it once it has written to a file in the working folder."""

import contextlib
import subprocess
import sys
import time
from pathlib import Path


def has_written(pid: int) -> bool:
    for link in Path(f"/proc/{pid}/fd").iterdir():
        with contextlib.suppress(OSError):
            if int(link.name) > 2 and link.readlink().parent == Path.cwd() and link.stat().st_size:
                return True
    return False


with subprocess.Popen(sys.argv[1:]) as process:
    deadline = time.monotonic() + 60
    while process.poll() is None and time.monotonic() < deadline:
        if has_written(process.pid):
            process.kill()
            sys.exit(0)
        time.sleep(0.01)
    process.kill()
sys.exit("it wrote to no file")
