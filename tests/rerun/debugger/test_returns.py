"""The `return` of a silent decline, as `why`, `gdb --find-return` and `reduce` find it."""

import json
import shlex
import shutil
import subprocess

import pytest
from platformdirs import user_cache_path

from rewritedbg.text import near_path
from tests.rerun.debugger.declining import SOURCE, attempts, command, marked, without_gdb
from tests.tools import compiler, llvm_tool, required

RETURNS, TESTS = marked("returns"), marked("tests")
CONVERSIONS = [way for way in RETURNS if way not in ("shy", "function")]
IN_LAMBDAS = "lambda", "walk", "case", "default"


def root_cause(cli, tool, *options):
    ran = cli("why", "--json", "--no-advice", *options, "--", *tool)
    assert ran.status == 1, ran.err
    return json.loads(ran.out)["findings"][0]


@pytest.mark.parametrize(
    ("build", "way"),
    [
        *(("c++ -O0 -g", way) for way in CONVERSIONS),
        *(("clang++ -O0 -g", way) for way in ("stored", "callback", "scoped", "header", "default")),
    ],
)
def test_the_return_is_the_findings_source(cli, tmp_path, build, way):
    finding = root_cause(cli, command(tmp_path, way, build=build, earlier=2))
    assert finding["source"] == RETURNS[way]
    assert f"at {near_path(RETURNS[way])}." in finding["summary"]
    assert ("because a lambda did" in finding["summary"]) == (way in IN_LAMBDAS)
    assert "optimized" not in finding["summary"]


@pytest.mark.parametrize(
    ("build", "way"),
    [("c++", "nested"), ("c++", "lambda"), ("clang++", "nested"), ("clang++", "harmless")],
)
def test_an_optimized_build_gives_the_last_condition(cli, tmp_path, build, way):
    finding = root_cause(cli, command(tmp_path, way, build=f"{build} -O2 -g"))
    assert finding["source"] == TESTS[way]
    assert "optimized" in finding["summary"]


def test_the_lines_that_led_there_go_down_into_the_helpers(cli, tmp_path):
    finding = root_cause(cli, command(tmp_path, "nested"))
    lines, texts = finding["evidence"][-1]["children"], []
    while lines:
        texts.append([each["text"].partition(": ")[2] for each in lines])
        lines = [inner for each in lines for inner in each["children"]]
    assert [each[-2] for each in texts] == [
        'if (goes(op, "nested") && failed(checkOperands(op)))',
        "if (failed(checkWidth(type)))",
        "if (type.getIntOrFloatBitWidth() > 16)",
    ]
    assert [each.count("return failure();") for each in texts] == [1, 1, 1]


@pytest.mark.parametrize(("driver", "at", "way"), [("greedy", 0, "shy"), ("walk", 1, "function")])
def test_any_drivers_attempt_can_be_followed(cli, tmp_path, driver, at, way):
    tool = command(tmp_path, "bare", f"driver={driver}")
    ran = cli("gdb", "--find-return", "--step", attempts(cli, tool)[at], "--", *tool)
    assert f"took is at {near_path(RETURNS[way])}." in ran.out


def test_only_the_tools_own_process_runs_again(cli, tmp_path):
    program, path, *rest = command(tmp_path, "bare")
    log, output = tmp_path / "log", tmp_path / "out.mlir"
    pipe = f"{program} {path} --cse | {shlex.join([program, *rest])} -o {output}"
    script = f"echo once >> {log}; {pipe}; echo kept > {output}"
    assert root_cause(cli, ["sh", "-c", script])["source"] == RETURNS["bare"]
    assert (log.read_text(), output.read_text()) == ("once\n", "kept\n")


def test_gdb_runs_no_script_of_the_users(cli, tmp_path, monkeypatch):
    program, path, loading, passes = command(tmp_path, "bare")
    library = shutil.copy(loading.partition("=")[2], tmp_path / "plugin.so")
    for name in (".gdbinit", "plugin.so-gdb.gdb"):
        (tmp_path / name).write_text(f"set auto-load safe-path /\nshell touch {tmp_path}/ran\n")
    monkeypatch.setenv("XDG_CACHE_HOME", str(user_cache_path()))  # The probe is built there.
    monkeypatch.setenv("HOME", str(tmp_path))
    tool = program, path, f"--load-pass-plugin={library}", passes
    assert root_cause(cli, tool)["source"] == RETURNS["bare"]
    assert not (tmp_path / "ran").exists()


def test_it_says_what_to_add(cli, tmp_path, monkeypatch):
    tool = program, path, loading, passes = command(tmp_path, "bare")
    library = tmp_path / "plain.so"
    subprocess.run(["objcopy", "-g", loading.partition("=")[2], library], check=True)
    finding = root_cause(cli, [program, path, f"--load-pass-plugin={library}", passes])
    assert "build its file with -g" in finding["evidence"][-1]["text"]
    monkeypatch.setenv("PATH", without_gdb(tmp_path))
    finding = root_cause(cli, tool)
    assert "there is no gdb on PATH; install it" in finding["evidence"][-1]["text"]
    assert finding["source"].startswith(f"{SOURCE}:") and finding["source"] != RETURNS["bare"]


def test_nothing_runs_again_if_that_is_asked(cli, tmp_path):
    assert "`return`" not in str(root_cause(cli, command(tmp_path, "bare"), "--no-rerun"))


def test_a_compiler_in_python_is_followed_when_that_is_asked(cli, monkeypatch):
    required(shutil.which("gdb") or "gdb")
    monkeypatch.setenv("TRITON_ALWAYS_COMPILE", "1")
    tool = compiler("python"), SOURCE.parents[1] / "record/probe/programs/triton_add.py"
    step = attempts(cli, tool, "ArithConstantSplatOpConversion")[0]
    ran = cli("gdb", "--find-return", "--step", step, "--", *tool)
    assert "The build is optimized" in ran.out
    assert "ViewOpToLLVM.cpp:" in ran.out.splitlines()[0]


def test_a_pattern_that_the_driver_did_not_call_has_no_return(cli, tmp_path):
    (path := tmp_path / "in.mlir").write_text(
        "func.func @f(%a: i32, %t: tensor<2xi32>) {\n"
        "  cf.br ^next(%t : tensor<2xi32>)\n^next(%u: tensor<2xi32>):\n  return\n}\n"
    )
    tool = llvm_tool("mlir-opt"), path, "--convert-cf-to-llvm"
    ran = cli("gdb", "--step", attempts(cli, tool)[0], "--", *tool)
    assert ran.status == 2
    assert "the driver did not call BranchOpLowering here: unable to convert type" in ran.err
