"""Reads the logs that MLIR writes by itself. docs/logs.md tells what each holds.

A log's `lines` go through a reader (`debug_log`, `action_log`) into an `outline`, and `writer`
makes events of that. It takes two rounds because a log tells late what a trace must say early:
an op's types come after its creation, and a pass's name may come after its work.
"""
