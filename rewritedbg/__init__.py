"""A time-travel debugger for MLIR's dialect conversion."""

__version__ = "0.1.0"
