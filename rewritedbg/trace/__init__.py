"""The record of a run: its events, its file, and views of any step. Every source ends up here."""

from rewritedbg.trace.errors import TraceError
from rewritedbg.trace.file import load, save
from rewritedbg.trace.history import Trace
from rewritedbg.trace.indexing import ConversionRun
from rewritedbg.trace.layout import NEVER
from rewritedbg.trace.snapshot import Snapshot
from rewritedbg.trace.steps import Step, steps

__all__ = [
    "NEVER",
    "ConversionRun",
    "Snapshot",
    "Step",
    "Trace",
    "TraceError",
    "load",
    "save",
    "steps",
]
