"""Markup and escape codes in IR, names, reasons and paths are shown, and never obeyed."""

import json
import re

import pytest

from rewritedbg.record.source import Source
from rewritedbg.trace import load
from rewritedbg.trace.storage.frames import expand
from tests.tui.driving import debugging

MARKUP = "[bold red]x[/nothing]{0}%s"
CODES = "\x1b]0;t\x07\x9b\x7f\u202e"
ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")
TYPE = f'!x.t<"{MARKUP}{CODES}">'
IR = f"""// {MARKUP}{CODES}
func.func @"{MARKUP}\\1B"(%a: {TYPE}) {{
  "x.y\\1B[/b]"(%a) {{"{MARKUP}\\1B\\FF" = #x.a<"{MARKUP}{CODES}">}} : ({TYPE}) -> ()
  return
}}
"""
PATTERNS = f"""
from rewritedbg.api import Declined, Pattern, define_pass

@define_pass("convert-x")
def convert(lowering):
    lowering.target.illegal("x")
    refusal = Declined({MARKUP + CODES + "reason"!r})
    lowering.add(Pattern("x.y\\x1b[/b]", lambda *_: refusal, {MARKUP + CODES + "name"!r}))
"""


@pytest.fixture
def source(tmp_path):
    name = "[red] é \x1b[2J\udce9"
    (tmp_path / f"{name}.mlir").write_text(IR, "utf-8")
    (tmp_path / f"{name}.py").write_text(PATTERNS, "utf-8")
    return Source(str(tmp_path / f"{name}.mlir"), patterns=(str(tmp_path / f"{name}.py"),))


@pytest.fixture
def trace(cli, source, tmp_path):
    status, _, err = cli("record", "-o", tmp_path / "run.rwtrace", *source.arguments())
    assert status == 1 and MARKUP in err and not ACTIVE.search(err)
    return tmp_path / "run.rwtrace"


def test_every_report_spells_control_codes_out(cli, source, trace):
    shows = [["show", "--step", n + 1] for n in range(len(load(trace)))]
    for given in (source.arguments(), [trace]):
        for command in (["steps"], ["why"], ["stats"], ["show", "--generic"], *shows):
            _, out, err = cli(*command, *given)
            assert MARKUP in out and "\\x1b" in out and not ACTIVE.search(out + err), command
    _, out, err = cli("reduce", *source.arguments())
    assert "x.y" in out and not ACTIVE.search(out + err)


def test_a_difference_is_told_as_text(cli, source, trace):
    other = trace.with_name("other.rwtrace")
    other.write_bytes(expand(trace.read_bytes()).replace(b'"declined"', b'"applied"'))
    status, out, _ = cli("diff", trace, other)
    assert status == 1 and MARKUP in out and not ACTIVE.search(out)
    assert json.loads(cli("diff", "--json", trace, other).out)


def test_json_holds_any_text_exactly(cli, trace):
    steps = [json.loads(line) for line in cli("steps", "--json", trace).out.splitlines()]
    attempt = next(each for each in steps if each["kind"] == "pattern")
    assert (attempt["pattern"], attempt["reason"]) == (
        f"{MARKUP}{CODES}name",
        f"{MARKUP}{CODES}reason",
    )
    for command in ("why", "stats", "show"):
        out = cli(command, "--json", trace).out
        assert MARKUP in str(json.loads(out)) and not ACTIVE.search(out)


def test_the_caret_allows_for_codes_that_are_spelled_out(cli, tmp_path):
    (path := tmp_path / "in.mlir").write_text('"x.y"() {a = "\x1b\x1b", ?} : () -> ()')
    _, line, caret = cli("opt", path).err.splitlines()
    assert line[caret.index("^")] == "?"


async def test_the_debugger_shows_it_all_as_text(source):
    async with debugging(source) as user:
        assert MARKUP in user.sees() and "[red] é" in user.sees()
        for step in range(1, len(user.session.cursor.trace) + 1):
            await user.go(step)
            assert not ACTIVE.search(user.sees())
