"""Checks the arrows between the layers, and that no two C++ types share a name."""

import argparse
import sys
from pathlib import Path

from berth_dev.lint.layers import check_layers
from berth_dev.lint.type_names import check_type_names
from berth_dev.toolchain import ROOT


def main() -> int:
    parser = argparse.ArgumentParser("python -m berth_dev.lint", description=__doc__)
    parser.add_argument("root", nargs="?", type=Path, default=ROOT, help="the tree (Berth's)")
    root = parser.parse_args().root.resolve()
    if not (root / "lib").is_dir():
        parser.error(f"{root} has no folder lib")
    errors = check_layers(root) + check_type_names(root)
    for error in errors:
        print(error)
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main())
