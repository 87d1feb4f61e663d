"""A stripped compiler is recorded through its log, wherever in a command it turns up."""

import json
import signal
import subprocess
import time
from pathlib import Path

import psutil
import pytest

from rewritedbg.trace import events as ev
from rewritedbg.trace.steps import steps
from tests.record.probe.runs import PROGRAMS, REWRITEDBG, events_of, outline, run, saved
from tests.tools import compiler, llvm_tool

GOOD = (PROGRAMS / "square.heir.mlir").read_text()
BAD = GOOD.replace("muli %sum, %sum", "xori %sum, %b").replace("tensor<8xi16>", "i16")
TO_BGV = "--annotate-module=backend=openfhe --mlir-to-bgv"


@pytest.fixture
def heir(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("good.mlir").write_text(GOOD)
    Path("bad.mlir").write_text(BAD)
    return compiler("heir-opt")


@pytest.mark.parametrize(
    "line",
    [
        f"good.mlir {TO_BGV} --scheme-to-openfhe",
        f"bad.mlir {TO_BGV} 2>errors; echo $?; cat errors",
        f"bad.mlir {TO_BGV} 2>&1 | cat",
        "--cse --mlir-print-ir-after-all --emit-bytecode <good.mlir 2>&1",
        "good.mlir --cse --canonicalize 2>errors; cat errors",
    ],
)
def test_its_outputs_go_where_they_went(heir, line):
    command = "sh", "-c", f"{heir} {line}"
    plain, (ran, trace) = run(*command), saved(*command)
    *own, note = ran.stderr.splitlines(True)
    assert (ran.returncode, ran.stdout, b"".join(own)) == (0, plain.stdout, plain.stderr)
    assert b"has no symbols" in note
    assert (trace.header.producer, bool(outline(trace, "pass"))) == ("action-log", True)


def test_under_lit_each_error_stays_with_its_own_test(heir, cli):
    Path("lit.cfg.py").write_text(
        "import lit.formats\nconfig.name = 'own'\nconfig.suffixes = ['.mlir']\n"
        "config.test_format = lit.formats.ShTest()\n"
    )
    for file in Path().glob("*.mlir"):
        line = f"// RUN: {heir} %s {TO_BGV} 2>&1 | {llvm_tool('FileCheck')} %s\n// CHECK: bgv.mul"
        file.write_text(f"{line}\n{file.read_text()}")
    command = compiler("lit"), "-j1", "--order=lexical", "."
    _, trace = saved(*command)
    assert len(events_of(trace, ev.Process)) == 2
    assert [step.detail for step in steps(trace)].count("SecretToBGV") == 2
    [finding] = json.loads(cli("why", "--json", "--no-advice", "--", *command).out)["findings"]
    assert finding["op"] == "secret.generic"
    kinds = [type(each) for each in trace.events if isinstance(each, ev.Process | ev.Diagnostic)]
    assert (kinds[:2], kinds[-1]) == ([ev.Process, ev.Diagnostic], ev.Process)


def test_a_signal_that_ends_it_is_seen_by_its_parent(heir):
    [real] = Path(heir).parents[1].glob("lib/*/site-packages/heir/heir-opt")
    record = *REWRITEDBG, "record", "-o", "t", "--", real, "--cse"
    with subprocess.Popen(record, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as recorder:
        while len(children := psutil.Process(recorder.pid).children(recursive=True)) < 2 or (
            not any("--log-actions-to" in each for each in children[-1].cmdline())
        ):
            time.sleep(0.05)
        children[-1].kill()
        assert recorder.wait() == 128 + signal.SIGKILL
