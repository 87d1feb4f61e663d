"""Going between the commands of a lit test, and their cases."""

from rewritedbg.report.cases import entries
from rewritedbg.session.session import Session


def list_cases(session: Session) -> None:
    every = list(entries(session.trace, session.opened.findings))
    here = [each.line.link for each in every if session.cursor.step in each.steps]
    session.display.offer("Commands and cases", [each.line for each in every], (here or [None])[-1])


def open_failed_case(session: Session) -> None:
    """FileCheck may blame a case whose passes all went well."""
    failed = (each for each in entries(session.trace, session.opened.findings) if each.has_failed)
    if (entry := next(failed, None)) and session.cursor.step not in entry.steps:
        session.go(entry.line.link)
    list_cases(session)
