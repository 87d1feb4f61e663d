import pkgutil
import re
import shlex

import pytest

from rewritedbg.cli import commands
from tests.tools import SAMPLES

NAMES = [each.name for each in pkgutil.iter_modules(commands.__path__)]


@pytest.mark.parametrize("name", NAMES)
def test_each_command_is_listed_and_has_examples(cli, name):
    assert f"\n  {name} " in cli("--help").out
    status, out, _ = cli(name, "--help")
    assert status == 0 and re.search(r"(?m)^  (?!Usage).*rewritedbg \S", out)


@pytest.mark.parametrize("name", ["opt", "record", "steps", "show", "stats", "why"])
def test_the_examples_that_need_only_a_kernel_run(cli, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "kernel.mlir").write_text((SAMPLES / "at.mlir").read_text())
    examples = re.findall(r"(?m)^  rewritedbg ((?:(?! -- ).)*kernel.mlir.*)", cli(name, "-h").out)
    assert examples and all(cli(*shlex.split(each)).status == 0 for each in examples)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("st", "plain,stats\nplain,steps"),
        ("show --gen", "plain,--generic"),
        ("opt ker", "file,ker"),
        ("ker", "file,ker"),
        ("kernel.mlir --brea", "plain,--break"),
        ("opt kernel.mlir --convert-scf", "plain,--convert-scf-to-cf"),
    ],
)
def test_the_shell_is_offered_completions(cli, monkeypatch, typed, offered):
    monkeypatch.setenv("_REWRITEDBG_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"rewritedbg {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    assert cli().out.strip() == offered
