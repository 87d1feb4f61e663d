from rewritedbg.errors import UserError


class TraceError(UserError):
    """A trace that cannot be read, or that contradicts itself."""


def dangling(position: int) -> TraceError:
    """For the event at this position; the header is line 1."""
    return TraceError(
        f"the trace is damaged: line {position + 2} refers to something that is not defined, or "
        "that does not fit"
    )
