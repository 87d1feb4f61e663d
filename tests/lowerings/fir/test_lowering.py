import re
from pathlib import Path

import pytest

from rewritedbg.conversion import ConversionFailed
from rewritedbg.ir.text import cases, parse_attribute, parse_type
from rewritedbg.lowerings.fir.layout import SPECIFICATIONS, X86_64, DataLayout
from rewritedbg.lowerings.passes import Unsupported
from rewritedbg.trace import steps
from tests.running import assert_lowers_like_llvm, lower, trace_of
from tests.tools import SAMPLES, normalized, run_tool

LOWER = "--fir-to-llvm-ir"
TEXT = Path(__file__).with_name("cases.fir").read_text()
CASES = [TEXT[start:end] for start, end in cases(TEXT)]
SAMPLE_FILES = sorted((SAMPLES / "fortran").glob("*.fir"))


def function(arguments, *lines):
    return "\n".join([f"func.func @f({arguments}) {{", *lines, "return }"])


def ops_of(text, *flags):
    return re.findall(r'"llvm\.([\w.]+)"\(', lower(text, *flags or [LOWER], generic=True))


def reasons(text):
    return [step.reason for step in steps(trace_of(text, LOWER)) if step.outcome == "declined"]


@pytest.mark.parametrize(
    "options",
    [
        "target=x86_64-unknown-linux-gnu apply-tbaa=true",
        f"datalayout={X86_64} target-cpu=znver3 tune-cpu=generic target-features=+sse,-avx",
    ],
    ids=["tbaa", "layout"],
)
@pytest.mark.parametrize("case", CASES, ids=lambda case: re.findall(r"func @(\w+)", case)[0])
def test_rare_cases_lower_like_fir_opt(case, options):
    assert_lowers_like_llvm(case, f"{LOWER}={options}", tool="fir-opt")


@pytest.mark.parametrize("sample", SAMPLE_FILES, ids=lambda path: path.name)
def test_samples_lower_like_fir_opt(sample):
    assert_lowers_like_llvm(sample.read_text(), LOWER, tool="fir-opt")


@pytest.mark.parametrize("text", [*CASES, *map(Path.read_text, SAMPLE_FILES)], ids=lambda _: "")
def test_only_llvm_ops_are_left(text):
    names = set(re.findall(r'"(\w+)\.[\w.]+"\(', lower(text, LOWER, generic=True)))
    assert names == {"builtin", "llvm"}


@pytest.mark.parametrize("flags", ["none", "contract", "fast", "nnan,ninf", "nnan"])
def test_complex_functions_expand_as_in_mlir_opt(flags):
    """fir-opt 22 crashes on the complex dialect, so mlir-opt does that stage for it."""
    unary = "abs sqrt exp log sin cos tan tanh neg conj"
    lines = [f"complex.{name} %z fastmath<{flags}> : complex<f32>" for name in unary.split()]
    lines += [
        f"complex.{name} %z, %w fastmath<{flags}> : complex<f32>"
        for name in ("add", "sub", "mul", "div")
    ]
    lines += [f"complex.{name} %z, %w : complex<f32>" for name in ("eq", "neq")]
    text = function("%z: complex<f32>, %w: complex<f32>", *lines)
    expanded = run_tool("mlir-opt", text, "--convert-complex-to-standard")
    assert normalized(lower(text, LOWER), "fir-opt") == normalized(
        run_tool("fir-opt", expanded, LOWER), "fir-opt"
    )


@pytest.mark.parametrize(
    ("box", "descriptor"),
    [
        ("box<f32>", ""),
        ("box<!fir.heap<!fir.array<?x?xf32>>>", ", array<2 x array<3 x i64>>"),
        ("box<!fir.array<*:f32>>", ", array<15 x array<3 x i64>>"),
        ("box<!fir.type<t{a:i8}>>", ", ptr, array<1 x i64>"),
        ("class<!fir.array<?xnone>>", ", array<1 x array<3 x i64>>, ptr, array<1 x i64>"),
    ],
)
def test_a_box_in_memory_is_a_descriptor(box, descriptor):
    lowered = lower(function("", f"%0 = fir.alloca !fir.{box}"), LOWER)
    assert f"!llvm.struct<(ptr, i64, i32, i8, i8, i8, i8{descriptor})>" in lowered


