"""A large trace's index is built by its first reader, and kept for the others."""

import pytest

from benchmarks.generate import generate
from rewritedbg.trace import TraceError, file, load, save
from rewritedbg.trace.storage import cache
from tests.running import trace_of

PASSES = ("--convert-scf-to-cf", "--convert-arith-to-llvm", "--reconcile-unrealized-casts")


@pytest.fixture(scope="module")
def trace():
    return trace_of(generate(300, 1), *PASSES)


@pytest.fixture
def indexes(tmp_path, monkeypatch):
    """The folder in which they are kept. Any trace counts as large."""
    monkeypatch.setattr(cache, "user_cache_path", lambda _: tmp_path / "cache")
    monkeypatch.setattr(file, "_SMALL_FILE_BYTES", 0)
    monkeypatch.setattr(file, "_FEW_EVENTS", 0)
    return tmp_path / "cache" / "indexes"


@pytest.fixture
def saved(trace, tmp_path, indexes):
    save(trace, tmp_path / "run.rwtrace")
    return tmp_path / "run.rwtrace"


@pytest.mark.parametrize("name", ["run.rwtrace", "run.rwtrace.gz"])
def test_later_readers_index_nothing_and_say_the_same(cli, trace, indexes, name, monkeypatch):
    save(trace, path := indexes.parents[1] / name)
    before = path.read_bytes()
    commands = [["steps"], ["stats"], ["why", "--no-advice"], ["diff", path], ["show", "--generic"]]
    commands += (["show", "--step", step] for step in range(1, len(trace), len(trace) // 9))
    with monkeypatch.context() as uncached:
        uncached.setattr(cache, "fetch", lambda _: None)
        expected = [cli(*each, path) for each in commands]
    monkeypatch.setattr(file, "Indexer", None)
    assert [cli(*each, path) for each in commands] == expected
    assert load(path).header == trace.header
    assert load(path.rename(path.with_name("renamed"))).events == trace.events
    assert path.with_name("renamed").read_bytes() == before


def test_a_trace_that_was_written_anew_gets_a_new_index(trace, saved):
    assert load(saved).end
    saved.write_bytes(saved.read_bytes()[:-900])
    assert load(saved).end is None


@pytest.mark.parametrize("size", [0, 5, -1, -4000])
def test_a_cut_index_is_built_again(trace, saved, indexes, size):
    load(saved)
    (kept,) = indexes.iterdir()
    whole = kept.read_bytes()
    kept.write_bytes(whole[:size])
    assert load(saved).events == trace.events
    assert kept.read_bytes() == whole


def test_a_cache_that_cannot_be_written_is_done_without(trace, saved, indexes):
    indexes.parent.write_text("in the way")
    assert load(saved).events == trace.events


def test_a_full_cache_loses_its_oldest_index(saved, indexes, monkeypatch):
    monkeypatch.setattr(cache, "MAX_CACHE_BYTES", 1)
    load(saved)
    (first,) = indexes.iterdir()
    saved.write_bytes(saved.read_bytes()[:-900])
    load(saved)
    (second,) = indexes.iterdir()
    assert first != second


def test_a_trace_that_is_overwritten_while_open_is_refused(saved):
    load(saved)
    opened = load(saved)
    saved.write_bytes(b"x" * saved.stat().st_size)
    with pytest.raises(TraceError, match="has changed or is damaged at byte"):
        list(opened.events)
