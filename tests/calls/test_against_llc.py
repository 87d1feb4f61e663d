import pytest

from rewritedbg.calls.options import EXTENSIONS
from tests.calls.cases import INPUTS, cases, flags_of
from tests.calls.oracle import assert_lowers_like_llc, llc, lowered
from tests.calls.random_modules import random_module
from tests.tools import SAMPLES, run_tool


@pytest.mark.parametrize("text", cases("accepted.ll"))
def test_interfaces_and_calls_are_llcs(text):
    assert_lowers_like_llc(text, *flags_of(text))


@pytest.mark.parametrize("text", cases("refused.ll"))
def test_a_refusal_points_at_its_line(text):
    (refused,) = lowered(text).journal.refused
    assert text.splitlines()[refused.subject.place.line - 1].endswith("; here")


@pytest.mark.parametrize("text", cases("refused.ll"))
def test_llc_refuses_the_same_in_the_same_words(text):
    theirs, (refused,) = llc(text), lowered(text).journal.refused
    assert theirs.returncode
    if "error" in theirs.stderr.partition("\n")[0].lower():  # Else it crashed without a word.
        assert refused.refusal.message in theirs.stderr


@pytest.mark.parametrize("name", ["saxpy", "pointee_casts", "structs", "callback"])
def test_samples(name):
    text = (SAMPLES / "calls" / f"{name}.ll").read_text()
    assert_lowers_like_llc(text, *flags_of(text))


@pytest.mark.parametrize("seed", [*range(24), 92, 382, 587, 865])
def test_pointers_with_conflicting_uses(seed):
    assert_lowers_like_llc(random_module(seed))


@pytest.mark.parametrize("flags", ["-O0", "-O1 -g -fno-discard-value-names", "-O2"])
@pytest.mark.parametrize("name", ["kernels.cl", "classes.clcpp"])
def test_what_clang_writes(name, flags):
    standard = "-cl-std=CL2.0" if name.endswith(".cl") else "-cl-std=clc++2021"
    command = [standard, "--target=spirv64", *flags.split(), "-S", "-emit-llvm", "-o", "-"]
    assert_lowers_like_llc(run_tool("clang", "", *command, INPUTS / name))


def test_llc_knows_every_extension():
    flag = "--spirv-ext=" + ",".join(f"+{each}" for each in EXTENSIONS)
    assert_lowers_like_llc("define void @f() { ret void }", flag)
