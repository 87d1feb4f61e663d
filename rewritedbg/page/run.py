"""One run, as a page holds it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rewritedbg.page import data
from rewritedbg.page.extent import Extent, Wish, extent_of
from rewritedbg.page.frames import TITLES, VIEWS, Frames
from rewritedbg.page.keys import MOVING, OF_A_RUN, WORDS, key_lines, keys_of, offered
from rewritedbg.page.listener import Listener
from rewritedbg.page.stepping import Stepping
from rewritedbg.page.tables import Tables
from rewritedbg.page.timeline import timeline_of
from rewritedbg.session.actions import ACTIONS, FOOTER
from rewritedbg.session.breakpoints import breakpoint_at
from rewritedbg.session.following import function_named
from rewritedbg.session.runs import Opened, Progress
from rewritedbg.session.scanning import finished
from rewritedbg.session.session import Action, Session
from rewritedbg.views.legend import sign_lines, trace_lines
from rewritedbg.views.lines import Line, Span, line, muted
from rewritedbg.views.marked import Marked
from rewritedbg.views.pipeline import Pipeline
from rewritedbg.views.pipeline_rows import PipelineRows

ABOUT_A_STEP = ("rules", "inspect", "tried")
"""The actions whose answer differs from step to step."""
_MOST_OFFERED, _PIPELINE_WIDTH = 1000, 116


class Drawing:
    """Draws a run into tables, with as much as the `actions` can show."""

    def __init__(
        self, listener: Listener, actions: Sequence[Action], tables: Tables, wish: Wish
    ) -> None:
        self._listener, self._session = listener, listener.session
        self._actions, self._tables = actions, tables
        index = self._session.index
        index.code_files.are_read = False
        tables.aliases = index.wording.aliases
        self.extent = extent_of(self._session, wish)

    def run(self, progress: Progress = lambda _: None) -> data.Run:
        session, extent, tables = self._session, self.extent, self._tables
        help_ = [*key_lines(self._actions), *sign_lines(), *trace_lines(session.trace)]
        dialogs = {
            "why": self._dialog("why"),
            "passes": data.Dialog("The passes in this page", tables.text(self._pipeline())),
            "help": data.Dialog("Help", tables.text(help_)),
        }
        return data.Run(
            extent.start,
            tables.text(self._notice()),
            list(self._frames(progress)),
            Stepping(self._listener, extent, tables).filters(),
            *timeline_of(session.opened, extent, tables),
            dialogs,
        )

    def _frames(self, progress: Progress) -> Iterator[data.Frame]:
        names, steps = [each.name for each in self._actions], self.extent.steps
        views = [each for each in VIEWS if each in names]
        frames = Frames(self._session, self._tables, views, len(steps))
        for done, step in enumerate(steps):
            progress(f"drawing step {done + 1:,} of {len(steps):,}")
            self._session.cursor.move(step)
            frame = frames.at_cursor()
            frame.dialogs = {each: self._dialog(each) for each in ABOUT_A_STEP if each in names}
            frame.dialogs["spell_out"] = frames.spelled_out()
            yield frame

    def _dialog(self, action: str) -> data.Dialog:
        title, lines = self._listener.reading(action)
        return data.Dialog(title, self._tables.text(lines, _MOST_OFFERED))

    def _pipeline(self) -> Iterator[Line]:
        """Of the passes that the page holds, all unfolded."""
        cursor = self._session.cursor
        held = Marked.of(self.extent.steps, cursor.last)
        rows = PipelineRows(Pipeline(cursor.index.outline, cursor.rewrites, held), 0)
        rows.width, branch = _PIPELINE_WIDTH, rows.after(rows.current)  # That is the whole run.
        yield rows.heading()
        while branch:
            rows.unfolded.add(branch)
            yield rows.line(branch)
            branch = rows.after(branch)

    def _notice(self) -> Iterator[Line]:
        if said := self.extent.said:
            others = " Another part, or more steps, can be exported."
            yield line(Span("Narrowed. ", "warning"), said, muted(others), hang=0)


def page_of(
    tables: Tables, keys: list[data.Key], runs: list[data.Run], scenes: Sequence[data.Scene] = ()
) -> data.Page:
    spans, lines, texts = tables.spans, tables.lines, tables.texts
    return data.Page(spans, lines, texts, TITLES, keys, [*MOVING], [*VIEWS], runs, [*scenes])


def run_page(
    opened: Opened, wish: Wish, breaks: Sequence[str], progress: Progress
) -> tuple[data.Page, Extent]:
    """Raises `UserError` if the wish or a breakpoint names nothing in the run."""
    session = Session(opened, ACTIONS)
    session.cursor.breakpoints += [finished(breakpoint_at(opened.index, each)) for each in breaks]
    if wish.function:
        session.cursor.follow(finished(function_named(opened.index, wish.function)))
    actions, tables = offered(ACTIONS, OF_A_RUN), Tables(OF_A_RUN)
    drawing = Drawing(Listener(session), actions, tables, wish)
    runs = [drawing.run(progress)]
    words = WORDS | ({"continue": FOOTER["continue"]} if breaks else {})
    return page_of(tables, keys_of(actions, words), runs), drawing.extent
