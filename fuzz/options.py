"""The options under which a program is tried."""

from random import Random

# A trial takes one entry from each row. Repeat an entry to make it more likely. The word
# BOUNDS stands for --bound options that the program's arguments meet.
OPTIONS = [
    ["-O0", "-O1", "-O1", "-O2", "-O2", "-O2"],
    ["", "", "--align 1", "--align 8", "--align 16", "--align 256"],
    ["", "", "BOUNDS"],
    ["", "", "", "--workspace arg", "--workspace static", "--workspace 1=arg"],
    ["", "", "", "--alloc-fn take --free-fn give --copy-fn move"],
]


def draw(seed: int) -> list[str]:
    random = Random(f"options {seed}")
    return [word for row in OPTIONS for word in random.choice(row).split()]
