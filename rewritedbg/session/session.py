"""A run as one person is looking at it. Actions act on this, and a display shows it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from rewritedbg.errors import UserError
from rewritedbg.session import captions
from rewritedbg.session.breakpoints import steps_on_line
from rewritedbg.session.cursor import Cursor
from rewritedbg.session.display import Display
from rewritedbg.session.editor import open_in_editor
from rewritedbg.session.runs import Advice, Opened, Progress
from rewritedbg.session.scanning import Scan
from rewritedbg.trace import Snapshot, Trace
from rewritedbg.trace.diagnostics import parse_location
from rewritedbg.trace.snapshot import Location
from rewritedbg.views.details import NO_REASON
from rewritedbg.views.errors import error_lines
from rewritedbg.views.index import Index
from rewritedbg.views.lines import Line, Link, Part, Span, field, line, muted
from rewritedbg.views.nearest import following, place_among
from rewritedbg.views.op_tree import View
from rewritedbg.views.panes import ListView, converts_at
from rewritedbg.views.provenance import node_of, step_with
from rewritedbg.views.source import location_of

T = TypeVar("T")
_KEY_SIGNS = {"comma": ",", "backslash": "\\"}


class Action(NamedTuple):
    name: str
    keys: tuple[str, ...]
    group: str
    title: str
    run: Callable[[Session], object] | None
    """`None` leaves it to the display."""

    @property
    def key(self) -> str:
        return _KEY_SIGNS.get(self.keys[0], self.keys[0]) if self.keys else ""


class Session:
    display: Display
    """Given by `start`."""

    def __init__(self, opened: Opened, actions: Sequence[Action]) -> None:
        self.opened, self.actions = opened, actions
        self.cursor = self.cursor_in(opened)
        opened.index.wording.spells_out = False
        self.view: View = "held"
        self.prefers_side_by_side = False
        self.advice: Advice | None = None
        """For this run, once it has been looked for."""

    @property
    def is_side_by_side(self) -> bool:
        return self.prefers_side_by_side and self.view in ("step", "pass")

    @property
    def index(self) -> Index:
        return self.opened.index

    @property
    def trace(self) -> Trace:
        return self.index.trace

    @property
    def snapshot(self) -> Snapshot:
        return Snapshot(self.trace, self.cursor.step)

    def start(self, display: Display) -> None:
        """At the first breakpoint; without one, at the root cause of a failure, or the input."""
        self.display, cursor = display, self.cursor
        cursor.fold_idle_steps()
        stops = [each.steps[0] for each in cursor.breakpoints if each.steps]
        cause = self.opened.findings[0].step if self.opened.findings else None
        if not cursor.move(min(stops, default=cause)):
            display.show_step()
        cursor.pipeline.path_to(cursor.step)  # Now, so that no key has to wait for it.
        if stops:
            self.say(captions.stopped(cursor.breakpoints_at(cursor.step), cursor.step))
        elif self.trace.header.run_lines:
            self.do("failed_case")

    def cursor_in(self, opened: Opened, step: int | None = None) -> Cursor:
        return Cursor(opened.index, lambda: self.display.show_step(), step)

    def adopt(self, opened: Opened, cursor: Cursor) -> None:
        """Show another run in this one's place."""
        opened.index.wording.spells_out = self.index.wording.spells_out
        self.opened, self.cursor, self.advice = opened, cursor, None
        self.display.show_step()

    # What is shown

    def title(self) -> tuple[Line, Line]:
        trail = self.cursor.trail
        return captions.title(self.opened, self.cursor.step, trail.name if trail else "")

    def shows(self, pane: ListView) -> bool:
        """Where there are other drivers too, the mapping and the casts come with conversions."""
        is_lasting = not (pane.follows_ir and self.opened.visits)
        return is_lasting or converts_at(self.trace, self.cursor.step)

    def lines(self, pane: ListView) -> Iterator[Line]:
        index, step = self.index, self.cursor.step
        for each in pane.lines(index, step):
            yield index.wording.with_short_types(each)
            if each is NO_REASON and self.opened.run.inspector and step not in index.returns:
                yield field("", captions.offer("I", "find_return", "find the return that it took"))

    def failure(self) -> list[Line]:
        return list(captions.finding_at(self.opened, self.cursor.step))

    def place(self) -> Location | None:
        """Where in the source the step is. A pass is nowhere, but its failure may be."""
        cursor, current = self.cursor, self.cursor.current
        if not current or current.kind == "pass":
            for finding in self.opened.findings:
                if finding.step == cursor.step and finding.location:
                    return parse_location(finding.location)
        op = cursor.op_in_view or cursor.op
        return self.location_of(Link("node", op)) if op else None

    def location_of(self, link: Link | None) -> Location | None:
        """Of an op, a block or a value, in the source."""
        return location_of(self.snapshot, node_of(self.trace, link)) if link else None

    def say(self, *parts: Part) -> None:
        self.display.say(line(*parts))

    # Acting

    def do(self, name: str) -> None:
        self.say()
        self._run(next(each for each in self.actions if each.name == name))

    def _run(self, action: Action) -> None:
        if action.run:
            action.run(self)
        else:
            self.display.perform(action.name)

    def wait(
        self,
        title: str,
        job: Callable[[Progress], T],
        done: Callable[[T], object],
        failed: str = "",
    ) -> None:
        """Run a long job aside. Its error is shown under the title `failed`, or else its own."""

        def ended(result: T | UserError | None) -> None:
            if isinstance(result, UserError):
                self.display.offer(failed or title, error_lines(result))
            elif result is not None:
                done(result)

        self.display.wait(title, job, ended)

    def select(self, link: Link) -> None:
        """Light it up in every pane."""
        self.cursor.selection = link
        self.display.show_selection()
        self.say(captions.selected(self.index, link))

    def go(self, link: Link | None) -> None:
        """For an op or a value, that may mean going to a step at which it can be seen."""
        if link is None:
            return
        if link.kind == "step":
            self.cursor.jump(link.number)
        elif link.kind == "action":
            self.do(link.name)
        elif link.kind == "place":
            self.edit(link.name, link.number)
        elif link.kind == "line":
            self.display.in_turn(self._go_to_line(link.name, link.number))
        else:
            node = node_of(self.trace, link)
            self.cursor.jump(step_with(self.index, node, self.cursor.step))
            self.display.show_node(node)
            self.select(link)

    def edit(self, file: str, number: int) -> None:
        if problem := open_in_editor(self.display, file, number):
            self.say(Span(problem, "bad"))
        elif self.opened.run.without:
            self.say(Span("r", "key"), muted(" reloads and reruns"))

    def _go_to_line(self, file: str, number: int) -> Scan[None]:
        """The next step on an op from a line of the input. It wraps around."""
        cursor = self.cursor
        if steps := (yield from steps_on_line(self.index, f"{file}:{number}")):
            cursor.jump(following(steps, cursor.step) or steps[0])
            self.say(f"Line {number}", muted(f"  {place_among(steps, cursor.step)}; enter goes on"))
        else:
            self.say(muted(f"No step is about an op from line {number}."))
