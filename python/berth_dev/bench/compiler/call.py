"""Calls a compiled program through MLIR's C interface, in a process of its own.

Apart, one build cannot warm the allocator for another, and a crash costs one row of the report.
"""

import ctypes
import functools
import hashlib
import math
import struct
import time
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from berth_dev.bench.compiler.signature import EntrySignature
from berth_dev.bench.compiler.values import ArgumentType, seeded
from berth_dev.process import Failure

ALIGNMENT = 64
SCALARS: dict[str, Any] = {
    "d": ctypes.c_double,
    "f": ctypes.c_float,
    "q": ctypes.c_int64,
    "i": ctypes.c_int32,
    "h": ctypes.c_int16,
    "b": ctypes.c_int8,
    "B": ctypes.c_uint8,
    "?": ctypes.c_bool,
}


@dataclass(frozen=True)
class Observation:
    seconds: float
    digest: str
    # The heap figures are 0 unless the call was counted.
    peak_bytes: int
    allocations: int


def c_type(kind: ArgumentType) -> Any:
    """Returns the C type of a value.

    A memref is two pointers, an offset, its sizes and its strides.
    """
    if not kind.is_scalar:
        return ctypes.c_int64 * (3 + 2 * len(kind.shape))
    if kind.code not in SCALARS:
        raise Failure(f"cannot pass a scalar {kind.element}")
    return SCALARS[kind.code]


def contents(kind: ArgumentType, value: Any) -> bytes:
    if kind.is_scalar:
        return struct.pack(kind.code, value)
    size = struct.calcsize(kind.code)
    count = math.prod(value[3 : 3 + len(kind.shape)])
    data = ctypes.string_at(value[1] + value[2] * size, count * size)
    # LLVM leaves the other bits of an i1 unspecified.
    return bytes(byte & 1 for byte in data) if kind.element == "i1" else data


class CallArgument:
    def __init__(self, kind: ArgumentType, number: int, dynamic_size: int) -> None:
        self.type = kind
        self.data = seeded(kind, f"argument {number}")
        if kind.is_scalar:
            self.value = c_type(kind)(dynamic_size)
            return
        self.storage = ctypes.create_string_buffer(len(self.data) + ALIGNMENT)
        start = -(-ctypes.addressof(self.storage) // ALIGNMENT) * ALIGNMENT
        strides = [math.prod(kind.shape[i + 1 :]) for i in range(len(kind.shape))]
        self.value = c_type(kind)(start, start, 0, *kind.shape, *strides)

    def reset(self) -> None:
        """Restores the contents. Stock bufferization lets a function overwrite its arguments."""
        if not self.type.is_scalar:
            ctypes.memmove(self.value[1], self.data, len(self.data))


class Loaded:
    def __init__(self, library: Path, signature: EntrySignature, dynamic_size: int) -> None:
        self.library = ctypes.CDLL(str(library))
        self.results = signature.results
        self.arguments = [
            CallArgument(t, i, dynamic_size) for i, t in enumerate(signature.arguments)
        ]
        self.function = self.library[f"_mlir_ciface_{signature.name}"]
        self.returns_scalar = len(self.results) == 1 and self.results[0].is_scalar
        self.function.restype = c_type(self.results[0]) if self.returns_scalar else None
        fields = [(f"r{i}", c_type(kind)) for i, kind in enumerate(self.results)]
        self.packed = type("Results", (ctypes.Structure,), {"_fields_": fields})()

    def counter(self, name: str) -> ctypes.c_int64:
        return ctypes.c_int64.in_dll(self.library, name)

    def call(self, counted: bool) -> Observation:
        for argument in self.arguments:
            argument.reset()
        for name in ("heapAllocations", "heapLiveBytes", "heapPeakBytes"):
            self.counter(name).value = 0
        self.counter("heapIsCounting").value = counted
        actuals = [argument.value for argument in self.arguments]
        if self.results and not self.returns_scalar:
            actuals.insert(0, ctypes.byref(self.packed))

        # Processor time includes page faults, and leaves out the machine's other work.
        start = time.process_time()
        scalar = self.function(*actuals)
        seconds = time.process_time() - start

        results = [
            (kind, scalar if self.returns_scalar else getattr(self.packed, f"r{i}"))
            for i, kind in enumerate(self.results)
        ]
        digest = hashlib.sha256()
        written = [(a.type, a.value) for a in self.arguments if not a.type.is_scalar]
        for kind, value in results or written:
            digest.update(contents(kind, value))
        for address in {value[0] for kind, value in results if not kind.is_scalar}:
            self.library["__wrap_free"](ctypes.c_void_p(address))
        peak, allocations = self.counter("heapPeakBytes"), self.counter("heapAllocations")
        return Observation(seconds, digest.hexdigest(), peak.value, allocations.value)


_loaded: dict[Path, Loaded] = {}


def _call(
    library: Path, signature: EntrySignature, dynamic_size: int, counted: bool
) -> Observation:
    if library not in _loaded:
        try:
            _loaded[library] = Loaded(library, signature, dynamic_size)
        except (OSError, AttributeError) as error:
            raise Failure(f"cannot load the {library.stem} build: {error}") from error
    return _loaded[library].call(counted)


class Caller:
    """Holds the process in which one build is loaded and called."""

    def __init__(self, library: Path, signature: EntrySignature, dynamic_size: int) -> None:
        self.name = library.stem
        self.task = functools.partial(_call, library, signature, dynamic_size)
        self.pool = ProcessPoolExecutor(max_workers=1)

    def call(self, counted: bool = False) -> Observation:
        try:
            return self.pool.submit(self.task, counted).result()
        except BrokenProcessPool as error:
            raise Failure(f"the {self.name} build crashed") from error

    def close(self) -> None:
        self.pool.shutdown()
