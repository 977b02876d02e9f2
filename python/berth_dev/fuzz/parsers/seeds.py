"""What each target starts from: a few whole inputs, and the words that libFuzzer splices in."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Seeds:
    inputs: list[bytes]
    words: str
    """Parted by spaces."""
    longest: int


# The edges of 32 and 64 bits, and of the sums that the solver takes.
EDGES = " ".join(str(2**bits - less) for bits in (31, 32, 48, 62, 63, 64) for less in (0, 1))

TABLES = [
    "id,lower,upper,size\na,0,3,4\nb,3,9,4\n",
    "id,lower,upper,size,alignment,hint,gaps,offset\n"
    "a,0,9,64,8,-1,2-4 5-7@8:16,0\nb,2,4,16,4,3,,16\nc,-5,-1,0,1,,-4--2,\n",
    'A title\r\nBuffer ID;Start;End;Size\r\n"x;""y""";0;1;"1.048.576"\r\n\'=z;1;2;3,072E+03\r\n',
    "buffer\tbegin\tend\tsize\tgaps\na\t0\t5\t1 024\t1-2\nb\t0\t1\t8.00\t\n",
    "id|lower|upper|size\na|0|1|2\nb|0|2|3\ntotal|0|3|6\n",
]
CSV = Seeds(
    [table.encode() for table in TABLES]
    + [f"\ufeff{TABLES[1]}".encode(name) for name in ("utf-8", "utf-16-le", "utf-16-be")],
    "id lower upper end size alignment hint gaps offset total sum E+ ,000 .000 @0:1 1-2 "
    f'"" \'- \r\n \u00a0 \u202f {EDGES}',
    longest=512,
)


def array(descr: str, shape: tuple[int, ...], size: int, fortran: bool = False) -> bytes:
    """Returns a header and its data. The target supplies what comes before them."""
    header = {"descr": descr, "fortran_order": fortran, "shape": shape}
    return f"{header}\n".encode() + bytes(index % 2 for index in range(size))


def whole_file(version: int) -> bytes:
    text = array("<i2", (3,), 6)
    length = (text.index(b"\n") + 1).to_bytes(2 if version == 1 else 4, "little")
    return b"\x93NUMPY" + bytes([version, 0]) + length + text


NPY = Seeds(
    [
        *(whole_file(version) for version in (1, 2, 3)),
        array("<f4", (2, 3), 24),
        array(">c8", (2, 1, 2), 32, fortran=True),
        array("|b1", (4,), 4),
        array("<V2", (), 2),
        array(">f2", (3, 0, 2), 0, fortran=True),
        b'{"shape": (1L, 2L,), "fortran_order": False, "descr": "=u1", }\nab',
    ],
    "'descr': 'fortran_order': 'shape': True False 0, 1, L u' # c16 f8 u4 uint8 double ? " + EDGES,
    longest=512,
)

LINES = [
    "4096 64KiB 1.5MB",
    "1h1m30.5s inf .25ms",
    "0:1=8,2=100 0,3 all",
    '1=64 #gpu.address_space<workgroup>=static "fast"=my_alloc',
    "in.csv -o out.csv --capacity=1KiB --time-limit 2s --threads 2",
    "--input=a --json b --report c --novalidate -minimize_capacity=yes -- -",
]
FLAGS = Seeds(
    [line.replace(" ", "\n").encode() for line in LINES],
    "KB GB TB MiB GiB TiB ns us heap arg arena calls copy ops --help --no --timeout " + EDGES,
    longest=128,
)

TARGETS = {"csv": CSV, "npy": NPY, "flags": FLAGS}
