"""The command line of a script that runs in a rival's environment."""

import json
import sys
from collections.abc import Callable, Iterable
from dataclasses import asdict
from pathlib import Path

from berth_dev.bench.rivals.architectures import ARCHITECTURES, Architecture
from berth_dev.bench.rivals.figure import Figure


def serve(figures: Callable[[Architecture], Iterable[Figure]]) -> None:
    """Writes an architecture's figures as JSON."""
    name, output = sys.argv[1:]
    try:
        records = [asdict(figure) for figure in figures(ARCHITECTURES[name])]
    except Exception as error:  # The rivals raise all kinds.
        sys.exit(f"error: {type(error).__name__}: {error}")
    Path(output).write_text(json.dumps(records))
