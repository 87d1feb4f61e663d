"""Finding a step: findings, search, breakpoints, passes and filters."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rewritedbg.session.breakpoints import Breakpoint, breakpoint_at, steps_on_line
from rewritedbg.text import counted
from rewritedbg.trace import Step
from rewritedbg.tui.cursor import following, place_among, preceding
from rewritedbg.tui.screens.breakpoints import Breakpoints
from rewritedbg.tui.screens.dialogs import Listing
from rewritedbg.tui.screens.search import Found, Search
from rewritedbg.tui.widgets.step_list import HIDEABLE
from rewritedbg.views.lines import BLANK, Link, Span, line, muted
from rewritedbg.views.outline import Sort
from rewritedbg.views.provenance import node_of

if TYPE_CHECKING:
    from rewritedbg.tui.screens.debugger import DebuggerScreen


def why(screen: DebuggerScreen) -> None:
    opened = screen.opened
    lines = list(opened.why)
    if opened.findings and opened.run.advise:
        offer = Span("Try pipelines that may mend it…", "link")
        lines += BLANK, line(offer, link=Link("action", name="advise"))
    title = f"Why: {counted(len(opened.findings), 'finding')}" if opened.findings else "Why"
    screen.app.push_screen(Listing(title, lines), screen.go)


def find(screen: DebuggerScreen) -> None:
    cursor = screen.cursor

    def go(found: Found | None) -> None:
        if found:
            cursor.matches = found.matches
            screen.show_step()
            screen.go(found.link)
            if found.link.kind == "step":
                _say_match(screen)

    screen.app.push_screen(Search(screen.index, cursor.step, cursor.matches.query), go)


def match(screen: DebuggerScreen, forwards: bool) -> None:
    """It wraps around."""
    cursor, steps = screen.cursor, screen.cursor.matches.steps
    if not steps:
        screen.say(muted("No step matches; / finds some."))
        return
    nearest = (following if forwards else preceding)(steps, cursor.step)
    cursor.jump(nearest or steps[0 if forwards else -1])
    _say_match(screen)


def _say_match(screen: DebuggerScreen) -> None:
    query, steps, _ = screen.cursor.matches
    place = muted(f"  match {place_among(steps, screen.cursor.step)}  ")
    keys = [Span(".", "key"), muted(" next  "), Span(",", "key"), muted(" previous")]
    screen.say(Span("» ", "key"), query, place, keys)


def to_line(screen: DebuggerScreen, file: str, number: int) -> None:
    """The next step on an op from a line of the input. It wraps around."""
    cursor = screen.cursor
    if steps := sorted(steps_on_line(screen.index, f"{file}:{number}") or ()):
        cursor.jump(following(steps, cursor.step) or steps[0])
        screen.say(f"Line {number}", muted(f"  {place_among(steps, cursor.step)}; enter goes on"))
    else:
        screen.say(muted(f"No step is about an op from line {number}."))


def breakpoints(screen: DebuggerScreen) -> None:
    dialog = Breakpoints(screen.index, screen.cursor.breakpoints)
    screen.app.push_screen(
        dialog, lambda new: None if new is None else _set_breakpoints(screen, new)
    )


def break_here(screen: DebuggerScreen) -> None:
    """On the selected op, else the step's pattern, else its op. Again takes it away."""
    cursor, current, subject = screen.cursor, screen.cursor.current, screen.cursor.subject
    if current and current.pattern and not cursor.selection:
        spec = f"pattern:{current.detail}"
    elif name := subject and cursor.trace.op_name(node_of(cursor.trace, subject)):
        spec = f"op:{name}"
    else:
        screen.say(muted("There is no pattern or op here to break on."))
        return
    others = [each for each in cursor.breakpoints if each.spec != spec]
    is_new = len(others) == len(cursor.breakpoints)
    _set_breakpoints(screen, [*others, breakpoint_at(screen.index, spec)] if is_new else others)


def _set_breakpoints(screen: DebuggerScreen, new: list[Breakpoint]) -> None:
    is_removal = len(new) < len(screen.cursor.breakpoints)
    screen.cursor.breakpoints = new
    screen.steps.show(screen.cursor)
    if is_removal:
        screen.say(muted(f"Removed; {counted(len(new), 'breakpoint')} left."))
    else:
        stops = muted(f"  {counted(len(new[-1].steps), 'stop')}  ")
        keys = [Span("c", "key"), muted(" continue  "), Span("C", "key"), muted(" backwards")]
        screen.say(Span("● ", "bad"), new[-1].spec, stops, keys)


def _shown_passes(screen: DebuggerScreen) -> list[int]:
    outline, hidden = screen.index.outline, screen.cursor.hidden
    return [step for step in outline.passes if outline.sorts[step] not in hidden]


def passes(screen: DebuggerScreen) -> None:
    outline, steps = screen.index.outline, _shown_passes(screen)
    if not steps:
        screen.say(muted("There is no pass to list."))
        return
    sizes = (Step(outline.trace, step).last_nested - step + 1 for step in steps)
    lines = [
        outline.line(step)._replace(note=counted(size, "step"))
        for step, size in zip(steps, sizes, strict=True)
    ]
    here = Link("step", preceding(steps, screen.cursor.step + 1) or steps[0])
    screen.app.push_screen(Listing("Passes", lines, here), screen.go)


def to_pass(screen: DebuggerScreen, forwards: bool) -> None:
    nearest = following if forwards else preceding
    if not screen.cursor.jump(nearest(_shown_passes(screen), screen.cursor.step)):
        screen.say(muted(f"No pass begins {'later' if forwards else 'earlier'}."))


def hide(screen: DebuggerScreen, sort: Sort) -> None:
    _hide(screen, screen.cursor.hidden ^ {sort})


def hide_all(screen: DebuggerScreen) -> None:
    _hide(screen, frozenset(() if screen.cursor.hidden else HIDEABLE))


def _hide(screen: DebuggerScreen, sorts: frozenset[Sort]) -> None:
    cursor = screen.cursor
    cursor.hide(sorts)
    screen.steps.show(cursor)
    screen.say(muted(f"Stepping stops at {len(cursor.shown)} of {counted(cursor.last, 'step')}."))
