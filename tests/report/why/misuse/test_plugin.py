"""Mistakes planted in C++, under each driver. The plugin marks the line that is to blame."""

import re
import subprocess
from functools import partial
from pathlib import Path

import pytest

from rewritedbg.report.why import all_clear, findings
from tests.plugins.building import plugin
from tests.record.probe.runs import recorded
from tests.tools import llvm_tool

SOURCE = Path(__file__).parents[3] / "plugins" / "misuses.cpp"
SUMS = Path(__file__).with_name("sums.mlir")
LINES = {
    bug: f"{SOURCE}:{number}"
    for number, text in enumerate(SOURCE.read_text().split("\n"), 1)
    for bugs in re.findall(r" // blamed: (.*)", text)
    for bug in bugs.split()
}
each_conversion = pytest.mark.parametrize("driver", ["delayed", "immediate"])
each_other_driver = pytest.mark.parametrize("driver", ["greedy", "walk"])
cases = partial(pytest.mark.parametrize, ("bugs", "phrase"))


def run(pipeline, *flags, library=None):
    loading = f"--load-pass-plugin={library or plugin(SOURCE, flags=('-g',))}"
    passes = f"--pass-pipeline=builtin.module({pipeline})"
    return recorded(llvm_tool("mlir-opt"), SUMS, loading, passes, *flags)


def why(name, bugs, driver=""):
    return findings(run(f"{name}{{bugs={bugs} driver={driver or 'none'}}}"))


def assert_blames(found, kind, bugs, phrase):
    assert (found.kind, found.source) == (kind, LINES[bugs.partition("+")[0]]), found.summary
    assert phrase in found.summary


@pytest.mark.parametrize(
    ("name", "driver", "bugs"),
    [
        ("narrow", "delayed", "harmless+change-fails+build-fails"),
        ("narrow", "immediate", "harmless"),
        ("simplify", "greedy", "harmless"),
        ("simplify", "walk", "harmless"),
        ("simplify", "walk", "sum-raw-erase"),
    ],
)
def test_what_can_do_no_harm_is_no_finding(name, driver, bugs):
    assert why(name, bugs, driver) == []


@each_conversion
@cases(
    [
        ("idle", "NarrowAdd reported success, but neither"),
        ("forgets", "NarrowAdd did so 2 times"),
        ("raw-uses", "without the rewriter"),
        ("raw-erase", "erased arith.addf (line 2) without the rewriter"),
        ("erase-used", "NarrowAdd erased arith.addf (line 2), whose result"),
        ("erase-used+no-bridges", "arith.divf (line 3)"),
        ("raw-change-fails", "changed the operands of arith.divf and then declined"),
        ("raw-build-fails", "built arith.constant and then declined"),
    ]
)
def test_a_misuse_in_a_conversion(driver, bugs, phrase):
    [found] = why("narrow", bugs, driver)
    assert_blames(found, "misuse", bugs, phrase)


def test_an_erasure_accounts_for_whichever_of_its_casts_fails_first():
    for _ in range(20):  # The driver's order goes by addresses.
        [found] = why("narrow", "erase-used+no-bridges", "immediate")
        assert found.kind == "misuse"


@each_conversion
def test_a_change_in_place_that_the_driver_does_not_hear_of(driver):
    found = why("narrow", "raw-root", driver)[-1]  # Swapping changes nothing in `x + x`.
    assert_blames(found, "misuse", "raw-root", "operands of arith.addf (line 4) without")


def test_a_change_that_outlasts_a_rollback():
    [found] = why("narrow", "raw-rolled-back")
    assert_blames(found, "misuse", "raw-rolled-back", "and then was rolled back")


@pytest.mark.parametrize("bugs", ["change-fails", "build-fails"])
def test_without_rollback_the_rewriter_undoes_nothing(bugs):
    [found] = why("narrow", bugs, "immediate")
    assert_blames(found, "misuse", bugs, "without rollback undoes nothing")


@each_other_driver
@cases(
    [
        ("sum-idle", "reported success on arith.addf, and changed nothing"),
        ("sum-erase-used", "null operand found"),
        ("quotient-raw-change-fails", "changed the operands of arith.divf and then declined"),
        ("quotient-raw-flag-fails", "changed the attributes"),
        ("quotient-change-fails", "driver undoes nothing"),
        ("quotient-build-fails", "built arith.negf"),
    ]
)
def test_a_misuse_in_another_driver(driver, bugs, phrase):
    [found] = why("simplify", bugs, driver)
    assert_blames(found, "misuse", bugs, phrase)


def test_an_erasure_that_the_greedy_driver_does_not_hear_of():
    [found] = why("simplify", "sum-raw-erase")
    assert_blames(found, "misuse", "sum-raw-erase", "without the rewriter")


