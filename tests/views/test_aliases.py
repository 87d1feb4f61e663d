"""Short names for long types and attributes."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rewritedbg.report.show import Shown
from rewritedbg.trace import Trace
from rewritedbg.trace import events as ev
from rewritedbg.views.aliases import Aliases
from tests.running import trace_of

DESCRIPTOR = "!llvm.struct<(ptr, ptr, i64, array<{0} x i64>, array<{0} x i64>)>"
WIDE, TALL = "#ttg.blocked<{order = [1, 0]}>", "#ttg.blocked<{order = [0, 1]}>"


def aliases_of(*texts, tools="", source=""):
    header = ev.Header(producer="probe", producer_version="", command=[], sources={"a": source})
    return Aliases(Trace(header, [*map(ev.Text, texts), ev.Aliases(tools)]))


def test_numbers_follow_the_trace_whatever_is_asked_first():
    first, second = DESCRIPTOR.format(1), DESCRIPTOR.format(2)
    aliases = aliases_of(f"({first}) -> ()", second)
    assert aliases.shortened(f"%a#1 : {second} to {first}") == "%a#1 : !struct1 to !struct"


def test_far_into_a_long_trace_a_name_ends_in_a_digest():
    maps = [f"affine_map<(d0) -> (d0 + {each})>" for each in range(10_000)]
    names = [aliases_of(*maps).shortened(each) for each in (maps[1], maps[-1], maps[-1])]
    assert names[0] == "#map1" and names[1] == names[2]
    assert re.fullmatch(r"#map_[0-9a-f]{4}", names[1])


def test_the_tools_name_serves_for_all_of_that_kind():
    tools = f"#blocked = {TALL}\n#smem = #ttg.shared_memory\n"
    aliases = aliases_of(WIDE, TALL, "#ttg.shared_memory", tools=tools)
    brief = aliases.shortened(f"!ttg.memdesc<4xf16, {TALL}, #ttg.shared_memory>, tensor<4x{WIDE}>")
    assert brief == "!ttg.memdesc<4xf16, #blocked1, #smem>, tensor<4x#blocked>"


def test_a_name_that_tells_of_one_is_not_given_to_another():
    elf, ptx = '#hal.executable.target<"elf-x86_64">', '#hal.executable.target<"ptx">'
    aliases = aliases_of(elf, ptx, tools=f"#executable_target_elf_x86_64 = {elf}")
    assert aliases.shortened(f"{elf} {ptx}") == "#executable_target_elf_x86_64 #executable_target"


def test_the_users_names_come_first_and_are_given_to_nothing_else():
    source = "#map = affine_map<(d0)->(d0 + 1)>\r\n#map1 = affine_map<() -> (7)>\r\n"
    aliases = aliases_of(other := "affine_map<(d0) -> (d0)>", source=source)
    assert aliases.shortened(f"[{other}, affine_map<(d0) -> (d0 + 1)>]") == "[#map2, #map]"


def test_a_part_is_known_without_its_head():
    aliases = aliases_of(WIDE, tools=f"#blocked = {WIDE}")
    assert aliases.shortened("layout(<{order = [1, 0]}>)", [WIDE]) == "layout(#blocked)"
    aliases = aliases_of("!a.ptr<f32>", source="!pointer = !a.ptr<f32>")
    assert aliases.shortened("!a.ptr<f32> to <f32>") == "!pointer to <f32>"


@pytest.mark.parametrize(
    "text",
    [
        "!fir.ref<!fir.box<!fir.heap<!fir.array<?x?x?x?x?x?x?x?xcomplex<f64>>>>>",
        "memref<1024x1024x1024xf32, strided<[1048576, 1024, 1], offset: ?>, 1>",
        f'"{DESCRIPTOR.format(1)}"',
        pytest.param(f"!llvm.struct<({'i64, ' * 9}" * 5000 + "i8" + ")>" * 5000, id="deep"),
        "dense_resource<elided_4100_bytes_F5B165224A58B791_xxh64_7556795ca003fb82>",
    ],
)
def test_what_gets_no_alias(text):
    assert aliases_of(text).shortened(text) == text


PIECES = "<", ">", "->", ">=", '"', " ", "(", "affine_map<", "#a.b", "!c.d<", "x" * 30, WIDE


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join))
def test_the_definitions_give_any_text_back(text):
    aliases = aliases_of(text, tools=f"#blocked = {WIDE}")
    brief = aliases.shortened(text)
    for name, _, meaning in (each.partition(" = ") for each in [*aliases.definitions(brief)][::-1]):
        brief = re.sub(rf"{name}\b(?!\.)", meaning, brief)
    assert brief == text


def test_show_says_what_its_aliases_stand_for():
    text = "func.func @f(%m: memref<?xf32>) { return }"
    trace = trace_of(text, "--convert-func-to-llvm")
    step = next(trace.find("pattern", outcome="applied"))
    brief, full = Shown(trace, step).text(), Shown(trace, step).text(spells_out=True)
    body, legend = brief.split("\n\nALIASES\n")
    assert legend == f"!struct = {DESCRIPTOR.format(1)}"
    assert body.replace("!struct", DESCRIPTOR.format(1)) == full
    assert "!struct" not in str(Shown(trace, step).json())
