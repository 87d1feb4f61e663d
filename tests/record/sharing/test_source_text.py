import os
import time
from pathlib import Path

import pytest

from rewritedbg.record.mlir_process import MlirProcess
from rewritedbg.record.process import Command
from rewritedbg.record.sharing.excerpts import function_only
from rewritedbg.record.source import Source
from rewritedbg.record.source_text import sources_of
from tests.record.sharing.looking import everything, saved
from tests.tools import llvm_tool, run_tool

ARITH = "--convert-arith-to-llvm"
PUBLIC = """func.func @open(%a: i32)
    -> i32 attributes {m = #outer, w = dense_resource<ours> : tensor<1xi8>} {
  // A brace in a comment: }
  %0 = arith.addi %a, %a {s = "}"} : i32
  return %0 : i32
}"""
ALIASES = "#inner = affine_set<(d0) : (d0 >= 0)>\n#outer = [#inner,\n  unit]"
TWO = f"""// zebra, on @open
#zebra = "zebra"
{ALIASES} // zebra
func.func @zebra(%a: i32) -> i32
    attributes {{z = #zebra, w = dense_resource<theirs> : tensor<1xi8>}} {{
  %0 = call @open(%a) {{zebra}} : (i32) -> i32
  return %0 : i32
}}
{PUBLIC} func.func @open_zebra() {{ return }} // zebra
{{-# dialect_resources: {{ builtin: {{ theirs: "0x0100000055", ours: "0x0100000007" }} }} #-}}
"""
ONE = "func.func @f(%a: i32) -> i32 {\n  %0 = arith.addi %a, %a : i32\n  return %0 : i32\n}\n"
FORTRAN = "subroutine zebra\nend\n! zebra\nsubroutine open(n) bind(c)\n  n = n + 1\nend\n"


def shell(cli, script, *options):
    return saved(cli, *options, "--", "sh", "-c", script.replace("OPT", llvm_tool("mlir-opt")))


def sources(*words, lines=None, **fields):
    process = MlirProcess(words[0], words, os.getcwd(), {}, lines=lines or {}, **fields)
    return sources_of(Command(words), Source(tool=words), [process])


def assert_in_place(held, whole):
    for kept, line in zip(held.split("\n"), whole.split("\n"), strict=False):
        assert all(one in (" ", other) for one, other in zip(kept, line, strict=False))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("given", ["two.mlir", "< two.mlir"])
def test_one_function_with_its_aliases_and_resources(cli, given, newline):
    Path("two.mlir").write_text(TWO, newline=newline)
    trace = shell(cli, f"OPT {given} {ARITH}", "--only-function", "open")
    [held] = trace.header.sources.values()
    assert "zebra" not in everything(trace)
    assert held.split() == f'{ALIASES} {PUBLIC} ours: "0x0100000007"'.split()
    assert_in_place(held, TWO)


def test_one_function_in_generic_form(cli):
    generic = run_tool("mlir-opt", TWO, "--mlir-print-op-generic")
    Path("two.mlir").write_text(generic)
    trace = shell(cli, f"OPT two.mlir {ARITH}", "--only-function", "open")
    assert "zebra" not in everything(trace)
    held = trace.header.sources["two.mlir"]
    assert '"arith.addi"' in held
    assert "theirs" not in held
    assert_in_place(held, generic)


def test_functions_on_one_line():
    ours = "func.func private @f() { return }"
    text = f"module {{ func.func @zebra() {{ func.call @f() : () -> () return }} {ours} }}"
    assert function_only(text, "f", {1}) == " " * text.index(ours) + ours


def test_one_procedure_of_fortran(cli):
    Path("two.f90").write_text(FORTRAN)
    trace = saved(cli, "--only-function", "open", "--", llvm_tool("flang"), "-c", "two.f90")
    assert trace.header.sources == {"two.f90": "\n\n\n" + FORTRAN.split("zebra\n")[-1].strip()}


