"""Builds the plugin with planted mistakes, once for each version of its source."""

import hashlib
import os
import subprocess
import tempfile
from pathlib import Path

from tests.tools import LLVM_BIN, llvm_tool, required

_SOURCE = Path(__file__).with_name("mistakes.cpp")


def with_mistakes(path, pipeline):
    """The mlir-opt command that runs a pipeline of its passes on a file."""
    tool, root = llvm_tool("mlir-opt"), LLVM_BIN.parent
    required(root / "include/mlir/Pass/Pass.h")
    key = hashlib.sha1(_SOURCE.read_bytes() + bytes(root)).hexdigest()[:12]
    library = Path(tempfile.gettempdir(), f"rewritedbg-mistakes-{os.getuid()}-{key}.so")
    if not library.exists():
        partial = library.with_suffix(f".{os.getpid()}")
        flags = ["-std=c++17", "-DNDEBUG", "-w", "-fPIC", "-shared", f"-I{root}/include"]
        links = [f"-L{root}/lib", "-lMLIR", "-lLLVM"]
        subprocess.run(["c++", *flags, _SOURCE, "-o", partial, *links], check=True)
        partial.rename(library)
    loading = f"--load-pass-plugin={library}"
    return tool, str(path), loading, f"--pass-pipeline=builtin.module({pipeline})"
