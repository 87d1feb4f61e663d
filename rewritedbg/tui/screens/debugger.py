"""The debugger's screen. It composes the panes and routes messages; actions are in their table."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.message import Message
from textual.screen import Screen
from textual.widget import Widget

from rewritedbg.report.explain import explanation_lines
from rewritedbg.trace import Snapshot
from rewritedbg.trace.snapshot import Location
from rewritedbg.tui import captions
from rewritedbg.tui.actions import ACTIONS, FOOTER, Action, finding, looking, outside
from rewritedbg.tui.actions.palette import ActionCommands
from rewritedbg.tui.cursor import Cursor
from rewritedbg.tui.runs import Opened
from rewritedbg.tui.widgets.bars import Bar, Hint, KeyBar
from rewritedbg.tui.widgets.canvas import Followed
from rewritedbg.tui.widgets.op_tree import OpTree
from rewritedbg.tui.widgets.pane import LinesPane, Selected
from rewritedbg.tui.widgets.source_view import SourceView
from rewritedbg.tui.widgets.step_list import StepList, Stepped
from rewritedbg.tui.widgets.timeline import TimelineView
from rewritedbg.views.details import step_lines
from rewritedbg.views.index import Index
from rewritedbg.views.lines import BLANK, Line, Link, Part, line
from rewritedbg.views.provenance import node_of, step_with


def bindings_of(actions: Iterable[Action]) -> list[BindingType]:
    return [Binding(key, f"do('{each.name}')") for each in actions for key in each.keys]


class DebuggerScreen(Screen[None]):
    """A subclass may add widgets in `compose_guide`, keep them current in `show_step`, and add
    rows to `actions` and `footer`, with `BINDINGS = bindings_of(…)` for those."""

    class Left(Message):
        """The user wants to go back to where they came from."""

    actions: ClassVar[Sequence[Action]] = ACTIONS
    footer: ClassVar[Mapping[str, str]] = FOOTER
    BINDINGS: ClassVar[list[BindingType]] = bindings_of(ACTIONS)
    COMMANDS: ClassVar = {ActionCommands}
    AUTO_FOCUS = "#tree"
    ALLOW_IN_MAXIMIZED_VIEW = "#title, #keys"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (38, "-tall")]  # noqa: RUF012

    def __init__(self, opened: Opened) -> None:
        super().__init__()
        self.opened, self.cursor = opened, Cursor(opened.index, self.show_step)
        self._shown: tuple[Index, int] = (opened.index, 0)
        self.op_tree, self.source, self.steps = OpTree(), SourceView(), StepList()
        self.pattern = LinesPane("PATTERN", "pattern")
        self.mapping = LinesPane("VALUE MAPPING", "mapping")
        self.casts = LinesPane("CASTS", "casts")
        self.panes = (self.op_tree, self.source, self.steps, self.pattern, self.mapping, self.casts)
        self.explanation = LinesPane("EXPLAIN", "explanation")
        self.title_bar, self.timeline = Bar("title"), TimelineView()
        keys = {each.name: each.key for each in self.actions}
        hints = [Hint(keys[name], word, name) for name, word in self.footer.items()]
        self.key_bar = KeyBar(hints, last=[Hint("?", "help", "help")])

    @property
    def index(self) -> Index:
        return self.opened.index

    def compose(self) -> ComposeResult:
        yield self.title_bar
        yield from self.compose_guide()
        with Horizontal(id="panes"):
            yield Vertical(self.op_tree, self.source, self.steps, id="left")
            yield Vertical(self.pattern, self.mapping, self.casts, id="right")
        yield self.explanation
        yield self.timeline
        yield self.key_bar

    def compose_guide(self) -> Iterable[Widget]:
        """Widgets that go above the panes, or wherever they are docked."""
        return ()

    def on_mount(self) -> None:
        self.show_step()
        self.start()

    def start(self) -> None:
        """Go to the first breakpoint; without one, to the root cause of a failure."""
        cursor = self.cursor
        if stops := [each.steps[0] for each in cursor.breakpoints if each.steps]:
            cursor.move(min(stops))
            self.say(captions.stopped(cursor.breakpoints_at(cursor.step), cursor.step))
        elif self.opened.findings:
            cursor.move(self.opened.findings[0].step)

    def adopt(self, opened: Opened, cursor: Cursor) -> None:
        """Show another run in this one's place."""
        self.opened, self.cursor = opened, cursor
        self.show_step()

    # Drawing

    def show_step(self) -> None:
        index, cursor, step = self.index, self.cursor, self.cursor.step
        for pane in self.panes:
            pane.selection = cursor.selection
        self.key_bar.say(BLANK)
        self.title_bar.show(*captions.title(self.opened, step))
        shown, self._shown = self._shown, (index, step)
        is_still = shown[0] is index and index.is_still(shown[1], step)
        self.op_tree.show(index, step, is_still=is_still)
        self.source.show(index, self.location_of(cursor.op))
        self.steps.show(cursor)
        self.pattern.show(self.pattern_lines)
        if not is_still:
            self.mapping.show(lambda: index.mapping.lines(step))
            self.casts.show(lambda: index.cast_lines(step))
        self.explanation.show(lambda: explanation_lines(index.trace, step))
        self.timeline.show(self.opened, step)

    def pattern_lines(self) -> Iterator[Line]:
        yield from captions.finding_at(self.opened, self.cursor.step)
        yield from step_lines(self.index, self.cursor.step)

    def say(self, *parts: Part) -> None:
        """In the footer, until the next key."""
        self.key_bar.say(line(*parts))

    def location_of(self, node: int) -> Location | None:
        snapshot = Snapshot(self.index.trace, self.cursor.step)
        op = snapshot.parent(node) if snapshot.is_block(node) else node
        return snapshot.op(op).location if op else None

    # Going places

    def select(self, link: Link | None) -> None:
        """Light it up in every pane."""
        self.cursor.selection = link
        for pane in self.panes:
            pane.selection = link
            pane.draw()
        if link:
            self.source.show(self.index, self.location_of(node_of(self.index.trace, link)))
            self.say(captions.selected(self.index, link))

    def go(self, link: Link | None) -> None:
        """For an op or a value, that may mean going to a step at which it can be seen."""
        if link is None:
            return
        if link.kind == "step":
            self.cursor.jump(link.number)
        elif link.kind == "action":
            self.action_do(link.name)
        elif link.kind == "place":
            outside.edit(self, link.name, link.number)
        elif link.kind == "line":
            finding.to_line(self, link.name, link.number)
        else:
            node = node_of(self.index.trace, link)
            self.cursor.jump(step_with(self.index, node, self.cursor.step))
            self.op_tree.show(self.index, self.cursor.step, node)
            self.select(link)

    def action_do(self, name: str) -> None:
        self.key_bar.say(BLANK)
        next(each for each in self.actions if each.name == name).run(self)

    def on_stepped(self, message: Stepped) -> None:
        self.cursor.move(message.step)

    def on_selected(self, message: Selected) -> None:
        self.select(message.link)

    def on_followed(self, message: Followed) -> None:
        if message.link.kind in ("node", "value"):
            self.select(message.link)
            looking.inspect(self)
        else:
            self.go(message.link)
