"""Keeps a function's type in step with its body. Types are only text here, of whichever dialect."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rewritedbg.ir import Op, Value
from rewritedbg.ir.attributes import OpaqueAttr
from rewritedbg.ir.strings import STRING

_MARK = re.compile(rf"{STRING}|->|>=|[<>(){{}}\[\],]")
_VARIADIC = "..."


def signature(op: Op) -> str:
    """As in `(i32) -> f32` or `!llvm.func<f32 (i32)>`; empty for an op that is no function."""
    text = str(op.get("function_type") or "")
    return text if text.startswith("(") or text.endswith(")>") else ""


def has_results(function: Op) -> bool:
    before, _, after = _around_inputs(signature(function))
    return not (after.endswith("-> ()") or before.endswith("<void ("))


def retype(
    function: Op, kept: Sequence[int] | None = None, results: Sequence[Value] | None = None
) -> None:
    """Make the type fit the entry block, whose first arguments are the old ones in `kept`.

    `results` are what it returns from now on, if that changes.
    """
    before, old, after = _around_inputs(signature(function))
    inputs = list(map(str, function.regions[0].entry.argument_types))
    is_property = "function_type" in function.properties
    entries = dict(function.properties if is_property else function.attributes)
    if results is not None:
        entries.pop("res_attrs", None)
        types = ", ".join(str(each.type) for each in results)
        opening = f"{before.partition('<')[0]}<{types or 'void'} ("
        before, after = ("(", f") -> ({types})") if before == "(" else (opening, after)
    spelled = ", ".join([*inputs, *[_VARIADIC] * old.endswith(_VARIADIC)])
    entries["function_type"] = OpaqueAttr(before + spelled + after)
    if "arg_attrs" in entries:
        listed = _elements(str(entries["arg_attrs"]))
        listed = listed if kept is None else [listed[n] for n in kept if n < len(listed)]
        listed += ["{}"] * (len(inputs) - len(listed))
        entries["arg_attrs"] = OpaqueAttr(f"[{', '.join(listed)}]")
    if is_property:
        function.properties = entries
    else:
        function.attributes = entries


def take_as_arguments(function: Op, values: Sequence[Value]) -> None:
    """What still uses these values gets a new argument of the function instead."""
    entry, used = function.regions[0].entry, [each for each in values if each.users]
    arguments = [Value(each.type, entry) for each in used]
    entry.arguments += tuple(arguments)
    for old, new in zip(used, arguments, strict=True):
        old.replace_uses(new)
    retype(function)


def _marks(text: str) -> list[tuple[str, int, int]]:
    """Each bracket and comma, with its offset and how many brackets are around it."""
    found, depth = [], 0
    for mark in _MARK.finditer(text):
        if len(mark[0]) == 1:
            depth -= mark[0] in ">)}]"
            found.append((mark[0], mark.start(), depth))
            depth += mark[0] in "<({["
    return found


def _around_inputs(type: str) -> tuple[str, str, str]:
    """The inputs are the first group in parentheses, or in a dialect's own type the last."""
    depth, which = (0, 0) if type.startswith("(") else (1, -1)
    start, end = (
        [at for mark, at, around in _marks(type) if (mark, around) == (each, depth)][which]
        for each in "()"
    )
    return type[: start + 1], type[start + 1 : end], type[end:]


def _elements(array: str) -> list[str]:
    commas = [at for mark, at, depth in _marks(array) if (mark, depth) == (",", 1)]
    spans = zip([0, *commas], [*commas, len(array) - 1], strict=True)
    return list(filter(None, (array[start + 1 : end].strip() for start, end in spans)))
