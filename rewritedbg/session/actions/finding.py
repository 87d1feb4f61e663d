"""Finding a step: findings, search, breakpoints, passes and filters."""

from __future__ import annotations

from rewritedbg.session.breakpoints import Breakpoint, breakpoint_at
from rewritedbg.session.scanning import Scan
from rewritedbg.session.search import Matches
from rewritedbg.session.session import Session
from rewritedbg.text import counted
from rewritedbg.trace import Sort
from rewritedbg.views.lines import BLANK, Link, Span, line, muted
from rewritedbg.views.nearest import following, place_among, preceding
from rewritedbg.views.provenance import node_of
from rewritedbg.views.step_list import HIDEABLE


def why(session: Session) -> None:
    opened = session.opened
    lines = list(opened.why)
    if opened.findings and opened.run.advise:
        offer = Span("Try pipelines that may mend it…", "link")
        lines += BLANK, line(offer, link=Link("action", name="advise"))
    title = f"Why: {counted(len(opened.findings), 'finding')}" if opened.findings else "Why"
    session.display.offer(title, lines)


def go_to_found(session: Session, matches: Matches, link: Link) -> None:
    """Keep a search's matches, and go to the one that was chosen."""
    session.cursor.matches = matches
    session.display.show_step()
    session.go(link)
    if link.kind == "step":
        _say_match(session)


def match(session: Session, forwards: bool) -> None:
    """It wraps around."""
    cursor, steps = session.cursor, session.cursor.matches.steps
    if not steps:
        session.say(muted("No step matches; / finds some."))
        return
    nearest = (following if forwards else preceding)(steps, cursor.step)
    cursor.jump(nearest or steps[0 if forwards else -1])
    _say_match(session)


def _say_match(session: Session) -> None:
    query, steps, _ = session.cursor.matches
    place = muted(f"  match {place_among(steps, session.cursor.step)}  ")
    keys = [Span(".", "key"), muted(" next  "), Span(",", "key"), muted(" previous")]
    session.say(Span("» ", "key"), query, place, keys)


def break_here(session: Session) -> None:
    """On the selected op, else the step's pattern, else its op. Again takes it away."""
    cursor, current, subject = session.cursor, session.cursor.current, session.cursor.subject
    if current and current.pattern and not cursor.selection:
        spec = f"pattern:{current.detail}"
    elif name := subject and cursor.trace.op_name(node_of(cursor.trace, subject)):
        spec = f"op:{name}"
    else:
        session.say(muted("There is no pattern or op here to break on."))
        return
    session.display.in_turn(_toggle_breakpoint(session, spec))


def _toggle_breakpoint(session: Session, spec: str) -> Scan[None]:
    cursor = session.cursor
    others = [each for each in cursor.breakpoints if each.spec != spec]
    if len(others) == len(cursor.breakpoints):
        others.append((yield from breakpoint_at(cursor.index, spec)))
    set_breakpoints(session, others)


def set_breakpoints(session: Session, new: list[Breakpoint]) -> None:
    is_removal = len(new) < len(session.cursor.breakpoints)
    session.cursor.breakpoints = new
    session.display.show_marks()
    if is_removal:
        session.say(muted(f"Removed; {counted(len(new), 'breakpoint')} left."))
    else:
        stops = muted(f"  {counted(len(new[-1].steps), 'stop')}  ")
        keys = [Span("c", "key"), muted(" continue  "), Span("C", "key"), muted(" backwards")]
        session.say(Span("● ", "bad"), new[-1].spec, stops, keys)


def to_pass(session: Session, forwards: bool) -> None:
    if not session.cursor.next_pass(forwards):
        session.say(muted(f"No pass begins {'later' if forwards else 'earlier'}."))


def hide(session: Session, sort: Sort) -> None:
    _hide(session, session.cursor.hidden ^ {sort})


def hide_all(session: Session) -> None:
    _hide(session, frozenset(() if session.cursor.hidden else HIDEABLE))


def _hide(session: Session, sorts: frozenset[Sort]) -> None:
    cursor = session.cursor
    cursor.hide(sorts)
    session.display.show_marks()
    session.say(muted(f"Stepping stops at {len(cursor.shown)} of {counted(cursor.last, 'step')}."))
