import contextlib
from pathlib import Path

import pytest

from rewritedbg.report.ir_text import module_text
from rewritedbg.trace import Snapshot, TraceError, load, save, steps
from rewritedbg.trace.events import VERSION
from tests.running import trace_of
from tests.tools import SAMPLES

FORMATS = Path(__file__).with_name("formats")


@pytest.fixture(scope="module")
def trace():
    return trace_of((SAMPLES / "average.mlir").read_text())


@pytest.fixture
def saved(trace, tmp_path):
    save(trace, tmp_path / "run.rwtrace")
    return tmp_path / "run.rwtrace"


@pytest.mark.parametrize("name", ["run.rwtrace", "run.rwtrace.gz"])
def test_a_saved_trace_opens_as_it_was(trace, tmp_path, name):
    save(trace, tmp_path / name)
    opened = load(tmp_path / name)
    assert (opened.header, opened.events) == (trace.header, trace.events)


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_a_trace_of_each_format_version_opens_whole(version):
    old = load(FORMATS / f"v{version}.rwtrace")
    assert old.end.status == "succeeded"
    assert {"pass", "verdict", "fold", "pattern", "rollback", "commit", "cast"} <= {
        step.kind for step in steps(old)
    }
    assert module_text(Snapshot(old, len(old))) == (FORMATS / f"v{version}.mlir").read_text()


def test_a_trace_cut_at_any_byte_opens_up_to_its_last_whole_event(trace, saved):
    data = saved.read_bytes()
    for size in range(data.index(b"\n"), len(data) - 1, 37):
        saved.write_bytes(data[:size])
        opened = load(saved)
        assert opened.end is None
        assert opened.events == trace.events[: data.count(b"\n", 0, size + 1) - 1]


def test_a_cut_compressed_trace_opens_too(trace, tmp_path):
    save(trace, path := tmp_path / "run.rwtrace.gz")
    path.write_bytes(path.read_bytes()[:-200])
    opened = load(path)
    assert opened.end is None and 0 < len(opened) < len(trace)


def test_windows_line_ends_and_a_byte_order_mark_change_nothing(trace, saved):
    saved.write_bytes(b"\xef\xbb\xbf" + saved.read_bytes().replace(b"\n", b"\r\n"))
    assert load(saved).events == trace.events


DANGLING = r"run.rwtrace:\d+: the trace is damaged: this line refers to something"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"version":2', b'"version":99', "has trace format 99"),
        (b"rewritedbg-trace", b"other", "not a rewritedbg trace"),
        (b'["root",1]', b'["root","x"]', r"run.rwtrace:\d+: the trace is damaged"),
        (b'["root",1]', b'["erase",999]', DANGLING),
        (b'["root",1]', b'["root",999]', DANGLING),
        (b'["root",1]', b'["replace",1,[1]]', DANGLING),
        (b'["root",1]', b'["remap",[999]]', DANGLING),
        (b'["root",1]', b'["remap",[1,[1,999]]]', DANGLING),
        (b'["root",1]', b'["op",999,0,1,[],[],[],0,-5]', r"run.rwtrace:\d+: .*>= 0"),
        (b'["root",1]', b'["op",999,0,-1]', r"run.rwtrace:\d+: the trace is damaged"),
        (b'["root",1]', b'["step","pattern",0,1,"applied",999]', DANGLING),
        (b'["end",', b'["step","pass",0]\n["step","fold",2]\n["end",', DANGLING),
        (b'["root",1]', b'["modify",1,999]', DANGLING),
        (b'["root",1]', b'["move",1,1,3]', DANGLING),
    ],
)
def test_a_damaged_trace_is_refused_with_the_cause(saved, old, new, message):
    saved.write_bytes(saved.read_bytes().replace(old, new))
    with pytest.raises(TraceError, match=message):
        load(saved)


def test_a_failed_save_leaves_the_old_file(trace, saved, monkeypatch):
    before = saved.read_bytes()
    monkeypatch.setattr(trace, "events", [object()])
    with contextlib.suppress(TypeError):
        save(trace, saved)
    assert saved.read_bytes() == before and list(saved.parent.iterdir()) == [saved]
