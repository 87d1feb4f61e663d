"""The IR as rows, walked from any row in either direction, so a window costs only its height."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from typing import NamedTuple, TypeVar

from rewritedbg.ir.dialects.builtin import CAST
from rewritedbg.trace import Snapshot
from rewritedbg.views.index import Index
from rewritedbg.views.lines import Line, Link, Role, Span, Tone, muted

T = TypeVar("T")
_DEEPEST_INDENT = 24


class Mark(NamedTuple):
    sign: str
    role: Role = ""
    tone: Tone = ""
    note: str = ""


PLAIN = Mark(" ")
CREATED = Mark("+", "good", "added")
MODIFIED = Mark("*", "warning", "changed", "modified")
ERASED = Mark("−", "bad", "removed", "erased")
ROLLED_BACK = Mark("↶", "warning", "removed", "rolled back")
REPLACED = Mark("⇒", "warning", "removed", "replaced")
WAITING = Mark("⇒", "muted", "doomed")
"""Replaced at an earlier step."""
STANDING_CAST = Mark("~", "cast")
NEEDED = Mark("?", "warning", "", "the commit would make it")
NEW = Mark("│", "good")
"""Made earlier in this conversion."""


class Piece(NamedTuple):
    """One row of a node."""

    spans: list[Span]
    mark: Mark = PLAIN
    region: int = 0
    """The region whose rows follow this one."""


class Row(NamedTuple):
    node: int
    piece: int = 0


class Tree:
    """The IR as the driver holds it at a step, with what that step did to it."""

    def __init__(self, index: Index, step: int, folded: Collection[int] = ()) -> None:
        self.index, self.trace, self.step, self.folded = index, index.trace, step, folded
        self.snapshot = index.overlay(step, since=step)
        self.layout = index.overlay(step, since=step - 1)
        """What has rows: also the nodes that this step erased."""
        self.root = self.snapshot.root
        self._pieces: dict[int, list[Piece]] = {}
        self._depths: dict[int, int] = {}
        self._marks: dict[int, Mark] = {0: PLAIN}
        """Of the ops that hold others."""
        self._first_step = index.mapping.first_step(step)

    # What a node looks like

    def pieces(self, node: int) -> list[Piece]:
        """No pieces means that the node is not shown."""
        if node not in self._pieces:
            self._pieces[node] = self._as_folded(node, self.unfolded(node))
        return self._pieces[node]

    def _as_folded(self, node: int, pieces: list[Piece]) -> list[Piece]:
        if node in self.folded and (opening := [p for p in pieces if p.region]):
            return [Piece([*opening[0].spans, muted(" … "), *pieces[-1].spans], opening[0].mark)]
        return pieces

    def unfolded(self, node: int) -> list[Piece]:
        mark = self.mark(node)
        is_ghost = mark.tone and self.layout.is_ghost(node) and not self.layout.is_block(node)
        return self.worded(self.layout if is_ghost else self.snapshot, node, mark)

    def worded(self, snapshot: Snapshot, node: int, mark: Mark) -> list[Piece]:
        wording = self.index.wording
        if snapshot.is_simple(node):
            return [Piece(wording.simple_op(snapshot, node), mark)]
        if snapshot.is_block(node):
            parent = 0 if snapshot.previous(node) else snapshot.parent(node)
            is_implied = parent and node in wording.op(snapshot, parent).unlabelled
            return [] if is_implied else [Piece(wording.label(snapshot, node), mark)]
        pieces, regions, _ = wording.op(snapshot, node)
        return [
            Piece(*each) for each in zip(pieces, [mark] * len(pieces), [*regions, 0], strict=False)
        ]

    def mark(self, node: int) -> Mark:
        around = self._marks.get(parent := self.layout.parent(node))
        return self._own_mark(
            node, around or self.inherited(parent, self._marks, PLAIN, self._own_mark)
        )

    def _own_mark(self, node: int, around: Mark) -> Mark:
        trace, step, birth = self.trace, self.step, self.trace.birth(node)
        if around.tone in ("removed", "doomed"):
            return around._replace(note="") if around.note else around
        if self.layout.is_ghost(node):
            return ROLLED_BACK if trace.undone_at(birth) == step else ERASED
        is_eventful = trace.is_eventful(node)
        if is_eventful and (replaced := self.snapshot.replaced_at(node)):
            return REPLACED if replaced == step else WAITING
        is_cast = trace.is_cast(node)
        note = f"{trace.cast_kind(node)} cast" if is_cast else ""
        if birth == step > 0:
            return CREATED._replace(note=note)
        if is_eventful and step and step in trace.changing_steps(node):
            return MODIFIED
        if is_cast:
            return STANDING_CAST._replace(note=note)
        return NEW if birth >= self._first_step > 0 else PLAIN

    def inherited(
        self, node: int, known: dict[int, T], outermost: T, own: Callable[[int, T], T]
    ) -> T:
        """A fact about a node that depends on the same fact about its parent."""
        unknown: dict[int, None] = {}
        while node and node not in known and node not in unknown:
            unknown[node] = None
            node = self.layout.parent(node)
        fact = known.get(node, outermost)
        for each in reversed(unknown):
            fact = known[each] = own(each, fact)
        return fact

    def depth(self, node: int) -> int:
        return self.inherited(node, self._depths, -1, lambda _, around: around + 1)

    # Walking

    def regions(self, node: int) -> list[int]:
        """For each row of a node, the region that follows it. Most ops need no wording for that."""
        if self.layout.is_simple(node):
            return [0] * self.row_count(node)
        return [piece.region for piece in self.pieces(node)]

    def row_count(self, op: int) -> int:
        """Of an op with no regions."""
        return 1

    def first(self) -> Row | None:
        return Row(self.root) if self.root and self.pieces(self.root) else None

    def after(self, row: Row) -> Row | None:
        node, piece = row
        regions = self.regions(node)
        if regions[piece] and (inner := self._shown(regions[piece], self.layout.next)):
            return Row(inner)
        if piece + 1 < len(regions):
            return Row(node, piece + 1)
        return self._following(node)

    def before(self, row: Row) -> Row | None:
        node, piece = row
        if not piece:
            return self._preceding(node)
        region = self.regions(node)[piece - 1]
        inner = self._shown(region, self.layout.previous) if region else 0
        return self._last_row(inner) if inner else Row(node, piece - 1)

    def _shown(self, node: int, move: Callable[[int], int]) -> int:
        while (node := move(node)) and not self.regions(node):
            pass
        return node

    def _last_row(self, node: int) -> Row:
        return Row(node, len(self.regions(node)) - 1)

    def _following(self, node: int) -> Row | None:
        if node == self.root:
            return None
        if following := self._shown(node, self.layout.next):
            return Row(following)
        opening = self._opening(node)
        return Row(opening.node, opening.piece + 1) if opening else None

    def _preceding(self, node: int) -> Row | None:
        if node == self.root:
            return None
        preceding = self._shown(node, self.layout.previous)
        return self._last_row(preceding) if preceding else self._opening(node)

    def _opening(self, node: int) -> Row | None:
        """The row that opens the region around a node."""
        region, parent = self.layout.region_of(node), self.layout.parent(node)
        regions = self.regions(parent) if parent else []
        return Row(parent, regions.index(region)) if region in regions else None

    def nearest(self, node: int) -> Row | None:
        """A node's own row; if it has none, that of what hides it, or one close to its place."""
        path = [node, *self.layout.ancestors(node)] if node else []
        if self.root not in path or not self.first():
            return self.first()
        row = Row(self.root)
        for each in reversed(path[: path.index(self.root)]):
            if not self._opening(each):
                break
            if not (self.layout.stands(each) and self.pieces(each)):
                return self._preceding(each)
            row = Row(each)
        return row

    def _walk(self, op: int) -> Iterator[tuple[int, int, Piece, int]]:
        """The rows of an op and all that it holds: node, piece's number, piece and depth."""
        pending: list[tuple[Iterator[int], int, list[Piece], int]] = [(iter((op,)), 0, [], 0)]
        """For each open region: its nodes to come, its op and that op's pieces, and the next."""
        while pending:
            nodes, holder, pieces, number = pending[-1]
            if node := next(nodes, 0):
                pieces, number = self._as_folded(node, self.unfolded(node)), 0
            else:
                node = holder
                pending.pop()
            while number < len(pieces):
                yield node, number, (piece := pieces[number]), len(pending) - 1
                number += 1
                if piece.region:
                    pending.append((self.layout.contents(piece.region), node, pieces, number))
                    break

    def rows(self, op: int) -> Iterator[Row]:
        return (Row(node, number) for node, number, _, _ in self._walk(op))

    # Lines

    def line(self, row: Row, current: int = 0, outdent: int = 0, brief: bool = False) -> Line:
        """`current` is the op to point at, and `outdent` the levels of nesting that take no room.

        With `brief`, a cast is just called `cast`.
        """
        piece = self.pieces(row.node)[row.piece]
        if brief:
            spans = [
                span._replace(text="cast") if span.text == CAST else span for span in piece.spans
            ]
            piece = piece._replace(spans=spans)
        return self._line(
            row.node, row.piece, piece, max(self.depth(row.node) - outdent, 0), current
        )

    def _line(self, node: int, number: int, piece: Piece, depth: int, current: int) -> Line:
        """What is worded has no control codes left, so this need not look for them."""
        spans, mark, region = piece
        opens = "▸ " if node in self.folded else "▾ " if region and not number else "  "
        is_current, is_label = (
            node == current and not number,
            bool(spans) and spans[0].role == "block",
        )
        margin = _margin(is_current, mark, depth, is_label, opens)
        tone = mark.tone or ("current" if is_current else "")
        return Line((*margin, *spans), Link("node", node), tone, None, "" if number else mark.note)

    def lines(self, op: int) -> Iterator[Line]:
        current = self.trace.op_at(self.step)
        return (self._line(*each, current) for each in self._walk(op))

    def text(self, op: int) -> str:
        """The rows with no marks."""
        return "\n".join(
            "  " * (depth - self.layout.is_block(node))
            + "".join([each.text for each in piece.spans])
            for node, _, piece, depth in self._walk(op)
        )


