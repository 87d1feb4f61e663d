"""Lets events that were numbered by themselves follow those of other spools."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from rewritedbg.trace import events as ev


class Offsets(NamedTuple):
    """How many numbers of each space are taken."""

    texts: int
    shapes: int
    patterns: int
    nodes: int
    values: int
    sites: int


_SITE = {"site": "sites"}
_OP_STATE = {"id": "nodes", "shape": "shapes", "operands": "values", "successors": "nodes", **_SITE}
_ARGUMENTS = {"id": "nodes", "arguments": "values", "types": "texts"}
SPACES: dict[type, dict[str, str]] = {
    ev.Shape: dict.fromkeys(("result_types", "properties", "attributes", "text"), "texts"),
    ev.Syntax: {
        **dict.fromkeys(("operand_types", "texts", "entries"), "texts"),
        **dict.fromkeys(("shape", "body"), "shapes"),
    },
    ev.Pattern: _SITE,
    ev.Site: {"id": "sites"},
    ev.Callback: {"subject": "texts", **_SITE},
    ev.Names: {"values": "values", "blocks": "nodes"},
    ev.Root: {"op": "nodes"},
    ev.Create: {
        "after": "nodes",
        "results": "values",
        "file": "texts",
        "original": "nodes",
        **_OP_STATE,
    },
    ev.Block: {"after": "nodes", **_ARGUMENTS},
    ev.Move: {"first": "nodes", "last": "nodes", "after": "nodes", **_SITE},
    ev.Erase: {"id": "nodes", **_SITE},
    ev.Modify: _OP_STATE,
    ev.Locate: {"id": "nodes", "file": "texts"},
    ev.Arguments: _ARGUMENTS,
    ev.Step: {"op": "nodes", "detail": "texts"},
    ev.Outcome: {"reason": "texts", "sites": "sites"},
    ev.Conversion: {"root": "nodes", "patterns": "patterns"},
    ev.Remap: {"packed": "values"},
    ev.ConvertType: {"type": "texts", "to": "texts", "reason": "texts", **_SITE},
    ev.Replace: {"op": "nodes", "packed": "values", **_SITE},
    ev.Map: {"old": "values", "new": "values"},
    ev.Cast: {"op": "nodes", "original": "values"},
    ev.Signature: {"old": "nodes", "new": "nodes", "arguments": "values"},
    ev.Hazard: {"op": "nodes"},
    ev.Diagnostic: {"op": "nodes", **_SITE},
    ev.Crash: _SITE,
    ev.Held: {"ops": "nodes", "in_registers": "nodes"},
}
"""The space of each field that holds ids."""


class Renumbering:
    def __init__(self, offsets: Offsets, remark: int) -> None:
        """`remark` is the text of a step that brings in the first module, if it needs one."""
        self._remark = remark
        self._shifts = {
            kind: {name: getattr(offsets, space) for name, space in fields.items()}
            for kind, fields in SPACES.items()
        }
        self._attempt_shifts = self._shifts[ev.Step] | {"detail": offsets.patterns}

    def moved(self, events: Iterable[ev.Event]) -> Iterator[ev.Event]:
        for event in events:
            is_attempt = isinstance(event, ev.Step) and event.kind == "pattern"
            if shifts := self._attempt_shifts if is_attempt else self._shifts.get(type(event)):
                changes = {name: _shifted(getattr(event, name), by) for name, by in shifts.items()}
                event = replace(event, **changes)
            if self._remark and isinstance(event, ev.Root):
                yield ev.Step("change", 0, event.op, "done", self._remark)
                self._remark = 0
            yield event


def _shifted(held: Any, offset: int) -> Any:
    """0 and `None` mean none, and stay, as do names."""
    if isinstance(held, int):
        return held and held + offset
    if isinstance(held, tuple):
        return tuple([_shifted(each, offset) for each in held])
    if isinstance(held, dict):
        return {_shifted(key, offset): _shifted(each, offset) for key, each in held.items()}
    return held
