import asyncio
import html
import re
import runpy
import shutil
from contextlib import chdir

import pytest

from tests.docs.typing_in import ROOT, Shell, examples
from tests.tools import LLVM_BIN, llvm_tool, required

MAKING = runpy.run_path(str(ROOT / "docs/pictures/make.py"))
SHOWN = {
    "tutorial-cause": ("step 29/", "WHY", "⊘ math.exp → ExpToExp2 declined", "isF32()"),
    "tutorial-rollback": ("↶ math.tanh → TanhToExp rolled back", "▶34 Value power", "⇒ %ys"),
    "tutorial-scalar": ("✓ math.exp → ExpToExp2 applied", "math.exp2"),
    "tutorial-return": ("took is at ExpandMath.cpp:52", "▶ ExpandMath.cpp:52 return failure();"),
}
"""What the page says of each picture."""


def lacking(svg, texts):
    """A picture has no blanks between its runs of text, so none count."""
    drawn = "".join(html.unescape(re.sub(r"<[^>]*>", "", svg)).split())
    return [each for each in texts if "".join(each.split()) not in drawn]


def taken(name, samples):
    picture = MAKING["PICTURES"][name]
    with chdir(samples / picture.folder):
        return asyncio.run(MAKING["take"](picture))


@pytest.mark.slow
def test_it_runs_as_typed_and_its_keys_lead_to_its_pictures(tmp_path, monkeypatch):
    llvm_tool("llvm-config"), required(LLVM_BIN.parent / "include/mlir/Pass/Pass.h")
    required(shutil.which("gdb") or "gdb")
    shell = Shell(tmp_path, monkeypatch)
    for example in examples("docs/tutorial.md"):
        if example.command.startswith("rewritedbg gdb"):
            printed = shell.type(example, keys="next\ncall op->dump()\nquit\n")
            assert re.search(r"math\.exp.*vector<4xf32>", printed), printed
            for name, texts in SHOWN.items():  # The mistake is still there.
                assert not lacking(taken(name, tmp_path / "samples"), texts)
        else:
            shell.type(example)


@pytest.mark.parametrize("name", MAKING["PICTURES"])
def test_a_saved_picture_stands_alone_and_shows_what_is_said_of_it(name):
    svg = (ROOT / f"docs/pictures/{name}.svg").read_text("utf-8")
    assert "url(http" not in svg.replace('"', "")
    assert "/tmp" not in svg
    assert not lacking(svg, SHOWN.get(name, ["OP TREE"]))
