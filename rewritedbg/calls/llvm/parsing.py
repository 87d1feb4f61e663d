"""Has LLVM itself, through llvmlite, parse and verify the text, and print it in one form."""

from __future__ import annotations

import re
from functools import cache
from typing import Any, NamedTuple

from rewritedbg.calls.llvm.module import Place
from rewritedbg.calls.llvm.source import SourceText
from rewritedbg.errors import UserError


class Parsed(NamedTuple):
    text: str
    """With one instruction a line, today's spellings and attributes in groups."""
    declared_names: list[list[str]]
    """For each declaration, its arguments' names, which are not printed."""


@cache
def _llvm() -> Any:
    try:
        from llvmlite import binding
    except ImportError:
        raise UserError(
            "reading LLVM IR needs llvmlite, which is not installed; "
            "get it with: pip install 'llvmlite>=0.50'"
        ) from None
    # The upgrade verifies a module that has debug info, and aborts the process if it is invalid.
    binding.set_option("rewritedbg", "-disable-auto-upgrade-debug-info")
    return binding


def parse(source: SourceText) -> Parsed:
    llvm = _llvm()
    source.check_readable()
    context = llvm.create_context()  # A shared one would rename structs that it has seen.
    try:
        module = llvm.parse_assembly(source.text, context)
    except RuntimeError as error:
        found = re.search(r"<string>:(\d+):(\d+): error: (.*)", str(error))
        if not found:
            raise source.error(str(error).strip(), Place(1, 1)) from None
        raise source.error(found[3], Place(int(found[1]), int(found[2]))) from None
    with module:
        try:
            module.verify()
        except RuntimeError as error:
            message, *quoted = map(str.strip, str(error).splitlines())
            raise source.error(f"invalid LLVM IR: {message}", source.find(quoted)) from None
        declarations = (each for each in module.functions if each.is_declaration)
        return Parsed(str(module), [[a.name for a in each.arguments] for each in declarations])
