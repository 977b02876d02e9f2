"""Reads the types of a function from printed MLIR."""

import re
from dataclasses import dataclass

from toolchain import Failure
from values import Type, parse_type


@dataclass(frozen=True)
class Signature:
    name: str
    arguments: list[Type]
    results: list[Type]


def read_signature(program: str, name: str, dynamic_size: int) -> Signature:
    found = re.search(rf'func\.func (?:public )?@"?{re.escape(name)}"?(\(.*) \{{$', program, re.M)
    if not found:
        raise Failure(f"cannot find the signature of '{name}'")
    line, removed = re.sub(r'"[^"]*"|%\w+: ', "", found[1]), 1
    while removed:
        line, removed = re.subn(r"(?: attributes)? ?\{[^{}]*\}", "", line)

    def types(text: str) -> list[Type]:
        return [parse_type(t, dynamic_size) for t in re.findall(r"[\w!.]+(?:<.*?>+)?", text)]

    arguments, _, results = line.partition(") -> ")
    return Signature(name, types(arguments), types(results))
