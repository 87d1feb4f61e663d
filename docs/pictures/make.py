"""Makes the manual's pictures from the real debugger.

    python docs/pictures/make.py [NAME...]

It needs LLVM 22's programs on PATH, and in $COMPILERS_BIN a `python` that has Triton.
"""

import asyncio
import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

from rewritedbg.bundled import SAMPLES
from rewritedbg.cli.debugging import run_of
from rewritedbg.record.source import Source
from rewritedbg.tui.app import DebuggerApp
from rewritedbg.tui.screens.waiting import Waiting

HERE = Path(__file__).resolve().parent
_TRITON = str(Path(os.environ.get("COMPILERS_BIN", ""), "python")), "softmax.py"
_PLUGIN = "--load-pass-plugin=./ExpandMath.so", "-p", "builtin.module(expand-math)"
_TUTORIAL = Source(tool=("mlir-opt", "activate.mlir", *_PLUGIN))


class Picture(NamedTuple):
    folder: str
    """Where it is taken, among the samples."""
    source: Source
    keys: str = ""
    breaks: tuple[str, ...] = ()
    size: tuple[int, int] = (128, 38)


PICTURES = {
    "debugger": Picture("", Source("dot.mlir"), "s p", ("pattern:LoadLowering",), (150, 42)),
    "triton": Picture("compilers", Source(tool=_TRITON), "s p", ("pattern:ExpOpConv*",), (150, 42)),
    "tutorial-cause": Picture("tutorial", _TUTORIAL),
    "tutorial-rollback": Picture("tutorial", _TUTORIAL, "p p"),
    "tutorial-scalar": Picture("tutorial", _TUTORIAL, "p p N"),
    "tutorial-return": Picture("tutorial", _TUTORIAL, "p p N g 2 9 enter I"),
}


async def take(picture: Picture) -> str:
    """As SVG. The current folder must be the picture's."""
    app = DebuggerApp(run_of(picture.source), picture.breaks)
    async with app.run_test(size=picture.size) as pilot:
        for key in ("", *picture.keys.split()):
            await pilot.press(*key.split())
            await pilot.pause()
            while isinstance(app.screen, Waiting) or app.workers:
                await pilot.pause(0.05)
        await pilot.pause()
        svg = app.export_screenshot(simplify=True)
    # The picture must not fetch a font, so it names those that readers are likely to have.
    svg = re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL)
    svg = svg.replace("<svg ", '<svg xml:space="preserve" ', 1)
    svg = svg.replace("font-size: 20px", "font-size: 20.27px")  # Their cells are narrower.
    return svg.replace("Fira Code,", "DejaVu Sans Mono, Menlo, Consolas,")


def main(names: list[str]) -> None:
    tutorial = (HERE.parent / "tutorial.md").read_text("utf-8")
    (build,) = set(re.findall(r"(?m)^c\+\+ .*", tutorial))
    with tempfile.TemporaryDirectory() as scratch:
        samples = Path(shutil.copytree(SAMPLES, Path(scratch, "samples")))
        if any(PICTURES[name].folder == "tutorial" for name in names):
            subprocess.run(build, shell=True, check=True, cwd=samples / "tutorial")
        for name in names:
            with chdir(samples / PICTURES[name].folder):
                (HERE / f"{name}.svg").write_text(asyncio.run(take(PICTURES[name])), "utf-8")


if __name__ == "__main__":
    main(sys.argv[1:] or list(PICTURES))
