"""A step's code, C++ or Python, with a mark on each line at which it did something."""

from __future__ import annotations

import posixpath
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from rewritedbg.text import near_path
from rewritedbg.trace import Step, Trace
from rewritedbg.trace import events as ev
from rewritedbg.views.code_files import CodeFiles
from rewritedbg.views.effects import EVENTS_READ
from rewritedbg.views.lines import BLANK, Line, Link, Span, field, fields, line, muted, place_link
from rewritedbg.views.sites import Frame, actor_frame, reason_frames
from rewritedbg.views.syntax import code_spans

_DECLINED = "declined here"
_WHOLE = 40
"""Of a longer function, only the lines around the marks are shown."""
_AROUND = 2
_MOST_ELSEWHERE = 12
_BRACES = re.compile(r"""//.*|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)'|([{}])""")

Marks = dict[Frame, dict[str, None]]


def frame_spans(frame: Frame) -> list[Span]:
    """Its place, with the file's bare name; without one, its function."""
    if not frame.file:
        return [Span(frame.function, "pattern")]
    return [place_link(frame.file, frame.line, posixpath.basename(frame.file))]


def quoted_line(files: CodeFiles, step: Step, frame: Frame) -> Line:
    """A place and what stands there."""
    pattern, text = step.pattern, files.text_at(frame)
    if pattern and pattern.code and frame.file == pattern.file and frame.line >= pattern.line:
        text = "".join(pattern.code.splitlines()[frame.line - pattern.line :][:1]).strip() or text
    code = code_spans(frame.file, text) or [muted(frame.function * bool(frame.file))]
    start = actor_frame(step)
    if text and start and start.file == frame.file:
        return field(f"line {frame.line}", code, link=_link(frame))
    return field("at", frame_spans(frame), "  ", code, link=_link(frame))


def code_lines(files: CodeFiles, step: Step) -> Iterator[Line]:
    start, marks = actor_frame(step), _marks(step)
    body = body_lines(files, start, step.pattern.code if step.pattern else "") if start else {}
    notes: dict[int, dict[str, None]] = {}
    elsewhere = []
    for frame, said in marks.items():
        if start and frame.file == start.file and frame.line in body:
            notes.setdefault(frame.line, {}).update(said)
        elif said.keys() != {_DECLINED}:
            elsewhere.append(line(frame_spans(frame), muted(f"  {_note(said)}"), link=_link(frame)))
    if start:
        shown = near_path(start.file).removeprefix("rewritedbg/")
        place = [place_link(start.file, start.line, shown)] if start.file else frame_spans(start)
        yield field("source", place)
    yield from fields("helpers" if start else "source", elsewhere[:_MOST_ELSEWHERE])
    if start and body:
        yield BLANK
        yield from _listing(start.file, body, notes)


def _link(frame: Frame) -> Link | None:
    return Link("place", frame.line, frame.file) if frame.file else None


def _note(said: Mapping[str, None]) -> str:
    return ", ".join(islice(said, 3)) + ", …" * (len(said) > 3)


def _marks(step: Step) -> Marks:
    """What a helper did counts for the lines that called it too."""
    trace = step.trace
    marks: Marks = {frame: {_DECLINED: None} for frame in reason_frames(step)}
    deeds = [(site, _DECLINED) for site in trace.form(step.number).sites]
    deeds += filter(None, (_deed(trace, e) for e in islice(step.all_events(), EVENTS_READ)))
    for site, deed in dict.fromkeys(deeds):
        for frame in trace.frames(site):
            marks.setdefault(frame, {})[deed] = None
    return marks


def _deed(trace: Trace, event: ev.Event) -> tuple[int, str] | None:
    match event:
        case ev.Create() if event.site:
            return event.site, f"makes {trace.op_name(event.id)}"
        case ev.Replace() if event.site:
            verb = "replaces" if any(event.values) else "erases"
            return event.site, f"{verb} {trace.op_name(event.op)}"
        case ev.Erase() if event.site:
            return event.site, f"erases {trace.op_name(event.id) or 'a block'}"
        case ev.Modify() if event.site:
            return event.site, f"changes {trace.op_name(event.id)}"
        case ev.Diagnostic() if event.site:
            return event.site, f"gives the {event.severity}"
        case ev.Crash() if event.site:
            return event.site, "crashed here"
    return None


def body_lines(files: CodeFiles, start: Frame, kept: str = "") -> dict[int, str]:
    """Of the function at a place, by number. `kept` is its text, if the trace has it."""
    texts = kept.splitlines() or list(_to_closing_brace(files.lines(start.file)[start.line - 1 :]))
    code = textwrap.dedent("\n".join(each.expandtabs(4) for each in texts))
    return dict(enumerate(code.split("\n"), start.line)) if texts else {}


def _to_closing_brace(texts: Sequence[str]) -> Iterator[str]:
    """A statement that opens no brace ends at its semicolon."""
    depth = 0
    for text in texts:
        yield text
        braces = [each for each in _BRACES.findall(text) if each]
        depth += braces.count("{") - braces.count("}")
        if depth <= 0 and (braces or text.rstrip().endswith(";")):
            return


def _listing(file: str, body: dict[int, str], notes: dict[int, dict[str, None]]) -> Iterator[Line]:
    first, last = min(body), max(body)
    near = {at + by for at in (first, *notes) for by in range(-_AROUND, _AROUND + 1)}
    wanted = near if notes and len(body) > _WHOLE else range(first, first + _WHOLE)
    width, before = len(str(last)), first - 1
    for number in (*sorted(body.keys() & wanted), last + 1):
        if number > before + 1:
            yield line(Span(f" {'⋮':>{width}}", "faint"))
        if (before := number) > last:
            return
        said = notes.get(number, {})
        is_fault = _DECLINED in said or "crashed here" in said
        yield line(
            Span("▶" if said else " ", "bad" if is_fault else "good"),
            Span(f"{number:>{width}} ", "faint"),
            code_spans(file, body[number]),
            link=Link("place", number, file),
            tone="changed" if is_fault else "",
            note=_note(said),
        )
