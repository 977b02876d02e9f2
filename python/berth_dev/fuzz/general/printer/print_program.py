"""Prints a program as MLIR: its globals, functions and control flow."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from berth_dev.fuzz.general.printer.print_buffers import dense, print_simple
from berth_dev.fuzz.general.printer.print_containers import print_container_op, print_observe
from berth_dev.fuzz.general.printer.print_indexed import print_layer, print_nest
from berth_dev.fuzz.general.printer.print_tasks import print_task_op
from berth_dev.fuzz.general.printer.writer import ROLLED, Writer
from berth_dev.fuzz.general.program import tree
from berth_dev.fuzz.general.program.tree import Block, Invalid, Statement
from berth_dev.fuzz.general.program.valuetypes import INDEX, Type
from berth_dev.fuzz.lines import commas, declared, typed


def types_of(values: Sequence[tree.Value]) -> list[Type]:
    return [value.type for value in values]


def arrow(types: Sequence[Type]) -> str:
    return f" -> ({commas(types)})" if types else ""


def edge(label: str, names: Sequence[str], types: Sequence[Type]) -> str:
    return f"{label}({typed(names, types)})" if names else label


def assigned(names: Sequence[str], values: Sequence[str]) -> str:
    return commas(f"{name} = {value}" for name, value in zip(names, values, strict=True))


class Printer(Writer):
    def block(self, block: Block, arguments: Sequence[str] = ()) -> list[str]:
        self.names.update(zip(block.arguments, arguments, strict=True))
        for statement in block.statements:
            results = self.statement(statement)
            self.names.update(zip(statement.results, results, strict=True))
        return [self.use(value) for value in block.yields]

    def label(self, label: str, types: Sequence[Type] = ()) -> list[str]:
        names = [self.fresh() for _ in types]
        self.line(f"{label}({declared(names, types)}):" if names else f"{label}:")
        return names

    def statement(self, statement: Statement) -> list[str]:
        match statement:
            case tree.Branch(style="cf.cond_br") if not self.takes_blocks:
                return self.region_of_arms(statement)
            case tree.Branch() if statement.style.startswith("cf"):
                return self.with_blocks(statement, lambda: self.cf_branch(statement))
            case tree.Branch():
                return self.branch(statement)
            case tree.Loop() if statement.style.startswith("cf"):
                return self.with_blocks(statement, lambda: self.cf_loop(statement))
            case tree.Loop() if statement.style.startswith("scf.while"):
                return self.while_loop(statement)
            case tree.Loop():
                return self.for_loop(statement)
            case tree.Parallel():
                return self.parallel(statement)
            case tree.Return():
                return self.early_return(statement)
            case tree.Layer():
                return print_layer(self, statement)
            case tree.Nest():
                return print_nest(self, statement)
            case tree.Observe():
                return print_observe(self, statement)
            case _ if isinstance(statement, tree.OnContainer):
                return print_container_op(self, statement)
            case _ if isinstance(statement, tree.OnTasks):
                return print_task_op(self, statement, self.block)
        return print_simple(self, statement)

    def with_blocks(self, statement: Statement, write: Callable[[], list[str]]) -> list[str]:
        if self.takes_blocks:
            return write()
        types = types_of(statement.results)
        results = self.ops(len(types), f"scf.execute_region{arrow(types)} {{")
        with self.region(takes_blocks=True):
            self.line(f"scf.yield {typed(write(), types)}")
        return results

    def region_of_arms(self, branch: tree.Branch) -> list[str]:
        """Prints a region in which each arm leaves by a yield of its own."""
        types, labels = types_of(branch.results), [self.fresh("^bb") for _ in branch.arms]
        results = self.ops(len(types), f"scf.execute_region{arrow(types)} {{")
        with self.region(takes_blocks=True):
            self.line(f"cf.cond_br {self.is_even(branch.selector)}, {commas(labels)}")
            for arm, label in zip(branch.arms, labels, strict=True):
                with self.scope():
                    self.label(label)
                    self.line(f"scf.yield {typed(self.block(arm), types)}")
        return results

    def branch(self, branch: tree.Branch) -> list[str]:
        style, selector, types = branch.style, branch.selector, types_of(branch.results)
        head, terminator, closings = style, "scf.yield", ["}"]
        if style == "scf.if":
            head, closings = f"scf.if {self.is_even(selector)}", ["} else {", "}"]
        elif style == "affine.if":
            is_loop_index = isinstance(selector, tree.Value)
            operand = self.use(selector) if is_loop_index else self.hoisted(selector)
            head = f"affine.if affine_set<(d0) : (d0 mod 2 == 0)>({operand})"
            terminator, closings = "affine.yield", ["} else {", "}"]
        elif style == "scf.index_switch":
            head += " " + self.use(tree.Binary("remui", selector, len(branch.arms)))
            closings = [f"}} case {n} {{" for n in range(1, len(branch.arms) - 1)]
            closings += ["} default {", "}"]
        elif style == "memref.alloca_scope":
            terminator = "memref.alloca_scope.return"
        arms = branch.arms
        if style.endswith(".if") and not types and not arms[1].statements:
            arms, closings = arms[:1], ["}"]
        if style == "scf.index_switch":
            head += f" -> {commas(types)} case 0" if types else " case 0"
        else:
            head += arrow(types)
        results = self.ops(len(types), head + " {")
        for arm, closing in zip(arms, closings, strict=True):
            with self.region(closing, takes_blocks=style == "scf.execute_region"):
                self.line(f"{terminator} {typed(self.block(arm), types)}")
        return results

    def cf_branch(self, branch: tree.Branch) -> list[str]:
        types, join = types_of(branch.results), self.fresh("^bb")
        # An empty arm is an edge straight to the join, so critical edges occur.
        edges = [
            self.fresh("^bb") if arm.statements else edge(join, self.block(arm), types)
            for arm in branch.arms
        ]
        if branch.style == "cf.cond_br":
            self.line(f"cf.cond_br {self.is_even(branch.selector)}, {commas(edges)}")
        else:
            self.switch(branch.selector, edges)
        for arm, label in zip(branch.arms, edges, strict=True):
            if arm.statements:
                with self.scope():
                    self.label(label)
                    self.line(f"cf.br {edge(join, self.block(arm), types)}")
        return self.label(join, types)

    def switch(self, selector: tree.Expr, edges: list[str]) -> None:
        flag = self.to_element(self.use(tree.Binary("remui", selector, len(edges))), "i32")
        cases = commas(f"{number}: {target}" for number, target in enumerate(edges[:-1]))
        self.line(f"cf.switch {flag} : i32, [default: {edges[-1]}, {cases}]")

    def is_less(self, count: str, limit: str) -> str:
        return self.op(f"arith.cmpi ult, {count}, {limit} : index")

    def iteration(self, body: Block, arguments: list[str]) -> list[str]:
        """Returns the next count, then what is carried."""
        carried = self.block(body, arguments)
        return [self.op(f"arith.addi {arguments[0]}, {self.use(1)} : index"), *carried]

    def cf_loop(self, loop: tree.Loop) -> list[str]:
        types = [INDEX, *types_of(loop.results)]
        trips, inits = self.use(loop.trips), [self.use(0), *map(self.use, loop.inits)]
        heads, end = [self.fresh("^bb") for _ in loop.bodies], self.fresh("^bb")
        entries = [edge(head, inits, types) for head in heads]
        if len(heads) == 1:
            self.line(f"cf.br {entries[0]}")
        elif len(heads) == 2:
            self.line(f"cf.cond_br {self.is_even(loop.start)}, {commas(entries)}")
        else:
            self.switch(loop.start, entries)
        for head, following, body in zip(heads, heads[1:] + heads[:1], loop.bodies, strict=True):
            with self.scope():
                state = self.label(head, types)
                if loop.tests_last:
                    state = self.iteration(body, state)
                onward = edge(following, state, types) if loop.tests_last else self.fresh("^bb")
                leave = edge(end, state[1:], types[1:])
                self.line(f"cf.cond_br {self.is_less(state[0], trips)}, {onward}, {leave}")
                if not loop.tests_last:
                    self.label(onward)
                    self.line(f"cf.br {edge(following, self.iteration(body, state), types)}")
        return self.label(end, types[1:])

    def while_loop(self, loop: tree.Loop) -> list[str]:
        types = [INDEX, *types_of(loop.results)]
        trips, inits = self.use(loop.trips), [self.use(0), *map(self.use, loop.inits)]
        state = [self.fresh() for _ in types]
        head = f"scf.while ({assigned(state, inits)}) : ({commas(types)}){arrow(types)} {{"
        results = self.ops(len(types), head)
        with self.region("} do {"):
            if loop.tests_last:
                state = self.iteration(loop.bodies[0], state)
            self.line(f"scf.condition({self.is_less(state[0], trips)}) {typed(state, types)}")
        with self.region():
            state = self.label(self.fresh("^bb"), types)
            if not loop.tests_last:
                state = self.iteration(loop.bodies[0], state)
            self.line(f"scf.yield {typed(state, types)}")
        return results[1:]

    def for_loop(self, loop: tree.Loop) -> list[str]:
        types, count = types_of(loop.results), self.fresh()
        carried = [self.fresh() for _ in types]
        if loop.style == "affine.for":
            limit = loop.trips if isinstance(loop.trips, int) else self.hoisted(loop.trips)
            head = f"affine.for {count} = 0 to {limit}"
        else:
            head = f"scf.for {count} = {self.use(0)} to {self.use(loop.trips)} step {self.use(1)}"
        if types:
            head += f" iter_args({assigned(carried, [self.use(init) for init in loop.inits])})"
        results = self.ops(len(types), f"{head}{arrow(types)} {{")
        with self.region(self.end_of_for if loop.style == "scf.for" else "}"):
            yields = self.block(loop.bodies[0], [count, *carried])
            self.line(f"{loop.style.split('.')[0]}.yield {typed(yields, types)}")
        return results

    def parallel(self, loop: tree.Parallel) -> list[str]:
        type, target, index = loop.target.type, self.use(loop.target), self.fresh()
        size = tree.sizes_of(loop.target)[0]
        limit = size if isinstance(size, int) else self.use(size)
        if loop.style == "scf.parallel":
            bounds = f"= ({self.use(0)}) to ({self.use(size)}) step ({self.use(1)})"
        else:
            bounds = f"in ({limit})" if loop.style == "scf.forall" else f"= (0) to ({limit})"
        if type.is_tensor:
            shared = self.fresh()
            bounds += f" shared_outs({shared} = {target}) -> ({type})"
        results = self.ops(len(loop.results), f"{loop.style} ({index}) {bounds} {{")
        with self.region():
            (value,) = self.block(loop.body, [index])
            if not type.is_tensor:
                return self.store(value, target, type, index)
            piece = replace(type, shape=(1,))
            value = self.op(
                f"tensor.from_elements {self.to_element(value, type.element)} : {piece}"
            )
            self.line("scf.forall.in_parallel {")
            with self.region():
                operands = f"{value} into {shared}[{index}] [1] [1]"
                self.line(f"tensor.parallel_insert_slice {operands} : {piece} into {type}")
        return results

    def early_return(self, statement: tree.Return) -> list[str]:
        if not self.in_function_region:
            raise Invalid("a return inside a region")
        leave, stay = self.fresh("^bb"), self.fresh("^bb")
        self.line(f"cf.cond_br {self.is_even(statement.selector)}, {leave}, {stay}")
        self.label(leave)
        values = [self.use(value) for value in statement.values]
        self.line(f"return {typed(values, types_of(statement.values))}")
        return self.label(stay)

    def function(self, function: tree.Function) -> list[str]:
        is_main = function is self.program.main
        parameters: Sequence[tree.Expr] = function.body.arguments
        if is_main:
            parameters = [parameter for parameter, _ in self.program.arguments()]
        types = [p.type if isinstance(p, tree.Value) else INDEX for p in parameters]
        names = [f"%arg{number}" for number in range(len(parameters))]
        self.entry_names.update(zip(parameters, names, strict=True))
        values = self.block(function.body, [] if is_main else names)
        results = function.result_types
        if is_main:
            cell = self.op("memref.get_global @checksum : memref<i64>")
            values = [self.op(f"memref.load {cell}[] : memref<i64>"), *values]
            results = (Type("scalar", "i64"), *results)
        yielded = [type.item for type in results[1:]] if function.is_async else results
        self.line(f"return {typed(values, yielded)}")
        symbol = ("@" if function.public else "private @") + function.name
        dialect = "async" if function.is_async else "func"
        head = f"{dialect}.func {symbol}({declared(names, types)}){arrow(results)}"
        head += "" if self.program.optimized else ' attributes {passthrough = ["noinline"]}'
        return [head + " {", *self.prologue, *self.lines, "}"]


def print_global(symbol: tree.Global) -> str:
    contents = "uninitialized" if symbol.contents is None else dense(symbol)
    constant = "constant " if symbol.constant else ""
    return f'memref.global "private" {constant}@{symbol.name} : {symbol.type} = {contents}'


def print_program(program: tree.Program) -> str:
    """Returns the program as MLIR. Raises Invalid if a value is used out of its scope."""
    statements = program.statements()
    inputs = f"memref<{len(program.inputs)}xindex> = dense<[{commas(program.inputs)}]>"
    lines = [] if program.optimized else [ROLLED]
    lines += [
        f"memref.global @inputs : {inputs}",
        'memref.global "private" @checksum : memref<i64> = dense<0>',
    ]
    symbols = dict.fromkeys(s.symbol for s in statements if isinstance(s, tree.GetGlobal))
    lines += [print_global(symbol) for symbol in symbols if not symbol.type.is_tensor]
    is_parallel = any(isinstance(statement, tree.Parallel | tree.Task) for statement in statements)
    for function in program.functions():
        lines += Printer(program, is_parallel).function(function)
    return "\n".join(lines) + "\n"
