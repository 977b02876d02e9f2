"""What a rival plans for one network under one choice of flags."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    # Temporaries and results; not arguments or constants.
    bytes: int
    flags: str
    # Why the figure does not count, if it does not.
    flaw: str | None = None
    # Memory that `bytes` leaves out, where the rival's output shows it.
    stack_bytes: int | None = None
    load_bytes: int | None = None


def least(figures: list[Figure], *, flawed: bool = False) -> Figure | None:
    """Returns the smallest figure that counts, or with `flawed` that does not.

    The first wins a tie.
    """
    eligible = [figure for figure in figures if bool(figure.flaw) == flawed]
    return min(eligible, key=lambda figure: (figure.bytes, figure.load_bytes or 0), default=None)
