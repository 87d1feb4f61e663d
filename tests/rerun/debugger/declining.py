"""Runs the plugin whose patterns decline silently, and reads the marks in its source."""

import re
import shutil
from pathlib import Path

from tests.plugins.building import plugin
from tests.tools import llvm_tool, required

SOURCE = Path(__file__).parents[2] / "plugins/declines.cpp"


def marked(kind):
    """The line of each way that has a comment of this kind."""
    lines = enumerate(SOURCE.read_text().splitlines(), 1)
    marks = ((number, re.search(rf"// {kind}: ([\w ]+)$", text)) for number, text in lines)
    return {way: number for number, mark in marks if mark for way in mark[1].split()}


def module(way, earlier=0):
    """`earlier` additions come first, and have no way to decline."""
    others = "".join(f"  %e{each} = arith.addi %a, %a : i32\n" for each in range(earlier))
    return (
        "func.func @f(%a: i32) -> i32 {\n"
        f"  %c = arith.constant 1 : i32\n{others}"
        f'  %r = arith.addi %a, %c {{way = "{way}"}} : i32\n'
        "  return %r : i32\n"
        "}\n"
    )


def command(folder, way, options="", build="c++ -O0 -g", earlier=0):
    required(shutil.which("gdb") or "gdb")
    compiler, *flags = build.split()
    compiler = llvm_tool(compiler) if compiler == "clang++" else compiler
    (path := folder / "input.mlir").write_text(module(way, earlier))
    loading = f"--load-pass-plugin={plugin(SOURCE, flags=tuple(flags), compiler=compiler)}"
    passes = f"--pass-pipeline=builtin.module(decline{{{options}}})"
    return llvm_tool("mlir-opt"), str(path), loading, passes
