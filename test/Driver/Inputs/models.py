"""Writes files that start as other tools' models do, and have no telling name."""

import pickle
import zipfile
from pathlib import Path

Path("onnx").write_bytes(b"\x08\x0a\x12\x07pytorch\x1a\x032.9:\x00B\x02\x10\x11")
Path("tflite").write_bytes(b"\x20\0\0\0TFL3\0\0\0\0\x14\0\x20\0")
Path("pickled").write_bytes(pickle.dumps(0x1950A86A20F9469CFC6C, protocol=2))
for name, member in dict(saved="net/data.pkl", exported="net/archive_format", zip="a.txt").items():
    with zipfile.ZipFile(name, "w") as archive:
        archive.writestr(member, "")

# Bytecode opens with its format and its writer. These two end before the program does.
whole = Path("valid.mlirbc").read_bytes()
rest = whole[whole.index(b"\0", 5) : 100]
Path("newer").write_bytes(whole[:5] + b"MLIR23.0.0git" + rest)
Path("format").write_bytes(whole[:4] + bytes([2 * 7 + 1]) + b"acme" + rest)
Path("newer-but-valid").write_bytes(whole[:5] + b"MLIR23" + whole[11:])
