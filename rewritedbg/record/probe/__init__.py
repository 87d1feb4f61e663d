"""Records a real MLIR tool from inside it. docs/probe.md says how."""


class NoProbe(Exception):
    """The probe cannot go here. The message says why, and how to get it, in one line."""
