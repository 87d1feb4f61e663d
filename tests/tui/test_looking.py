from rewritedbg.report.explain import explanation_lines
from rewritedbg.views.lines import plain
from tests.tui.driving import debugging


async def test_a_value_that_is_selected_is_lit_in_every_pane():
    async with debugging("at") as user:
        await user.go(6)
        await user.click("#mapping", "%5")
        for pane in ("#tree", "#pattern", "#mapping", "#casts"):
            assert set(user.lit(pane)) == {"%5"}, pane
        assert "%5 made at step 6, goes at step 34" in user.sees("#keys")
        await user.press("escape")
        assert user.lit("#tree") == []


async def test_an_op_is_traced_back_to_its_line_and_on_to_its_end():
    async with debugging("dot") as user:
        await user.press("end")
        await user.click("#tree", "llvm.icmp", times=2)
        told = user.sees("#box")
        assert told.index("→ CmpIOpLowering") < told.index("= arith.cmpi slt")
        assert told.index("= arith.cmpi slt") < told.index("scf.for → ForLowering")
        assert "in convert-scf-to-cf" in told
        assert "in the input at" in told
        assert "nothing: it stays to the end" in told
        await user.click("#box", "ForLowering")
        assert user.session.cursor.current.op_name == "scf.for"
        await user.press("escape", "i")
        told = user.sees("#box")
        assert told.index("Became") < told.index("arith.cmpi") < told.index("llvm.icmp")


async def test_a_value_is_followed_across_passes_by_keyboard():
    async with debugging("at") as user:
        await user.go(4)
        await user.press("right", "right", "right")
        assert set(user.lit("#tree")) == {"%i"}
        await user.press("enter")
        assert "%i : index → %5 : i64 cast at step 6" in user.sees("#box")
        assert "%i : index → %14 : i64 replaced at step 18" in user.sees("#box")
        assert "Users at step 4 %v = memref.load %m[%i]" in user.sees("#box")


async def test_jumps_to_definition_users_birth_and_replacement():
    async with debugging("at") as user:
        await user.go(10)
        debugger = user.debugger

        def pointed_at():
            return user.session.index.trace.op_name(debugger.op_tree.cursor.node)

        await user.click("#tree", "%5]")
        await user.press("U")
        assert pointed_at() == "builtin.unrealized_conversion_cast"
        await user.press("u")
        assert pointed_at() == "llvm.getelementptr"
        assert "User 1 of 1" in user.sees("#keys")
        await user.press("m")
        assert user.step == 6
        await user.press("M")
        assert user.step == 34


async def test_the_ir_as_if_committed():
    async with debugging("at") as user:
        await user.go(6)
        await user.press("v")
        assert "memref.load" not in user.sees("#tree")
        assert "return %8 : f64" in user.sees("#tree")
        await user.go(18)
        assert "? %i = cast %14 : i64 to index" in user.sees("#tree")
        await user.press("v")
        assert "func.func @at" in user.sees("#tree")


async def test_before_and_after_a_step_and_a_pass():
    async with debugging("at") as user:
        await user.go(6)
        await user.press("d")
        assert "before and after step 6" in user.sees("#tree")
        assert (
            "− %v = memref.load %m[%i] : memref<?xf64> − return %v : f64 + return %8"
            in user.sees("#tree")
        )
        await user.go(33)
        await user.press("D")
        tree = user.sees("#tree")
        assert "before and after reconcile-unrealized-casts" in tree
        assert "− %5 = cast %16" in tree
        assert "+ %7 = llvm.getelementptr inbounds|nuw %6[%14]" in tree
        assert "+ %8" not in tree


async def test_the_target_and_the_type_converter():
    async with debugging("at") as user:
        await user.go(9)
        await user.press("t")
        told = user.sees("#box")
        assert "legal at step 9: dialect 'llvm' is legal" in told
        assert "▶ dialect 'llvm' is legal" in told
        assert "index → i64 first asked at step 6" in told


async def test_the_explanation_follows_the_step_also_while_hidden():
    async with debugging("at") as user:
        assert "EXPLAIN" not in user.sees()
        await user.press("x", "x")
        await user.go(11)
        await user.press("x")
        said = plain(explanation_lines(user.session.index.trace, 11))
        assert " ".join(said.split())[:100] in user.sees("#explanation")


async def test_a_long_type_has_an_alias_until_it_is_spelled_out():
    async with debugging("at", (240, 48)) as user:
        await user.go(6)
        assert "array<1 x i64>" not in user.sees()
        await user.press("y")
        assert user.app.clipboard.startswith("!struct = !llvm.struct<(ptr, ptr, i64, array<1 x")
        await user.press("#")
        for pane in ("#tree", "#pattern", "#mapping", "#casts"):
            assert "array<1 x i64>" in user.sees(pane), pane
