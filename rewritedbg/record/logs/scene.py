"""The IR that a log's trace shows: the latest dump, or else a flat list of the ops named."""

from __future__ import annotations

from rewritedbg.record.logs.op_events import OpEvents
from rewritedbg.record.logs.outline import Dump, DumpedOp, LoggedOp
from rewritedbg.trace import events as ev
from rewritedbg.trace.builder import TraceBuilder


class Scene:
    """It keeps each region as a ring of nodes, since events place a node by the one before it."""

    def __init__(self, builder: TraceBuilder) -> None:
        self._emit = builder.emit
        self.events = OpEvents(builder)
        self._root = 0
        self._next: dict[int, int] = {}
        self._previous: dict[int, int] = {}
        self._nodes: dict[LoggedOp, int] = {}
        self._regions: dict[int, int] = {}
        self.shown: dict[LoggedOp, int] = {}
        """The nodes of the ops in view."""

    def before(self, node: int) -> int:
        return self._previous[node]

    def regions(self, node: int) -> int:
        return self._regions.get(node, 0)

    def end(self) -> int:
        if not self._root:
            self.clear()
        return self._previous[self._root + 1]

    def clear(self, title: str = "ops, as the log names them") -> None:
        """Put an empty holder in view. It has no name, since it is no op of the user's."""
        if self._root:
            self._emit(ev.Erase(self._root))
        self.shown = {}
        self._root = root = self.events.create(LoggedOp(""), 0, 1, f"{title} {{\n}}")
        self._emit(ev.Root(root))
        self._link(root + 1, root + 1, root + 1)
        self._label("", root + 1)

    def put(self, op: LoggedOp, after: int, regions: int = 0, text: str = "") -> int:
        """Bring an op into view, with its regions empty. `text` is a dump's."""
        node, regions = self._nodes.get(op, 0), regions if text else regions or op.regions
        if node and (self.regions(node) == regions or not text):
            self._unlink(node, node)
            self._emit(ev.Move(node, node, after))
            if text:
                self.events.reprint(node, op.name, regions, text)
            for region in range(node + 1, node + 1 + self.regions(node)):
                while (inner := self._next[region]) != region:
                    self._erase(inner)
        else:
            node = self._nodes[op] = self.events.create(op, after, regions, text)
            if regions:
                self._regions[node] = regions
                for region in range(node + 1, node + 1 + regions):
                    self._link(region, region, region)
        self._link(node, node, after)
        self.shown[op] = node
        return node

    def erase(self, op: LoggedOp) -> None:
        if node := self.shown.pop(op, 0):
            self._erase(node)
            del self._nodes[op]

    def hand_over(self, old: int, heir: int) -> None:
        """Move what an op holds into its heir; with no heir, out to where the op stands."""
        for offset in range(1, self.regions(old) + 1):
            first, last = self._next[old + offset], self._previous[old + offset]
            if first != old + offset:
                after = heir + offset if heir else self._previous[old]
                self._emit(ev.Move(first, last, after))
                self._unlink(first, last)
                self._link(first, last, after)

    def show(self, dump: Dump) -> None:
        self.clear(dump.title)
        self._put_dumped(dump.top, self.end())

    def _put_dumped(self, dumped: DumpedOp, after: int) -> int:
        node = self.put(dumped.op, after, len(dumped.regions), "\n".join(dumped.lines))
        for region, contents in enumerate(dumped.regions, node + 1):
            last = region
            for each in contents:
                if isinstance(each, str):
                    last = self._label(each, last)
                else:
                    last = self._put_dumped(each, self._label("", last) if last == region else last)
        return node

    def _label(self, text: str, after: int) -> int:
        block = self.events.label(text, after)
        self._link(block, block, after)
        return block

    def _erase(self, node: int) -> None:
        self._emit(ev.Erase(node))
        self._unlink(node, node)

    def _link(self, first: int, last: int, after: int) -> None:
        following = self._next.get(after, after)
        self._next[after], self._previous[first] = first, after
        self._next[last], self._previous[following] = following, last

    def _unlink(self, first: int, last: int) -> None:
        before, after = self._previous[first], self._next[last]
        self._next[before], self._previous[after] = after, before
        self._previous[first], self._next[last] = last, first
