"""The record of a run: its events, its file, and views of any step. Every source ends up here."""

from rewritedbg.trace.census import Census
from rewritedbg.trace.course import ConversionRun
from rewritedbg.trace.errors import TraceError
from rewritedbg.trace.file import load, save
from rewritedbg.trace.history import Trace
from rewritedbg.trace.snapshot import Snapshot
from rewritedbg.trace.sorts import Sort
from rewritedbg.trace.steps import Step, steps
from rewritedbg.trace.storage.columns import NEVER, Parts
from rewritedbg.trace.storage.index import Form

__all__ = [
    "NEVER", "Census", "ConversionRun", "Form", "Parts", "Snapshot", "Sort", "Step", "Trace",
    "TraceError", "load", "save", "steps",
]  # fmt: skip
