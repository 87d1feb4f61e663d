import gzip
import re
from pathlib import Path

import pytest

from rewritedbg.report.ir_text import module_text
from rewritedbg.trace import Snapshot, TraceError, load, save, steps
from rewritedbg.trace import events as ev
from rewritedbg.trace.events import VERSION
from rewritedbg.trace.file import encode, writing
from rewritedbg.trace.storage import frames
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


@pytest.fixture
def lines(trace, tmp_path):
    """The same trace, not compressed."""
    save(trace, tmp_path / "run.jsonl")
    return tmp_path / "run.jsonl"


@pytest.mark.parametrize("name", ["run.rwtrace", "run.rwtrace.gz", "run.jsonl"])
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


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("producer", ["engine", "probe", "debug-log", "action-log", "calls"])
def test_format_1_has_the_steps_that_its_own_release_listed(cli, tmp_path, producer, pack):
    sample = FORMATS / "v1" / f"{producer}.rwtrace"
    (old := tmp_path / "old.rwtrace").write_bytes(pack(sample.read_bytes()))
    assert load(old).header.producer == producer
    cli("record", "-o", new := tmp_path / "new.rwtrace", old)
    assert frames.expand(new.read_bytes()).startswith(b'{"format":"rewritedbg-trace","version":2')
    assert load(new).events == load(old).events
    expected = sample.with_suffix(".steps").read_text()
    assert cli("steps", old).out == cli("steps", new).out == expected


def test_any_zstd_reader_gets_the_lines(saved, lines):
    assert frames.expand(saved.read_bytes()) == lines.read_bytes()


@pytest.mark.parametrize("pack", [frames.zstd.compress, lambda data: frames.Packer().frames(data)])
def test_lines_open_however_they_are_framed(trace, lines, saved, pack):
    data = lines.read_bytes()
    saved.write_bytes(pack(data[:9001]) + pack(data[9001:]))
    assert load(saved).events == trace.events


def test_a_cut_file_opens_up_to_its_last_whole_frame(trace, saved):
    data, counts = saved.read_bytes(), []
    for size in range(4, len(data), 23):
        try:
            opened = load("run", data[:size])
        except TraceError as error:
            assert not counts and "run:1: the trace's header is cut" in str(error)
        else:
            assert opened.events == trace.events[: len(opened.events)]
            counts.append(len(opened.events))
    assert counts == sorted(counts) and len(set(counts)) > 5


def test_a_changed_byte_is_refused_with_its_place_or_ends_the_trace(trace, saved):
    data, refused = saved.read_bytes(), 0
    for at in range(4, len(data), 29):
        try:
            opened = load("run", data[:at] + bytes([data[at] ^ 0x10]) + data[at + 1 :])
        except TraceError as error:
            refused += 1
            assert re.match(r"run:\d+: ", str(error))
        else:
            assert opened.events == trace.events[: len(opened.events)]
    assert refused


def test_a_late_header_takes_the_place_of_the_first(trace, saved):
    late = ev.Header(producer="probe", producer_version="", command=[], sources={"a": "é\n\nb"})
    with writing(saved, trace.header) as write:
        write([ev.Revised(late), ev.End("succeeded")])
    assert load(saved).header == late
    assert list(load(saved).source_lines("a")) == ["é", "", "b"]


def test_a_value_may_be_used_long_before_it_is_defined(trace):
    user = [ev.Shape("a.user"), ev.Create(1, 0, 1, (), (1,)), *[ev.Step("change", 0)] * 9000]
    maker = [ev.Text("i1"), ev.Shape("a.maker", (1,)), ev.Create(2, 0, 2, (1,))]
    assert load("run", encode([trace.header, *user, *maker])).ever_used_by(1) == [1]
    with pytest.raises(TraceError, match="run:3: the trace is damaged"):
        load("run", encode([trace.header, *user]))


def test_lines_cut_at_any_byte_open_up_to_their_last_whole_event(trace, lines):
    saved, data = lines, lines.read_bytes()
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


def test_windows_line_ends_and_a_byte_order_mark_change_nothing(trace, saved, lines):
    saved.write_bytes(b"\xef\xbb\xbf" + lines.read_bytes().replace(b"\n", b"\r\n"))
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
        (b'["root",1]', b'["erase",-1]', r"run.rwtrace:\d+: .*>= 0"),
        (b'["root",1]', b'["op",9999999999,0,1]', DANGLING),
        (b'["root",1]', b'["step","pass",0,9999999999]', DANGLING),
        (b'["root",1]', b'["names",{"9999999999":"a"}]', DANGLING),
    ],
)
def test_a_damaged_trace_is_refused_with_the_cause(saved, lines, old, new, message):
    saved.write_bytes(frames.Packer().frames(lines.read_bytes().replace(old, new)))
    with pytest.raises(TraceError, match=message):
        load(saved)


def test_a_failed_save_leaves_the_old_file(trace, saved):
    before = saved.read_bytes()
    with pytest.raises(TypeError), writing(saved, trace.header) as write:
        write([object()])
    assert saved.read_bytes() == before
