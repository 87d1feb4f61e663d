"""Damaged IR and damaged traces get a result or a message, and never a traceback."""

from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from rewritedbg.bundled import samples
from rewritedbg.ir.text import parse_module
from rewritedbg.lowerings.passes import fitting_passes
from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.source import Source
from rewritedbg.trace import TraceError, load
from tests.robustness.mutating import mutated_ir, mutated_op, mutated_trace
from tests.tui.driving import debugging, sample

IR_SAMPLES = [each for each in samples() if each.path.suffix != ".ll" and not each.patterns]
LOGS = Path(__file__).parents[1] / "record" / "logs" / "data"
TRACED = {
    **{name: sample(name) for name in ("at", "failing/live_cast", "failing/illegal_result")},
    "debug log": Source(str(LOGS / "live_materialization.debug.log")),
    "action log": Source(str(LOGS / "no_pattern_for_op.actions.log")),
}


@pytest.mark.parametrize("each", IR_SAMPLES, ids=lambda each: each.name)
def test_damaged_ir_is_lowered_or_refused_with_its_place(cli, tmp_path, each):
    random, path = Random(each.name), tmp_path / "in.mlir"
    module = parse_module(text := each.path.read_text())
    passes = [f"--{name}" for name in fitting_passes(module.op)]
    for mutated in [mutated_ir, mutated_op] * 15:
        path.write_text(mutated(text, random))
        status, out, err = cli("opt", path, *passes)
        assert (out and not status) or f"{path}:" in err, path.read_text()
        assert "fatal" not in err, path.read_text()


def accepted(source, folder, count):
    """The sound trace's path, then those of damaged ones that `load` lets through."""
    random, sound = Random(Path(source.file).name), folder / "sound.rwtrace"
    recording_of(source).save(sound)
    yield sound
    for number in range(count):
        path, data = folder / f"{number}.rwtrace", sound.read_bytes()
        for _ in range(random.randint(1, 20)):  # Damage piles up.
            with suppress(TraceError):
                damaged = mutated_trace(data, random)
                data = damaged if load(path, damaged).end or number % 4 == 0 else data
        path.write_bytes(data)
        yield path


@pytest.mark.parametrize("name", TRACED)
def test_every_command_takes_any_trace_that_opens(cli, tmp_path, name):
    sound, *damaged = accepted(TRACED[name], tmp_path, 12)
    for path in damaged:
        middle = len(load(path)) // 2 or "end"
        for command in (["steps"], ["stats"], ["show"], ["show", "--step", middle]):
            assert cli(*command, path).status == 0
        for command in (["why"], ["diff", sound], ["show", "--generic"]):
            status, out, err = cli(*command, path)
            assert out or (status == 2 and "error: " in err)


@pytest.mark.parametrize("name", ["failing/live_cast", "debug log"])
async def test_the_debugger_takes_any_trace_that_opens(tmp_path, name):
    _, *damaged = accepted(TRACED[name], tmp_path, 2)
    for path in damaged:
        async with debugging(Source(str(path))) as user:
            for step in range(1, len(load(path)) + 1):
                await user.go(step)
                assert f"step {step}/" in user.sees()


def test_a_mapping_that_doubles_in_a_circle_is_followed_only_so_far(cli, tmp_path):
    cli("record", "-o", path := tmp_path / "run.rwtrace", TRACED["at"].file)
    commit = '["step","commit"'
    path.write_text(path.read_text().replace(commit, f'["map",[1],[1,1]]\n{commit}'))
    assert all(cli("show", "--step", n + 1, path).status == 0 for n in range(len(load(path))))
