"""Mutations of the frees that Berth wrote, and of the counts of sequences and tapes."""

import re
from random import Random

from berth_dev.fuzz.mutations.listing import ListedOp, Listing, Mutants, erase, rewrite

# What a free's operand or guard is made of. It may go wherever the free goes.
_PURE = re.compile(
    r"arith\.(constant|cmpi|andi|ori|xori)"
    r"|memref\.(cast|memory_space_cast|extract_aligned_pointer_as_index|extract_strided_metadata)"
)


def _frees(listing: Listing) -> list[ListedOp]:
    return [op for op in listing.named("memref.dealloc") if op.has("free")]


def _guard(free: ListedOp) -> ListedOp | None:
    parent = free.parent
    if not parent or parent.name != "scf.if" or parent.results:
        return None
    is_alone = all(op is free or _PURE.fullmatch(op.name) for op in parent.children)
    return parent if is_alone else None


def _hoist(listing: Listing, op: ListedOp, random: Random) -> Mutants:
    """Moves `op` up in its block, past an op that works on memrefs."""
    group, floor = [op], 0
    for member in group:
        makers = (inner.maker(value) for inner in member.walk() for value in inner.operands)
        for maker in makers:
            if not maker or maker.block is not op.block or maker in group:
                continue
            if _PURE.fullmatch(maker.name):
                group.append(maker)
            else:
                floor = max(floor, maker.index + 1)
    places = [
        other
        for other in op.block[floor : op.index]
        if not _PURE.fullmatch(other.name)
        and any("memref<" in inner.text and not inner.has("free") for inner in other.walk())
    ]
    if places:
        place = random.choice(places[-random.choice((1, 3, len(places))) :])
        moved = (member for member in op.block[place.index :] if member in group)
        yield [edit for member in moved for edit in listing.move_before(member, place)]


def early(listing: Listing, random: Random) -> Mutants:
    for free in _frees(listing):
        yield from _hoist(listing, _guard(free) or free, random)


def dropped(listing: Listing, random: Random) -> Mutants:
    return ([erase(free)] for free in _frees(listing))


def doubled(listing: Listing, random: Random) -> Mutants:
    for free in _frees(listing):
        whole = _guard(free) or free
        yield [listing.copy_before(whole, random.choice(whole.block[whole.index :]))]


def of_another(listing: Listing, random: Random) -> Mutants:
    buffers = [op for op in listing.named("memref.alloc", "memref.view") if op.has("buffer")]
    for free in _frees(listing):
        others = [op for op in buffers if op.results != free.operands and free.sees(op)]
        if others:
            other = random.choice(others)
            kind = other.text[other.text.rindex(" memref<") + 1 :]
            # Stock lowering frees only in the default space.
            if "," not in kind:
                yield [rewrite(free, f"memref.dealloc {other.results[0]} {{berth.free}} : {kind}")]


def guard_flipped(listing: Listing, random: Random) -> Mutants:
    for guard in filter(None, map(_guard, _frees(listing))):
        yes = "%yes = arith.constant true"
        flipped = f"%mutant = arith.xori {guard.operands[0]}, %yes : i1"
        yield [rewrite(guard, yes, flipped, guard.with_operand(0, "%mutant"))]


def guard_dropped(listing: Listing, random: Random) -> Mutants:
    for guard in filter(None, map(_guard, _frees(listing))):
        yield [rewrite(guard, "%mutant = arith.constant true", guard.with_operand(0, "%mutant"))]


def _counts(listing: Listing, verb: str) -> list[ListedOp]:
    """Returns the calls of a routine in the program itself, and not those of one routine in
    another."""
    return [
        call
        for call in listing.named("call", "func.call")
        if re.search(rf"@berth\.\w+\.{verb}", call.text)
        and not call.results
        and not any(op.name == "func.func" and op.has("counted") for op in call.lineage())
    ]


def retain_dropped(listing: Listing, random: Random) -> Mutants:
    return ([erase(call)] for call in _counts(listing, "retain"))


def release_early(listing: Listing, random: Random) -> Mutants:
    for call in _counts(listing, "release"):
        yield from _hoist(listing, call, random)


def release_dropped(listing: Listing, random: Random) -> Mutants:
    return ([erase(call)] for call in _counts(listing, "release"))


def release_doubled(listing: Listing, random: Random) -> Mutants:
    return ([listing.copy_before(call, call)] for call in _counts(listing, "release"))