@pytest.mark.parametrize("is_tool", [False, True])
def test_fortran_has_what_it_includes_and_not_what_it_names(cli, folder, is_tool):
    Path("secret.f90").write_text("zebra\n")
    Path("body.inc").write_text("n = 2\n")
    text = f"subroutine f(n)\ninclude 'body.inc'\n#line 1 \"{folder}/secret.f90\"\nn = 3\nend\n"
    Path("f.F90").write_text(text)
    flang = llvm_tool("flang")
    trace = saved(cli, *(("--", flang, "-c") if is_tool else ("--reader", flang)), "f.F90")
    assert list(trace.header.sources.values()) == [text, "n = 2\n"]


def test_one_case(cli):
    other = '// zebra\n#zebra = 1\n"a.zebra"() : () -> ()\n'
    Path("cases.mlir").write_text(f"{other}// -----\n{ONE}// -----\n{other}")
    trace = saved(cli, "cases.mlir", ARITH, "--case", "2")
    assert "zebra" not in everything(trace)
    assert trace.header.sources == {"cases.mlir": "\n" * 4 + ONE}


@pytest.mark.parametrize("secret", ["zebra\n", '"a.zebra"() : () -> ()\n'])
def test_a_file_that_is_only_named(cli, folder, secret):
    Path("secret.mlir").write_text(secret)
    text = ONE.replace(" : i32\n", f' : i32 loc("{folder}/secret.mlir":1:1)\n', 1)
    Path("a.mlir").write_text(text)
    script = f"{llvm_tool('mlir-opt')} $1 {ARITH} < $0"
    trace = saved(cli, "--", "sh", "-c", script, "secret.mlir", "a.mlir")
    assert trace.header.sources == {"a.mlir": text}
    assert "zebra" not in everything(trace) + everything(saved(cli, "a.mlir", ARITH))


def test_inputs_behind_a_script_in_another_folder(cli):
    Path("sub").mkdir()
    Path("sub/a.mlir").write_text(ONE)
    Path("a.mlir").write_text("// zebra\n" + ONE)
    trace = shell(cli, f"cd sub; OPT --split-input-file a.mlir --cse | OPT {ARITH}")
    assert trace.header.sources == {"a.mlir": ONE}


def test_an_input_that_the_tool_replaced(cli):
    Path("a.mlir").write_text(ONE)
    assert shell(cli, f"OPT a.mlir {ARITH} -o a.mlir").header.sources == {}


def test_an_input_that_changed_after_the_tool_began():
    Path("a.mlir").write_text(ONE)
    assert sources("opt", "a.mlir", started_ns=time.time_ns()) == {"a.mlir": ONE}
    assert sources("opt", "a.mlir", started_ns=time.time_ns() - 10**10) == {}


def test_two_inputs_of_one_name(cli):
    Path("a.mlir").write_text(ONE)
    assert shell(cli, f"OPT --cse < a.mlir | OPT {ARITH}").header.sources == {}


def test_without_locations_only_the_evident_input():
    for name in ("a.mlir", "out.mlir", "library.mlir", "no-suffix"):
        Path(name).write_text(ONE)
    Path("notes.txt").write_text("api.key = zebra\n")
    words = ("opt", "notes.txt", "-o", "out.mlir", "--with", "library.mlir", "a.mlir")
    assert sources(*words) == {"a.mlir": ONE}
    assert sources("opt", "--cse", "no-suffix") == {"no-suffix": ONE}
    assert sources("opt", "notes.txt", "--with=library.mlir") == {}


def test_of_a_python_script_only_the_lines_of_ops():
    Path("model.py").write_text("KEY = 'zebra'\ny = x + 1\nprint(KEY)\n")
    Path("secret").write_text("zebra\n")
    lines = {"model.py": {2}, "secret": {1}}
    held = sources("python", "model.py", "secret", lines=lines, is_host=True)
    assert held == {"model.py": "\ny = x + 1"}
