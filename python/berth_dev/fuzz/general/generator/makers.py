"""The table from which the generator draws each step of a program."""

from collections.abc import Callable

from berth_dev.fuzz.general.generator import make_buffers as buffers
from berth_dev.fuzz.general.generator import make_chains as chains
from berth_dev.fuzz.general.generator import make_control as control
from berth_dev.fuzz.general.generator import make_nests as nests
from berth_dev.fuzz.general.generator import make_sequences as sequences
from berth_dev.fuzz.general.generator import make_sweeps as sweeps
from berth_dev.fuzz.general.generator import make_tasks as tasks
from berth_dev.fuzz.general.generator import make_views as views
from berth_dev.fuzz.general.generator.scope import Scope

# A maker, its weight, and the features of which it needs one.
MAKERS: list[tuple[Callable[[Scope], object], int, tuple[str, ...]]] = [
    (buffers.fresh, 3, ()),
    (buffers.scratch, 3, ()),
    (buffers.derive, 3, ()),
    (buffers.overwrite, 4, ()),
    (buffers.observe_any, 2, ()),
    (buffers.reserve, 3, ("late-init",)),
    (buffers.use_reserved, 8, ("late-init",)),
    (buffers.store_element, 3, ("elementwise",)),
    (buffers.store_every_other, 2, ("elementwise",)),
    (buffers.load_element, 2, ("elementwise",)),
    (buffers.free_any, 4, ("dealloc",)),
    (control.free_conditionally, 2, ("dealloc",)),
    (buffers.resize_any, 6, ("realloc",)),
    (buffers.use_global, 4, ("global",)),
    (buffers.use_table, 8, ("table", "global-table")),
    (buffers.drain_table, 2, ("table",)),
    (views.take_subview, 5, ("subview",)),
    (views.insert_slice, 5, ("subview",)),
    (views.concat, 4, ("tensor-ops",)),
    (views.cast, 3, ("cast",)),
    (views.cast_space, 2, ("spaces",)),
    (views.reshape, 4, ("reshape",)),
    (views.reinterpret, 4, ("reinterpret",)),
    (views.carve, 3, ("view",)),
    (views.select, 5, ("select",)),
    (sequences.use_sequence, 24, ("sequence",)),
    (sweeps.scan, 9, ("sequence",)),
    (sweeps.use_tape, 10, ("tape",)),
    (sweeps.sweep, 16, ("tape",)),
    (nests.add_nests, 26, ("nest",)),
    (chains.add_chain, 26, ("chain",)),
    (tasks.use_tasks, 70, ("tasks",)),
    (control.branch, 9, tuple(control.BRANCH_STYLES.values())),
    (control.loop, 10, tuple(control.LOOP_STYLES.values())),
    (control.parallel, 4, ("parallel",)),
    (control.alloca_scope, 3, ("alloca-scope",)),
    (control.early_return, 10, ("early-return",)),
    (control.call, 8, ("call",)),
    (control.recurse, 2, ("recursion",)),
]


def weights_for(features: frozenset[str]) -> dict[Callable[[Scope], object], float]:
    return {maker: weight for maker, weight, needs in MAKERS if not needs or features & {*needs}}
