"""Replaying what the probe reports must arrive at the module that the tool really had."""

import re
import subprocess
from pathlib import Path

import pytest

from benchmarks.generate import generate
from rewritedbg.trace import events as ev
from tests.record.probe.runs import MLIR_OPTS, TO_LLVM, events_of, recorded, text_at
from tests.tools import SAMPLES, llvm_tool, required

PIPELINES = {
    "one by one": TO_LLVM,
    "all at once": ("--convert-scf-to-cf", "--convert-to-llvm"),
    "no conversions": ("--inline", "--canonicalize", "--cse", "--loop-invariant-code-motion"),
    "nested": ("-p", "builtin.module(func.func(cse,convert-scf-to-cf,convert-arith-to-llvm))"),
}


def reprinted(tool, text, *flags):
    done = subprocess.run([tool, *flags], input=text, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def assert_replays(tool, text, *flags):
    trace = recorded(tool, *flags, text=text)
    assert reprinted(tool, text_at(trace, 0)) == reprinted(tool, text)
    lowered = reprinted(tool, reprinted(tool, text, *flags))
    assert reprinted(tool, text_at(trace, len(trace))) == lowered
    assert not events_of(trace, ev.Unreported)
    return trace


@pytest.mark.parametrize("version", MLIR_OPTS)
@pytest.mark.parametrize("pipeline", PIPELINES)
def test_generated_programs(version, pipeline):
    assert_replays(required(MLIR_OPTS[version]), generate(300, seed=3), *PIPELINES[pipeline])


def test_with_rollback_off():
    flags = [f"--convert-{each}=allow-pattern-rollback=0" for each in ("scf-to-cf", "to-llvm")]
    trace = assert_replays(llvm_tool("mlir-opt"), generate(300, seed=4), *flags)
    assert [each.event.rollback for each in trace.conversions] == [False, False]


@pytest.mark.parametrize(
    "file",
    [each for each in sorted(SAMPLES.glob("spirv/*.mlir")) if each.stem != "unsized_buffer"],
    ids=lambda file: file.stem,
)
def test_spirv_samples_that_lower(file):
    assert_replays(llvm_tool("mlir-opt"), file.read_text(), "--convert-spirv-to-llvm")


@pytest.mark.parametrize("file", sorted(SAMPLES.glob("fortran/*.fir")), ids=lambda file: file.stem)
def test_fir_samples(file):
    text = file.read_text()
    flag = "--fir-to-llvm-ir" + "=type-descriptors-renamed-for-assembly=true" * ("XdtX" in text)
    assert_replays(llvm_tool("fir-opt"), text, flag)


@pytest.mark.parametrize("version", MLIR_OPTS)
def test_the_drivers_own_pattern_for_function_signatures(version):
    text = "func.func @f(%a: i64, %b: f32) -> i64 { return %a : i64 }"
    trace = assert_replays(required(MLIR_OPTS[version]), text, "--arith-emulate-wide-int")
    [signature] = events_of(trace, ev.Signature)
    assert [len(each) for each in signature.arguments] == [1, 1]


@pytest.mark.parametrize("version", MLIR_OPTS)
def test_a_folder_that_makes_ops_itself(version):
    text = """func.func @f(%m: memref<4x8xf32>) -> (index, index) {
      %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m
          : memref<4x8xf32> -> memref<f32>, index, index, index, index, index
      return %sizes#0, %strides#0 : index, index
    }"""
    assert_replays(required(MLIR_OPTS[version]), text, "--convert-math-to-llvm")


@pytest.mark.parametrize(
    "option",
    [
        "test-legalize-mode=partial",
        "test-legalize-mode=analysis",
        "test-legalize-folding-mode=after-patterns",
        "allow-pattern-rollback=0",
        "build-materializations=0",
    ],
)
def test_the_drivers_corners(option):
    tool, lenient = llvm_tool("mlir-opt"), "--allow-unregistered-dialect"
    flags = (lenient, f"--test-legalize-patterns={option}")
    replayed = 0
    for text in Path(__file__).with_name("driver_corners.mlir").read_text().split("// -----"):
        trace = recorded(tool, *flags, text=text)
        assert not events_of(trace, ev.Unreported)
        if trace.end.status == "succeeded":  # Some need the rollback, and crash without it.
            theirs = re.sub(r"(?m)^notify.*", "", reprinted(tool, text, *flags))
            ours = text_at(trace, len(trace))
            assert reprinted(tool, ours, lenient) == reprinted(tool, theirs, lenient)
            replayed += 1
    assert replayed >= 8


def test_attributes_that_are_more_than_their_text():
    text = """module attributes {x.a = distinct[0]<1>, x.b = distinct[1]<1>, "x.\\22\\FF"} {
      func.func @f() -> tensor<2xi8> {
        %c = arith.constant dense_resource<blob> : tensor<2xi8>
        return %c : tensor<2xi8>
      }
    }
    {-# dialect_resources: { builtin: { blob: "0x010000000708" } } #-}"""
    tool = llvm_tool("mlir-opt")
    trace = recorded(tool, "--cse", text=text)
    result = reprinted(tool, text_at(trace, len(trace)))
    assert all(each in result for each in ("distinct[0]", "distinct[1]", "0x010000000708"))


def test_an_attribute_longer_than_the_probes_buffer():
    text = f'module attributes {{x.long = "{"ab" * 400_000}"}} {{}}'
    assert_replays(llvm_tool("mlir-opt"), text, "--cse")


def test_a_failed_conversion_leaves_the_input():
    tool = llvm_tool("mlir-opt")
    text = (SAMPLES / "failing/tensor_branch.mlir").read_text()
    trace = recorded(tool, "--convert-cf-to-llvm", text=text)
    assert trace.conversions[-1].succeeded is False
    assert reprinted(tool, text_at(trace, len(trace))) == reprinted(tool, text)


def test_events_grow_linearly_in_one_function():
    def size(ops):
        trace = recorded(llvm_tool("mlir-opt"), *TO_LLVM, text=generate(ops, functions=1))
        # A move makes a slot for each node that it moves.
        return len(trace.events) + len(trace._index.slots.nodes)

    assert size(2000) < 5 * size(500)


def test_two_runs_give_the_same_trace_but_for_times():
    first, second = (recorded(llvm_tool("mlir-opt"), *TO_LLVM, text=generate(3000)) for _ in "12")
    first, second = list(first.events), list(second.events)
    for measure in (each for each in (*first, *second) if isinstance(each, ev.Measure)):
        measure.microseconds = 0
    assert first == second