@pytest.mark.parametrize(
    ("type", "by_default", "on_x86_64"),
    [
        ("!llvm.struct<(i8, i64)>", 12, 16),
        ("!llvm.struct<packed (i8, i64)>", 9, 9),
        ("!llvm.array<3 x f80>", 48, 48),
        ("!llvm.struct<(i8, i128)>", 20, 32),
        ("vector<3xf32>", 16, 16),
    ],
)
def test_sizes_follow_the_data_layout(type, by_default, on_x86_64):
    layouts = (DataLayout(parse_attribute(SPECIFICATIONS[each])) for each in ("", X86_64))
    assert [each.measure(parse_type(type)).stride for each in layouts] == [by_default, on_x86_64]


def test_only_allocas_of_constant_size_move_to_the_entry_block():
    text = function(
        "%n: index", "cf.br ^b", "^b:", "fir.alloca !fir.array<?xi8>, %n", "fir.alloca f64"
    )
    entry, later = lower(text, LOWER).split("llvm.br")
    assert "x f64" in entry and "x i8" not in entry and "x i8" in later


@pytest.mark.parametrize("name", ["arith.ceildivsi", "arith.ceildivui", "arith.floordivsi"])
def test_rounding_divisions_fail_as_in_fir_opt(name):
    text, message = function("%a: i32", f"{name} %a, %a : i32"), f"legalize operation '{name}'"
    with pytest.raises(ConversionFailed, match=message):
        lower(text, LOWER)
    with pytest.raises(AssertionError, match=message):
        run_tool("fir-opt", text, LOWER)


def test_one_function_serves_all_powers_of_a_type():
    text = function("%a: i16", *["math.ipowi %a, %a : i16"] * 3)
    found = ops_of(text)
    assert [found.count(each) for each in ("func", "call", "comdat_selector")] == [2, 3, 1]


def test_a_stage_with_nothing_to_do_takes_one_step():
    trace = trace_of(function("%p: !fir.ref<i32>", *["fir.load %p : !fir.ref<i32>"] * 20), LOWER)
    verdicts = [step for step in steps(trace) if step.kind == "verdict" and step.depth == 1]
    assert len(verdicts) == 3 + 23  # The module, the function, the loads and the return.


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (
            function(
                "%a: !fir.ref<!fir.array<?xf32>>, %n: index",
                "%s = fir.shape %n : (index) -> !fir.shape<1>",
                "fir.array_coor %a(%s) %n : (!fir.ref<!fir.array<?xf32>>, !fir.shape<1>, index) "
                "-> !fir.ref<f32>",
            ),
            "must be dead, but 'fir.array_coor' still uses it; the pass cg-rewrite",
        ),
        (
            "fir.global @_QMmEXdtXtX8 : i8\n"
            + function("", "fir.type_desc !fir.type<_QMmTtK8{a:i8}>"),
            "no global @_QMmE.dt.t.8 .* type-descriptors-renamed-for-assembly=true",
        ),
        (function("%x: f16", "fir.convert %x : (f16) -> bf16"), "cannot convert 'f16' to 'bf16'"),
        (function("%x: f80", "math.erf %x : f80"), "f32 and f64 only"),
        (
            function("%f: () -> ()", "fir.emboxproc %f : (() -> ()) -> !fir.boxproc<() -> ()>"),
            "boxed-procedure",
        ),
    ],
    ids=["shape", "renamed", "floats", "libm", "boxproc"],
)
def test_what_cannot_be_lowered_fails_with_a_reason(text, reason):
    with pytest.raises(ConversionFailed, match="failed to legalize"):
        lower(text, LOWER)
    assert any(re.search(reason, each) for each in reasons(text))


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", "=target=aarch64-unknown-linux-gnu", "x86-64 Linux only"),
        ("", "=target=x86_64-pc-windows-msvc", "x86-64 Linux only"),
        ("", "=target=x86_64-unknown-linux-gnux32", "x86-64 Linux only"),
        ('module attributes {llvm.target_triple = "i386-linux-gnu"} {}', "", "x86-64 Linux only"),
        ("", "=datalayout=E-p:32:32", "data layout 'E-p:32:32' is not modelled"),
        ('module attributes {fir.kindmap = "i4:64"} {}', "", "default kinds"),
        (function("", '"omp.barrier"() : () -> ()'), "", "'omp.barrier'"),
        (function("%z: complex<f32>", "complex.sign %z : complex<f32>"), "", "'complex.sign'"),
        (
            function(
                "%a: !fir.array<99999999999xi8>, %x: i8",
                "fir.insert_on_range %a, %x from (1) to (99999999998) "
                ": (!fir.array<99999999999xi8>, i8) -> !fir.array<99999999999xi8>",
            ),
            "",
            "1048576 elements at most",
        ),
    ],
)
def test_what_is_not_modelled_is_refused(text, options, message):
    with pytest.raises(Unsupported, match=message):
        lower(text, LOWER + options)
