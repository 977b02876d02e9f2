"""Runs cases on Arm's reference model, to check this oracle itself."""

import json
from collections.abc import Sequence
from pathlib import Path

from berth_dev.fuzz.tosa.batches import output_names
from berth_dev.fuzz.tosa.case import OpCase
from berth_dev.fuzz.tosa.catalogue import Signature
from berth_dev.fuzz.tosa.formats import (
    BF16,
    E4M3,
    E5M2,
    F16,
    F32,
    I4,
    I32,
    I48,
    I64,
    Format,
    is_in_specification,
)
from berth_dev.fuzz.trial import PROGRAM, Trial
from berth_dev.process import Done

# MLIR takes these types, but the specification has no such rows.
UNSPECIFIED: dict[str, list[set[Format]]] = {
    "apply_scale": [{I32}, {I48}],
    "cast": [{F32}, {F16, BF16}, {E4M3, E5M2}, {F32, I64}, {I32, I48}],
    "clamp": [{I32}],
    "gather": [{I64, I32}],
    "scatter": [{I64, I32}],
}


def supports(signature: Signature) -> bool:
    dtypes = set(signature.dtypes)
    # A constant of i4 does not keep its values on the way through Arm's tools.
    if I4 in dtypes or dtypes in UNSPECIFIED.get(signature.operator, []):
        return False
    return all(map(is_in_specification, dtypes))


def is_predictable(case: OpCase) -> bool:
    """Returns whether all results are predictable. Arm's model stops at one that is not."""
    return all(None not in wanted.elements for _, wanted in case.results)


def run(tools: Path, cases: Sequence[OpCase], trial: Trial) -> Done:
    words: list[str | Path] = [tools / "tosa-translate", "--serialize", PROGRAM, "-o", "cases.tosa"]
    if (done := trial.run(words)).returncode:
        return done
    files = output_names(cases)
    description = {
        "tosa_file": "cases.tosa",
        "ifm_name": [],
        "ifm_file": [],
        "ofm_name": [f"TosaOutput_{i}" for i in range(len(files))],
        "ofm_file": files,
    }
    (trial.folder / "desc.json").write_text(json.dumps(description))
    return trial.run([tools / "tosa_reference_model", "--test_desc", "./desc.json"])
