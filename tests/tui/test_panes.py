import re

import pytest

from rewritedbg.record.source import Source
from rewritedbg.session.runs import Run
from rewritedbg.trace import Trace
from rewritedbg.trace import events as ev
from tests.running import trace_of
from tests.tui.driving import LARGE, SMALL, debugging

TITLES = ("OP TREE", "PATTERN", "VALUE MAPPING", "CASTS", "STEPS")


async def test_every_pane_tells_of_a_pattern():
    async with debugging("at") as user:
        await user.go(6)
        assert "at.mlir › finalize-memref-to-llvm (1/3)" in user.sees("#title")
        assert "✓ succeeded step 6/36" in user.sees("#title")
        tree = user.sees("#tree")
        assert "+ %5 = cast %i : index to i64 target cast" in tree
        assert "+ %8 = llvm.load %7" in tree
        assert "▶⇒ %v = memref.load %m[%i] : memref<?xf64> replaced" in tree
        pattern = user.sees("#pattern")
        assert "✓ memref.load → LoadLowering applied benefit 1" in pattern
        assert "%i → %5 : i64" in pattern
        assert "index → i64" in pattern
        assert "created cast ×2, llvm.extractvalue, llvm.getelementptr, llvm.load" in pattern
        assert "replaced memref.load with %8" in pattern
        assert "fold unchanged at step 5" in pattern
        assert re.search(r"source lowerings/core/memref\S*\.py:\d+", pattern)
        assert "+ %v : f64 → %8 : f64" in user.sees("#mapping")
        assert (
            "+ %5 target index → i64 made at step 6 for %i, used by llvm.getelementptr; "
            "fate: stayed at step 13, then cancelled at step 34"
        ) in user.sees("#casts")
        assert "▶ 6 │ │ ✓ memref.load → LoadLowering" in user.sees("#steps")
        assert "▶ 4 %v = memref.load" in user.sees("#source")


async def test_going_back_shows_what_was_there_before():
    async with debugging("at") as user:
        await user.press("f")
        await user.go(5)
        before = [user.sees(each) for each in ("#tree", "#pattern", "#mapping", "#casts")]
        assert "llvm" not in before[0]
        assert "VALUE MAPPING empty" in before[2]
        await user.press("s", "p")
        assert [user.sees(each) for each in ("#tree", "#pattern", "#mapping", "#casts")] == before


async def test_a_signature_is_drawn_with_its_casts_and_what_the_commit_needs():
    async with debugging("at") as user:
        await user.go(18)
        assert "%m : memref<?xf64> ─┬▶ %9 : !llvm.ptr ├▶ %10" in user.sees("#pattern")
        assert "└▶ %13 : i64 ~ source cast %15 at step 29" in user.sees("#pattern")
        assert "%m : memref<?xf64> → %9, %10, %11, %12, %13 :" in user.sees("#mapping")
        assert "(1:5)" in user.sees("#mapping")
        assert "? %i source i64 → index the commit would need it" in user.sees("#casts")
        await user.go(29)
        assert "the commit would need" not in user.sees("#casts")
        assert "+ %16 source i64 → index made at step 29 for %i" in user.sees("#casts")
        assert "fate: materialized at step 30" in user.sees("#casts")
        assert "%i : index → %14 : i64 → %16 : index" in user.sees("#mapping")
        assert "* %5 = cast %16 : index to i64 modified" in user.sees("#tree")
        assert "− return %8 : f64 erased" in user.sees("#tree")


async def test_a_rollback_keeps_what_it_undid_in_view():
    async with debugging("failing/illegal_result") as user:
        assert "math.sqrt no rule, not legalized" in user.sees("#pattern")
        await user.press("s")
        assert "↶ %8 = math.sqrt %6 : f32 rolled back" in user.sees("#tree")
        assert "↶ %7 : f32 → %8 : f32 (undone)" in user.sees("#mapping")
        await user.press("s")
        assert "math.sqrt" not in user.sees("#tree")


