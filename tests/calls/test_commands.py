import json

import pytest

from tests.calls.cases import cases, flags_of
from tests.calls.oracle import interfaces
from tests.tools import SAMPLES

CALLS = SAMPLES / "calls"
FLOATS = "(Pointer CrossWorkgroup (Float 32))"


def steps_of(cli, *source):
    return [json.loads(line) for line in cli("steps", "--json", *source).out.splitlines()]


def shown(cli, step, *source):
    return json.loads(cli("show", "--json", "--step", step, *source).out)


def test_opt_prints_interfaces_and_calls(cli):
    ran = cli("opt", CALLS / "saxpy.ll", "--lower-spirv-calls")
    assert (ran.status, ran.err) == (0, "")
    functions = interfaces(ran.out)
    assert functions["scaled"][0][0] == "Inline|Pure"
    assert functions["saxpy"][1:] == [
        ("y", FLOATS, "Alignment 4", "FuncParamAttr NoAlias"),
        ("x", FLOATS, "Alignment 4", "FuncParamAttr NoWrite"),
        ("unused", "(Pointer Workgroup (Int 8 0))"),
        ("a", "(Float 32)"),
        ("OpFunctionCall", "scaled", "(Float 32)", 2),
    ]


def test_with_no_pass_the_lowering_is_chosen_and_named(cli):
    ran = cli("opt", CALLS / "callback.ll")
    assert "OpFunctionPointerCallINTEL" in ran.out
    assert "--lower-spirv-calls --spirv-ext=+SPV_INTEL_function_pointers" in ran.err
    assert cli("opt", CALLS / "callback.ll", "--lower-spirv-calls").status == 1


def test_each_argument_decoration_and_call_is_a_step(cli):
    steps = steps_of(cli, CALLS / "saxpy.ll")
    start = max(n for n, each in enumerate(steps) if each.get("pattern") == "Definition")
    assert " ".join(each["pattern"] for each in steps[start + 1 :]) == (
        "DeducedPointee Decoration Decoration DeducedPointee Decoration Decoration DefaultPointee "
        "OriginalType FunctionType FunctionControl EntryPoint BuiltinCall DirectCall Return"
    )


def test_a_step_names_its_rule_and_maps_its_value(cli):
    source = CALLS / "saxpy.ll"
    step = next(each for each in steps_of(cli, source) if each.get("pattern") == "DeducedPointee")
    view = shown(cli, step["step"], source)
    assert "`%to = getelementptr inbounds float" in view["pattern"]["reason"]
    (entry,) = view["mapping"]
    assert (entry["from"], entry["to_types"]) == ("%y", ["Pointer<CrossWorkgroup, Float32>"])
    assert f'OpName %{entry["to"][0].removeprefix("%spv")} "y"' in cli("opt", source).out
    assert view["casts"] == view["needed_casts"] == []


def test_casts_are_where_pointees_differ(cli):
    casts = shown(cli, "end", CALLS / "pointee_casts.ll")["casts"]
    assert sorted((*each["from"], *each["to"], *each["users"]) for each in casts) == [
        ("Pointer<CrossWorkgroup, Float32>", f"Pointer<CrossWorkgroup, {to}>", "OpFunctionCall")
        for to in ("Int32", "Int8")
    ]


def test_what_llc_refuses_is_a_finding(cli):
    source = CALLS / "refused.ll"
    ran = cli("why", "--json", source)
    indirect, variadic = json.loads(ran.out)["findings"]
    assert ran.status == 1
    assert (indirect["kind"], indirect["location"]) == ("declined", f"{source}:5:3")
    assert "--spirv-ext=+SPV_INTEL_function_pointers" in indirect["summary"]
    assert "@sum takes a variable number of arguments" in variadic["summary"]
    assert steps_of(cli, source)[indirect["step"] - 1]["outcome"] == "declined"
    assert cli("why", CALLS / "pointee_casts.ll").status == 0


def test_opt_prints_nothing_of_what_is_refused(cli):
    ran = cli("opt", CALLS / "refused.ll")
    assert (ran.status, ran.out) == (1, "")
    assert "refused.ll:5:3: error: An indirect call is encountered" in ran.err


def test_names_stay_text(cli, tmp_path):
    (source := tmp_path / "odd.ll").write_text(
        'define void @"\\1B[2J\\0Ax"(i8 %"\\07") { ret void }'
    )
    for command in ("opt", "steps", "show"):
        ran = cli(command, source)
        assert "[2J" in ran.out
        assert not {"\x1b", "\x07"} & set(ran.out)


@pytest.mark.parametrize("text", [*cases("accepted.ll"), *cases("refused.ll")])
def test_a_saved_trace_shows_the_same(cli, tmp_path, text):
    (source := tmp_path / "case.ll").write_text(text)
    saved, flags = tmp_path / "case.rwtrace", flags_of(text)
    assert cli("record", "-o", saved, source, *flags).status == ("; here" in text)
    again = cli("show", "--step", "end", saved)
    assert again.status == 0
    assert again.out == cli("show", "--step", "end", source, *flags).out
