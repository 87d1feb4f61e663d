"""Writing files: the trace, or a reproducer for one of its passes."""

from __future__ import annotations

import os
from collections.abc import Callable

from rewritedbg import trace as traces
from rewritedbg.errors import UserError
from rewritedbg.files import replacing
from rewritedbg.session.runs import Progress
from rewritedbg.session.session import Session
from rewritedbg.views.lines import BLANK, Line, Span, line, muted, remark


def save(session: Session) -> None:
    def write(name: str) -> None:
        def job(progress: Progress) -> Span:
            progress(f"writing {name}")
            traces.save(session.trace, os.path.expanduser(name))
            return Span(f"Saved {name}.", "good")

        session.wait("Saving the trace", job, session.say)

    hint = remark("A name that ends in .gz is compressed.")
    _ask_for_file(session, "Save the trace", hint, ".rwtrace", write)


def reproduce(session: Session) -> None:
    make, trace, step = session.opened.run.reproduce, session.trace, session.cursor.step
    if not make:
        return session.say(muted("A reproducer is made of your own run; R goes back to that."))

    def write(name: str) -> None:
        def job(progress: Progress) -> list[Line]:
            with replacing(os.path.expanduser(name)) as file:
                made = make(trace, step, progress)
                file.write(made.text.encode(errors="surrogateescape"))
            run_line = line(made.text.partition("\n")[0], hang=4)
            return [run_line, BLANK, *map(remark, made.remarks)]

        def done(lines: list[Line]) -> None:
            session.display.offer(f"Saved {name}", lines)

        session.wait("Making a reproducer", job, done, "No reproducer was saved")

    hint = remark("The IR before this pass, under a RUN line that runs just that pass.")
    return _ask_for_file(session, "Save a reproducer", hint, "-repro.mlir", write)


def _ask_for_file(
    session: Session, title: str, hint: Line, ending: str, write: Callable[[str], None]
) -> None:
    warned_of = set()

    def checked(name: str) -> str:
        path = os.path.expanduser(name)
        if not name or "\0" in name:
            raise UserError("give the name of a file")
        if os.path.lexists(path) and path not in warned_of:
            warned_of.add(path)
            raise UserError(f"{name} exists; enter again replaces it")
        return name

    named = "".join(filter(str.isprintable, session.opened.run.title)).partition(".")[0]
    session.display.ask(title, hint, checked, write, named.split(" ")[-1].strip("<>") + ending)
