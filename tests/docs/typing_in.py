"""Runs a page's commands as its reader would, in a copy of the samples."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from benchmarks.terminal import Terminal
from tests.tools import COMPILERS_BIN, LLVM_BIN, SAMPLES

ROOT = SAMPLES.parent
_BLOCK = re.compile(r"^```(sh|console)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_OPENS_A_SCREEN = re.compile(r"rewritedbg (--|samples/|learn$)")


class Example(NamedTuple):
    command: str
    output: str | None = None
    """What the page shows, where `…` stands for anything."""


def examples(page):
    for language, block in _BLOCK.findall((ROOT / page).read_text("utf-8")):
        if language == "console":
            command, _, output = block.removeprefix("$ ").partition("\n")
            yield Example(command, output)
        else:
            yield from (Example(row) for row in block.splitlines() if not row.startswith("#"))


class Shell:
    """`python` is the one that has the compilers, and `rewritedbg` the one under test."""

    def __init__(self, folder, monkeypatch):
        shutil.copytree(SAMPLES, folder / "samples")
        (folder / "bin").mkdir()
        (folder / "bin/rewritedbg").symlink_to(Path(sys.executable).with_name("rewritedbg"))
        path = (folder / "bin", LLVM_BIN, COMPILERS_BIN, os.environ["PATH"])
        monkeypatch.setenv("PATH", os.pathsep.join(map(str, path)))
        monkeypatch.setenv("XDG_DATA_HOME", str(folder / "data"))
        monkeypatch.setenv("TRITON_CACHE_DIR", str(folder / "triton"))
        monkeypatch.chdir(folder)
        self._earlier = ""

    def type(self, example, keys=""):
        """What it printed. A command that the page shows no output of must succeed."""
        command, output = example
        if command.startswith(("cd ", "export ")):
            self._earlier += f"{command}\n"
        elif _OPENS_A_SCREEN.match(command):
            with Terminal(shutil.which("bash"), "-c", f"{self._earlier}exec {command}") as terminal:
                terminal.seconds_until("PREVIEW" if command.endswith("learn") else "OP TREE")
        else:
            script = ["bash", "-c", self._earlier + command]
            done = subprocess.run(script, input=keys, capture_output=True, text=True)
            printed = done.stdout + done.stderr
            if output is None:
                assert done.returncode == command.startswith("rewritedbg why"), printed
            else:
                parts = (re.escape(" ".join(each.split())) for each in output.split("…"))
                assert re.fullmatch(".*".join(parts), " ".join(printed.split())), printed
            return printed
        return ""
