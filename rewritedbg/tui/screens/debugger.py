"""The debugger's screen: a session's display. It composes the panes and routes messages."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial, partialmethod
from typing import Any, ClassVar, TypeVar

from textual import events
from textual.app import ComposeResult, SuspendNotSupported
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.message import Message
from textual.screen import Screen
from textual.widget import Widget

from rewritedbg.errors import UserError
from rewritedbg.report.explain import explanation_lines
from rewritedbg.session.actions import ACTIONS, FOOTER, finding, following, looking, outside
from rewritedbg.session.runs import Progress
from rewritedbg.session.scanning import Scan
from rewritedbg.session.session import Action, Session
from rewritedbg.tui.help import help_lines
from rewritedbg.tui.palette import ActionCommands
from rewritedbg.tui.scanner import Scanner
from rewritedbg.tui.screens.breakpoints import Breakpoints
from rewritedbg.tui.screens.dialogs import Dialog, Listing, Prompt
from rewritedbg.tui.screens.pipeline import PipelineTree
from rewritedbg.tui.screens.search import Search
from rewritedbg.tui.screens.waiting import Waiting
from rewritedbg.tui.theme import DARK, LIGHT
from rewritedbg.tui.widgets.banner import Banner
from rewritedbg.tui.widgets.bars import Bar, Hint, KeyBar
from rewritedbg.tui.widgets.canvas import Followed
from rewritedbg.tui.widgets.op_tree import OpTree
from rewritedbg.tui.widgets.pane import LinesPane, Pane, Selected
from rewritedbg.tui.widgets.panes import WIDE, Panes
from rewritedbg.tui.widgets.source_view import SourceView
from rewritedbg.tui.widgets.step_list import StepList, Stepped
from rewritedbg.tui.widgets.timeline import TimelineView
from rewritedbg.views.index import Index
from rewritedbg.views.lines import BLANK, Line, Link, muted
from rewritedbg.views.panes import LISTS

T = TypeVar("T")
_UNNOTICED = 0.015
_TALL, _LOW = 38, 30
_ROWS_A_KEY, _COLUMNS_A_KEY = 2, 6


def bindings_of(actions: Iterable[Action], priority: bool = False) -> list[BindingType]:
    return [
        Binding(key, f"do('{each.name}')", priority=priority)
        for each in actions
        for key in each.keys
    ]


class DebuggerScreen(Screen[None]):
    """A subclass may add widgets in `compose_guide`, and keep them current in `show_step`."""

    class Left(Message):
        """The user wants to go back to where they came from."""

    footer: ClassVar[Mapping[str, str]] = FOOTER
    BINDINGS: ClassVar[list[BindingType]] = bindings_of(ACTIONS)
    COMMANDS: ClassVar = {ActionCommands}
    AUTO_FOCUS = "#tree"
    ALLOW_IN_MAXIMIZED_VIEW = "#title, #keys"

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._scanner = Scanner(self, lambda progress: session.say(muted(f"{progress}…")))
        self._shown: tuple[Index, int] = (session.index, 0)
        self.op_tree, self.source, self.steps = OpTree(), SourceView(), StepList()
        self.lists = {each: LinesPane(each.title, each.name) for each in LISTS}
        self.panes: list[Pane[Any]] = [self.op_tree, self.source, self.steps, *self.lists.values()]
        self.tiles, self.failure = Panes(*self.panes), Banner("WHY", "why")
        self._wants_source: bool | None = None
        """`None` until the user says."""
        self.explanation = LinesPane("EXPLAIN", "explanation")
        self.title_bar, self.timeline = Bar("title"), TimelineView()
        keys = {each.name: each.key for each in session.actions}
        hints = [Hint(keys[name], word, name) for name, word in self.footer.items()]
        self.key_bar = KeyBar(hints, last=[Hint("?", "help", "help")])

    def compose(self) -> ComposeResult:
        self._fit(self.app.size)  # Before the first frame, or that would be drawn twice.
        yield self.title_bar
        yield from self.compose_guide()
        yield self.failure
        yield self.tiles
        yield self.explanation
        yield self.timeline
        yield self.key_bar

    def compose_guide(self) -> Iterable[Widget]:
        """Widgets that go above the panes, or wherever they are docked."""
        return ()

    def on_resize(self, event: events.Resize) -> None:
        self._fit(event.size)

    def _fit(self, size: Size) -> None:
        is_wide, is_tall = size.width >= WIDE, size.height >= _TALL
        classes = {"-narrow": not is_wide, "-tall": is_tall, "-short": not is_tall}
        self.update_classes(classes | {"-low": size.height < _LOW})
        self._fit_source()

    def _fit_source(self) -> None:
        opened, wanted = self.session.opened, self._wants_source
        if wanted is None:
            has_text = bool(opened.index.trace.header.sources)
            wanted = opened.is_translated or (has_text and self.has_class("-tall"))
        self.source.set_class(not wanted, "-away")

    # From the user to the session

    def on_mount(self) -> None:
        self.session.start(self)

    def action_do(self, name: str) -> None:
        self.session.do(name)

    def on_stepped(self, message: Stepped) -> None:
        self.session.cursor.move(message.step)

    def on_selected(self, message: Selected) -> None:
        self.session.select(message.link)

    def on_followed(self, message: Followed) -> None:
        if message.link.kind in ("node", "value"):
            self.session.select(message.link)
            looking.inspect(self.session)
        else:
            self.session.go(message.link)

    # What the session asks of its display

    @property
    def pointed_node(self) -> int:
        return self.op_tree.cursor.node if self.op_tree.cursor else 0

    def show_step(self) -> None:
        session = self.session
        index, cursor, step = session.index, session.cursor, session.cursor.step
        for pane in self.panes:
            pane.selection = cursor.selection
        self.key_bar.say(BLANK)
        self.title_bar.show(*session.title())
        shown, self._shown = self._shown, (index, step)
        if shown[0] is not index:
            self._scanner.clear()
        is_still = shown[0] is index and index.is_still(shown[1], step)
        self.op_tree.is_side_by_side = session.is_side_by_side
        self.op_tree.show(index, step, session.view, is_still=is_still, near=cursor.op_in_view)
        self.source.show(index, session.place())
        self.show_marks()
        for view, pane in self.lists.items():
            pane.set_class(not (is_shown := session.shows(view)), "-away")
            if not view.follows_ir:
                pane.show(partial(session.lines, view))
            elif is_shown and not is_still:
                pane.show_or_shrink(session.lines(view))
        self.tiles.stack(session.is_side_by_side)
        self.failure.tell(session.failure())
        self.explanation.show(lambda: explanation_lines(index.trace, step))
        self.timeline.show(session.opened.timeline, step)

    def show_marks(self) -> None:
        self.steps.show(self.session.cursor.step_rows())

    def show_selection(self) -> None:
        link = self.session.cursor.selection
        for pane in self.panes:
            pane.selection = link
            pane.draw()
        self.source.show(self.session.index, self.session.location_of(link))

    def show_node(self, node: int, focus: bool = False) -> None:
        if focus:
            self.op_tree.focus()
        self.op_tree.show(self.session.index, self.session.cursor.step, self.session.view, node)

    def say(self, message: Line) -> None:
        self.key_bar.say(message)

    def offer(self, title: str, lines: Iterable[Line], start: Link | None = None) -> None:
        self.key_bar.say(BLANK)
        self.open(Listing(title, lines, start), self.session.go)

    def ask(
        self,
        title: str,
        hint: Line,
        accept: Callable[[str], T],
        done: Callable[[T], object],
        text: str = "",
    ) -> None:
        self.open(Prompt(title, accept, hint, text), done)

    def wait(
        self,
        title: str,
        job: Callable[[Progress], T],
        done: Callable[[T | UserError | None], object],
    ) -> None:
        def ended(result: T | UserError | None) -> None:
            done(result)

        waiting = Waiting(title, job)
        if waiting.ends_within(_UNNOTICED):
            done(waiting.outcome())
        else:
            self.app.push_screen(waiting, ended)

    def in_turn(self, scan: Scan[None]) -> None:
        self._scanner.add(scan)

    def open(self, dialog: Dialog[T], done: Callable[[T], object]) -> None:
        """`done` is not called if the dialog is closed with no answer."""

        def closed(answer: T | None) -> None:
            if answer is not None:
                done(answer)

        self.app.push_screen(dialog, closed)

    def copy(self, text: str) -> None:
        self.app.copy_to_clipboard(text)

    @contextmanager
    def suspended(self) -> Iterator[None]:
        try:
            with self.app.suspend():
                yield
        except SuspendNotSupported as error:
            raise UserError(str(error)) from None

    def leave(self) -> None:
        self.post_message(self.Left())

    def perform(self, name: str) -> None:
        getattr(self, f"perform_{name}")()

    # The actions that are left to the display

    def perform_find(self) -> None:
        session, cursor = self.session, self.session.cursor
        dialog = Search(session.index, cursor.step, cursor.matches.query)
        self.open(dialog, lambda found: finding.go_to_found(session, *found))

    def perform_breakpoints(self) -> None:
        dialog = Breakpoints(self.session.index, self.session.cursor.breakpoints)
        self.open(dialog, partial(finding.set_breakpoints, self.session))

    def perform_passes(self) -> None:
        session, cursor = self.session, self.session.cursor

        def chosen(link: Link) -> None:
            following.follow(session, link.number) if link.kind == "node" else session.go(link)

        name = cursor.trail.name if cursor.trail else ""
        self.open(PipelineTree(cursor.pipeline, cursor.step, name), chosen)

    def perform_explain(self) -> None:
        self.toggle_class("-explaining")

    def perform_source(self) -> None:
        self._wants_source = self.source.has_class("-away")
        self._fit_source()

    def perform_wrap(self) -> None:
        for pane in self.panes:
            pane.wraps = not pane.wraps
            pane.resized()
        self.session.say(muted(f"Long lines are {'wrapped' if self.op_tree.wraps else 'cut'}."))

    def _grow(self, across: bool, direction: int) -> None:
        cells = direction * (_COLUMNS_A_KEY if across else _ROWS_A_KEY)
        if not self.tiles.grow(self.focused or self.op_tree, across, cells):
            self.session.say(muted("No neighbour can make way; tab focuses another pane."))

    perform_taller = partialmethod(_grow, across=False, direction=1)
    perform_shorter = partialmethod(_grow, across=False, direction=-1)
    perform_wider = partialmethod(_grow, across=True, direction=1)
    perform_narrower = partialmethod(_grow, across=True, direction=-1)

    def perform_reset_sizes(self) -> None:
        self.tiles.reset()

    def perform_zoom(self) -> None:
        if self.maximized:
            self.minimize()
        elif self.focused:
            self.maximize(self.focused, container=False)

    def perform_theme(self) -> None:
        if self.app.no_color:
            self.session.say(muted("NO_COLOR is set, so the terminal's own colours are used."))
        else:
            self.app.theme = (LIGHT if self.app.current_theme.dark else DARK).name

    def perform_copy(self) -> None:
        pane = self.focused if isinstance(self.focused, Pane) else self.op_tree
        outside.copy(self.session, pane.copied)

    def perform_help(self) -> None:
        self.offer("Help", help_lines(self.session.actions, self.size.width, self.session.trace))

    def perform_quit(self) -> None:
        self.app.exit()
