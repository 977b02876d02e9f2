"""A forward loop with state and its reverse loop, which a budget turns into checkpoints."""

from collections.abc import Callable, Generator

from berth_dev.fuzz.tapes.writer import TapeWriter, Values

Part = Generator[None, None, None]
"""Yields after what it writes before, in, and after the forward loop, and in the reverse loop."""


class Stepping:
    def __init__(self, w: TapeWriter) -> None:
        self.w = w
        steps = w.rng.choice((0, 1, 2, 3, 7, 20, 33, 64, 100, w.rng.randrange(200)))
        first, step = w.rng.choice((0, 0, 1, 5)), w.rng.choice((1, 1, 2, 3))
        end = first + max(0, steps * step - w.rng.randrange(step))
        self.steps, self.is_known = steps, w.chance(0.85)
        self.bounds = (f"c{first}", self.index(end), step)
        self.buffers = [w.compute(w.alloc(), f"k{seed}") for seed in w.rng.optional(range(8))]
        self.carried: Values = []
        self.tapes: dict[str, str] = {}
        self.i = self.x = ""
        """The induction variable, and the number that each part mixes its values into."""

    def index(self, number: int) -> str:
        if not self.is_known:
            return self.w.unknown(number)
        return self.w.arith("addi", "c0", f"c{number}") if self.w.chance(0.5) else f"c{number}"

    def program(self) -> str:
        w = self.w
        outer = list(self.buffers)
        (total,) = w.call(self.whole, noalias=w.chance(0.7)) if w.chance(0.35) else self.whole()
        for buffer in outer[len(self.buffers) :]:
            total = w.digest(total, buffer) if w.chance(0.5) else total
        return total

    def whole(self) -> Values:
        w = self.w
        kinds: tuple[Callable[[], Part], ...] = (
            *(self.scalar, self.fresh, self.in_place, self.swapped, self.tensor),
            *(self.input, self.history, self.inner, self.cheap),
        )
        drawn = w.rng.choices(kinds, k=w.rng.randint(1, 4))
        parts = [(number, kind()) for number, kind in w.rng.optional(enumerate(drawn))]
        self.buffers.reverse()
        self.used: Values = []
        carries_sum = w.chance(0.5)

        def advance(order: list[tuple[int, Part]]) -> None:
            for number, part in order:
                with w.rng.part(number):
                    next(part, None)

        def forward(i: str, carried: Values) -> Values:
            self.i, self.carried = i, list(carried)
            self.x = w.mix(carried[0], w.cast(i)) if carries_sum else w.cast(i)
            advance(parts)
            return [self.x if carries_sum else carried[0], *self.carried[1:]]

        def reverse(i: str, carried: Values) -> Values:
            self.i, self.x = i, w.mix(carried[0], w.cast(i))
            advance(parts[::-1])
            return [self.x]

        self.carry("k1")
        advance(parts)
        loops = ("scf", "scf", "affine")
        self.carried = w.loop(w.rng.choice(loops), self.bounds, self.carried, forward)
        self.x = self.carried[0]
        advance(parts)
        bounds = self.bounds
        if self.is_known and w.chance(0.4):
            bounds = ("c0", f"c{self.steps}", 1)
        (self.x,) = w.loop(w.rng.choice(loops), bounds, [self.x], reverse)
        for value in (*self.carried, *self.used):
            if w.chance(0.4):
                self.read(value)
        return [self.x]

    def carry(self, value: str) -> int:
        self.carried.append(value)
        return len(self.carried) - 1

    def buffer(self) -> str:
        self.used.append(self.buffers.pop())
        return self.used[-1]

    def tape(self, element: str) -> str:
        if element not in self.tapes or self.w.chance(0.5):
            self.tapes[element] = self.w.tape(element)
        return self.tapes[element]

    def read(self, value: str) -> None:
        self.x = self.w.digest(self.x, value)

    def write(self, buffer: str, probability: float) -> None:
        if self.w.chance(probability):
            self.w.store(self.x, buffer, self.w.below(self.x, self.w.size))

    def pop(self, tape: str, is_own: bool = False) -> None:
        value = self.w.pop(tape)
        if self.w.type(value) == self.w.memref:
            self.write(value, 0.25 if is_own else 0.08)
        self.read(value)
        if is_own and self.w.chance(0.3):
            self.w.free(value)

    def scalar(self) -> Part:
        tape, at = self.tape("i64"), self.carry("k3")
        yield
        old = self.carried[at]
        self.x = self.carried[at] = self.w.mix(old, self.x)
        self.w.push(tape, self.w.rng.choice((old, self.x)))
        yield
        yield
        self.pop(tape)

    def fresh(self) -> Part:
        w = self.w
        first = self.buffer()
        tape, at = self.tape(w.memref), self.carry(first)
        yield
        old = self.carried[at]
        new = self.carried[at] = w.compute(w.alloc(), self.x, old)
        if w.chance(0.2):
            (self.carried[at],) = w.branch(w.below(self.x, 2), lambda: [new], lambda: [old])
        w.push(tape, w.rng.choice((old, old, new)))
        self.write(old, 0.08)
        self.write(new, 0.2)
        self.read(w.rng.choice((old, new)))
        yield
        self.write(first, 0.08)
        self.write(self.carried[at], 0.15)
        yield
        self.write(w.rng.choice((first, self.carried[at])), 0.1)
        self.pop(tape)

    def in_place(self) -> Part:
        w = self.w
        tape, state = self.tape(w.memref), self.buffer()
        at = self.carry(state) if w.chance(0.3) else 0
        is_copied, is_early = w.chance(0.9), w.chance(0.6)
        yield
        current = self.carried[at] if at else state
        for early in (True, False):
            if early == is_early:
                w.push(tape, w.copy(current) if is_copied else current)
            if early and w.chance(0.3):
                self.write(current, 1)
            elif early:
                w.compute(current, self.x, current)
        self.read(current if w.chance(0.6) else "k1")
        yield
        self.write(state, 0.3)
        yield
        self.write(state, 0.2)
        self.read(state if w.chance(0.3) else "k1")
        self.pop(tape, is_copied)

    def swapped(self) -> Part:
        w = self.w
        buffers = [self.buffer(), self.buffer()]
        tape, (a, b) = self.tape(w.memref), map(self.carry, buffers)
        is_copied = w.chance(0.9)
        yield
        old, new = self.carried[a], self.carried[b]
        if w.chance(0.7):
            w.compute(new, self.x, old)
        self.write(new, 0.6)
        pushed = w.rng.choice((old, new))
        w.push(tape, w.copy(pushed) if is_copied else pushed)
        self.carried[a], self.carried[b] = new, old
        yield
        self.write(w.rng.choice((*buffers, self.carried[a])), 0.3)
        yield
        self.read(w.rng.choice((*buffers, self.carried[b], "k1", "k1")))
        self.pop(tape, is_copied)

    def tensor(self) -> Part:
        w = self.w
        tape, at = self.tape(w.tensor), self.carry(w.compute(None, "k11"))
        yield
        old = self.carried[at]
        if w.chance(0.5):
            self.carried[at] = w.compute(None, self.x, old)
        else:
            self.carried[at] = w.store(self.x, old, w.below(self.x, w.size))
        w.push(tape, w.rng.choice((old, self.carried[at])))
        self.read(old if w.chance(0.5) else "k1")
        yield
        yield
        self.pop(tape)

    def input(self) -> Part:
        w = self.w
        given, is_pushed = self.buffer(), w.chance(0.2)
        tape = self.tape(w.memref if is_pushed else "i64")
        yield
        self.read(given)
        w.push(tape, given if is_pushed else self.x)
        yield
        if w.chance(0.4):
            w.compute(given, self.x)
        yield
        self.write(given, 0.4)
        self.pop(tape)

    def history(self) -> Part:
        history = self.buffer()
        yield
        self.write(history, 1)
        yield
        self.write(history, 0.3)
        yield
        self.write(history, 0.3)
        self.read(history)

    def inner(self) -> Part:
        w = self.w
        tape = self.tape(w.rng.choice(("i64", "i64", w.memref)))
        is_buffer = w.element(tape) == w.memref
        bounds = ("c0", self.index(w.rng.randrange(5)), 1)

        def push(j: str, carried: Values) -> Values:
            value = w.mix(carried[0], w.cast(j))
            w.push(tape, w.compute(w.alloc(), value) if is_buffer else value)
            return [value]

        def pop(_: str, carried: Values) -> Values:
            self.x = carried[0]
            self.pop(tape, is_buffer)
            return [self.x]

        yield
        (self.x,) = w.loop(w.rng.choice(("scf", "affine")), bounds, [self.x], push)
        yield
        yield
        (self.x,) = w.loop(w.rng.choice(("scf", "affine")), bounds, [self.x], pop)

    def cheap(self) -> Part:
        w = self.w
        tape = self.tape("i64")
        yield
        value = w.cast(self.i)
        for _ in range(w.rng.randrange(4)):
            value = w.mix(value, w.rng.choice(("k5", value, self.x)))
        w.push(tape, value)
        yield
        yield
        self.pop(tape)
