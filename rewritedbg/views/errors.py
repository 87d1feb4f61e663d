"""An error, as lines."""

from rewritedbg.errors import UserError
from rewritedbg.views.lines import Line, Span, line


def error_lines(error: UserError) -> list[Line]:
    first, *rest = error.render().removeprefix("rewritedbg: error: ").split("\n")
    return [line(Span(first, "bad"), hang=2), *(line(each, hang=2) for each in rest)]
