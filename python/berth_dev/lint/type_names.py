"""Checks that no two C++ types at namespace scope share a name, so that a search finds one.

The sources need no parsing: under LLVM's formatting, which the lint checks too, a definition is at
namespace scope just if it starts in the first column.
"""

import re
from collections import defaultdict
from pathlib import Path

from berth_dev.lint.sources import find_sources, line_of, read_code

# Forward declarations, specializations and `struct Outer::Inner` define no new name here.
_DEFINITION = re.compile(
    r"^(?:typedef )?(?:struct|class|union|enum(?: class| struct)?)\s+"
    r"(?:(?:\[\[.*?\]\]|alignas\(.*?\))\s+)*(?P<record>\w+)(?:\s+final)?\s*(?:\{|:(?!:))"
    # An alias of the same name, such as `using Buffer = solver::Buffer`, is the same type.
    r"|^using\s+(?P<alias>\w+)\s*=(?!\s*[\w:]*::(?P=alias);)",
    re.M,
)


def check_type_names(root: Path) -> list[str]:
    """Returns an error for each name that has several definitions."""
    places: defaultdict[str, list[str]] = defaultdict(list)
    for source in find_sources(root, "include", "lib", "tools"):
        for found in _DEFINITION.finditer(read_code(source)):
            name = found["record"] or found["alias"]
            places[name].append(f"{source.relative_to(root)}:{line_of(found)}")
    return [
        f"{first}: error: '{name}' also names a type at {', '.join(others)}"
        for name, (first, *others) in sorted(places.items())
        if others
    ]