def test_without_debug_information_there_is_still_the_pattern(tmp_path):
    library = tmp_path / "bare.so"
    objcopy = llvm_tool("llvm-objcopy"), "--strip-debug", plugin(SOURCE, flags=("-g",)), library
    subprocess.run(objcopy, check=True)
    [found] = findings(run("narrow{bugs=raw-erase}", library=library))
    assert (found.kind, found.pattern, found.source) == ("misuse", "NarrowAdd", None)
    survived = run("simplify{bugs=sum-raw-erase}", library=library)
    assert not findings(survived)
    assert "Doubling erased arith.addf (line 2) without the rewriter" in all_clear(survived)


def test_all_are_found_in_one_run():
    first, second = "sum-idle+quotient-change-fails", "erase-used+raw-change-fails"
    found = findings(run(f"simplify{{bugs={first}}},narrow{{bugs={second}}}"))
    assert {each.kind for each in found} == {"misuse"}
    assert found[0].source == LINES["erase-used"]  # It is why the run failed.
    assert {e.source for e in found} == {LINES[e] for e in f"{first}+{second}".split("+")}


@each_conversion
@cases(
    [
        ("own-operand", "from operand #1 of the old arith.addf, which is still f64. The adaptor"),
        ("old-arguments", "did not convert its block arguments. Argument #0 is still f64"),
        ("old-loop-arguments", "gave the region of scf.for to scf.for"),
        ("lax", "callback passed func.func @scale (line 1), though the signature still had"),
        ("lax-call", "callback passed func.call"),
    ]
)
def test_a_slip_behind_invalid_ir(driver, bugs, phrase):
    [found] = why("narrow", bugs, driver)
    assert_blames(found, "error", bugs, phrase)


@each_conversion
@cases(
    [
        ("own-operand", "adaptor"),
        ("old-arguments", "block arguments"),
        ("lax", "callback"),
        ("lax-users", "though operand #0"),
    ]
)
def test_a_slip_behind_a_live_cast(driver, bugs, phrase):
    [found] = why("narrow", f"{bugs}+no-bridges", driver)
    assert_blames(found, "live-cast", bugs, phrase)


@pytest.mark.parametrize(
    ("driver", "kind"), [("delayed", "illegal-result"), ("immediate", "crash")]
)
@cases(
    [
        ("never", "passed no op at all"),
        ("own-operand+picky", "adaptor"),
        ("old-result", "left the func.call with the type f64 in result #0"),
        ("old-loop-arguments+picky", "did not convert its block arguments"),
    ]
)
def test_a_slip_behind_a_rejected_op(driver, kind, bugs, phrase):
    [found] = why("narrow", bugs, driver)
    assert_blames(found, kind, bugs, phrase)


@pytest.mark.parametrize("later", ["", ",cse,simplify{driver=walk},cse,check"])
@pytest.mark.parametrize(
    ("name", "bugs", "phrase"),
    [
        ("simplify", "sum-wrong-type", "Doubling built that arith.mulf"),
        ("simplify", "sum-too-late", "defined where it does not dominate"),
        ("by-hand", "no-callee", "took away the symbol @scale"),
        ("by-hand", "no-end", "at the end of its block"),
        ("by-hand", "other-result", "to func.func of type (f64, f64) -> f16"),
        ("by-hand", "other-operand", "type of operand #1 of that arith.addf from f64 to f16"),
        ("by-hand", "moved", "defined where it does not dominate"),
    ],
)
def test_invalid_ir_is_traced_to_its_line(name, bugs, phrase, later):
    if bugs == "no-end":  # CSE takes the block's last op for dead.
        later = later.replace(",cse", "")
    trace = run(f"{name}{{bugs={bugs}}}{later}", *["--verify-each=false"] * bool(later))
    [found] = findings(trace)
    assert_blames(found, "error", bugs, phrase)
    assert found.passes[0] == name


def test_a_mismatch_is_followed_through_a_lowering():
    pipeline = "by-hand{bugs=other-operand},convert-arith-to-llvm,check"
    [found] = findings(run(pipeline, "--verify-each=false"))
    assert found.op == "llvm.fadd"
    assert_blames(found, "error", "other-operand", "carried that over to a new llvm.fadd")


def test_a_change_that_calls_nothing_has_the_line_of_its_pass():
    [found] = why("by-hand", "raw-type")
    assert_blames(found, "error", "raw-type", "type of result #0 of that arith.addf from f64")


def test_a_pass_that_erases_a_used_op_is_named_before_what_it_led_to():
    trace = run("by-hand{bugs=in-use},check", "--verify-each=false")
    assert_blames(findings(trace)[0], "misuse", "in-use", "the pass erased arith.addf (line 2)")
