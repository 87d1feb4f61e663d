"""What is being done at a step and why, and where LLVM 22 does it."""

from rewritedbg.report.explain.calls import explain_call_lowering
from rewritedbg.report.explain.conversion import explain_conversion
from rewritedbg.report.explain.rewriting import explain_rewriting
from rewritedbg.report.explain.wording import Explanation
from rewritedbg.trace import Step, Trace
from rewritedbg.views.lines import Line, Span, line, muted, remark


def explain(step: Step) -> Explanation:
    if step.trace.header.lowers_calls:
        return explain_call_lowering(step)
    return explain_rewriting(step) or explain_conversion(step)


def explanation_lines(trace: Trace, number: int) -> list[Line]:
    if not number:
        return [remark("This is the input, as the first pass will get it. No driver is at work.")]
    text, function = explain(Step(trace, number))
    where = [muted(" In LLVM: "), Span(function, "op")] if function else []
    return [line(text, where, hang=0)]
