"""What the tests of this lowering share."""

import subprocess

from rewritedbg.conversion import ConversionFailed
from tests.running import lower
from tests.tools import llvm_tool, normalized

PASS = "--convert-spirv-to-llvm"


def function(arguments, *lines):
    return f'spirv.func @f({arguments}) "None" {{\n' + "\n".join(lines) + "\nspirv.Return\n}\n"


def outcomes(text):
    """What the engine and mlir-opt make of a text; `None` for a failure, or a crash."""
    command = [llvm_tool("mlir-opt"), PASS]
    quiet = {"LLVM_DISABLE_SYMBOLIZATION": "1"}
    theirs = subprocess.run(command, input=text, capture_output=True, text=True, env=quiet)
    try:
        ours = normalized(lower(text, PASS))
    except ConversionFailed:
        ours = None
    return ours, None if theirs.returncode else theirs.stdout
