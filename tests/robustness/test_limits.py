"""Input up to a stated limit works in every command, and past it is refused by name."""

import pytest

from rewritedbg.errors import did_you_mean
from rewritedbg.ir.affine import MAX_DEPTH, MAX_LENGTH
from rewritedbg.ir.attributes import MAX_CONSTANT_WIDTH
from rewritedbg.ir.dominance import dominator_tree
from rewritedbg.ir.text import parse_module
from rewritedbg.record.source import Source
from rewritedbg.runtime import MAX_NESTING
from tests.tui.driving import debugging

NEARLY = MAX_NESTING - 10


def function(body="", arguments=""):
    return f"func.func @f({arguments}) {{\n{body}\nreturn\n}}\n"


def taking(type):
    return function(arguments=f"%a: {type}")


def holding(attribute):
    return function(f'"x.y"() {{a = {attribute}}} : () -> ()')


def nested(opening, core, closing, depth):
    return opening * depth + core + closing * depth


def chain(link, length, first="i32", sigil="!"):
    """Aliases, each made of the one before."""
    links = (f"{sigil}t{n + 1} = {link.replace('@', f'{sigil}t{n}')}\n" for n in range(length))
    return f"{sigil}t0 = {first}\n{''.join(links)}"


GROWING = {
    "regions": (lambda n: function(nested("scf.if %c {\n", "", "}\n", n), "%c: i1"), NEARLY),
    "types": (lambda n: taking(nested("tuple<", "i32", ">", n)), NEARLY),
    "dialect types": (lambda n: taking(nested("!llvm.array<1 x ", "i32", ">", n)), NEARLY),
    "aliases": (lambda n: chain("!llvm.array<1 x @>", n) + taking(f"!t{n}"), NEARLY),
    "attributes": (lambda n: holding(nested("[", "1", "]", n)), NEARLY),
    "layouts": (lambda n: holding(nested('#dlti.dl_entry<"a", ', "1", ">", n)), NEARLY),
    "mixed brackets": (lambda n: holding(nested("tuple<(", "i1", ") -> i1>", n // 2)), NEARLY),
    "locations": (lambda n: holding("loc(" + nested('"a"(', "unknown", ")", n) + ")"), NEARLY),
    "dimensions": (lambda n: taking(f"vector<{'1x' * n}f32>"), MAX_NESTING),
    "affine": (lambda n: holding(f"affine_map<(d0) -> ({'d0 + ' * n}1)>"), MAX_DEPTH),
    "long map": (lambda n: holding(f"affine_map<() -> ({'1000, ' * n}1)>"), MAX_LENGTH // 6 - 5),
    "constants": (lambda n: function(f"%0 = arith.constant -1 : i{n}"), MAX_CONSTANT_WIDTH),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "in.mlir"


@pytest.mark.parametrize("kind", GROWING)
def test_input_at_a_limit_works_in_every_command(cli, path, kind):
    make, limit = GROWING[kind]
    path.write_text(make(limit))
    trace = path.with_suffix(".rwtrace")
    assert cli("opt", path).status == cli("record", "-o", trace, path).status == 0
    for command in (["steps"], ["stats"], ["show"], ["show", "--step", 1], ["diff", trace]):
        assert cli(*command, trace).status == 0
    assert cli("why", trace).status in (0, 1)


@pytest.mark.parametrize("kind", ["regions", "dialect types"])
async def test_the_debugger_shows_input_at_a_limit(path, kind):
    make, limit = GROWING[kind]
    path.write_text(make(limit))
    async with debugging(Source(str(path))) as user:
        middle = len(user.session.cursor.trace) // 2
        await user.go(middle)
        await user.press("s", "o", "n", "p")
        assert f"step {user.step}/" in user.sees()


@pytest.mark.parametrize("kind", GROWING)
def test_input_past_a_limit_is_refused_with_its_place(cli, path, kind):
    make, limit = GROWING[kind]
    path.write_text(make(limit + 20))
    status, _, err = cli("opt", path)
    assert status == 2 and err.startswith(f"{path}:") and "the limit of" in err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (chain("tuple<@, @>", 60), "more than 1 MiB"),
        (chain("loc(callsite(#t0 at @))", 900, 'loc("a":1:1)', "#"), "more than 1 MiB"),
        (taking(f"memref<{1 << 63}xf32>"), "must fit in 63 bits"),
        (taking(f"memref<{'9' * 5000}xf32>"), "must fit in 63 bits"),
        (holding("9" * 5000), "has over 4000 digits"),
        (holding('dense<"0x0102"> : vector<4000000000xi1>'), "has 2 bytes, but"),
        (holding('dense<"0x010203"> : vector<2xi16>'), "'vector<2xi16>' has 4"),
    ],
    ids=["doubling", "growing", "size", "digits of a size", "digits", "bits", "bytes"],
)
def test_a_short_text_cannot_stand_for_a_huge_one(cli, path, monkeypatch, text, message):
    for module in ("interning", "syntax.reader"):
        monkeypatch.setattr(f"rewritedbg.ir.{module}.MAX_SPELLING", 1 << 20)
    path.write_text(text)
    status, _, err = cli("opt", path)
    assert status == 2 and message in err


def test_a_huge_splat_folds_as_one_element(cli, path):
    type = "vector<4000000000xi32>"
    path.write_text(
        f"%0 = arith.constant dense<2> : {type}\n%1 = arith.muli %0, %0 : {type}\n"
        f'"x.y"(%1) : ({type}) -> ()'
    )
    assert f"dense<4> : {type}" in cli("opt", path, "--convert-arith-to-llvm").out


def test_an_exit_that_many_blocks_share_is_dominated_by_the_first():
    tests = "".join(f"cf.cond_br %c, ^b{n}, ^end\n^b{n}:\n" for n in range(50))
    module = parse_module(function(f"{tests}cf.br ^end\n^end:", "%c: i1"))
    body = next(op for op in module.op.walk() if op.name == "func.func").regions[0]
    assert {each.name for each in dominator_tree(body)[body.entry]} == {"^b0", "^end"}


def test_a_name_is_suggested_from_among_very_many():
    names = [f"kernel_{n}_forward" for n in range(20_000)]
    assert "'kernel_12345_forward'" in did_you_mean("kernel_12345_forwrd", names)
