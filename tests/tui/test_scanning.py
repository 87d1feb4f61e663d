"""Work that sees the whole run goes on between keys."""

import pytest

from rewritedbg.session import scanning
from rewritedbg.tui import scanner
from tests.tui.driving import debugging


@pytest.fixture
def long_scans(monkeypatch):
    """Each item is a batch, and each batch a slice, as if the run were huge."""
    monkeypatch.setattr(scanning, "_BATCH", 1)
    monkeypatch.setattr(scanner, "_SLICE", 0)


async def test_keys_are_answered_while_a_scan_shows_its_progress():
    def endless():
        while True:
            yield "1 of many steps"

    async with debugging("at") as user:
        user.debugger.in_turn(endless())
        await user.until(lambda: "1 of many steps…" in user.sees("#keys"))
        await user.pilot.press("s", "s")
        assert "step 4/36" in user.sees("#title")


async def test_continuing_waits_for_the_breakpoint_before_it(long_scans):
    async with debugging("at") as user:
        await user.go(6)
        for name in ("break_here", "first", "continue"):
            user.session.do(name)
        assert (user.step, user.session.cursor.breakpoints) == (0, [])
        await user.settle()
        assert user.step == 6


async def test_a_long_search_shows_progress_and_gives_way_to_a_new_one(long_scans):
    async with debugging("at") as user:
        await user.press("/")
        dialog = user.app.screen
        field, steps = dialog.query_one("Input"), dialog.query_one("#found-steps")
        field.value = "llvm " * 10_000
        await user.until(lambda: steps.detail.startswith("searching, "))
        field.value = "getel"
        await user.press("enter")
        await user.until(lambda: user.app.screen is user.debugger)
        assert user.session.cursor.matches.steps == [8, 23]
