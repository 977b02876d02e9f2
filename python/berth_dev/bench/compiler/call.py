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

from berth_dev.bench.compiler.signature import Signature
from berth_dev.bench.compiler.values import Type, seeded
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
    # These are 0 unless the call was counted.
    peak_bytes: int
    allocations: int


def c_type(of: Type) -> Any:
    """A memref is two pointers, an offset, its sizes and its strides."""
    if not of.is_scalar:
        return ctypes.c_int64 * (3 + 2 * len(of.shape))
    if of.code not in SCALARS:
        raise Failure(f"cannot pass a scalar {of.element}")
    return SCALARS[of.code]


def contents(of: Type, value: Any) -> bytes:
    if of.is_scalar:
        return struct.pack(of.code, value)
    size = struct.calcsize(of.code)
    count = math.prod(value[3 : 3 + len(of.shape)])
    data = ctypes.string_at(value[1] + value[2] * size, count * size)
    # LLVM leaves the other bits of an i1 unspecified.
    return bytes(byte & 1 for byte in data) if of.element == "i1" else data


class Argument:
    def __init__(self, of: Type, number: int, dynamic_size: int) -> None:
        self.type = of
        self.data = seeded(of, f"argument {number}")
        if of.is_scalar:
            self.value = c_type(of)(dynamic_size)
            return
        self.storage = ctypes.create_string_buffer(len(self.data) + ALIGNMENT)
        start = -(-ctypes.addressof(self.storage) // ALIGNMENT) * ALIGNMENT
        strides = [math.prod(of.shape[i + 1 :]) for i in range(len(of.shape))]
        self.value = c_type(of)(start, start, 0, *of.shape, *strides)

    def reset(self) -> None:
        """Stock bufferization lets a function overwrite its arguments."""
        if not self.type.is_scalar:
            ctypes.memmove(self.value[1], self.data, len(self.data))


class Loaded:
    def __init__(self, library: Path, signature: Signature, dynamic_size: int) -> None:
        self.library = ctypes.CDLL(str(library))
        self.results = signature.results
        self.arguments = [Argument(t, i, dynamic_size) for i, t in enumerate(signature.arguments)]
        self.function = self.library[f"_mlir_ciface_{signature.name}"]
        self.returns_scalar = len(self.results) == 1 and self.results[0].is_scalar
        self.function.restype = c_type(self.results[0]) if self.returns_scalar else None
        fields = [(f"r{i}", c_type(of)) for i, of in enumerate(self.results)]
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
            (of, scalar if self.returns_scalar else getattr(self.packed, f"r{i}"))
            for i, of in enumerate(self.results)
        ]
        digest = hashlib.sha256()
        written = [(a.type, a.value) for a in self.arguments if not a.type.is_scalar]
        for of, value in results or written:
            digest.update(contents(of, value))
        for address in {value[0] for of, value in results if not of.is_scalar}:
            self.library["__wrap_free"](ctypes.c_void_p(address))
        peak, allocations = self.counter("heapPeakBytes"), self.counter("heapAllocations")
        return Observation(seconds, digest.hexdigest(), peak.value, allocations.value)


_loaded: dict[Path, Loaded] = {}


def _call(library: Path, signature: Signature, dynamic_size: int, counted: bool) -> Observation:
    if library not in _loaded:
        try:
            _loaded[library] = Loaded(library, signature, dynamic_size)
        except (OSError, AttributeError) as error:
            raise Failure(f"cannot load the {library.stem} build: {error}") from error
    return _loaded[library].call(counted)


class Caller:
    """Holds the process in which one build is loaded and called."""

    def __init__(self, library: Path, signature: Signature, dynamic_size: int) -> None:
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
