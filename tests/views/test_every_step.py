"""What must hold of the views at each step of each sample."""

import random
from collections import defaultdict
from functools import cache

import pytest

from rewritedbg.bundled import samples
from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.source import Source
from rewritedbg.report.show import Shown
from rewritedbg.report.steps import step_list
from rewritedbg.trace import Snapshot, Step, Trace, overlay
from rewritedbg.trace import events as ev
from rewritedbg.views.comparison import CommittedTree, DiffTree
from rewritedbg.views.details import step_lines
from rewritedbg.views.index import Index
from rewritedbg.views.lines import Link, line, plain
from rewritedbg.views.marked import Marked
from rewritedbg.views.outline import label
from rewritedbg.views.provenance import provenance_lines
from rewritedbg.views.tree import Tree
from rewritedbg.views.users import live_users

SAMPLES = {each.name: each for each in samples() if each.path.suffix == ".mlir"}
each_sample = pytest.mark.parametrize("name", SAMPLES)


@cache
def index_of(name):
    sample = SAMPLES[name]
    patterns = (str(sample.patterns),) if sample.patterns else ()
    return Index(recording_of(Source(str(sample.path), patterns=patterns)).trace())


def some_steps(index):
    """All of a short run; of a long one, a spread and the rare kinds."""
    count = len(index.trace)
    return sorted(
        {
            *range(1, count + 1, count // 30 + 1),
            *index.trace.find("commit"),
            *index.trace.find("rollback"),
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
            assert [tree.after(row) for row in rows] == [*rows[1:], None]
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
    for step in index.trace.find("commit"):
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
        standing = {op for op in snapshot.walk(snapshot.root) if index.trace.is_cast(op)}
        assert {op for _, op in index.trace.casts.alive(step)} == standing
        assert index.trace.casts.count(step) == len(standing)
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
        trace.prepare()
        shown = Shown(trace, len(trace))
        assert shown.text().startswith(f"step {len(trace)}/{len(trace)}")
        assert shown.json()["step"] == max(whole.step_at(count - 1), 0)


@each_sample
def test_the_list_of_steps_words_each_as_it_would_alone(name):
    index = index_of(name)
    listed = list(step_list(index.trace, as_json=False))
    assert len(listed) == len(index.trace)
    for number, text in enumerate(listed, 1):
        assert text.endswith(" " + line(label(index.outline.summary(number))).text)


@each_sample
def test_live_users_are_those_that_the_commit_leaves(name):
    index = index_of(name)
    for step in some_steps(index):
        at, expected = Snapshot(index.trace, step), defaultdict(set)
        for op in at.walk(at.root):
            for value in at.operands(op):
                expected[value] |= set() if at.is_doomed(op) else {op}
        assert {value: set(live_users(at, (value,))) for value in expected} == expected


@pytest.mark.parametrize("size", [0, 1, 2, 5000])
def test_marked_steps_are_a_sequence(size):
    marks = bytes(random.Random(size).choices([0, 1], k=size))
    expected = [step for step in range(1, size) if marks[step]]
    marked = Marked(marks)
    assert list(marked) == marked[:] == expected
    assert list(reversed(marked)) == expected[::-1]
