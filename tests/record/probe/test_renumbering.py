import re
from typing import get_args

from msgspec.structs import fields

from rewritedbg.record.probe.renumbering import SPACES, Offsets, Renumbering
from rewritedbg.trace import events as ev

NO_IDS = {
    *("Shape.regions", "Pattern.benefit", "Pattern.line", "Create.line", "Create.column"),
    *("Step.depth", "Outcome.depth", "Outcome.line", "Unreported.count", "Process.number"),
    *("Crash.own_frame", "End.exit_code", "Repeating.rewrites", "Locate.line", "Locate.column"),
    *("Measure.depth", "Measure.ops_before", "Measure.ops_after", "Measure.microseconds"),
    *("Syntax.successors", "Syntax.repeats", "Syntax.wiring"),
}


def test_every_number_of_every_event_is_moved_or_known_to_be_no_id():
    numbers = {
        f"{kind.__name__}.{field.name}"
        for kind in get_args(ev.Event)
        for field in fields(kind)
        if re.search(r"\bint\b", repr(field.type))
    }
    moved = {f"{kind.__name__}.{name}" for kind, names in SPACES.items() for name in names}
    assert numbers - NO_IDS == moved


def test_each_space_moves_by_its_own_offset():
    renumbering = Renumbering(Offsets(10, 20, 30, nodes=40, values=50, sites=60), 9)
    pairs = [
        (ev.Shape("a.b", (1,), {"x": 2}), ev.Shape("a.b", (11,), {"x": 12})),
        (ev.Create(1, 0, 1, (1, 2), line=3), ev.Create(41, 0, 21, (51, 52), line=3)),
        (ev.Names({1: "v"}, {2: "b"}), ev.Names({51: "v"}, {42: "b"})),
        (ev.Step("pass", 1, 1, detail=1), ev.Step("pass", 1, 41, detail=11)),
        (ev.Step("pattern", 1, 1, detail=1), ev.Step("pattern", 1, 41, detail=31)),
        (ev.Erase(1, 2), ev.Erase(41, 62)),
        (ev.Remap((1, (2, 3), ())), ev.Remap((51, (52, 53), ()))),
        (ev.ConvertType(1, None), ev.ConvertType(11, None)),
    ]
    assert list(renumbering.moved(old for old, _ in pairs)) == [new for _, new in pairs]
    roots = list(renumbering.moved([ev.Root(1), ev.Root(2)]))
    assert roots == [ev.Step("change", 0, 41, "done", 9), ev.Root(41), ev.Root(42)]
