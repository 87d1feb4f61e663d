"""Ways to run the product from a test."""

from rewritedbg.ir.text import parse_module, print_module
from rewritedbg.lowerings.flags import parse_flags
from rewritedbg.lowerings.pipeline import run_pipeline
from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.source import Source
from tests.tools import normalized, run_tool


def lower(text, *flags, generic=False):
    module = parse_module(text)
    run_pipeline(module.op, parse_flags(flags))
    return print_module(module, generic)


def trace_of(text, *flags, **options):
    return recording_of(Source("test.mlir", flags, text=text, **options)).trace()


def assert_lowers_like_llvm(text, *flags, tool="mlir-opt"):
    theirs = run_tool(tool, text, "--allow-unregistered-dialect", *flags)
    assert normalized(lower(text, *flags), tool) == normalized(theirs, tool)
