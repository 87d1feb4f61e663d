"""Where the panes go, and what they do with long lines."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from textual import events
from textual.geometry import Region

from rewritedbg.record.source import Source
from rewritedbg.tui.tiling import Tiling, stack, two_columns
from tests.tools import llvm_tool
from tests.tui.driving import LARGE, SMALL, debugging

NAMES = stack().names()
some_panes = st.sets(st.sampled_from(NAMES))


@settings(max_examples=100, derandomize=True, deadline=None)
@given(
    st.sampled_from([stack, two_columns]),
    st.tuples(st.integers(1, 200), st.integers(1, 60)),
    some_panes,
    some_panes,
    st.lists(st.tuples(st.sampled_from(NAMES), st.booleans(), st.integers(-50, 50)), max_size=4),
)
def test_the_panes_cover_the_screen_once(plan, size, shown, empty, resizings):
    root, screen, shown, empty = plan(), Region(0, 0, *size), shown | {"tree"}, empty - {"tree"}
    for resizing in resizings:
        Tiling(root, screen, shown, empty).grow(*resizing)
    regions = Tiling(root, screen, shown, empty).regions
    cells = [
        (x, y) for each in regions.values() for x in each.column_range for y in each.line_range
    ]
    assert regions.keys() == shown
    assert len(set(cells)) == len(cells) == screen.area


def test_a_low_screen_leaves_each_pane_its_title_and_a_row():
    regions = Tiling(stack(), Region(0, 0, 80, 10), set(NAMES), set()).regions
    assert {name: each.height for name, each in regions.items()} == dict.fromkeys(NAMES, 2) | {
        "steps": 4
    }


def size_of(user, name):
    return user.debugger.query_one(f"#{name}").region.size


async def test_a_small_screen_gives_the_ir_its_whole_width():
    async with debugging("at", SMALL) as user:
        await user.go(6)
        assert size_of(user, "tree").width == size_of(user, "pattern").width == 80
        assert "%v = memref.load %m[%i] : memref<?xf64> replaced" in user.sees("#tree")


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_an_empty_pane_is_only_its_title(size):
    async with debugging("at", size) as user:
        before = {name: size_of(user, name) for name in NAMES}
        assert before["mapping"].height == before["casts"].height == 1
        assert "CASTS empty" in user.sees()
        await user.press("n")
        assert "%5 target" in user.sees("#casts")
        assert "%v : f64 → %8" in user.sees("#mapping")
        await user.press("N")
        assert {name: size_of(user, name) for name in NAMES} == before


async def test_panes_are_resized_by_key_and_by_dragging():
    async with debugging("at") as user:
        width, height = size_of(user, "tree")
        await user.press(*"++)")
        assert size_of(user, "tree") == (width + 6, height + 4)
        await user.press("-", "(", "(")
        assert size_of(user, "tree") == (width - 6, height + 2)
        await user.press("=")
        assert size_of(user, "tree") == (width, height)
        await user.pilot.mouse_down(offset=(width, 5))
        for x in (width - 3, width - 20):
            user.app.post_message(events.MouseMove(None, x, 5, 0, 0, 1, False, False, False))
        await user.until(lambda: size_of(user, "tree").width == width - 20)
        assert size_of(user, "pattern").width == LARGE[0] - width + 20


async def test_wrapping_shows_the_whole_of_an_op_and_keeps_the_step_in_view():
    async with debugging("dot", (50, 30)) as user:
        head = "func.func @dot(%xs: memref<?xf32>, %ys: memref<?xf32>, %n: index) -> f32 {"
        assert head not in user.sees("#tree")
        await user.press("backslash")
        assert head in user.sees("#tree")
        await user.click("#tree", "%n: index")
        assert user.sees("#keys").startswith("%n from the input")
        for step in (30, 38, 42):
            await user.go(step)
            assert "▶⇒" in user.sees("#tree")


async def test_the_indent_that_all_rows_in_view_share_takes_no_room():
    ops = "".join(f"%a{n + 1} = arith.addi %a{n}, %a{n} : i32\n" for n in range(60))
    text = "module {" * 7 + f"func.func @f(%a0: i32) {{ {ops} return }}" + "}" * 7
    async with debugging(Source("a.mlir", ("--convert-arith-to-llvm",), text=text), SMALL) as user:
        assert any(row.startswith(" " * 20 + "%a1 = ") for row in user.rows("#tree"))
        await user.press(*"n" * 12)
        assert any(row.startswith("▶⇒  %a12 = ") for row in user.rows("#tree"))


async def test_before_and_after_side_by_side():
    async with debugging("at") as user:
        await user.press("n", "|")
        assert size_of(user, "tree").width == LARGE[0]
        rows = [
            [" ".join(each.split()) for each in row.split("│")[1:3]] for row in user.rows("#tree")
        ]
        old, new = "▶− %v = memref.load %m[%i] : memref<?xf64>", "+ %8 = llvm.load %7"
        assert any(row and row[0] == old and row[1].startswith(new) for row in rows)
        assert ["− return %v : f64", "+ return %8 : f64"] in rows
        assert rows.count(["}", "}"]) == 2
        await user.click("#tree", "%8 : f64")
        assert set(user.lit("#tree")) == {"%8"}
        await user.press("|")
        assert size_of(user, "tree").width < LARGE[0]


async def test_fortran_is_in_view_on_a_small_screen(tmp_path):
    llvm_tool("flang")
    (file := tmp_path / "a.f90").write_text("subroutine s(x)\n  real :: x\n  x = x * 2\nend\n")
    async with debugging(Source(str(file)), SMALL) as user:
        await user.enter("/", "mulf")
        assert "▶ 3 x = x * 2" in user.sees("#source")
        await user.press("S")
        assert "SOURCE" not in user.sees()


@pytest.mark.parametrize("name", ["kernel.py", "kernel.cpp"])
async def test_so_is_the_python_or_cpp_that_locations_name(tmp_path, name):
    (file := tmp_path / name).write_text("first\ntwice = x + x\n")
    text = f"""func.func @f(%x: i32) -> i32 {{
      %0 = arith.addi %x, %x : i32 loc("{file}":2:9)
      return %0 : i32 }}"""
    (input := tmp_path / "a.mlir").write_text(text)
    tool = (llvm_tool("mlir-opt"), str(input), "--convert-arith-to-llvm")
    async with debugging(Source(tool=tool), SMALL) as user:
        await user.press("n")
        assert f"{name}, as it is on disk" in user.sees("#source")
        assert "▶ 2 twice = x + x" in user.sees("#source")
