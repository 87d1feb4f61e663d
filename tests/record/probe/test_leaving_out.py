"""What the probe keeps out of a trace: other functions, and weights."""

from rewritedbg.trace import events as ev
from tests.record.probe.runs import events_of, recorded, saved, text_at
from tests.record.sharing.looking import everything, texts
from tests.record.sharing.test_weights import ARITH, FORMS, SECRET, TYPE
from tests.tools import llvm_tool

MODULE = """
memref.global "private" @secret_global : memref<2xi32> = dense<[987654, 987655]>
func.func @public(%a: i32) -> i32 {
  %b = arith.addi %a, %a : i32
  return %b : i32
}
func.func @secret_function(%m: tensor<4xf32>) -> tensor<2xi8> {
  %c = arith.constant dense_resource<secret_blob> : tensor<2xi8>
  cf.br ^secret(%m : tensor<4xf32>)
^secret(%x: tensor<4xf32>):
  return %c : tensor<2xi8>
}
{-# dialect_resources: { builtin: { secret_blob: "0x01000000ABCD" } } #-}
"""


def test_other_functions_globals_and_resources():
    passes = "--canonicalize", ARITH, "--finalize-memref-to-llvm"
    trace = recorded(llvm_tool("mlir-opt"), *passes, text=MODULE, only_function="public")
    assert "llvm.add" in text_at(trace, len(trace))
    assert not [each for each in ("secret", "987654", "ABCD") if each in everything(trace)]


def test_another_functions_error():
    command = llvm_tool("mlir-opt"), "--convert-cf-to-llvm"
    trace = recorded(*command, text=MODULE, only_function="public")
    assert trace.end.status == "failed"
    assert "cf.br" not in repr(events_of(trace, ev.Diagnostic))


def test_a_function_that_the_compiler_renames(tmp_path):
    (tmp_path / "two.f90").write_text(
        "subroutine open(n)\n n = n + 1\nend\nsubroutine secret(n)\n call open(n)\nend\n"
    )
    options = ["--only-function", "_QPopen"]
    _, trace = saved(llvm_tool("flang"), "-c", "two.f90", options=options, cwd=tmp_path)
    assert "llvm.add" in text_at(trace, len(trace))
    assert "secret" not in everything(trace)


@FORMS
def test_weights_get_the_word_that_the_engine_gives_them(text, name):
    trace = recorded(llvm_tool("mlir-opt"), ARITH, text=text)
    assert f"dense_resource<{name}> : {TYPE}" in texts(trace)
    assert SECRET not in everything(trace)
    kept = recorded(llvm_tool("mlir-opt"), ARITH, text=text, keep_constants=True)
    assert SECRET in text_at(kept, len(kept))
