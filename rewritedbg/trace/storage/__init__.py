"""How a trace is held: compressed chunks of events, and an index of flat columns of numbers.

Only `rewritedbg.trace` may look in here. All others ask a `Trace`, a `Step` or a `Snapshot`.
"""
