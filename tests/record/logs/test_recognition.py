import subprocess
import sys

import pytest

from rewritedbg.record.logs.recognition import recognise
from tests.record.logs.reading import DATA, LOGS, log

LOG = DATA / "no_pattern_for_op.debug.log"


@pytest.mark.parametrize("name", LOGS)
def test_a_log_is_known_by_what_it_holds(name):
    expected = "action-log" if ".actions." in name else "debug-log"
    assert recognise(log(name).encode()).kind == expected


@pytest.mark.parametrize("name", [LOG.name, "no_pattern_for_op.actions.log"])
@pytest.mark.parametrize("form", ["// CHECK: {}", '"x.y"() {{note = "{}"}} : () -> ()'])
def test_ir_that_quotes_a_log_is_ir(cli, tmp_path, name, form):
    lines = [form.format(each.replace('"', "")) for each in log(name).splitlines()]
    (tmp_path / "test.log").write_text("\n".join([*lines, "func.func private @f()"]))
    ran = cli("opt", tmp_path / "test.log")
    assert (ran.status, "func.func private @f()" in ran.out) == (0, True)


def test_a_log_may_be_called_anything_or_come_on_standard_input(cli, tmp_path):
    data = b"\xff\n" + LOG.read_bytes()
    (tmp_path / "log.mlir").write_bytes(data)
    piped = subprocess.run(
        [sys.executable, "-m", "rewritedbg", "steps", "-"], input=data, capture_output=True
    )
    assert piped.stdout.decode() == cli("steps", tmp_path / "log.mlir").out
    assert b"spirv.GL.FMix" in piped.stdout


def test_a_log_saved_as_a_trace_tells_the_same(cli, tmp_path):
    assert cli("record", "-o", tmp_path / "run.rwtrace", LOG).status == 1
    assert cli("why", tmp_path / "run.rwtrace").out == cli("why", LOG).out


def test_the_saved_trace_keeps_the_notes(cli, tmp_path):
    (tmp_path / "cut.log").write_text(LOG.read_text().partition("'llvm.fmul'")[2])
    cli("record", "-o", tmp_path / "run.rwtrace", tmp_path / "cut.log")
    assert "begins in the middle" in cli("steps", tmp_path / "run.rwtrace").err


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["opt", LOG], "is a log, not IR"),
        (["steps", LOG, "--convert-to-llvm"], "--convert-to-llvm does not apply to a log"),
        (["steps", LOG, "--disable-pattern", "P"], "--disable-pattern does not apply to a log"),
        (["show", "--generic", LOG], "does not hold the whole module"),
    ],
)
def test_what_a_log_cannot_do_is_refused(cli, arguments, said):
    ran = cli(*arguments)
    assert (ran.status, said in ran.err) == (2, True)
