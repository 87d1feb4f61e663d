import pytest

from rewritedbg.errors import UserError
from rewritedbg.session.breakpoints import breakpoint_at
from rewritedbg.session.scanning import finished
from rewritedbg.session.search import search
from rewritedbg.trace import Trace
from rewritedbg.trace.events import Header
from rewritedbg.views.index import Index
from rewritedbg.views.timeline import Timeline
from tests.views.test_every_step import index_of


@pytest.mark.parametrize(
    ("sample", "spec", "steps"),
    [
        ("at", "pattern:LoadLowering", [6]),
        ("at", "LoadLowering", [6]),
        ("at", "pattern:*OpLowering", [27]),
        ("at", "memref.load", [4]),
        ("at", "op:func.*", [3, 10, 16, 25]),
        ("at", "at.mlir:5", [10, 25, 28]),
        ("at", "5", [10, 25, 28]),
        ("at", "type:index", [3, 4, 13, 16, 20, 31, 34, 35]),
        ("at", "signature", [18]),
        ("at", "rollback", []),
        ("at", "cast", [6, 12, 13, 29, 30, 31, 33, 34, 35, 36]),
        ("failing/declined", "decline", [11, 12]),
        ("failing/declined", "failure", [1, 9]),
        ("failing/illegal_result", "rollback", [14, 15, 16]),
    ],
)
def test_where_a_breakpoint_stops(sample, spec, steps):
    found = finished(breakpoint_at(index_of(f"{sample}.mlir"), spec)).steps
    assert found == steps


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("memref.lod", "did you mean 'memref.load'"),
        ("line:99", "no such line"),
        ("other.mlir:4", "no such"),
        ("type:i6", "no such type"),
        ("op:", "no such op"),
    ],
)
def test_a_breakpoint_on_nothing_is_refused(spec, message):
    with pytest.raises(UserError, match=message):
        finished(breakpoint_at(index_of("at.mlir"), spec))


@pytest.mark.parametrize(
    ("query", "steps"),
    [
        ("POWER of two", [11]),
        ("scale declined", [11, 12]),
        ("%sixfold", [9, 10, 11, 12]),
        ("%5", [8]),
        ("%99", []),
        ("@scale verdict no-rule", [3]),
        ("= [", []),
    ],
)
def test_search(query, steps):
    assert finished(search(index_of("failing/declined.mlir"), query)).steps == steps


@pytest.mark.parametrize("width", [1, 7, 36, 150])
def test_the_timeline_covers_every_step_at_any_width(width):
    columns = Timeline(index_of("at.mlir")).columns(width)
    assert len(columns) == width
    assert {step for each in columns for step in each.steps} == set(range(1, 37))
    assert max(each.casts for each in columns) == 4


@pytest.mark.parametrize("given", ["src/a.f90", "./a.f90", "../src/a.f90", "/home/src/a.f90"])
def test_a_source_is_found_though_the_compiler_made_its_name_absolute(given):
    sources = {"other/a.f90": "no", "ba.f90": "no", given: "one\ntwo\n"}
    header = Header(producer="probe", producer_version="", command=[], sources=sources)
    assert Index(Trace(header, [])).source_lines("/home/src/a.f90") == ["one", "two"]
