from pathlib import Path

import pytest

from rewritedbg.record.ending import Ended
from rewritedbg.record.sharing.messages import shareable
from rewritedbg.record.sharing.variables import shown_command
from rewritedbg.record.source import Source
from tests.record.sharing.looking import everything, saved
from tests.tools import SAMPLES, llvm_tool


def shown(*words):
    return shown_command(Source(tool=words))[1:]


@pytest.mark.parametrize(
    "words",
    [
        ("env", "-i", "A=zebra", "b.c=zebra", "tool"),
        ("sudo", "A=zebra", "tool"),
        ("docker", "run", "-e", "A=zebra", "--env=B=zebra", "-eC=zebra", "image"),
        ("env", "-S", "A=zebra B=zebra tool"),
        ("env", "-SA=zebra tool"),
        ("sh", "-c", "A=zebra tool; export B=zebra&&C+=zebra tool|(D=zebra tool)"),
        ("bash", "-ec", "true\nA=zebra \\\nB=zebra tool"),
        ("python", "-c", "import os; os.environ['A'] = 'zebra'"),
    ],
)
def test_values_go_and_all_else_stays(words):
    assert shown(*words) == [each.replace("zebra", "…") for each in words]


@pytest.mark.parametrize(
    ("script", "left"),
    [
        ("A='a zebra' tool", "A=… tool"),
        ("A=\"it's a \\\" zebra\" tool 'x'", "A=… tool 'x'"),
        ("A=a\\ zebra tool", "A=… tool"),
        ('A="$(echo "a zebra")" B=`echo zebra` C=${X:-a zebra} tool', "A=… B=… C=… tool"),
        ("env 'A=a zebra' tool", "env A=… tool"),
        ("sh -c 'A=zebra tool'", "sh -c 'A=… tool'"),
        ("tool $(A=zebra other)", "tool $(A=… other)"),
        ("A='a zebra", "A=…"),
    ],
)
def test_a_scripts_quoting(script, left):
    assert shown("sh", "-c", script) == ["sh", "-c", left]
    assert shown("sh", "-c", "--", script) == ["sh", "-c", "--", left]


def test_options_and_files_are_no_variables():
    Path("lr=3.mlir").touch()
    words = ["opt", "lr=3.mlir", "--a=b=1 c=2", "--pass-pipeline", "any(a{b=1 c=2})"]
    assert shown(*words) == words
    script = "opt  lr=3.mlir '--a=b=1 c=2' -p \"any(a{b=1 c=2})\" 2>&1 | cat > $OUT"
    assert shown("sh", "-c", script)[2] == script


def test_a_secret_that_the_users_shell_expanded(monkeypatch):
    monkeypatch.setenv("HUB_TOKEN", "striped-zebra")
    assert shown("tool", "--token=striped-zebra") == ["tool", "--token=$HUB_TOKEN"]


def test_a_recorded_command(cli):
    script = f"B='a zebra' {llvm_tool('mlir-opt')} {SAMPLES / 'average.mlir'} --cse"
    trace = saved(cli, "--", "env", "A=zebra", "sh", "-c", script)
    assert "zebra" not in everything(trace)
    assert trace.header.command[:3] == ["--", "env", "A=…"]


def test_what_a_failing_tool_said():
    said = "+ A=zebra tool\ncannot reach striped-zebra\n"
    source = Source(tool=("env", "A=zebra", "B=striped-zebra", "tool"))
    error, _ = shareable(Ended(1, None, said).events(has_error=False), source)
    assert error.message == "+ A=… tool\ncannot reach $B"

    said += "a.mlir:3:1: error: no striped-zebra\n  op // zebra\n  ^\n"
    said += f'note: see current operation: dense<"0x{"AB" * 5000}">'
    ending = Ended(1, None, said).events(has_error=False)
    error, note, end = shareable(ending, source)
    assert error.message == "no $B"
    assert "<elided_5000_bytes_" in note.message
    assert end == ending[-1]
    assert "a.mlir" not in repr(shareable(ending, Source(tool=("tool",), only_function="f")))
