"""Reads and marks the header of a function in printed MLIR."""

import re
from dataclasses import dataclass

from berth_dev.bench.compiler.values import ArgumentType, parse_type
from berth_dev.process import Failure


@dataclass(frozen=True)
class EntrySignature:
    name: str
    arguments: list[ArgumentType]
    results: list[ArgumentType]


def find_header(program: str, name: str) -> re.Match[str]:
    found = re.search(rf'func\.func (?:public )?@"?{re.escape(name)}"?(\(.*) \{{$', program, re.M)
    if not found:
        raise Failure(f"cannot find the signature of '{name}'")
    return found


def request_c_wrapper(program: str, name: str) -> str:
    """Marks one function for a C wrapper.

    The stock pass for this would also expect a wrapper from each external function.
    """
    header, wrapper = find_header(program, name), "llvm.emit_c_interface"
    if wrapper in header[1]:
        return program
    types, _, attributes = header[1].partition(" attributes {")
    marked = f"{types} attributes {{{wrapper}{', ' + attributes if attributes else '}'}"
    return program[: header.start(1)] + marked + program[header.end(1) :]


def read_signature(program: str, name: str, dynamic_size: int) -> EntrySignature:
    line, removed = re.sub(r'"[^"]*"|%\w+: ', "", find_header(program, name)[1]), 1
    while removed:
        line, removed = re.subn(r"(?: attributes)? ?\{[^{}]*\}", "", line)

    def types(text: str) -> list[ArgumentType]:
        return [parse_type(t, dynamic_size) for t in re.findall(r"[\w!.]+(?:<.*?>+)?", text)]

    arguments, _, results = line.partition(") -> ")
    return EntrySignature(name, types(arguments), types(results))
