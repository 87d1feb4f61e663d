"""How a failed run opens."""

import pytest

from rewritedbg.record.source import Source
from rewritedbg.trace import events as ev
from tests.tools import llvm_tool
from tests.tui.driving import LARGE, SMALL, debugging


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_with_the_first_sentence_of_why_and_the_error(size):
    async with debugging("failing/declined", size) as user:
        said, error = user.sees("#why"), next(user.session.trace.each(ev.Diagnostic))
        assert (
            "✗ In convert-toy-to-arith, 2 patterns were tried on toy.scale, and none held." in said
        )
        assert "scale_by_shifting" not in said
        assert f"declined.mlir:5:14: error: {error.message[:60]}" in said
        assert "▶" in user.sees("#tree")
        await user.press("N")
        assert "WHY" not in user.sees()


async def test_an_error_that_the_sentence_quotes_is_said_once():
    async with debugging("failing/invalid_result") as user:
        assert user.sees("#why").count("must be a signless integer") == 1
        assert "Pattern lower_double" not in user.sees("#why")


async def test_an_error_after_the_last_pass_shows_its_line_of_fortran(tmp_path):
    program = [
        *("subroutine s(n, total)", "integer :: n, total, i"),
        *("!$omp taskloop reduction(+:total)", "do i = 1, n", "total = total + i", "end do", "end"),
    ]
    (file := tmp_path / "a.f90").write_text("\n".join(program))
    flags = ("-fopenmp", "-fopenmp-version=50", "-c", "-o", str(tmp_path / "a.o"))
    async with debugging(Source(tool=(llvm_tool("flang"), str(file), *flags)), SMALL) as user:
        assert "Unhandled clause reduction" in user.sees("#why")
        assert "▶ 3 !$omp taskloop" in user.sees("#source")