async def test_a_decline_shows_its_reason_its_line_and_the_other_candidates():
    async with debugging("failing/declined") as user:
        await user.go(11)
        pattern = user.sees("#pattern")
        assert "declined benefit 2 reason 6 is not a power of two" in pattern
        assert '▶ 8 return Declined(f"{factor} is not a power of two")' in pattern
        assert "⊘ scale_by_adding declined at step 12: only factors from 2 to 4" in pattern


async def test_folding_by_key_and_by_mouse():
    async with debugging("at") as user:
        await user.go(4)
        await user.press("space")
        assert "▸ func.func @at(%m: memref<?xf64>, %i: index) -> f64 { … }" in user.sees("#tree")
        await user.press("s", "s")
        assert "memref.load" not in user.sees("#tree")
        await user.click("#tree", "▸")
        assert "memref.load" in user.sees("#tree")


def long_function(count):
    ops = (f"%a{n + 1} = arith.addi %a{n}, %a{n} : i32" for n in range(count))
    text = "\n".join(["func.func @f(%a0: i32) -> i32 {", *ops, f"return %a{count} : i32 }}"])
    return Source("long.mlir", ("--convert-to-llvm",), text=text)


async def test_the_tree_follows_the_op_and_words_only_what_is_near(monkeypatch):
    from rewritedbg.views import wording

    worded, op_text = [], wording.op_text
    monkeypatch.setattr(wording, "op_text", lambda *a, **k: worded.append(1) or op_text(*a, **k))
    async with debugging(long_function(2000)) as user:
        await user.enter("g", "5006")
        op = user.session.cursor.current.op
        name = user.session.index.trace.value_name(user.session.index.trace.node(op).results[0])
        assert re.search(f"▶. {name} = ", user.sees("#tree").replace("▶ ", "▶. "))
        top = user.sees("#tree")
        await user.press("pagedown")
        assert user.sees("#tree") != top
        await user.press("end")
        assert len(worded) < 400


@pytest.mark.parametrize("size", [SMALL, LARGE])
@pytest.mark.parametrize("theme", ["dark", "light"])
async def test_all_panes_and_keys_fit(size, theme):
    async with debugging("at", size, theme=theme) as user:
        await user.go(6)
        assert user.app.current_theme.dark == (theme == "dark")
        for text in (*TITLES, "step 6/36", "LoadLowering", "%v : f64 → %8", "%5 target"):
            assert text in user.sees()
        assert "n next rewrite N previous s step p back l passes w why" in user.sees("#keys")
        assert user.sees("#keys").endswith("? help")


async def test_it_survives_any_size():
    async with debugging("at") as user:
        await user.go(18)
        for size in ((20, 6), (3, 3), (300, 100), SMALL):
            await user.pilot.resize_terminal(*size)
            await user.press("s", "p", "i", "escape")
        assert "FuncOpConversion" in user.sees("#pattern")


