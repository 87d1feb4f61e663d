"""Times reading and lowering through the Python API: `-m benchmarks.phases SYSTEM FILE PASS…`.

Imports, and a first run on a tiny input, come before the clock starts.
"""

import sys
import time


def clocked(work):
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def rewritedbg(text, flags):
    from rewritedbg.ir.text import parse_module
    from rewritedbg.lowerings.flags import parse_flags
    from rewritedbg.lowerings.pipeline import run_pipeline
    from rewritedbg.record.recorder import Recorder
    from rewritedbg.trace.builder import TraceBuilder
    from rewritedbg.trace.file import encode

    pipeline = parse_flags(flags)
    read, module = clocked(lambda: parse_module(text))
    lower, _ = clocked(lambda: run_pipeline(module.op, pipeline))
    module = parse_module(text)
    record, _ = clocked(
        lambda: run_pipeline(module.op, pipeline, Recorder(TraceBuilder(encode), module))
    )
    return read, lower, record


def xdsl(text, flags):
    from xdsl.context import Context
    from xdsl.dialects import get_all_dialects
    from xdsl.parser import Parser
    from xdsl.transforms import get_all_passes

    context = Context()
    for name, load in get_all_dialects().items():
        context.register_dialect(name, load)
    passes = [get_all_passes()[name]()() for name in flags]
    read, module = clocked(lambda: Parser(context, text).parse_module())
    lower, _ = clocked(lambda: [each.apply(context, module) for each in passes])
    return read, lower


if __name__ == "__main__":
    from benchmarks.generate import generate

    system, file, *flags = sys.argv[1:]
    measure = {"rewritedbg": rewritedbg, "xdsl": xdsl}[system]
    measure(generate(60, plain=bool(flags)), flags)
    with open(file) as source:
        print(*measure(source.read(), flags))
