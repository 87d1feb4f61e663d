"""Runs the plugin whose patterns decline silently, and reads the marks in its source."""

import json
import re
import shutil
from pathlib import Path

from tests.plugins.building import plugin
from tests.tools import llvm_tool, required

SOURCE = Path(__file__).parents[2] / "plugins/declines.cpp"


def marked(kind):
    """`FILE:LINE` for each way that has a comment of this kind."""
    return {
        way: f"{file}:{number}"
        for file in (SOURCE, SOURCE.with_suffix(".h"))
        for number, text in enumerate(file.read_text().splitlines(), 1)
        if (mark := re.search(rf"// {kind}: ([\w ]+)$", text))
        for way in mark[1].split()
    }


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
    # The library names its source, so it is built anew for another copy of the project.
    headers = {"key": f"{SOURCE} {SOURCE.with_suffix('.h').read_text()}"}
    loading = f"--load-pass-plugin={plugin(SOURCE, headers, tuple(flags), compiler)}"
    passes = f"--pass-pipeline=builtin.module(decline{{{options}}})"
    return llvm_tool("mlir-opt"), str(path), loading, passes


def attempts(cli, tool, pattern=""):
    """The numbers of the steps at which a pattern, or any, was tried."""
    steps = map(json.loads, cli("steps", "--json", "--", *tool).out.splitlines())
    return [
        each["step"]
        for each in steps
        if each["kind"] == "pattern" and pattern in ("", each["pattern"])
    ]


def without_gdb(folder):
    """A PATH with only what recording takes."""
    (programs := folder / "bin").mkdir()
    (programs / "addr2line").symlink_to(shutil.which("addr2line"))
    return str(programs)
