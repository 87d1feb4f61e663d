"""Builds plugins for mlir-opt, once for each version of their source."""

import hashlib
import os
import subprocess
import tempfile
from pathlib import Path

from tests.tools import LLVM_BIN, llvm_tool, required


def plugin(source, headers=None, flags=(), compiler="c++"):
    """The library's path. `headers` holds the text of files that the source includes, by name."""
    root, headers = LLVM_BIN.parent, headers or {}
    required(root / "include/mlir/Pass/Pass.h")
    # Its debug information has the path of the source, which differs between checkouts.
    made_of = repr((source, source.read_bytes(), sorted(headers.items()), flags, root, compiler))
    key = hashlib.sha1(made_of.encode()).hexdigest()[:12]
    library = Path(tempfile.gettempdir(), f"rewritedbg-{source.stem}-{os.getuid()}-{key}.so")
    if not library.exists():
        with tempfile.TemporaryDirectory() as folder:
            for name, text in headers.items():
                Path(folder, name).write_text(text)
            built = Path(folder, library.name)
            usual = ["-std=c++17", "-DNDEBUG", "-w", "-fPIC", "-shared"]
            paths = [f"-I{root}/include", f"-I{folder}", f"-L{root}/lib"]
            command = [compiler, *usual, *flags, *paths, source, "-o", built, "-lMLIR", "-lLLVM"]
            subprocess.run(command, check=True)
            built.rename(library)
    return library


def with_mistakes(path, pipeline):
    """The mlir-opt command that runs a pipeline of the passes with planted mistakes on a file."""
    tool, library = llvm_tool("mlir-opt"), plugin(Path(__file__).with_name("mistakes.cpp"))
    loading = f"--load-pass-plugin={library}"
    return tool, str(path), loading, f"--pass-pipeline=builtin.module({pipeline})"
