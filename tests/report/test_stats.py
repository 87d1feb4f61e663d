import json
import subprocess
from collections import Counter

import pytest

from tests.tools import SAMPLES, llvm_tool

ROLLBACK = SAMPLES / "failing/silent_rollback.mlir"
DECLINED = [SAMPLES / "failing/declined.mlir", "--patterns", SAMPLES / "failing/declined.py"]
AT = [SAMPLES / "at.mlir", "--finalize-memref-to-llvm", "--convert-func-to-llvm"]
OUTCOMES = {"applied": "successes", "declined": "declines", "rolled-back": "rollbacks"}


def counts(cli, *source):
    ran = cli("stats", "--json", *source)
    assert ran.status == 0
    return json.loads(ran.out)


@pytest.mark.parametrize("source", [[ROLLBACK], DECLINED, [SAMPLES / "collatz.mlir"]])
def test_counts_agree_with_the_list_of_steps(cli, source):
    steps = map(json.loads, cli("steps", "--json", *source).out.splitlines())
    listed = Counter((s["pattern"], OUTCOMES[s["outcome"]]) for s in steps if "pattern" in s)
    found, counted = counts(cli, *source), Counter()
    for row in found["patterns"]:
        counted.update({(row["pattern"], key): row[key] for key in OUTCOMES.values()})
    assert +counted == listed
    assert found["total"]["attempts"] == listed.total()
    assert sum(each["attempts"] for each in found["passes"]) == listed.total()


def test_casts_count_for_the_pattern_that_called_for_them(cli):
    found = counts(cli, *AT)
    # The load needs a target cast for each operand. The function's arguments get source casts.
    casts = {each["pattern"]: each["casts"] for each in found["patterns"]}
    assert casts == {"LoadLowering": 2, "FuncOpConversion": 2, "ReturnOpLowering": 0}
    assert [each["casts"] for each in found["passes"]] == [2, 2]


def test_patterns_that_never_fired_are_told_apart(cli):
    idle = {each["pattern"]: each["why"] for each in counts(cli, ROLLBACK)["never_fired"]}
    assert idle["GenericAtomicRMWLowering"] == "never-succeeded"
    assert idle["StoreLowering"] == "no-such-op"
    assert "FuncOpConversion" not in idle


def test_a_pattern_that_a_fold_forestalls_never_gets_its_turn(cli, tmp_path):
    (file := tmp_path / "a.mlir").write_text(
        "func.func @f(%x: i32) -> i32 {\n%z = arith.constant 0 : i32\n"
        "%y = arith.addi %x, %z : i32\nreturn %y : i32\n}"
    )
    out = cli("stats", file, "--convert-arith-to-llvm").out
    assert "AddIOpLowering (arith.addi): its turn never came" in out
    assert "1 fold needed no pattern." in out


def test_bars_are_to_scale_and_need_no_colour(cli):
    out = cli("stats", ROLLBACK).out
    rows = {row.split()[0]: row.split()[1:] for row in out.partition("\n\n")[0].splitlines()}
    assert rows["finalize-memref-to-llvm"] == ["1", "0", "0", "1", "2", "▒" * 15]
    assert rows["convert-func-to-llvm"] == ["2", "2", "0", "0", "2", "█" * 30]
    assert "No attempt or cast was recorded in 1 other pass." in out
    assert "\x1b" not in out


def test_a_real_tool_counts_as_the_engine_does(cli):
    real = counts(cli, "--", llvm_tool("mlir-opt"), *AT)
    assert real["passes"] == counts(cli, *AT)["passes"]


def test_what_a_log_lacks_is_not_shown_as_zero(cli, tmp_path):
    log = tmp_path / "actions.log"
    subprocess.run([llvm_tool("mlir-opt"), *AT, f"--log-actions-to={log}"], capture_output=True)
    out = cli("stats", log).out
    assert next(row for row in out.splitlines() if "total" in row).split()[1:] == ["3", *"????"]
    assert "Not captured: " in out
    assert counts(cli, log)["never_fired"] == []
