import subprocess

import pytest

from rewritedbg.errors import SourceError
from rewritedbg.ir.text import parse_module, print_module
from tests.tools import llvm_tool, normalized

GRID, ROW = "memref<4x?xf32>", "memref<8xi32>"
ARGUMENTS = f"%arg0: {GRID}, %arg1: {ROW}, %arg2: index, %arg3: i32, %arg4: memref<?xi8>"
GLOBALS = """\
  memref.global "private" constant @a : memref<2xi32> = dense<[1, 2]> {alignment = 8 : i64}
  memref.global @b : memref<2xi32, 3> = uninitialized
  memref.global "public" @c : memref<i32>
"""

CANONICAL = [
    "%alloc = memref.alloc(%arg2)[%arg2] {alignment = 8 : i64} : memref<?xf32, strided<[?]>>",
    "%alloca = memref.alloca() : memref<f32>",
    f"%0 = memref.realloc %arg1(%arg2) : {ROW} to memref<?xi32>",
    f"memref.dealloc %arg1 : {ROW}",
    "%0 = memref.alloca_scope -> (i32) {\n  memref.alloca_scope.return %arg3 : i32\n}",
    "memref.alloca_scope {\n} {note}",
    "%0 = memref.get_global @b : memref<2xi32, 3>",
    f"%0 = memref.load %arg0[%arg2, %arg2] {{nontemporal = true}} : {GRID}",
    f"memref.store %arg3, %arg1[%arg2] : {ROW}",
    f"memref.prefetch %arg1[%arg2], write, locality<3>, instr : {ROW}",
    f"%0 = memref.atomic_rmw maxu %arg3, %arg1[%arg2] : (i32, {ROW}) -> i32",
    f"%0 = memref.generic_atomic_rmw %arg1[%arg2] : {ROW} {{\n"
    "^bb0(%arg5: i32):\n  memref.atomic_yield %arg5 : i32\n}",
    f"memref.copy %arg1, %arg1 : {ROW} to {ROW}",
    "memref.dma_start %arg0[%arg2, %arg2], %arg0[%arg2, %arg2], %arg2, %arg1[%arg2], %arg2, %arg2"
    f" : {GRID}, {GRID}, {ROW}",
    f"memref.dma_wait %arg1[%arg2], %arg2 : {ROW}",
    f"%dim = memref.dim %arg0, %arg2 : {GRID}",
    f"%0 = memref.rank %arg0 : {GRID}",
    f"%intptr = memref.extract_aligned_pointer_as_index %arg0 : {GRID} -> index",
    "%base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0"
    f" : {GRID} -> memref<f32>, index, index, index, index, index",
    f"%assume_align = memref.assume_alignment %arg1, 16 : {ROW}",
    f"%0:2 = memref.distinct_objects %arg0, %arg1 : {GRID}, {ROW}",
    f"%cast = memref.cast %arg1 : {ROW} to memref<*xi32>",
    f"%memspacecast = memref.memory_space_cast %arg1 : {ROW} to memref<8xi32, 1>",
    "%reinterpret_cast = memref.reinterpret_cast %arg1 to offset: [2], sizes: [%arg2],"
    f" strides: [3] : {ROW} to memref<?xi32, strided<[3], offset: 2>>",
    "%subview = memref.subview %arg0[0, %arg2] [1, %arg2] [1, 2]"
    f" : {GRID} to memref<?xf32, strided<[2], offset: ?>>",
    "%transpose = memref.transpose %arg0 (d0, d1) -> (d1, d0)"
    f" : {GRID} to memref<?x4xf32, strided<[1, ?]>>",
    "%view = memref.view %arg4[%arg2][%arg2] : memref<?xi8> to memref<2x?xf64>",
    f"%reshape = memref.reshape %arg0(%arg1) : ({GRID}, {ROW}) -> memref<*xf32>",
    "%expand_shape = memref.expand_shape %arg0 [[0], [1, 2]] output_shape [4, %arg2, 2]"
    f" : {GRID} into memref<4x?x2xf32>",
    f"%collapse_shape = memref.collapse_shape %arg0 [[0, 1]] : {GRID} into memref<?xf32>",
]

SPREAD = "memref<2x2xi32, strided<[4, 1]>>"
SPREAD_OUT = (
    "%s = memref.reinterpret_cast %arg1 to offset: [0], sizes: [2, 2], strides: [4, 1]"
    f" : {ROW} to {SPREAD}\n"
)

