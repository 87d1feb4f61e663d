"""Shows a long job's progress, and lets the user cancel it."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from typing import ClassVar, TypeVar

from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widget import Widget

from rewritedbg.errors import UserError
from rewritedbg.session.runs import Progress
from rewritedbg.tui.screens.dialogs import Dialog
from rewritedbg.tui.widgets.bars import Hint
from rewritedbg.tui.widgets.pane import LinesPane
from rewritedbg.views.lines import Span, line, muted, remark

T = TypeVar("T")
_SPINNER = "◐◓◑◒"
_STACK_BYTES = 256 << 20
"""Room for the most deeply nested input."""
_SECONDS_TO_STOP = 2


class _Finished(Message):
    pass


class Waiting(Dialog[T | UserError]):
    """Answers with the job's result or its error; with `None` if the user gave up on it.

    The job has a daemon thread and not a worker, which would keep the program from ending.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "close", priority=True),
        Binding("q", "app.quit"),
    ]

    def __init__(self, title: str, job: Callable[[Progress], T]) -> None:
        super().__init__(title, classes="small")
        self._hints = [Hint("esc", "stop", "close"), Hint("q", "quit")]
        self._job, self._result = job, Future[T]()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._cancelled, self._began, self._progress = False, time.monotonic(), "reading the input"
        self._pane = LinesPane()
        self._pane.can_focus = False

    def contents(self) -> Iterable[Widget]:
        yield self._pane

    def ends_within(self, seconds: float) -> bool:
        """Starts the job before the dialog is shown, since a short one needs none."""
        self._start()
        self._thread.join(seconds)
        return self._result.done()

    def outcome(self) -> T | UserError | None:
        try:
            return self._result.result()
        except UserError as error:
            return error
        except KeyboardInterrupt:
            return None

    def _start(self) -> None:
        if self._thread.ident is None:
            threading.stack_size(_STACK_BYTES)
            self._thread.start()

    def on_mount(self) -> None:
        self.begin_capture_print(stdout=False)
        self._start()
        self._tick()
        self.set_interval(0.25, self._tick)

    def on_unmount(self) -> None:
        """A recorded tool must not outlive the debugger."""
        self._cancelled = True
        self.end_capture_print()
        if not self.app.is_running:
            self._thread.join(_SECONDS_TO_STOP)

    def _work(self) -> None:
        try:
            self._result.set_result(self._job(self._hear))
        except BaseException as error:
            self._result.set_exception(error)
        if self.is_running:  # If not yet, the result is looked for when it is shown.
            self.post_message(_Finished())

    def _hear(self, progress: str) -> None:
        self._progress = progress
        if self._cancelled:
            raise KeyboardInterrupt

    def on_print(self, event: events.Print) -> None:
        """Such as the note that the probe is being compiled."""
        self._progress = event.text.strip().removeprefix("rewritedbg: note: ") or self._progress

    def _tick(self) -> None:
        seconds = time.monotonic() - self._began
        spinner = Span(_SPINNER[int(seconds * 4) % len(_SPINNER)], "key")
        lines = [line(spinner, f" {self._progress}", muted(f"  {seconds:.0f} s"), hang=2)]
        if self._cancelled:
            lines.append(remark("Stopping; what was done is kept. Esc again gives it up."))
        self._pane.show(lambda: lines)

    def action_close(self) -> None:
        if self._cancelled:
            self.answer(None)
        self._cancelled = True
        self._tick()

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()  # A stray click must not cancel a long run.

    def on_screen_resume(self) -> None:
        if self._result.done():
            self.post_message(_Finished())

    def on__finished(self) -> None:
        self.answer(self.outcome())
