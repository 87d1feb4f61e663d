"""Writes a log's outline as a trace, with the steps nested as the engine's are."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rewritedbg.record.logs.identities import identify
from rewritedbg.record.logs.outline import Dump, Entry, Item, LoggedOp, Run
from rewritedbg.record.logs.scene import Scene
from rewritedbg.trace import events as ev
from rewritedbg.trace.builder import Numbering, TraceBuilder
from rewritedbg.trace.diagnostics import ground_in
from rewritedbg.trace.pattern_names import short_name


class Writer:
    def __init__(self, builder: TraceBuilder, has_addresses: bool) -> None:
        """Without addresses, an op cannot be followed from one conversion to the next."""
        self._builder, self._texts, self._has_addresses = builder, builder.texts, has_addresses
        self._scene = Scene(builder)
        self._patterns: Numbering[tuple[str, str]] = Numbering(self._describe)
        self._shows_dump = False
        """Whether no run has come since the latest dump."""
        self._prepared: Dump | Run | None = None
        self._made: list[LoggedOp] = []
        self._doomed: list[LoggedOp] = []

    def write(self, items: Sequence[Item]) -> None:
        flat = list(_dumps_and_runs(items))
        identify(flat)
        if flat:  # What the first conversion finds is the input, so it comes before every step.
            self._prepared = flat[0]
            self._prepare(flat[0])
        self._items(items)
        self._scene.events.finish()

    def _prepare(self, item: Dump | Run) -> None:
        if isinstance(item, Dump):
            self._scene.show(item)
            self._shows_dump = True
            return
        scene, listed = self._scene, item.listed()
        if not item.follows_dump and (self._shows_dump or not self._has_addresses):
            scene.clear()
        last, self._shows_dump = 0, False
        for op in listed:
            last = scene.shown.get(op) or scene.put(op, last or scene.end())

    def _items(self, items: Sequence[Item], stands: bool = True) -> None:
        tried = 0
        for item in items:
            if isinstance(item, Entry):
                tried += item.kind == "pattern"
                self._step(item, tried, stands)
            elif isinstance(item, ev.Diagnostic | ev.Process):
                self._builder.emit(item)
            else:
                if item is not self._prepared:
                    self._prepare(item)
                if isinstance(item, Run):
                    self._run(item)

    def _run(self, run: Run) -> None:
        builder = self._builder
        outer = self._made, self._doomed
        self._made, self._doomed = [], []
        builder.emit(ev.Conversion("unknown"))
        self._items(run.items)
        if run.committed:
            builder.begin("commit", outcome="done")
            for op in self._doomed:
                self._scene.erase(op)
            builder.end()
        if run.succeeded is not None or not self._has_addresses:
            builder.emit(ev.ConversionEnd(run.succeeded is not False))
        self._made, self._doomed = outer

    def _step(self, step: Entry, tried: int, stands: bool) -> None:
        """`stands` is whether no attempt around the step is undone later."""
        builder, scene, op = self._builder, self._scene, step.op
        node = (scene.shown.get(op) or scene.put(op, scene.end())) if op else 0
        if step.kind == "pattern" and op:
            # A pattern that the log does not name is known by its turn among those of its op.
            name = step.detail or f"{op.name}#{tried}"
            detail = self._patterns["" if step.takes_any_op else op.name, name]
        else:
            detail = self._texts[step.detail] if step.detail else 0
        is_undone = step.is_undone
        ends_later = is_undone or bool(step.reason)
        builder.begin(step.kind, node, detail, "unknown" if ends_later else step.outcome)
        made, doomed = len(self._made), len(self._doomed)
        if step.outcome == "ignored" and op and self._doomed:
            self._doomed.append(op)
        if step.made or step.replaced or (step.items and not self._has_addresses and node):
            self._changes(step, node, stands and not is_undone)
        if step.items:
            self._items(step.items, stands and not is_undone)
        if is_undone:
            self._roll_back(node, made, doomed)
        ground = ground_in(step.reason) if step.reason else None
        builder.end(step.outcome if ends_later else None, step.reason, ground=ground)

    def _changes(self, step: Entry, node: int, stands: bool) -> None:
        scene, heir = self._scene, 0
        inner = (each.op for each in step.items if isinstance(each, Entry) and each.op)
        for op in step.made if self._has_addresses else inner:
            if op not in scene.shown:
                regions = scene.regions(node) if op is step.heir and not op.printed else 0
                made = scene.put(op, scene.before(node), regions)
                heir = made if 0 < regions == scene.regions(made) else heir
                self._made.append(op)
        for op in step.replaced:
            replaced = scene.shown.get(op) or scene.put(op, scene.end())
            # What it holds may live on. If not, the driver will say that it ignores those ops.
            if stands:
                scene.hand_over(replaced, heir if replaced == node else 0)
            self._builder.emit(ev.Replace(replaced))
            self._doomed.append(op)

    def _roll_back(self, node: int, made: int, doomed: int) -> None:
        if len(self._made) > made or len(self._doomed) > doomed:
            self._builder.begin("rollback", node, outcome="done")
            for op in reversed(self._made[made:]):
                self._scene.erase(op)
            del self._made[made:], self._doomed[doomed:]
            self._builder.end()

    def _describe(self, key: tuple[str, str]) -> None:
        root, name = key
        full_name = "" if name.rpartition("#")[2].isdigit() else name
        self._builder.emit(ev.Pattern(short_name(name), root, full_name=full_name))


def _dumps_and_runs(items: Sequence[Item]) -> Iterator[Dump | Run]:
    for item in items:
        if isinstance(item, Dump | Run):
            yield item
        elif isinstance(item, Entry) and item.kind == "pass":
            yield from _dumps_and_runs(item.items)
