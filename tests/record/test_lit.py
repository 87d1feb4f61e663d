import json
from pathlib import Path

import pytest

from rewritedbg.report.cases import entries
from rewritedbg.report.why import findings
from rewritedbg.trace import Step, load
from tests.rerun.reproducing import LIT_CONFIG
from tests.tools import OTHER_MLIRS, compiler, llvm_tool, required

EMITC = "--convert-memref-to-emitc"
CASES = """
// SAME: @first
func.func @first(%a: i32) -> i32 {
  %0 = arith.addi %a, %a : i32
  return %0 : i32
}

// -----

func.func @second(%m: memref<4xf32>) -> index {
  %p = memref.extract_aligned_pointer_as_index %m : memref<4xf32> -> index
  return %p : index
}

// -----

// WRONG: @fourth
func.func @third() {
  return
}
"""
SPLIT = "// RUN: mlir-opt %s --split-input-file"
PASSING = f"{SPLIT} --cse | mlir-opt --split-input-file --cse | FileCheck %s --check-prefix=SAME\n"
FAILING = f"{PASSING}{SPLIT} \\\n// RUN:   {EMITC} -o %t\n{SPLIT} --cse\n{CASES}"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("lit.cfg.py").write_text(LIT_CONFIG)
    Path("a test.mlir").write_text(FAILING)
    Path("test.mlir").write_text(FAILING)


def listed(cli, *command):
    cli("record", "-o", "run.rwtrace", "--", *command)
    trace = load("run.rwtrace")
    return trace, list(entries(trace, findings(trace)))


def marks(found):
    return [" ".join(each.line.text.split()[:3]) for each in found]


@pytest.mark.parametrize("shell", ["", "True"], ids=["internal", "external"])
def test_a_tests_commands_and_cases_are_listed_and_one_has_failed(cli, shell):
    Path("lit.cfg.py").write_text(LIT_CONFIG.replace("ShTest()", f"ShTest({shell})"))
    trace, found = listed(cli, llvm_tool("lit"), "test.mlir")
    assert marks(found) == [
        *("test.mlir", "✓ line 1", "✓ case 1", "✓ case 2", "✓ case 3"),
        *("✗ line 2", "✓ case 1", "✗ case 2", "✓ case 3", "· line 4"),
    ]
    assert [each.processes for each in trace.header.run_lines] == [[1, 2], [3], []]
    [failed] = (each for each in found if each.has_failed)
    assert Step(trace, failed.line.link.number).op_name == "memref.extract_aligned_pointer_as_index"


def test_a_pipe_keeps_its_order_though_the_shell_announces_its_first_tool_last(cli):
    Path("lit.cfg.py").write_text(LIT_CONFIG.replace("ShTest()", "ShTest(True)"))
    Path("test.mlir").write_text(PASSING.replace("%s --split", "%s $(sleep 1) --split") + CASES)
    trace, _ = listed(cli, llvm_tool("lit"), "test.mlir")
    assert [each.processes for each in trace.header.run_lines] == [[1, 2]]


def test_filechecks_line_tells_the_case(cli):
    Path("test.mlir").write_text(f"{SPLIT} --cse | FileCheck %s --check-prefix=WRONG\n{CASES}")
    trace, found = listed(cli, compiler("lit"), "test.mlir")
    assert marks(found)[1:] == ["✗ line 1", "✓ case 1", "✓ case 2", "✗ case 3"]
    assert "expected string not found" in findings(trace)[0].summary


def test_a_case_that_cannot_be_read_has_failed_though_no_pass_ran(cli):
    Path("test.mlir").write_text(f"{SPLIT} --cse\n{CASES.replace('memref.ex', 'nothing.ex')}")
    _, found = listed(cli, compiler("lit"), "test.mlir")
    assert marks(found)[1:] == ["✗ line 1", "✓ case 1", "✗ case 2", "✓ case 3"]


def test_a_report_that_the_user_asks_lit_for_is_still_written(cli):
    cli("record", "-o", "run.rwtrace", "--", compiler("lit"), "-o", "own.json", "test.mlir")
    assert json.loads(Path("own.json").read_text())["tests"][0]["code"] == "FAIL"


@pytest.mark.parametrize("version", ["19", "21"])
def test_a_split_file_has_its_cases_without_lit(cli, version):
    tool = required(OTHER_MLIRS[version])
    _, found = listed(cli, tool, "test.mlir", "--split-input-file", "--cse")
    assert marks(found)[1:] == ["✓ case 1", "✓ case 2", "✓ case 3"]


@pytest.mark.parametrize("how", ["tool", "split", "shell", "lit"])
def test_one_case_is_run_under_its_files_name_and_lines(cli, how):
    tool, name = llvm_tool("mlir-opt"), "test.mlir" if how in ("shell", "lit") else "a test.mlir"
    command = {
        "tool": [tool, name, EMITC],
        "split": [tool, name, EMITC, "--split-input-file"],
        "shell": ["sh", "-c", f"{tool} {EMITC} {name} >out.mlir"],
        "lit": [compiler("lit"), name],
    }[how]
    assert cli("why", "--case", 1, "--", *command).status == 0
    [finding] = json.loads(cli("why", "--json", "--case", 2, "--", *command).out)["findings"]
    assert finding["location"].endswith(f"{name}:15:8") and "%p = " in finding["excerpt"][0]
    assert "has 3 cases, not 4" in cli("why", "--case", 4, "--", *command).err
    assert not list(Path().glob("*.case*")) and Path(name).read_text() == FAILING


def test_a_trace_of_one_case_holds_no_other(cli):
    ran = cli("record", "-o", "t", "--case", 2, "--", llvm_tool("mlir-opt"), "test.mlir", EMITC)
    assert ran.status == 1 and ran.err.startswith("test.mlir:15:8: error: ")
    [(name, text)] = load("t").header.sources.items()
    assert name == "test.mlir" and "@second" in text and "@first" not in text


def test_a_rerun_takes_the_same_case(cli):
    command = "--case", 2, "--", llvm_tool("mlir-opt"), "test.mlir", "--cse", EMITC
    for each in ("repro", "reduce"):
        out = cli(each, *command).out
        assert "@second" in out and "@first" not in out
