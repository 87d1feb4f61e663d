"""A trace's IR as MLIR text: whole and exact, or op by op as a person reads it."""

from rewritedbg.report.ir_text.ops import label_text, op_line, op_text, simple_op_text
from rewritedbg.report.ir_text.pieces import OpText
from rewritedbg.report.ir_text.rebuilding import comparable_text, module_of, module_text
from rewritedbg.report.ir_text.recorded import hidden_nodes

__all__ = [
    "OpText",
    "comparable_text",
    "hidden_nodes",
    "label_text",
    "module_of",
    "module_text",
    "op_line",
    "op_text",
    "simple_op_text",
]
