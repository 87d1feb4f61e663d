"""Damaged IR and damaged traces get a result or a message, and never a traceback.

For a longer run, set FUZZ_EXAMPLES to the number of examples for each sample.
"""

import asyncio
import os
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rewritedbg.bundled import samples
from rewritedbg.ir.text import parse_module
from rewritedbg.lowerings.passes import fitting_passes
from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.source import Source
from rewritedbg.trace import TraceError, load
from tests.robustness.damage import LLVM_TYPES, MLIR_TYPES, damaged_op, damaged_text, damaged_trace
from tests.tui.driving import debugging, sample

MLIR = {s.name: s.path for s in samples() if s.path.suffix != ".ll" and not s.patterns}
LLVM = {s.name: s.path for s in samples() if s.path.suffix == ".ll"}
LOGS = Path(__file__).parents[1] / "record" / "logs" / "data"
TRACED = {
    **{name: sample(name) for name in ("at", "failing/live_cast", "failing/illegal_result")},
    "debug log": Source(str(LOGS / "live_materialization.debug.log")),
    "action log": Source(str(LOGS / "no_pattern_for_op.actions.log")),
}


pytestmark = pytest.mark.filterwarnings("ignore:The recursion limit")  # `bulk_work` raises it.


def examples(count):
    """The fixtures may be shared between examples, as each overwrites its files."""
    count = int(os.environ.get("FUZZ_EXAMPLES", count))
    return settings(max_examples=count, suppress_health_check=list(HealthCheck))


def assert_lowered_or_refused(cli, path, text, passes):
    path.write_text(text)
    status, out, err = cli("opt", path, *passes)
    assert f"{path}:" in err if status else out
    assert "fatal" not in err


@pytest.mark.parametrize("name", MLIR)
@examples(35)
@given(data=st.data())
def test_damaged_mlir_is_lowered_or_refused_with_its_place(cli, tmp_path, name, data):
    text, path = MLIR[name].read_text(), tmp_path / "in.mlir"
    passes = [f"--{each}" for each in fitting_passes(parse_module(text).op)]
    damaged = data.draw(damaged_text(text, MLIR_TYPES) | damaged_op(text))
    assert_lowered_or_refused(cli, path, damaged, passes)


LAYOUTS = """
#map = affine_map<(i, j)[n] -> ((4 * i + j - n) floordiv 2 + j mod 3)>
#entry = #dlti.dl_entry<index, 32>
module attributes {dlti.dl_spec = #dlti.dl_spec<#entry, i64 = dense<64> : vector<2xi64>>} {
  func.func @f(%m: memref<4x4xf32, #map>, %t: !async.value<i32>, %p: !llvm<ptr>, %i: index) {
    return
  }
}"""


@examples(100)
@given(text=damaged_text(LAYOUTS, MLIR_TYPES))
def test_damaged_layouts_are_lowered_or_refused_with_their_place(cli, tmp_path, text):
    assert_lowered_or_refused(cli, tmp_path / "in.mlir", text, ["--convert-func-to-llvm"])


@pytest.mark.parametrize("name", LLVM)
@examples(35)
@given(data=st.data())
def test_damaged_llvm_ir_is_lowered_or_refused_with_its_place(cli, tmp_path, name, data):
    path = tmp_path / "in.ll"
    path.write_text(data.draw(damaged_text(LLVM[name].read_text(), LLVM_TYPES)))
    status, out, err = cli("opt", path, "--spirv-ext=all")
    assert f"{path}:" in err if status else out
    assert cli("steps", path, "--spirv-ext=all").status == (2 if status == 2 else 0)


@st.composite
def traces_that_open(draw, data):
    """Damage piles up, less what `load` refuses."""
    for _ in range(draw(st.sampled_from(range(20, 0, -1)))):
        with suppress(TraceError):
            load("damaged", damaged := draw(damaged_trace(data)))
            data = damaged
    return data


@pytest.fixture
def sound(name, tmp_path):
    recording_of(TRACED[name]).save(path := tmp_path / "sound.jsonl")
    return path


@pytest.mark.parametrize("name", TRACED)
@examples(15)
@given(data=st.data())
def test_every_command_takes_any_trace_that_opens(cli, sound, data):
    path = sound.with_stem("damaged")
    path.write_bytes(data.draw(traces_that_open(sound.read_bytes())))
    middle = len(load(path)) // 2 or "end"
    for command in (["steps"], ["stats"], ["show"], ["show", "--step", middle]):
        assert cli(*command, path).status == 0
    for command in (["why"], ["diff", sound], ["show", "--generic"]):
        status, out, err = cli(*command, path)
        assert out or (status == 2 and "error: " in err)


@pytest.mark.parametrize("name", ["failing/live_cast", "debug log"])
@examples(3)
@given(data=st.data())
def test_the_debugger_takes_any_trace_that_opens(sound, data):
    async def look_at_each_step():
        async with debugging(Source(str(path))) as user:
            for step in range(1, len(load(path)) + 1):
                await user.go(step)
                assert f"step {step}/" in user.sees()

    path = sound.with_stem("damaged")
    path.write_bytes(data.draw(traces_that_open(sound.read_bytes())))
    asyncio.run(look_at_each_step())


def test_a_mapping_that_doubles_in_a_circle_is_followed_only_so_far(cli, tmp_path):
    cli("record", "-o", path := tmp_path / "run.jsonl", TRACED["at"].file)
    commit = '["step","commit"'
    path.write_text(path.read_text().replace(commit, f'["map",[1],[1,1]]\n{commit}'))
    assert all(cli("show", "--step", n + 1, path).status == 0 for n in range(len(load(path))))
