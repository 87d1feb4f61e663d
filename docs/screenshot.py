"""Makes docs/screenshot.svg: the real debugger, on a bundled sample."""

import asyncio
import re
from pathlib import Path

from rewritedbg.bundled import SAMPLES
from rewritedbg.cli.debugging import run_of
from rewritedbg.record.source import Source
from rewritedbg.tui.app import DebuggerApp
from rewritedbg.tui.screens.debugger import DebuggerScreen

PICTURE = Path(__file__).with_name("screenshot.svg")


async def screenshot() -> str:
    app = DebuggerApp(run_of(Source(str(SAMPLES / "dot.mlir"))), breaks=["pattern:LoadLowering"])
    async with app.run_test(size=(150, 42)) as pilot:
        while not isinstance(app.screen, DebuggerScreen):
            await pilot.pause(0.05)
        await pilot.press("f", "s", "p")
        picture = app.export_screenshot(simplify=True)
    # The picture must not fetch a font, so it names those that readers are likely to have.
    picture = re.sub(r"@font-face \{.*?\}", "", picture, flags=re.DOTALL)
    picture = picture.replace("<svg ", '<svg xml:space="preserve" ', 1)
    picture = picture.replace("font-size: 20px", "font-size: 20.27px")  # Their cells are narrower.
    return picture.replace("Fira Code,", "DejaVu Sans Mono, Menlo, Consolas,")


if __name__ == "__main__":
    PICTURE.write_text(asyncio.run(screenshot()), "utf-8")
