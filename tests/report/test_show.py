import json

import pytest

from tests.tools import SAMPLES

AT = SAMPLES / "at.mlir"
DECLINED = (SAMPLES / "failing/declined.mlir", "--patterns", SAMPLES / "failing/declined.py")


def test_a_step_as_json(cli):
    status, out, _ = cli("show", "--step", 6, "--json", AT)
    shown = json.loads(out)
    assert (status, shown["step"]) == (0, 6)
    assert shown["ir"].startswith("func.func @at(")
    assert shown["pattern"]["name"] == "LoadLowering"
    assert shown["pattern"]["remapped"] == [["%4"], ["%5"]]
    assert (shown["mapping"][0]["from"], shown["mapping"][0]["to"]) == ("%v", ["%8"])
    assert [shown["casts"][0][key] for key in ("kind", "from", "to")] == [
        "target",
        ["index"],
        ["i64"],
    ]


def test_only_the_function_around_the_step_is_shown(cli, tmp_path):
    function = "func.func @{0}(%{0}: index) -> index {{ return %{0} : index }}\n"
    (path := tmp_path / "two.mlir").write_text(function.format("one") + function.format("two"))
    listed = map(
        json.loads, cli("steps", "--json", path, "--convert-func-to-llvm").out.splitlines()
    )
    step = next(each["step"] for each in listed if each["name"] == "@two" and "pattern" in each)
    out = cli("show", "--step", step, path, "--convert-func-to-llvm").out
    assert "llvm.func @two" in out
    assert "+ %two : index → " in out
    assert "? %two  source  i64 → index" in out
    assert "@one" not in out
    assert "%one" not in out


def test_generic_prints_the_module_and_nothing_else(cli):
    flags = ("--convert-to-llvm", "--reconcile-unrealized-casts")
    lowered = cli("opt", AT, *flags, "--mlir-print-op-generic").out
    assert cli("show", "--step", "end", "--generic", AT, *flags).out.strip() == lowered.strip()


def test_step_0_is_the_input(cli):
    status, out, _ = cli("show", "--step=0", AT)
    assert status == 0
    assert "memref.load" in out
    assert "= llvm." not in out
    assert "; the first is step 6" in out
    assert '"memref.load"' in cli("show", "--step=0", "--generic", AT).out


@pytest.mark.parametrize("step", ["37", "-1", "x", "²", "9" * 5000])
def test_a_step_that_is_not_there_is_refused(cli, step):
    status, out, err = cli("show", f"--step={step}", AT)
    assert (status, out) == (2, "")
    assert "error:" in err


def test_steps_of_a_failed_run(cli):
    status, out, _ = cli("steps", *DECLINED)
    assert status == 0
    assert "11     ⊘ toy.scale → scale_by_shifting  declined: 6 is not a power of two" in out
    listed = [json.loads(each) for each in cli("steps", "--json", *DECLINED).out.splitlines()]
    assert [each["step"] for each in listed] == list(range(1, 14))
    assert [
        (each["depth"], each["op"], each["outcome"], each["reason"]) for each in listed[5::5]
    ] == [
        (2, "toy.scale", "applied", None),
        (2, "toy.scale", "declined", "6 is not a power of two"),
    ]


def test_control_codes_are_spelled_out_and_json_stays_json(cli, tmp_path):
    (path := tmp_path / "a.mlir").write_text('"a.b\x7f\u202e"() : () -> ()\n')
    for command in ("steps", "show"):
        out = cli(command, path, "--convert-to-llvm").out
        assert "a.b\\x7f\\u202e" in out
    out = cli("steps", "--json", path, "--convert-to-llvm").out
    assert "a.b\x7f\u202e" in [json.loads(each)["op"] for each in out.splitlines()]


def test_ops_outside_any_function_are_shown_with_their_module(cli, tmp_path):
    (path := tmp_path / "top.mlir").write_text(
        '%0 = arith.constant 1 : index\n"x.y"(%0) : (index) -> ()'
    )
    shown = json.loads(cli("show", "--json", "--step", 5, path, "--convert-arith-to-llvm").out)
    assert shown["ir"].startswith("module {")
    assert [each["from"] for each in shown["mapping"]] == ["%0"]
