"""What each way of printing an op gives."""

from typing import NamedTuple


class OpText(NamedTuple):
    """An op without what its regions hold."""

    pieces: list[str]
    """One line more than it has `regions`: before the first, between each two, after the last."""
    regions: list[int]
    """The regions that its syntax shows."""
    unlabelled: set[int]
    """Entry blocks that need no label: they have no arguments, or the op names them."""
