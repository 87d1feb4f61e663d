import os
import shutil
import subprocess

import pytest

from rewritedbg.errors import UserError
from rewritedbg.ir.text import parse_module
from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.fortran import compile_to_fir
from rewritedbg.record.source import Source
from tests.tools import SAMPLES, llvm_tool, normalized

MODULE = """module m
  type t
    integer, allocatable :: a(:)
  end type
contains
  subroutine s(x)
    type(t), intent(out) :: x(:)
    include 'body.inc'
  end subroutine
end module
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "src").mkdir()
    (tmp_path / "src" / "my module.f90").write_text(MODULE)
    (tmp_path / "src" / "body.inc").write_text("x(1)%a = [1]\n")
    return tmp_path


def test_ops_point_into_the_texts_that_the_trace_holds(folder):
    source = Source("src/my module.f90", reader=llvm_tool("flang"))
    trace = recording_of(source).trace()
    assert list(trace.header.sources.values()) == [MODULE, "x(1)%a = [1]\n"]
    assert trace.end.status == "succeeded"
    module = parse_module(compile_to_fir(source.file, source.reader).fir)
    assert str(module.op.location) == "src/my module.f90:1:1"
    places = {(op.location.file, op.location.line) for op in module.op.walk()}
    assert {(name, line) for name, line in zip(trace.header.sources, (6, 1), strict=True)} <= places


def test_nothing_is_left_behind(folder):
    before = sorted(folder.rglob("*"))
    compile_to_fir("src/my module.f90", llvm_tool("flang"))
    assert sorted(folder.rglob("*")) == before


def test_the_fir_is_what_flang_gives_the_pass(folder):
    flang, path = llvm_tool("flang"), str(SAMPLES / "fortran" / "mean.f90")
    dump_all = ["-mmlir", "--mlir-print-ir-before-all", "-mmlir", "--mlir-disable-threading"]
    dumps = subprocess.run([flang, "-c", *dump_all, path], capture_output=True, text=True).stderr
    dump = dumps.split("(fir-to-llvm-ir) //----- //")[1].split("// -----//")[0]
    assert normalized(compile_to_fir(path, flang).fir, "fir-opt") == normalized(dump, "fir-opt")


def test_modules_beside_the_source_are_found(folder):
    flang = llvm_tool("flang")
    subprocess.run([flang, "-fsyntax-only", "my module.f90"], cwd=folder / "src", check=True)
    (folder / "src" / "-user.f90").write_text("use m\ntype(t) :: x(2)\ncall s(x)\nend\n")
    assert "@_QMmPs" in compile_to_fir("src/-user.f90", flang).fir


def test_a_file_with_no_fir_op_in_it_is_still_lowered(folder, cli):
    (folder / "empty.f").write_text("      SUBROUTINE S\n      END\n")
    ran = cli("show", "--step", "end", "--generic", "empty.f", "--reader", llvm_tool("flang"))
    assert ran.status == 0 and '"llvm.func"' in ran.out and "fir-to-llvm-ir" in ran.err


def test_flangs_errors_are_passed_on_with_the_users_file_name(folder, cli):
    (folder / "bad.f90").write_text("implicit none\nx = 1\nend\n")
    ran = cli("opt", "bad.f90", "--reader", llvm_tool("flang"))
    assert ran.status == 2 and "\nbad.f90:2:1: error: No explicit type declared for 'x'" in ran.err


def test_a_flang_with_a_version_suffix_is_found(folder, monkeypatch):
    (folder / "flang-22").symlink_to(llvm_tool("flang"))
    monkeypatch.setenv("PATH", str(folder))
    assert "fir.global" in compile_to_fir("src/my module.f90").fir


def test_without_flang_the_message_says_what_to_do(folder, monkeypatch):
    monkeypatch.setenv("PATH", os.devnull)
    with pytest.raises(UserError, match="no flang on PATH; name one with --reader"):
        compile_to_fir("src/my module.f90")


def test_another_program_is_not_taken_for_flang(folder):
    with pytest.raises(UserError, match="made no FIR"):
        compile_to_fir("src/my module.f90", shutil.which("true"))


@pytest.mark.parametrize("suffix", ["f", "F", "for", "ftn", "f77", "F90", "f08", "f18"])
def test_the_suffix_gives_the_form(folder, suffix):
    is_free = suffix[1:] in ("90", "08", "18")
    text = "call s\nend\n" if is_free else "C x\n      CALLS\n      END\n"
    (folder / f"p.{suffix}").write_text(text)
    assert "fir.call @s_()" in compile_to_fir(f"p.{suffix}", llvm_tool("flang")).fir
