"""mentions.py flags|fields PAGE...: fails unless the pages have, as code, each flag of the help
text or each field of the JSON on standard input."""

import re
import sys
from pathlib import Path

from pages import read_prose

# The keys of these objects are data, not fields.
MAPS = r'("(?:saved_bytes|scratchpad_hit_share)":) \{.*?\}'


def main() -> None:
    kind, *pages = sys.argv[1:]
    text = sys.stdin.read()
    if kind == "flags":
        names = set(re.findall(r"(?<![\w-])--?[A-Za-z][\w-]*", text))
    else:
        names = set(re.findall(r'"(\w+)":', re.sub(MAPS, r"\1", text, flags=re.S)))
    if not names:
        sys.exit(f"error: the input has no {kind}")
    code = [span for page in pages for span in re.findall(r"`(.+?)`", read_prose(Path(page)))]
    if missing := names - set(re.findall(r"[\w-]+", " ".join(code))):
        sys.exit(f"{pages[0]}: error: these {kind} are missing: {' '.join(sorted(missing))}")


if __name__ == "__main__":
    main()
