"""Mutations that use a buffer after its lifetime.

Each would change nothing if every buffer had bytes of its own. Otherwise it would be another
program, and no fault of the plan.
"""

import re
from collections.abc import Iterator
from random import Random

from berth_dev.fuzz.mutations.listing import VALUE, ListedOp, Listing, Mutants, insert_before
from berth_dev.fuzz.mutations.offsets import placed, start_of

_VIEW = re.compile(r"memref\.(subview|cast|reinterpret_cast|expand_shape|collapse_shape|transpose)")
_ACCESS = re.compile(r"(memref|affine)\.(load|store|copy|dim)|linalg\.\w+")
_NO_ACCESS = re.compile(r"(arith|math|scf)\.\w+|affine\.(for|if|apply|min|max|yield)")

# The bytes that an op touches: a buffer whose every use is known, or None for all others.
Bytes = ListedOp | None


def _accesses(buffer: ListedOp) -> list[ListedOp] | None:
    """Returns the ops that use the buffer or a view of it, or None if the buffer goes anywhere
    else."""
    found = []
    for user in buffer.users:
        is_plain = _ACCESS.fullmatch(user.name) and "xmemref<" not in user.text
        if _VIEW.fullmatch(user.name) and (more := _accesses(user)) is not None:
            found += [user, *more]
        elif is_plain and "<memref<" not in user.text:
            found.append(user)
        else:
            return None
    return found


class _Effects:
    def __init__(self, listing: Listing) -> None:
        self.uses = {view: uses for view in placed(listing) if (uses := _accesses(view))}

    def _bytes(self, op: ListedOp, value: str) -> Iterator[Bytes]:
        """Yields the bytes that a value may stand for: none if it is plainly no memref."""
        maker = op.maker(value)
        if maker and _VIEW.fullmatch(maker.name):
            yield from self._bytes(maker, maker.operands[0])
        elif not maker or "memref<" in maker.text or maker.children:
            yield maker if maker in self.uses else None

    def mod_ref_of(self, whole: ListedOp) -> tuple[set[Bytes], set[Bytes]]:
        """Returns what an op reads and what it may write, with the ops in it."""
        reads: set[Bytes] = set()
        writes: set[Bytes] = set()
        for op in whole.walk():
            if _NO_ACCESS.fullmatch(op.name) or _VIEW.fullmatch(op.name):
                continue
            if op.name in ("memref.view", "linalg.yield", "linalg.index") or op.has("free"):
                continue
            read, written = op.operands, op.operands
            if outs := re.search(r"outs\(([^:]*):", op.text):
                read, written = op.operands, VALUE.findall(outs[1])
            elif op.name.endswith((".load", ".dim")):
                read, written = op.operands[:1], []
            elif op.name.endswith((".store", ".copy")):
                read, written = op.operands[:2], op.operands[1:2]
            else:
                writes.add(None)
            reads.update(each for value in read for each in self._bytes(op, value))
            writes.update(each for value in written for each in self._bytes(op, value))
        return reads, writes


def _share_bytes(some: set[Bytes], others: set[Bytes]) -> bool:
    starts = {start_of(view) for view in some if view}
    return any(start_of(view) in starts for view in others if view)


def delayed(listing: Listing, random: Random) -> Mutants:
    """Moves an op down, past one that reuses its bytes, but past none that it depends on."""
    effects = _Effects(listing)
    around = (op for uses in effects.uses.values() for use in uses for op in use.lineage())
    for op in dict.fromkeys(around):
        is_movable = _ACCESS.fullmatch(op.name) or op.name in ("scf.for", "affine.for")
        if op.results or not is_movable or any(inner.has("free") for inner in op.walk()):
            continue
        reads, writes = effects.mod_ref_of(op)
        after = op.block[op.index + 1 :]
        places = []
        for passed, place in zip(after, after[1:], strict=False):
            its_reads, its_writes = effects.mod_ref_of(passed)
            if its_writes & (reads | writes) or its_reads & writes:
                break
            places += [place] if _share_bytes(its_writes, reads | writes) else []
        if places:
            yield listing.move_before(op, random.choice(places))


def stale_write(listing: Listing, random: Random) -> Mutants:
    """Fills a buffer after its last use, while another has its bytes."""
    effects = _Effects(listing)
    for view, uses in effects.uses.items():
        kind = re.search(r"to (memref<(?:[\d?]+x)*(index|[if]\d+)(?:, \d+)?>)$", view.text)
        tops = [next((op for op in use.lineage() if op.block is view.block), None) for use in uses]
        if not kind or None in tops:
            continue
        later = view.block[max(top.index for top in tops if top) + 1 :]
        if places := [op for op in later if _share_bytes(effects.mod_ref_of(op)[0], {view})][1:]:
            one = "1.0" if kind[2].startswith("f") else "1"
            constant = f"%mutant = arith.constant {one} : {kind[2]}"
            fill = f"linalg.fill ins(%mutant : {kind[2]}) outs({view.results[0]} : {kind[1]})"
            yield [insert_before(random.choice(places), constant, fill)]
