"""Inputs that are kept in files, and the attempts that a lowering makes on them."""

import re
from pathlib import Path

from rewritedbg.ir.text import cases
from rewritedbg.trace import Step
from tests.running import trace_of


def cases_in(file_name):
    """The parts of a file in `inputs`, each by the name of its function."""
    text = (Path(__file__).parent / "inputs" / file_name).read_text()
    parts = [text[start:end] for start, end in cases(text)]
    return {re.search(r"func\.func @(\w+)", part)[1]: part for part in parts}


def attempts(text, op_name, *flags):
    """The steps in which a pattern was tried on ops of one name."""
    trace = trace_of(text, *flags)
    steps = (Step(trace, number) for number in range(1, len(trace) + 1))
    return [step for step in steps if step.kind == "pattern" and step.op_name == op_name]
