#!/usr/bin/env python3
"""Write the example networks. Every run gives the same bytes."""

import argparse
from pathlib import Path

from generator import keyword_int8, mobilenet_v2, transformer_block


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "out_dir",
        metavar="OUT_DIR",
        type=Path,
        nargs="?",
        default=Path(__file__).parent,
        help="where to write the .mlir files (default: beside this script)",
    )
    out_dir: Path = parser.parse_args().out_dir
    programs = [mobilenet_v2.build(), keyword_int8.build(), transformer_block.build()]
    try:
        out_dir.mkdir(parents=True, exist_ok=True)
        for program in programs:
            (out_dir / program.file_name).write_bytes(program.text().encode())
    except OSError as error:
        parser.exit(1, f"{parser.prog}: {error}\n")


if __name__ == "__main__":
    main()
