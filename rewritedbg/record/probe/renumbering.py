"""Lets events that were numbered by themselves follow those of another spool."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Literal

from msgspec.structs import replace

from rewritedbg.record.probe.spool import Counters
from rewritedbg.trace import events as ev

Space = Literal["texts", "shapes", "patterns", "nodes", "values"]

_OP_STATE: dict[str, Space] = {"shape": "shapes", "operands": "values", "successors": "nodes"}
_ARGUMENTS: dict[str, Space] = {"id": "nodes", "arguments": "values", "types": "texts"}
_FIELDS: dict[type, dict[str, Space]] = {
    ev.Shape: dict.fromkeys(("result_types", "properties", "attributes", "text"), "texts"),
    ev.Root: {"op": "nodes"},
    ev.Create: {"id": "nodes", "after": "nodes", "results": "values", "file": "texts", **_OP_STATE},
    ev.Block: {"after": "nodes", **_ARGUMENTS},
    ev.Move: {"first": "nodes", "last": "nodes", "after": "nodes"},
    ev.Erase: {"id": "nodes"},
    ev.Modify: {"id": "nodes", **_OP_STATE},
    ev.Arguments: _ARGUMENTS,
    ev.Step: {"op": "nodes", "detail": "texts"},
    ev.Outcome: {"reason": "texts"},
    ev.Conversion: {"root": "nodes", "patterns": "patterns"},
    ev.Remap: {"packed": "values"},
    ev.ConvertType: {"type": "texts", "to": "texts", "reason": "texts"},
    ev.Replace: {"op": "nodes", "packed": "values"},
    ev.Map: {"old": "values", "new": "values"},
    ev.Cast: {"op": "nodes", "original": "values"},
    ev.Signature: {"old": "nodes", "new": "nodes", "arguments": "values"},
    ev.Diagnostic: {"op": "nodes"},
}
_TABLES: dict[type, Space] = {ev.Text: "texts", ev.Shape: "shapes", ev.Pattern: "patterns"}


class Renumbering:
    def __init__(self, counters: Counters) -> None:
        self._used: dict[Space, int] = {space: getattr(counters, space) for space in Space.__args__}  # type: ignore[attr-defined]
        self._has_steps = bool(counters.steps)

    def following(
        self, sink: Callable[[list[ev.Event]], object]
    ) -> Callable[[Sequence[ev.Event]], object]:
        """A sink for one more run of events, which ends when the next is asked for."""
        remark = 0
        if self._has_steps:  # Only the first input comes before every step.
            sink([ev.Text("the next input")])
            remark = self._used["texts"] = self._used["texts"] + 1
        offsets = dict(self._used)

        def take(events: Sequence[ev.Event]) -> None:
            nonlocal remark
            moved: list[ev.Event] = []
            for event in (self._moved(each, offsets) for each in events):
                if remark and isinstance(event, ev.Root):
                    moved.append(ev.Step("change", 0, event.op, "done", remark))
                    remark = 0
                moved.append(event)
            sink(moved)

        return take

    def _moved(self, event: Any, offsets: dict[Space, int]) -> Any:
        kind, used = type(event), self._used
        if kind is ev.Names:
            values = {key + offsets["values"]: name for key, name in event.values.items()}
            return ev.Names(
                values, {key + offsets["nodes"]: name for key, name in event.blocks.items()}
            )
        fields = _FIELDS.get(kind, {})
        if kind is ev.Step:
            self._has_steps = True
            fields = {**fields, "detail": "patterns"} if event.kind == "pattern" else fields
        changes = {
            name: _shifted(getattr(event, name), offsets[space]) for name, space in fields.items()
        }
        if kind in _TABLES:
            used[_TABLES[kind]] += 1
        if kind is ev.Shape:
            self._most_regions = max(self._most_regions, event.regions)
        if "id" in changes:
            used["nodes"] = max(used["nodes"], changes["id"] + self._most_regions)
            used["values"] = max(
                [used["values"], *changes.get("results", changes.get("arguments", ()))]
            )
        return replace(event, **changes)

    _most_regions = 0


def _shifted(numbers: Any, offset: int) -> Any:
    """0 and `None` mean none, and stay."""
    if isinstance(numbers, int):
        return numbers and numbers + offset
    if isinstance(numbers, dict):
        return {name: each and each + offset for name, each in numbers.items()}
    return numbers and tuple([_shifted(each, offset) for each in numbers])
