from rewritedbg.errors import UserError


class TraceError(UserError):
    """A trace that cannot be read, or that contradicts itself."""
