"""What a program may contain, by name.

Each program draws its own subset. Leaving most features out lets the rest meet more often
(Groce et al., "Swarm Testing", ISSTA 2012).
"""

from random import Random
from typing import NamedTuple


class Feature(NamedTuple):
    share: float  # of the programs that may use it
    help: str


FEATURES = {
    "elements": Feature(0.5, "integers and floats of several widths"),
    "odd-elements": Feature(0.15, "i1, i4, f16, complex and vector elements"),
    "ranks": Feature(0.4, "ranks 0 and 2"),
    "large": Feature(0.2, "buffers of up to 120 elements, which a small scratchpad must tile"),
    "empty": Feature(0.05, "buffers of size 0"),
    "linalg": Feature(0.6, "linalg.fill, copy and generic"),
    "copy": Feature(0.5, "memref.copy"),
    "elementwise": Feature(0.5, "loads and stores of one element, or of every other one"),
    "late-init": Feature(0.4, "buffers first written far from their allocation, or in halves"),
    "subview": Feature(0.4, "subviews and slices: strided, dynamic and rank-reducing"),
    "cast": Feature(0.3, "casts that forget a static size or a layout"),
    "reshape": Feature(0.2, "expand_shape, collapse_shape and transpose"),
    "view": Feature(0.15, "memref.view of the program's own bytes"),
    "reinterpret": Feature(0.15, "memref.reinterpret_cast"),
    "select": Feature(0.35, "arith.select of buffers"),
    "if": Feature(0.5, "scf.if"),
    "switch": Feature(0.2, "scf.index_switch"),
    "region": Feature(0.15, "scf.execute_region"),
    "for": Feature(0.5, "scf.for"),
    "while": Feature(0.3, "scf.while, with the body in either region"),
    "affine": Feature(0.2, "affine.for, if and store"),
    "cf-branch": Feature(0.25, "cf.cond_br"),
    "cf-switch": Feature(0.15, "cf.switch"),
    "cf-loop": Feature(0.25, "cf loops, tested at the top or the bottom"),
    "irreducible": Feature(0.15, "cf loops with several entries"),
    "early-return": Feature(0.3, "functions with several returns"),
    "parallel": Feature(0.2, "scf.parallel, scf.forall and affine.parallel"),
    "call": Feature(0.5, "calls that take and return buffers"),
    "helpers": Feature(0.75, "most fills and reads are calls, which keeps the program short"),
    "public": Feature(0.4, "callees that are public"),
    "recursion": Feature(0.25, "direct and mutual recursion (with call)"),
    "entry-calls": Feature(0.5, "main leaves the work to a function that it calls once or twice"),
    "entry-arguments": Feature(0.3, "inputs as arguments of main, not in a global"),
    "entry-buffers": Feature(0.35, "buffers as arguments and results of main"),
    "dynamic": Feature(0.3, "sizes from arguments and memref.dim"),
    "bounded": Feature(0.2, "sizes bounded by min, rem or a loop's bounds"),
    "data-sizes": Feature(0.12, "sizes loaded from memory"),
    "growing": Feature(0.12, "sizes one more than another buffer's"),
    "dealloc": Feature(0.3, "the program's own deallocations, conditional ones too"),
    "dealloc-carried": Feature(0.15, "ownership that passes through branches and loops"),
    "dealloc-calls": Feature(0.15, "callees that free arguments, callers that free results"),
    "realloc": Feature(0.12, "memref.realloc"),
    "alloca": Feature(0.2, "memref.alloca, in and out of loops"),
    "alloca-scope": Feature(0.1, "memref.alloca_scope"),
    "layout": Feature(0.2, "strided buffers passed through control flow and calls"),
    "layout-alloc": Feature(0.1, "memref.alloc with a strided layout"),
    "alignment": Feature(0.2, "large alignments, checked by address"),
    "spaces": Feature(0.15, "memory spaces, and casts between them"),
    "global": Feature(0.25, "constant and writable globals"),
    "table": Feature(0.12, "buffers stored in memrefs of memrefs"),
    "global-table": Feature(0.06, "buffers stored in a global"),
    "tensor": Feature(0.4, "tensors, in scf and calls"),
    "tensor-ops": Feature(0.4, "tensor.pad, concat, generate and splat (with tensor)"),
    "tensor-cf": Feature(0.6, "tensors in functions of several blocks (with tensor)"),
    "tensor-affine": Feature(0.4, "tensors used in affine ops and scf.parallel (with tensor)"),
    "sequence": Feature(0.35, "sequences of the program's tensors and memrefs"),
    "slots": Feature(0.3, "rows of slots (with sequence)"),
    "tape": Feature(0.35, "tapes of numbers, tensors and memrefs, and sweeps over them"),
    "nest": Feature(0.35, "affine nests over buffers and views"),
    "chain": Feature(0.3, "chains of linalg ops with wide temporaries"),
    "tasks": Feature(0.29, "async.execute and its tokens, run on real threads"),
    "task-values": Feature(0.6, "async.value of numbers and memrefs (with tasks)"),
    "task-groups": Feature(0.5, "async.group, filled by loops too (with tasks)"),
    "task-calls": Feature(0.7, "callees that start tasks or wait for them (with tasks)"),
    "task-nests": Feature(0.4, "tasks that start tasks, which may outlive them (with tasks)"),
    "task-frees": Feature(0.5, "tasks that free a buffer made for them (with tasks)"),
    "async-func": Feature(0.5, "async.func and async.call (with tasks)"),
    "omp-tasks": Feature(0.4, "omp.task, taskwait, taskgroup and parallel (with tasks)"),
    "optimized": Feature(0.06, "no hints that keep LLVM from inlining and unrolling"),
}


def parse(text: str) -> tuple[frozenset[str], frozenset[str]]:
    """Reads a list such as `all,-table,+for` into the features allowed and those forced."""
    allowed: set[str] = set()
    forced: set[str] = set()
    for word in filter(None, text.split(",")):
        name = word.lstrip("+-")
        if name != "all" and name not in FEATURES:
            raise ValueError(f"no feature is named '{name}'; see --list-features")
        names = set(FEATURES) if name == "all" else {name}
        if word.startswith("-"):
            allowed -= names
        else:
            allowed |= names
        if word.startswith("+"):
            forced |= names
    return frozenset(allowed), frozenset(forced & allowed)


def draw(random: Random, allowed: frozenset[str], forced: frozenset[str]) -> frozenset[str]:
    drawn = {name for name, feature in FEATURES.items() if random.random() < feature.share}
    return allowed & drawn | forced
