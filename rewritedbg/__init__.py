"""A time-travel debugger for MLIR's rewrites."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    """`rewritedbg.recording` is loaded on first use, since every part imports this package."""
    if name != "recording":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module("rewritedbg.record.probe.in_process").recording