MISTAKES = [
    ("%m = memref.alloc() : memref<?xf32>", "has 0 sizes, but 'memref<?xf32>' has 1 dynamic"),
    ("%m = memref.alloca() : memref<2xf32, strided<[?]>>", "its layout needs 1"),
    ("%m = memref.alloc() {alignment = 12} : memref<f32>", "12, which is no power of 2"),
    (f"%v = memref.load %arg0[%arg2] : {GRID}", "has dimensions (2), but has 1"),
    (f"memref.store %arg3, %arg1[] : {ROW}", "has dimensions (1), but has 0"),
    (f"memref.prefetch %arg1[%arg2], read, locality<4>, data : {ROW}", "locality from 0 to 3"),
    (f"memref.atomic_rmw addf %arg3, %arg1[%arg2] : (i32, {ROW}) -> i32", "cannot work on 'i32'"),
    (f"memref.copy %arg0, %arg1 : {GRID} to {ROW}", "needs the same element type"),
    (f"memref.dma_wait %arg1[], %arg2 : {ROW}", "has dimensions (1), but has 0"),
    (
        f"memref.dma_start %arg1[%arg2], %arg1[%arg2], %arg2, %arg1[%arg2], %arg2"
        f" : {ROW}, {ROW}, {ROW}",
        "needs both a stride and a count",
    ),
    ("%g = memref.get_global @a : memref<3xi32>", "but @a has 'memref<2xi32>'"),
    ("%g = memref.get_global @f : memref<3xi32>", "not 'memref.global'"),
    (f"%c = memref.cast %arg1 : {ROW} to memref<4xi32>", "needs the same shape"),
    (f"%c = memref.cast %arg1 : {ROW} to memref<8xi32, 1>", "needs the same memory space"),
    (f"%c = memref.cast %arg1 : {ROW} to memref<8xi32, strided<[2]>>", "strides or offsets differ"),
    (f"%c = memref.memory_space_cast %arg1 : {ROW} to memref<?xi32, 1>", "needs the same shape"),
    (
        f"%s = memref.subview %arg1[2] [2] [2] : {ROW} to memref<2xi32>",
        "needs the result type 'memref<2xi32, strided<[2], offset: 2>>'",
    ),
    (f"%s = memref.subview %arg1[0] [9] [1] : {ROW} to memref<9xi32>", "past the end"),
    (f"%s = memref.subview %arg0[0] [1] [1] : {GRID} to memref<1xf32>", "needs 2 values"),
    (
        "%r = memref.reinterpret_cast %arg1 to offset: [1], sizes: [2], strides: [1]"
        f" : {ROW} to memref<2xi32>",
        "has offsets that differ",
    ),
    (f"%t = memref.transpose %arg0 (i, j) -> (i, i) : {GRID} to {GRID}", "needs a permutation"),
    (
        f"%t = memref.transpose %arg0 (i, j) -> (j, i) : {GRID} to memref<?x4xf32>",
        "needs the result type 'memref<?x4xf32, strided<[1, ?]>>'",
    ),
    ("%v = memref.view %arg4[%arg2][] : memref<?xi8> to memref<?xf32>", "has 0 sizes"),
    (f"%v = memref.view %arg1[%arg2][] : {ROW} to memref<f32>", "one dimension of i8"),
    (f"%r = memref.reshape %arg1(%arg1) : ({ROW}, {ROW}) -> {ROW}", "needs a shape of 1"),
    (
        f"%e = memref.expand_shape %arg1 [[0, 1]] output_shape [3, 3] : {ROW} into memref<3x3xi32>",
        "whose product is 9, not 8",
    ),
    (
        f"%c = memref.collapse_shape %arg1 [[0]] : {ROW} into memref<8xi32, strided<[1]>>",
        f"needs the result type '{ROW}'",
    ),
    (f"%c = memref.collapse_shape %arg0 [[1, 0]] : {GRID} into memref<?xf32>", "in order"),
    (
        f"{SPREAD_OUT}%c = memref.collapse_shape %s [[0, 1]] : {SPREAD} into memref<4xi32>",
        "not contiguous",
    ),
    (
        f"%b, %o = memref.extract_strided_metadata %arg1 : {ROW} -> memref<i32>, index",
        "needs (memref<i32>, index, index, index) for its results",
    ),
]


def in_function(body):
    lines = "".join(f"    {line}\n" for line in [*body.splitlines(), "return"])
    return f"module {{\n{GLOBALS}  func.func @f({ARGUMENTS}) {{\n{lines}  }}\n}}\n"


@pytest.mark.parametrize("body", CANONICAL)
def test_custom_syntax_survives_the_generic_form(body):
    generic = print_module(parse_module(in_function(body)), generic=True)
    assert print_module(parse_module(generic)) == in_function(body)


def test_syntax_means_what_it_does_to_llvm():
    text = "".join(map(in_function, CANONICAL))
    assert normalized(print_module(parse_module(text), generic=True)) == normalized(text)


@pytest.mark.parametrize(("body", "message"), MISTAKES)
def test_mistakes_are_named(body, message):
    with pytest.raises(SourceError) as caught:
        parse_module(in_function(body))
    assert message in str(caught.value)


def test_llvm_rejects_the_same_mistakes():
    text = "// -----\n".join(in_function(body) for body, _ in MISTAKES)
    command = [llvm_tool("mlir-opt"), "--split-input-file"]
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    assert done.stdout.split() == ["//", "-----"] * (len(MISTAKES) - 1)


def test_a_wrong_initial_value_is_reported_where_it_stands():
    with pytest.raises(SourceError) as caught:
        parse_module("\nmemref.global @g : memref<3xi32> = dense<[1, 2]>")
    assert "has 2 elements" in str(caught.value)
    assert (caught.value.line, caught.value.column) == (2, 36)
