"""Computes a program's checksum, and raises `InvalidProgram` where it has none.

It copies wherever the meaning is a copy, and knows nothing of how Berth avoids that.
"""

from berth_dev.fuzz.sequences.tree import (
    MODULUS,
    SUM_FACTOR,
    Body,
    Index,
    InvalidProgram,
    SequenceProgram,
    SequenceStatement,
    Variable,
    require,
)
from berth_dev.fuzz.sequences.values import (
    ModelArray,
    Row,
    Value,
    joined,
    pattern,
    pieces,
    with_item,
)

_MAX_STEPS = 1200
_MAX_ELEMENTS = 40
PROBE = SequenceStatement("probe")


class _Probed(Exception):
    pass


class _Model:
    def __init__(self, program: SequenceProgram) -> None:
        self.scope: dict[Variable, Value] = {}
        self.sum = 0
        self._aliases = program.aliases
        self._steps = 0

    def run(self, body: Body) -> None:
        for statement in body:
            self._step()
            if statement is PROBE:
                raise _Probed
            if statement.bodies:
                self._control(statement)
                continue
            operands = list(map(self._get, statement.operands))
            numbers = list(map(self._index, statement.indices))
            values = self._compute(statement, operands, numbers)
            for result, value in zip(statement.results, values, strict=True):
                self._set(result, value)

    def _step(self) -> None:
        self._steps += 1
        require(self._steps <= _MAX_STEPS)

    def _get(self, variable: Variable) -> Value:
        require(variable in self.scope)
        value = self.scope[variable]
        require(isinstance(value, int) or not value.freed)
        return value

    def _set(self, variable: Variable, value: Value) -> None:
        if isinstance(value, ModelArray):
            require(variable.type.admits(value.shape))
        elif isinstance(value, Row):
            require(len(value.items) <= _MAX_ELEMENTS)
            require(variable.type.length in (None, len(value.items)))
            require(all(variable.type.admits(item.shape) for item in value.items if item))
        self.scope[variable] = value

    def _index(self, index: Index) -> int:
        match index.op, index.variable and self._get(index.variable):
            case "constant" | "hidden", _:
                return index.number
            case "counter", int(count):
                return count
            case "length", Row(items):
                return len(items)
            case "dim", ModelArray(shape):
                return shape[index.number]
        left, right = map(self._index, index.operands)
        if index.op == "remui":
            require(left >= 0 and right > 0)
            return left % right
        return left + right if index.op == "addi" else left - right

    def _enter(self, statement: SequenceStatement, arm: int, count: int = 0) -> None:
        self._step()
        outer = {*self.scope, *statement.results}
        if statement.counter:
            self.scope[statement.counter] = count
        self.run(statement.bodies[arm])
        self.scope = {name: value for name, value in self.scope.items() if name in outer}

    def _control(self, statement: SequenceStatement) -> None:
        match statement.op, list(map(self._index, statement.indices)):
            case "block", _:
                self._enter(statement, 0)
            case "if", [condition]:
                self._enter(statement, 0 if condition else 1)
            case "switch", [case]:
                self._enter(statement, case if 0 <= case < len(statement.bodies) else -1)
            case "for", [trips]:
                require(trips >= 0)
                for count in range(trips):
                    self._enter(statement, 0, count)
            case _:
                while self._index(statement.indices[0]) > 0:
                    self._enter(statement, 0)

    def _compute(
        self, s: SequenceStatement, operands: list[Value], numbers: list[int]
    ) -> list[Value]:
        match s.op, operands:
            case "move", _:
                return operands
            case "select", [first, second]:
                return [first if numbers[0] else second]
            case "observe", []:
                self._observe(numbers[0])
            case "observe", [ModelArray() as array]:
                self._observe(array.digest())
            case "observe", [Row() as row]:
                elements = row.elements()
                require(all(len(element.shape) == s.axis for element in elements))
                terms = ((2 * n + 3) * element.digest() for n, element in enumerate(elements))
                self._observe(len(elements) + sum(terms))
            case "write" | "update" | "paste", [ModelArray() as target, *others]:
                changed = target.copy() if s.results else target
                self._change(s, changed, others, numbers)
                return [changed] * len(s.results)
            case "free", [ModelArray() | Row() as value]:
                self._free(value, s.form == "krnl")
            case "store" | "share", [ModelArray() as element, Row() as row]:
                require(s.operands[1].type.admits(element.shape))
                row.items[self._slot(s, row, numbers)] = (
                    element if s.op == "share" else element.copy()
                )
            case "unset", [Row() as row]:
                row.items[self._slot(s, row, numbers)] = None
            case _:
                return [self._array(s, operands, numbers) or self._row(s, operands, numbers)]
        return []

    def _observe(self, digest: int) -> None:
        self.sum = (self.sum * SUM_FACTOR + digest) % 2**64

    @staticmethod
    def _free(value: ModelArray | Row, with_elements: bool) -> None:
        value.freed = True
        if isinstance(value, Row) and with_elements:
            for item in filter(None, value.items):
                require(not item.freed)
                item.freed = True

    @staticmethod
    def _slot(s: SequenceStatement, row: Row, numbers: list[int], beyond: int = 0) -> int:
        require(s.operands[-1].type.kind != "table" or numbers[0] >= 0)
        return row.position(numbers[0], beyond)

    def _array(
        self, s: SequenceStatement, operands: list[Value], numbers: list[int]
    ) -> ModelArray | None:
        match s.op, operands:
            case "fill", []:
                require(numbers[0] >= 0)
                return pattern(tuple(numbers[1:]), numbers[0], 0 if s.form == "uniform" else 5)
            case "slice", [ModelArray() as source]:
                return source.piece(s.axis, *numbers)
            case "reshape", [ModelArray(shape, values)]:
                require(s.form == "collapse" or shape[0] % s.axis == 0)
                shape = (len(values),) if s.form == "collapse" else (shape[0] // s.axis, s.axis)
                return ModelArray(shape, list(values))
            case "at", [Row() as row]:
                return self._extract(s, row, self._slot(s, row, numbers))
            case "concat", [Row() as row]:
                return self._concat(s, row.elements())
        return None

    @staticmethod
    def _change(
        s: SequenceStatement, target: ModelArray, others: list[Value], numbers: list[int]
    ) -> None:
        require(numbers[0] >= 0)
        match s.op, others:
            case "write", _:
                target.values[target.offset(numbers[1:])] = numbers[0] % MODULUS
            case "paste", [ModelArray() as piece]:
                target.paste(piece, s.axis, numbers[0])
            case "update", [ModelArray(shape, values)]:
                require(shape == target.shape)
                pairs = zip(target.values, values, strict=True)
                target.values = [(3 * old + numbers[0] + other) % MODULUS for old, other in pairs]
            case _:
                target.values = [(3 * old + numbers[0]) % MODULUS for old in target.values]

    def _extract(self, s: SequenceStatement, row: Row, slot: int) -> ModelArray:
        element = row.element_at(slot)
        if s.form.startswith("move"):
            row.items[slot] = None
            if self._aliases:
                return element
            # A view of it would show writes to the result.
            element.freed = True
        return element if s.form == "load" else element.copy()

    @staticmethod
    def _concat(s: SequenceStatement, elements: list[ModelArray]) -> ModelArray:
        result, stack = s.results[0].type, s.form == "stack"
        axis = s.axis % len(result.sizes)
        if elements:
            require(all(len(e.shape) + stack == len(result.sizes) for e in elements))
            return joined(elements, axis, stack)
        if (known := s.operands[0].type.shape) is not None:
            result = result.refined((*known[:axis], None, *known[axis + (not stack) :]))
        return pattern(with_item(tuple(size or 0 for size in result.sizes), axis, 0), 0, 0)

    def _row(self, s: SequenceStatement, operands: list[Value], numbers: list[int]) -> Row:
        match s.op, operands:
            case "construct", _:
                return Row(
                    [element.copy() for element in operands if isinstance(element, ModelArray)]
                )
            case "slots", []:
                require(numbers[0] >= 0)
                return Row([None] * numbers[0])
            case "split", [ModelArray() as source]:
                return Row([*pieces(source, s.axis % len(source.shape), s.form, numbers)])
            case "erase", [Row() as row]:
                return Row(
                    [*with_item(tuple(row.items), row.position(numbers[0] if numbers else -1))]
                )
            case "insert", [ModelArray() as element, Row() as row]:
                items = [item and item.copy() for item in row.items]
                items.insert(self._slot(s, row, numbers or [len(items)], 1), element.copy())
                if s.form == "frees":
                    self._free(row, with_elements=True)
                return Row(items)
        raise AssertionError(s)


def checksum(program: SequenceProgram) -> int:
    model = _Model(program)
    model.run(program.body)
    return (model.sum + 2**63) % 2**64 - 2**63


def probe(program: SequenceProgram) -> dict[Variable, Value]:
    """Returns what is in scope, and not freed, when the program first comes to `PROBE`."""
    model = _Model(program)
    try:
        model.run(program.body)
    except _Probed:
        return {v: x for v, x in model.scope.items() if isinstance(x, int) or not x.freed}
    raise InvalidProgram
