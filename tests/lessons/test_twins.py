"""Every lesson's C++ is built against MLIR, and must do in mlir-opt what its Python does."""

import re
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

from rewritedbg.lessons.format import Setup
from rewritedbg.lessons.lesson import Lesson, bundled
from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.source import Source
from tests.plugins.building import plugin
from tests.record.compare_with_engine import attempts
from tests.tools import LLVM_BIN, llvm_tool, run_tool

FOLDER = Path(__file__).with_name("twins")
PASS_FUNCTION = re.compile(r"(?m)^LogicalResult (\w+)\(Operation \*root\)")


class Pair(NamedTuple):
    name: str
    lesson: Lesson
    setup: Setup
    python: str
    cpp: str

    def flag(self, name):
        """What the plugin calls one of its passes. Those of MLIR keep their names."""
        is_own = f'"{name}"' in self.python
        return f"{self.name}-{plain(name)}" if is_own else name


def pairs():
    for lesson in bundled():
        name, exercise, read = plain(lesson.name), lesson.script.exercise, lesson.read
        for key, setup in lesson.setups.items():
            if setup.patterns:
                label = f"{name}_{key.partition('.')[0]}"
                yield Pair(label, lesson, setup, read(setup.patterns), read(setup.twin))
        if exercise:
            solved = lesson.solved(exercise), lesson.solved_twin(exercise)
            yield Pair(f"{name}_solved", lesson, exercise.run, *solved)


def plain(name):
    return re.sub(r"[-_]", "", name).lower()


def generated_files():
    include, twins = f"-I{LLVM_BIN.parent}/include", ""
    for dialect in FOLDER.glob("*.td"):
        for part in ("dialect", "op", "typedef"):
            for half in ("decls", "defs"):
                text = run_tool("mlir-tblgen", "", dialect, f"--gen-{part}-{half}", include)
                yield f"{dialect.stem}-{part}-{half}.inc", text
    for pair in pairs():
        twins += f"namespace {pair.name} {{\n{pair.cpp}"
        for name in PASS_FUNCTION.findall(pair.cpp):
            twins += f'Registration {name}Pass("{pair.name}-{plain(name)}", {name});\n'
        twins += "}\n"
    yield "twins.inc", twins


@pytest.fixture(scope="module")
def loading():
    library = plugin(FOLDER / "plugin.cpp", dict(generated_files()))
    return f"--load-dialect-plugin={library}", "--allow-unregistered-dialect"


@pytest.mark.parametrize("pair", list(pairs()), ids=lambda pair: pair.name)
def test_a_twin_tries_the_same_patterns_and_gives_the_same_ir(pair, loading, cli, tmp_path):
    (python := tmp_path / "patterns.py").write_text(pair.python)
    file = str(pair.lesson.folder / pair.setup.input)
    names = [each.lstrip("-") for each in pair.setup.passes]
    names = names or re.findall(r'@define_pass\("(.*?)"', pair.python)
    pipeline = f"--pass-pipeline=builtin.module({','.join(map(pair.flag, names))})"
    command = llvm_tool("mlir-opt"), file, *loading, pipeline

    ours = cli("opt", file, "--patterns", python, *(f"--{each}" for each in names))
    theirs = subprocess.run(command, capture_output=True, text=True)
    assert (ours.status == 0) == (theirs.returncode == 0), theirs.stderr
    assert run_tool("mlir-opt", ours.out, *loading) == run_tool("mlir-opt", theirs.stdout, *loading)

    def tried(source):
        """A pattern of MLIR's own has another name in the engine."""
        for (_, *facts), name in attempts(recording_of(source).trace()):
            name = plain(name.rpartition("::")[2])
            yield *facts, name if f"def{name}(" in plain(pair.python).replace(" ", "") else ""

    engine = Source(file, pair.setup.passes, patterns=(str(python),))
    assert list(tried(Source(tool=command))) == list(tried(engine)) != []
