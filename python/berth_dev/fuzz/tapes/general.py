"""Nested sweeps on tapes of numbers, tensors and memrefs, through any control flow."""

from collections.abc import Callable

from berth_dev.fuzz.tapes.writer import LOOPS, TapeWriter, Values

Reverse = Callable[[str], str]
"""Writes the pops for some pushes, from one checksum to the next."""
Sweep = tuple[str, Reverse]


class General:
    def __init__(self, w: TapeWriter) -> None:
        self.w = w
        self.counts = [w.unknown(w.rng.randrange(6)), w.arith("addi", "c1", "c2"), "c2", "c4"]
        self.counts += w.rng.sample(("c0", "c1", "c7"), 1)
        self.buffers = [w.compute(w.alloc(), "k5")]
        self.tapes: Values = []
        self.cells: Values = []
        self.control = ""

    def program(self) -> str:
        w = self.w
        total, *kept = w.call(self.whole) if w.chance(0.5) else self.whole()
        for value in (*kept, self.buffers[0]):
            total = w.digest(total, value)
        if w.chance(0.5):
            w.free(self.buffers[0])
        return total

    def whole(self) -> Values:
        w = self.w
        self.buffers.append(w.compute(w.alloc(w.rng.choice(("alloc", "alloca"))), "k9"))
        if w.is_enzyme and w.chance(0.6):
            self.cells = [w.tape(w.rng.choice(("i64", w.tensor)), "Gradient")]
            w.push(self.cells[0], self.value(self.cells[0], "k3"), "set")
        elements = w.rng.choices(("i64", w.tensor, w.memref, w.memref), k=w.rng.randint(1, 3))
        reverses: list[Reverse] = []

        def forward() -> Values:
            self.control, *self.tapes = map(w.tape, ("index", *elements))
            total, reverse = self.several("k1", 3)
            reverses.append(reverse)
            return [total, self.control, *self.tapes]

        total, self.control, *self.tapes = w.call(forward) if w.chance(0.2) else forward()
        kept = []
        if w.chance(0.3):
            tape = w.rng.choice(self.tapes)
            made = self.value(tape, total)
            if made not in self.buffers:
                w.push(tape, made)
                kept.append(w.pop(tape))
        total = w.digest(reverses[0](total), self.buffers[1])
        for cell in self.cells:
            total = w.digest(total, w.pop(cell, "get"))
        return [total, *kept]

    def value(self, tape: str, seed: str) -> str:
        w = self.w
        if w.element(tape) == "i64":
            return w.mix(seed, "k7")
        if w.element(tape) == w.tensor:
            return w.compute(None, seed)
        return w.rng.choice(self.buffers) if w.chance(0.25) else w.compute(w.alloc(), seed)

    def several(self, total: str, depth: int) -> Sweep:
        w = self.w
        reverses: list[Reverse] = []
        for _ in w.rng.optional(range(w.rng.choice((1, 1, 2, 2, 3)))):
            kinds = (self.loop, self.loop, self.loop, self.branch, self.call, self.local, self.deep)
            if depth and w.chance(0.3 + 0.2 * depth):
                total, reverse = w.rng.choice(kinds)(total, depth - 1)
            else:
                total, reverse = self.push(total)
            if w.chance(0.12):
                total = reverse(total)
            elif w.chance(0.94):
                reverses.append(reverse)
            if self.cells and w.chance(0.4):
                old = w.pop(self.cells[0], "get")
                if w.chance(0.7):
                    w.push(self.cells[0], self.changed(old, total), "set")
                total = w.digest(total, old)

        def undo(total: str) -> str:
            for reverse in reversed(reverses):
                total = reverse(total)
            return total

        return total, undo

    def changed(self, value: str, seed: str) -> str:
        w = self.w
        if w.type(value) == "i64":
            return w.mix(value, seed)
        return w.store(seed, value, w.below(seed, w.size))

    def push(self, total: str) -> Sweep:
        w = self.w
        tape = w.rng.choice(self.tapes)
        value = self.value(tape, total)
        is_own = w.type(value) == w.memref and value not in self.buffers
        if is_own and w.chance(0.15):
            other = w.rng.choice(self.buffers)
            (value,) = w.branch(w.below(total, 2), lambda: [value], lambda: [other])
            is_own = False
        alike = [i for i, t in enumerate(self.tapes) if w.type(t) == w.type(tape)]
        chosen = w.rng.choices(alike, k=w.rng.choice((1, 1, 2)))
        for i in chosen:
            w.push(self.tapes[i], value)
        if w.chance(0.3):
            total = w.digest(total, self.changed(value, total))

        def undo(total: str) -> str:
            for i in reversed(chosen):
                popped = w.pop(self.tapes[i])
                if w.chance(0.2):
                    total = w.digest(total, self.changed(popped, total))
                if w.chance(0.9):
                    total = w.digest(total, popped)
            if is_own and w.chance(0.3):
                w.free(popped)
            return total

        return w.mix(total, "k1"), undo

    def _choice(self, total: str, end: int) -> tuple[str, Callable[[], str], Callable[[], None]]:
        """Returns an index, a function by which the reverse sweep gets it, and one that keeps it
        for that."""
        w = self.w
        if w.chance(0.7):
            count = w.rng.choice(self.counts)
            return count, lambda: count, lambda: None
        index = w.below(total, end)
        return index, lambda: w.pop(self.control), lambda: w.push(self.control, index)

    def loop(self, total: str, depth: int) -> Sweep:
        w = self.w
        end, recall, keep = self._choice(total, 5)
        first, step = w.rng.choice((("c0", 1), ("c0", 1), ("c1", 1), ("c0", 2), ("c1", 3)))
        reverses: list[Reverse] = []

        def body(i: str, carried: Values) -> Values:
            seed = w.cast(i) if w.chance(0.3) else w.mix(carried[0], w.cast(i))
            inner, reverse = self.several(seed, depth)
            reverses.append(reverse)
            return [w.mix(carried[0], inner)]

        def undo(total: str) -> str:
            bounds = (first, recall(), step)
            return w.loop(w.rng.choice(LOOPS), bounds, [total], lambda _, c: [reverses[0](c[0])])[0]

        (result,) = w.loop(w.rng.choice(LOOPS), (first, end, step), [total], body)
        keep()
        return result, undo

    def _inner(self, total: str, depth: int, reverses: list[Reverse]) -> Callable[[], Values]:
        def write() -> Values:
            result, reverse = self.several(total, depth)
            reverses.append(reverse)
            return [result]

        return write

    def branch(self, total: str, depth: int) -> Sweep:
        w = self.w
        index, recall, keep = self._choice(total, 2)
        arms: list[Reverse] = []
        arm = self._inner(total, depth, arms)
        (result,) = w.branch(index, arm, arm)
        keep()
        return result, lambda t: w.branch(recall(), lambda: [arms[0](t)], lambda: [arms[1](t)])[0]

    def call(self, total: str, depth: int) -> Sweep:
        w = self.w
        reverses: list[Reverse] = []
        (result,) = w.call(self._inner(total, depth, reverses))
        if w.chance(0.5):
            return result, reverses[0]
        return result, lambda t: w.call(lambda: [reverses[0](t)])[0]

    def local(self, total: str, depth: int) -> Sweep:
        """Writes both sweeps, on tapes of their own."""
        outer = self.tapes
        self.tapes = [self.w.tape(self.w.element(tape)) for tape in outer]
        total, reverse = self.several(total, depth)
        total = reverse(total)
        self.tapes = outer
        return total, lambda t: t

    def deep(self, total: str, depth: int) -> Sweep:
        """Writes a push at each level of a recursion."""
        w = self.w
        numbers = [i for i, tape in enumerate(self.tapes) if w.element(tape) == "i64"]
        if not numbers:
            return self.loop(total, depth)

        def push() -> Values:
            w.push(self.tapes[numbers[0]], w.mix(total, w.cast(self.counts[0])))
            return [total]

        def undo(total: str) -> str:
            popped = w.call(lambda: [w.pop(self.tapes[numbers[0]])], again=self.counts[0])
            return w.mix(total, popped[0])

        return w.call(push, again=self.counts[0])[0], undo
