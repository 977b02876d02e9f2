"""Keeps a rival's figures, or why it has none, under a digest of what they depend on."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

from berth_dev.bench.rivals.figure import Figure
from berth_dev.process import Failure


@dataclass(frozen=True)
class Cache:
    folder: Path
    refresh: bool

    def get(self, key: object, measure: Callable[[], list[Figure]] | None) -> list[Figure] | None:
        """Returns the figures under `key`.

        If there are none, it calls `measure`, if that is given.
        """
        path = self.folder / f"{hashlib.sha256(json.dumps(key).encode()).hexdigest()}.json"
        if measure and (self.refresh or not path.exists()):
            try:
                text = json.dumps({"figures": [asdict(figure) for figure in measure()]})
            except Failure as failure:
                text = json.dumps({"failure": str(failure)})
            self.folder.mkdir(parents=True, exist_ok=True)
            path.with_suffix(".part").write_text(text)
            path.with_suffix(".part").replace(path)
        if not path.exists():
            return None
        record = json.loads(path.read_text())
        if "failure" in record:
            raise Failure(record["failure"])
        return [Figure(**fields) for fields in record["figures"]]
