from rewritedbg.errors import UserError


class TraceError(UserError):
    """A trace that cannot be read, or that contradicts itself."""


class Dangling(TraceError):
    """About the event at a position. The header is line 1."""

    def __init__(self, position: int, path: object = "trace") -> None:
        super().__init__(
            f"{path}:{position + 2}: the trace is damaged: this line refers to something that is "
            "not defined, or that does not fit"
        )
        self.position = position