@lru_cache(maxsize=1 << 10)
def _margin(is_current: bool, mark: Mark, depth: int, is_label: bool, opens: str) -> list[Span]:
    indent = " " * max(2 * min(depth, _DEEPEST_INDENT) - is_label, 0)
    pointer = Span("▶" if is_current else " ", "key")
    return [pointer, Span(mark.sign, mark.role), Span(f" {indent}"[:-1] + opens, "faint")]


def _is_symbol(snapshot: Snapshot, node: int) -> bool:
    """An op known only by its text counts as one if it has a body."""
    if snapshot.is_block(node):
        return False
    op = snapshot.op(node)
    return "sym_name" in op.properties | op.attributes or bool(
        snapshot.printed(node) and op.regions
    )


def function_around(snapshot: Snapshot, node: int) -> int:
    """The outermost op at or around a node that is no module, if it has a name; else its module."""
    path = [node, *snapshot.ancestors(node)] if node else []
    # The ops of a log stand side by side in a root with no name, whatever held them.
    if snapshot.root not in path or (len(path) == 2 and not snapshot.trace.op_name(snapshot.root)):
        return snapshot.root
    for op in reversed(path[: path.index(snapshot.root)]):
        if not snapshot.trace.op_name(op).endswith(".module"):
            return op if _is_symbol(snapshot, op) else snapshot.parent(op)
    return node
