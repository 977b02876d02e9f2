"""The options under which a program is tried."""

from collections.abc import Sequence
from random import Random

from berth_dev.fuzz.general.program import promises, tree

# A trial takes one entry from each row. Repeat an entry to make it more likely. `spell_out`
# replaces the words in capitals.
OPTIONS = [
    ["-O0", "-O1", "-O1", "-O2", "-O2", "-O2", "-Oz", "-Oz"],
    ["", "", "--align 1", "--align 8", "--align 16", "--align 256"],
    ["", "BOUNDS"],
    ["", "", "", "", "--workspace arg", "--workspace static", "--workspace 1=arg"],
    ["", "", "", "--results arg", "--results arg", "--io arena"],
    ["", "", "--donate all", "DONATIONS"],
    [
        *[""] * 9,
        *["--alloc-fn take --free-fn give --copy-fn move"] * 2,
        "--alloc-fn 1=take --free-fn 1=give",
        "--copy-fn move",
    ],
]
CAPACITIES = (64, 128, 192, 256, 384, 512, 1024, 4096)


def draw(seed: int, program: tree.Program) -> list[str]:
    """Returns the options of a seed.

    A scratchpad and a budget are likelier where they have something to work on.
    """
    random = Random(f"options {seed}")
    words = [word for row in OPTIONS for word in random.choice(row).split()]
    kinds = set(map(type, program.statements()))
    if random.random() < (0.55 if tree.Nest in kinds else 0.08):
        words += ["--scratchpad", str(random.choice(CAPACITIES))]
        words += ["--dma", random.choice(("ops", "calls", "copy"))]
        if random.random() < 0.7:
            words += ["--align", f"1={random.choice((1, 4, 8, 8, 16))}"]
    if random.random() < (0.35 if kinds & {tree.Layer, tree.Pop} else 0.08):
        words += ["--budget", str(int(2 ** random.uniform(6, 12)))]
    if promises.has_tasks(program):
        return callable_by_stock(words)
    return words


def callable_by_stock(words: Sequence[str]) -> list[str]:
    """Leaves out what would change the signature of `main`, or call functions that it lacks."""
    flags = ["--results", "--io", "--donate", "--alloc-fn", "--free-fn", "--copy-fn", "--dma"]
    flags += [] if "static" in words else ["--workspace"]
    return without(words, *flags) + ["--dma", "copy"] * ("--scratchpad" in words)


def values_of(words: Sequence[str], flag: str) -> list[str]:
    return [value for word, value in zip(words, words[1:], strict=False) if word == flag]


def limit_of(words: Sequence[str], flag: str) -> int | None:
    """Returns the flag's last value in bytes.

    None if it is absent or has a unit, which only --flags can give.
    """
    *_, value = "", *values_of(words, flag)
    return int(value) if value.isdigit() else None


def without(words: Sequence[str], *flags: str) -> list[str]:
    pairs = zip(["", *words], words, strict=False)
    return [word for before, word in pairs if word not in flags and before not in flags]


def level_of(words: Sequence[str]) -> str:
    return next((word for word in reversed(words) if word.startswith("-O")), "-O2")


def bounds_of(program: tree.Program) -> list[str]:
    """Returns `--bound` options that the arguments meet, some of them exactly."""
    words = []
    for number, (parameter, array) in enumerate(program.arguments()):
        if not isinstance(parameter, tree.Value):
            words += ["--bound", f"{number}={array.contents[0] + number % 2}"]
            continue
        for axis, size in enumerate(parameter.type.shape):
            if size is None:
                words += ["--bound", f"{number}:{axis}={array.sizes[axis] + number % 2}"]
    return words


def donations_of(program: tree.Program) -> list[str]:
    """Returns the option that donates the last argument, if that is an array."""
    arguments = program.arguments()
    is_array = arguments and isinstance(arguments[-1][0], tree.Value)
    return ["--donate", str(len(arguments) - 1)] if is_array else []


def spell_out(words: Sequence[str], program: tree.Program) -> list[str]:
    """Returns the options for a program, which may have been reduced since they were drawn, without
    those that docs/limits.md rules out for it."""
    meanings = {"BOUNDS": bounds_of(program), "DONATIONS": donations_of(program)}
    words = [part for word in words for part in meanings.get(word, [word])]
    if level_of(words) == "-O0":
        words = without(words, "--budget", "--io")
    if not promises.has_static_results(program):
        words = without(words, "--results")
    if not promises.has_static_boundary(program):
        words = without(words, "--io")
    return words