async def test_no_color_leaves_the_colours_alone(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with debugging("at") as user:
        await user.go(6)
        await user.press("up")
        styles = [
            each.style for strip in user.app.screen._compositor.render_strips() for each in strip
        ]
        assert all(not c or c.is_default for s in styles if s for c in (s.color, s.bgcolor))
        assert any(style.reverse for style in styles if style)
        assert "▶⇒ %v = memref.load" in user.sees("#tree")


async def test_the_theme_changes_every_pane():
    async with debugging("at") as user:
        await user.press("T")
        for pane in user.debugger.panes:
            await user.until(
                lambda p=pane: all(
                    each.style.bgcolor.triplet.red > 200
                    for row in p.render_lines(p.outer_size.region)
                    for each in row
                )
            )


async def test_source_and_zoom():
    async with debugging("at", SMALL) as user:
        await user.go(4)
        assert "SOURCE" not in user.sees()
        await user.press("S")
        assert "▶ 4 %v = memref.load" in user.sees("#source")
        await user.press("z")
        assert "PATTERN" not in user.sees()
        assert "func.func @at(%m: memref<?xf64>, %i: index) -> f64 {" in user.sees()
        await user.press("s", "s")
        assert "llvm.load" in user.sees()
        await user.press("z")
        assert "PATTERN" in user.sees()


def run_of_events(events, **header):
    header = ev.Header(producer="test", producer_version="1", command=["x"], **header)
    return Run("made.rwtrace", lambda _: Trace(header, events))


async def test_a_pane_says_what_was_not_captured_and_how_to_get_it():
    missing = {
        each: f"Record {each} with the tool." for each in ("ir", "mapping", "casts", "reasons")
    }
    events = [
        ev.Shape("a.b"),
        ev.Create(1, 0, 1),
        ev.Pattern("Lower"),
        ev.Step("pattern", 0, 1, "declined", 1),
        ev.End("succeeded"),
    ]
    async with debugging(run_of_events(events, missing=missing)) as user:
        await user.go(1)
        for pane, what in {
            "tree": "ir",
            "mapping": "mapping",
            "casts": "casts",
            "pattern": "reasons",
        }.items():
            assert f"Not captured. Record {what} with the tool." in user.sees(f"#{pane}")


async def test_no_story_is_told_of_a_cast_that_a_log_only_mentions():
    events = [
        ev.Shape("builtin.unrealized_conversion_cast"),
        ev.Create(1, 0, 1),
        ev.Step("verdict", 0, 1),
        ev.Step("fold", 1, 1, "unchanged"),
    ]
    async with debugging(run_of_events(events, missing={"casts": "Record it."})) as user:
        assert "unrealized_conversion_cast not legal" in user.sees("#steps")
        assert "nothing → nothing" in user.sees("#casts")
        assert "no user" not in user.sees("#casts")
        assert "cast" not in user.sees("#timeline")


async def test_no_action_fails_on_a_trace_with_nothing_in_it():
    async with debugging(run_of_events([])) as user:
        assert "■ cut short step 0/0" in user.sees("#title")
        for action in user.session.actions:
            if action.name != "quit":
                user.session.do(action.name)
                await user.pilot.pause()
                if user.app.screen is not user.debugger:
                    await user.press("escape")
        await user.press("down", "right", "space", "enter", "pagedown", "z")
        assert "The run took no step." in user.sees()


async def test_markup_and_control_codes_stay_text():
    nasty = "[bold red]x[/]\x1b[2J[@click=app.quit]"
    shown = nasty.replace("\x1b", "\\x1b")
    trace = trace_of(
        'func.func @f() {\n"a.b"() {k = "[/i]"} : () -> ()\nreturn }', "--convert-to-llvm"
    )
    op = next(each.id for each in trace.events if type(each) is ev.Create and each.line == 2)
    *recorded, _ = trace.events
    for each in recorded:
        if isinstance(each, ev.Shape) and each.name == "a.b":
            each.name = f"a.{nasty}"
    events = [
        *recorded,
        ev.Text(nasty),
        ev.Pattern(nasty, file=nasty, line=1, code=nasty),
        ev.Step("pass", 0, 0, "failed", len(trace.texts)),
        ev.Step("pattern", 1, op, "unknown", len(trace.patterns)),
        ev.Outcome(1, "declined", len(trace.texts), 1),
        ev.Crash(nasty),
        ev.End("crashed"),
    ]
    made = run_of_events(events, sources={"test.mlir": f"\n{nasty}"}, notes=[nasty])
    async with debugging(Run(nasty, made.record), (240, 90)) as user:
        await user.press("end")
        for pane in ("#title", "#tree", "#pattern", "#steps", "#source"):
            assert shown in user.sees(pane)
        assert '"[/i]"' in user.sees("#tree")
        await user.press("D")
        assert f"before and after {shown}" in user.sees("#tree")
        await user.press("B")
        assert shown in user.sees("#keys")
        for key in ("w", "i", "l", "b", "?"):
            await user.press(key)
            assert shown in user.sees("#box"), key
            assert "\x1b" not in user.sees()
            await user.press("escape")
