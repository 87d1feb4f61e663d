"""What the title and the footer say."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rewritedbg.pass_options import name_and_options
from rewritedbg.session.breakpoints import Breakpoint
from rewritedbg.session.runs import Opened
from rewritedbg.text import counted
from rewritedbg.trace import Step
from rewritedbg.views.findings import opening_of
from rewritedbg.views.index import Index
from rewritedbg.views.lines import Line, Link, Span, joined, line, muted, step_link
from rewritedbg.views.nearest import place_among
from rewritedbg.views.provenance import node_of, replacing_step


def title(opened: Opened, step: int, followed: str = "") -> tuple[Line, Line]:
    trace, outline = opened.index.trace, opened.index.outline
    left = [
        Span(opened.run.title, "strong"),
        Span(" as advised" * bool(opened.run.typed), "warning"),
    ]
    if within := step and Step(trace, step).enclosing_pass:
        passes, name = Link("action", name="passes"), name_and_options(within.detail)[0]
        place = f" ({outline.pass_number(within.number)}/{len(outline.passes)})"
        left += muted(" › "), Span(name, "op", passes), Span(place, "muted", passes)
    if followed:
        left += muted("  following "), Span(followed, "symbol", Link("action", name="follow"))
    if opened.run.disabled:
        left.append(Span(f"  without {', '.join(opened.run.disabled)}", "warning"))
    counter = Span(f"step {step}/{len(trace)}", "strong", Link("action", name="go_to"))
    return line(left), line("  ", _state(opened), "  ", counter)


def _state(opened: Opened) -> Span:
    end, why = opened.index.trace.end, Link("action", name="why")
    if end is None or end.status == "cancelled":
        return Span("■ cancelled" if end else "■ cut short", "warning", why)
    if end.status != "succeeded":
        return Span(f"✗ {end.status}", "bad", why)
    if opened.findings:
        return Span(f"✗ {counted(len(opened.findings), 'finding')}", "bad", why)
    return Span("✓ succeeded", "good", why)


def finding_at(opened: Opened, step: int) -> Iterator[Line]:
    """How a failure opens; nothing at any other step."""
    if finding := next((each for each in opened.findings if each.step == step), None):
        yield from opening_of(opened.index.trace, finding)
        others = len(opened.findings) - 1
        offers = [offer("w", "why", "all the evidence" + f", and {others} more" * bool(others))]
        offers += [offer("A", "advise", "look for a fix")] * bool(opened.run.advise)
        yield line("  ", joined(offers, "   "), link=Link("action", name="why"), hang=2)


def offer(key: str, action: str, words: str) -> list[Span]:
    """An action's key, and words that can be clicked for it."""
    return [Span(f"{key} ", "key"), Span(words, "link", Link("action", name=action))]


def stopped(breakpoints: Sequence[Breakpoint], step: int) -> list[Span]:
    said = ([Span(spec), muted(f" ({place_among(steps, step)})")] for spec, steps in breakpoints)
    return [Span("● ", "bad"), *joined(said)]


def selected(index: Index, link: Link) -> list[Span]:
    trace, node = index.trace, node_of(index.trace, link)
    if link.kind == "value":
        name = Span(trace.value_name(link.number), "strong")
    else:
        name = Span(trace.op_name(node) or trace.block_name(node), "op")
    birth, end = trace.birth(node), replacing_step(index, link)
    facts = [[muted("made at "), step_link(birth)] if birth else [muted("from the input")]]
    facts.append([muted("goes at "), step_link(end)] if end else [muted("stays")])
    keys = [Span("  i", "key"), muted(" inspect"), Span("  a", "key"), muted(" what was tried")]
    return [name, Span("  "), *joined(facts), *keys]
