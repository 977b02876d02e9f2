"""The kinds of mutation, and the one that a seed draws."""

from collections.abc import Callable
from random import Random

from berth_dev.fuzz.mutations import frees, offsets, uses, waits
from berth_dev.fuzz.mutations.listing import Listing, Mutants

# The weight is greater for a kind that few programs have a place for.
KINDS: dict[str, tuple[Callable[[Listing, Random], Mutants], int]] = {
    "offset-onto-neighbour": (offsets.onto_neighbour, 4),
    "offset-nudged": (offsets.nudged, 3),
    "offset-misaligned": (offsets.misaligned, 1),
    "offset-past-end": (offsets.past_end, 1),
    "arena-shrunk": (offsets.arena_shrunk, 2),
    "slot-fixed": (offsets.slot_fixed, 8),
    "slot-repeated": (offsets.slot_repeated, 6),
    "slice-shared": (offsets.slice_shared, 4),
    "use-delayed": (uses.delayed, 8),
    "stale-write": (uses.stale_write, 2),
    "free-early": (frees.early, 3),
    "free-dropped": (frees.dropped, 1),
    "free-doubled": (frees.doubled, 1),
    "free-of-another": (frees.of_another, 1),
    "guard-flipped": (frees.guard_flipped, 5),
    "guard-dropped": (frees.guard_dropped, 5),
    "retain-dropped": (frees.retain_dropped, 4),
    "release-early": (frees.release_early, 4),
    "release-dropped": (frees.release_dropped, 2),
    "release-doubled": (frees.release_doubled, 4),
    "wait-dropped": (waits.dropped, 10),
    "wait-late": (waits.late, 8),
    "wait-for-another": (waits.for_another, 6),
}


def mutate(listing: Listing, seed: int, kinds: tuple[str, ...]) -> tuple[str, str] | None:
    """Returns the kind and the mutant, or None if the program has no place for any of `kinds`."""
    random = Random(f"mutation {seed}")
    for kind in sorted(kinds, key=lambda kind: random.expovariate(KINDS[kind][1])):
        if ways := list(KINDS[kind][0](listing, random)):
            return kind, listing.edited(random.choice(ways))
    return None
