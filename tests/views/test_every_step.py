"""What must hold of the views at each step of each sample."""

from functools import cache

import pytest

from rewritedbg.bundled import samples
from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.source import Source
from rewritedbg.report.show import Shown
from rewritedbg.trace import Snapshot, Step, Trace
from rewritedbg.trace import events as ev
from rewritedbg.views import overlay, users
from rewritedbg.views.comparison import CommittedTree, DiffTree
from rewritedbg.views.details import step_lines
from rewritedbg.views.index import Index
from rewritedbg.views.lines import Link, line, plain
from rewritedbg.views.provenance import provenance_lines
from rewritedbg.views.tree import Tree

SAMPLES = {each.name: each for each in samples() if each.path.suffix == ".mlir"}
each_sample = pytest.mark.parametrize("name", SAMPLES)


@cache
def index_of(name):
    sample = SAMPLES[name]
    patterns = (str(sample.patterns),) if sample.patterns else ()
    return Index(recording_of(Source(str(sample.path), patterns=patterns)).trace())


def some_steps(index):
    """All of a short run; of a long one, a spread and the rare kinds."""
    count, outline = len(index.trace), index.outline
    return sorted(
        {
            *range(1, count + 1, count // 30 + 1),
            *outline.of_kind("commit"),
            *outline.of_kind("rollback"),
        }
    )


def texts(tree, without=""):
    pieces = (tree.pieces(node)[piece] for node, piece in tree.rows(tree.root))
    return [line(each.spans).text for each in pieces if each.mark.sign not in without]


@each_sample
def test_rows_are_the_same_walked_either_way_and_hold_every_op(name, monkeypatch):
    monkeypatch.setattr(overlay, "_SHORT_GAP", 1)
    index = index_of(name)
    for step in some_steps(index):
        held, last = Tree(index, step), Step(index.trace, step).last_nested
        for tree in (held, CommittedTree(index, step), DiffTree(index, step, last)):
            rows = list(tree.rows(tree.root))
            assert [tree.before(row) for row in rows] == [None, *rows[:-1]]
        ops = [n for n, piece in held.rows(held.root) if not piece and index.trace.op_name(n)]
        snapshot = Snapshot(index.trace, step)
        assert [op for op in ops if snapshot.exists(op)] == list(snapshot.walk(held.root))


@each_sample
def test_steps_that_are_called_still_look_the_same(name):
    def looks(step):
        tree = Tree(index, step)
        rows = map(tree.line, tree.rows(tree.root))
        return [*rows, *index.mapping.lines(step), *index.cast_lines(step)]

    index = index_of(name)
    still = [step for step in range(2, len(index.trace) + 1) if index.is_still(step - 1, step)]
    assert still
    for step in still[:: len(still) // 40 + 1]:
        assert looks(step - 1) == looks(step)


@each_sample
def test_the_casts_foretold_are_those_that_the_commit_makes(name):
    index = index_of(name)
    for step in index.outline.of_kind("commit"):
        before, after = Snapshot(index.trace, step - 1), Snapshot(index.trace, step)
        foretold = [
            (need.inputs, before.type_of(need.value)) for need in index.commit.needs(before)
        ]
        casts = [after.op(each.op) for each in Step(index.trace, step).events(ev.Cast)]
        assert sorted(foretold) == sorted((each.operands, *each.result_types) for each in casts)
        committed = CommittedTree(index, step - 1), CommittedTree(index, step)
        assert len(texts(committed[0])) == len(texts(committed[1]))


@each_sample
def test_the_quick_indexes_agree_with_looking_at_everything(name):
    index = index_of(name)
    for step in some_steps(index):
        snapshot = Snapshot(index.trace, step)
        standing = {op for op in snapshot.walk(snapshot.root) if op in index.casts.ops}
        assert set(index.casts.lifetimes.alive(step)) == standing
        assert index.casts.lifetimes.count(step) == len(standing)
        entries = list(index.mapping.entries(step))
        assert list(index.commit.needs(snapshot)) == list(index.commit.needs(snapshot, entries))


@each_sample
def test_a_diff_holds_the_ir_from_after_its_pass_and_all_from_before(name):
    index = index_of(name)
    for first in index.outline.passes:
        last = Step(index.trace, first).last_nested
        diff = DiffTree(index, first, last)
        assert texts(diff, without="−") == texts(CommittedTree(index, last))
        assert sorted(texts(diff, without="+")) == sorted(texts(CommittedTree(index, first - 1)))


@each_sample
def test_each_step_and_its_op_are_told_of(name):
    index = index_of(name)
    for number in some_steps(index):
        step = Step(index.trace, number)
        told = plain(step_lines(index, number))
        assert step.detail in told
        assert (step.reason or "") in told
        history = plain(provenance_lines(index, Link("node", step.op), number))
        assert "Came from" in history
        assert "Became" in history


@pytest.mark.parametrize("name", ["at.mlir", "failing/illegal_result.mlir"])
def test_a_trace_cut_after_any_event_is_shown_up_to_there(name):
    whole = index_of(name).trace
    for count in range(len(whole.events)):
        trace = Trace(whole.header, whole.events[:count])
        Index(trace).prepare()
        shown = Shown(trace, len(trace))
        assert shown.text().startswith(f"step {len(trace)}/{len(trace)}")
        assert shown.json()["step"] == max(whole.step_at(count - 1), 0)


@each_sample
def test_steps_with_one_key_have_one_summary(name):
    outline, known = index_of(name).outline, {}
    for number, key in enumerate(outline.summary_keys(), 1):
        assert known.setdefault(key, outline.summary(number)) == outline.summary(number)
    assert number == len(outline.trace)


@each_sample
@pytest.mark.parametrize("count", [1, 5, 100])
def test_the_steps_about_few_or_many_ops_are_found(name, count):
    outline = index_of(name).outline
    ops = sorted(set(outline.ops))
    for start in range(0, len(ops), count):
        some = ops[start : start + count]
        expected = [n for n, event in enumerate(outline.events) if event.op and event.op in some]
        assert outline.about(some) == expected


@each_sample
def test_the_index_of_much_used_values_finds_the_same_users(name, monkeypatch):
    monkeypatch.setattr(users, "_MANY", 0)
    plain_index = index_of(name)
    trace, indexed = plain_index.trace, Index(plain_index.trace).casts.users
    indexed.prepare()
    for step in some_steps(plain_index):
        at = Snapshot(trace, step)
        for value in trace.owners:
            expected = sorted(plain_index.casts.users.live(at, (value,)))
            assert sorted(indexed.live(at, (value,))) == expected
