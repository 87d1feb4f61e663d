"""The places in a pattern's code, as lines of evidence."""

from rewritedbg.report.why.finding import Evidence
from rewritedbg.report.why.wording import brief
from rewritedbg.trace import Step
from rewritedbg.views.sites import Frame, actor_frame, reason_frames


def code_lines(attempt: Step) -> list[Evidence]:
    """Where it gave each reason, and where it begins.

    The engine's own patterns are no place to look, unless they declined.
    """
    reasons = dict.fromkeys(reason_frames(attempt))
    lines = [f"at {frame}{_code(attempt, frame)}" for frame in reasons]
    start = actor_frame(attempt)
    is_python = bool(attempt.pattern and attempt.pattern.code)
    if start and start.file and not (is_python and (reasons or _is_engines(start))):
        lines.append(f"the pattern begins at {start}")
    return [Evidence(each, attempt.number) for each in lines]


def _is_engines(frame: Frame) -> bool:
    return frame.file.startswith("rewritedbg/")


def _code(attempt: Step, frame: Frame) -> str:
    """A trace holds the text of a Python pattern, and only the places of C++."""
    pattern = attempt.pattern
    lines = pattern.code.split("\n") if pattern and pattern.code else []
    offset = frame.line - pattern.line if pattern else -1
    return f": {brief(lines[offset])}" if 0 <= offset < len(lines) else ""
