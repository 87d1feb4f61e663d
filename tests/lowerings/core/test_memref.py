import re

import pytest

from rewritedbg.conversion import ConversionFailed
from rewritedbg.ir.text import parse_module
from tests.lowerings.core.cases import attempts, cases_in
from tests.running import assert_lowers_like_llvm, lower

PASS = "--finalize-memref-to-llvm"
CASES = cases_in("memref.mlir")
PIPELINES = {
    "narrow-index": [f"{PASS}=index-bitwidth=32"],
    "all-at-once": ["--convert-to-llvm"],
    "no-rollback": ["--convert-to-llvm=allow-pattern-rollback=false"],
    "whole": [
        "--convert-scf-to-cf",
        "--convert-arith-to-llvm",
        PASS,
        "--convert-func-to-llvm",
        "--convert-cf-to-llvm",
        "--reconcile-unrealized-casts",
    ],
}


def in_modules(texts):
    """One input for the real tool, with each case in a module of its own."""
    return "".join(f"module {{\n{lower(text)}}}\n" for text in texts)


def names_in(text):
    return [op.name for op in parse_module(text).op.walk()]


@pytest.mark.parametrize("name", CASES)
def test_lowers_like_llvm(name):
    assert_lowers_like_llvm(CASES[name], PASS)


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_lowers_like_llvm_with_other_passes_and_options(pipeline):
    # Without rollback, LLVM aborts on one of the reshapes, whose products it cannot legalize.
    fatal = {"reshapes"} if pipeline == "no-rollback" else set()
    text = in_modules(case for name, case in CASES.items() if name not in fatal)
    assert_lowers_like_llvm(text, *PIPELINES[pipeline])


@pytest.mark.parametrize("name", ["allocations", "casts", "narrow_layout", "narrow_pointers"])
@pytest.mark.parametrize(
    "options",
    ["use-aligned-alloc", "use-generic-functions", "use-aligned-alloc use-generic-functions"],
)
def test_allocates_like_llvm(name, options):
    assert_lowers_like_llvm(CASES[name], f"{PASS}={options}")


def test_only_the_ops_that_have_no_lowering_stay():
    left = {
        name: sorted({op for op in names_in(lower(case, PASS)) if op.startswith("memref.")})
        for name, case in CASES.items()
    }
    assert {name: " ".join(ops).replace("memref.", "") for name, ops in left.items() if ops} == {
        "layouts_that_cannot_be_allocated": "alloc alloca realloc",
        "globals": "get_global global",
        "atomics": "atomic_rmw",
        "body_that_is_not_legal": "atomic_yield generic_atomic_rmw",
        "sizes_of_new_buffers": "subview",
        "casts": "dma_start dma_wait",
        "reinterpretations": "subview",
        "views_that_need_expanding": "collapse_shape expand_shape subview",
        "unit_stride_is_the_identity": "alloc",
    }


def test_a_load_scales_its_indices_by_the_strides():
    text = """func.func @f(%m: memref<?x5xf32, strided<[5, 1], offset: 2>>, %i: index) {
      %v = memref.load %m[%i, %i] : memref<?x5xf32, strided<[5, 1], offset: 2>>
      return
    }"""
    lines = [line.strip().partition(" : ")[0] for line in lower(text, PASS).splitlines()]
    assert lines[4:-3] == [
        "%2 = llvm.extractvalue %1[1]",
        "%3 = llvm.mlir.constant(2",
        "%4 = llvm.getelementptr %2[%3]",
        "%5 = llvm.mlir.constant(5",
        "%6 = llvm.mul %0, %5 overflow<nsw, nuw>",
        "%7 = llvm.add %6, %0 overflow<nsw, nuw>",
        "%8 = llvm.getelementptr inbounds|nuw %4[%7]",
        "%9 = llvm.load %8",
    ]


@pytest.mark.parametrize(
    ("options", "called"),
    [
        ("index-bitwidth=0", {"malloc", "free"}),
        ("use-aligned-alloc", {"aligned_alloc", "free"}),
        ("use-generic-functions", {"_mlir_memref_to_llvm_alloc", "_mlir_memref_to_llvm_free"}),
    ],
)
def test_options_choose_the_allocator(options, called):
    lowered = lower(CASES["allocations"], f"{PASS}={options}")
    assert set(re.findall(r"llvm\.call @(\w+)", lowered)) == called


TAKEN_NAMES = """
func.func private @malloc(i64) -> !llvm.ptr
func.func private @free(!llvm.ptr)
func.func private @malloc_2()
func.func @f() {
  %m = memref.alloc() : memref<2xf32>
  memref.dealloc %m : memref<2xf32>
  %n = memref.alloc() : memref<2xf32>
  return
}"""


def test_runtime_functions_avoid_names_that_are_taken():
    called = re.findall(r"llvm\.call @(\w+)", lower(TAKEN_NAMES, PASS))
    assert called == ["malloc_0", "free_1", "malloc_3"]
    assert_lowers_like_llvm(TAKEN_NAMES, PASS)


@pytest.mark.parametrize(
    ("name", "op", "advice"),
    [
        ("views_that_need_expanding", "memref.subview", "--expand-strided-metadata"),
        ("views_that_need_expanding", "memref.expand_shape", "--expand-strided-metadata"),
        ("views_that_need_expanding", "memref.collapse_shape", "--expand-strided-metadata"),
        ("layouts_that_cannot_be_allocated", "memref.alloca", "identity layout"),
        ("layouts_that_cannot_be_allocated", "memref.alloc", '"fast" is not an integer'),
        ("atomics", "memref.atomic_rmw", "LLVM has no atomic 'muli'"),
    ],
)
def test_a_decline_says_what_is_in_the_way(name, op, advice):
    declined = [each for each in attempts(CASES[name], op, PASS) if each.outcome == "declined"]
    assert advice in declined[-1].reason


def test_a_body_that_is_not_yet_lowered_rolls_the_loop_back():
    text, op = CASES["body_that_is_not_legal"], "memref.generic_atomic_rmw"
    (attempt,) = attempts(text, op, PASS)
    assert attempt.outcome == "rolled-back"
    assert "arith.muli" in attempt.reason
    assert lower(text, PASS) == lower(text)
    assert "llvm.cmpxchg" in names_in(lower(text, "--convert-arith-to-llvm", PASS))


def test_a_scope_in_a_loop_needs_the_loop_lowered_first():
    text = """func.func @f(%n: index) {
      scf.for %i = %n to %n step %n { memref.alloca_scope {} }
      return
    }"""
    with pytest.raises(ConversionFailed, match="one block at most"):
        lower(text, PASS)
    assert "llvm.intr.stackrestore" in names_in(lower(text, "--convert-scf-to-cf", PASS))
