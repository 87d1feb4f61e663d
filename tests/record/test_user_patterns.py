import sys

import pytest

from rewritedbg.conversion import Conversion
from rewritedbg.ir.text import parse_module
from rewritedbg.lowerings.passes import PASSES
from rewritedbg.lowerings.pipeline import Invocation
from tests.report.why.asking import patterns_file
from tests.running import trace_of

PROGRAM = '"toy.a"() : () -> ()\n'
RENAMING = """
@pattern("toy.a")
def rename(op, operands, rewriter):
    rewriter.replace_with_new(op, {new})

@define_pass("lower-toy", options={{"suffix": ""}})
def lower_toy(lowering):
    lowering.target.illegal("toy").legal("low")
    lowering.add(rename)
"""


@pytest.fixture
def opt(cli, tmp_path):
    def call(code, *flags, program=PROGRAM):
        (tmp_path / "in.mlir").write_text(program)
        return cli("opt", tmp_path / "in.mlir", "--patterns", patterns_file(tmp_path, code), *flags)

    return call


def test_the_files_own_pass_runs_if_none_is_named(opt):
    ran = opt(RENAMING.format(new='"low.b"'))
    assert ran.status == 0 and '"low.b"' in ran.out


def test_a_named_pass_is_the_only_one_to_run(opt):
    assert '"toy.a"' in opt(RENAMING.format(new='"low.b"'), "--reconcile-unrealized-casts").out


def test_options_reach_the_setup(opt):
    code = """
    @define_pass("mark", options={"dialect": "none"})
    def mark(lowering):
        lowering.target.illegal(lowering.options["dialect"])
    """
    assert (opt(code).status, opt(code, "--mark=dialect=toy").status) == (0, 1)


def test_what_the_file_prints_is_not_among_the_results(opt):
    ran = opt('print("loading")\n' + RENAMING.format(new='print("rewriting") or "low.b"'))
    assert ran.out.startswith("module") and "rewriting" not in ran.out
    assert ran.err.split() == ["loading", "rewriting"]


def test_each_run_reads_the_file_and_its_neighbours_afresh(tmp_path):
    for letter in "xy":
        (tmp_path / "names.py").write_text(f"NEW = 'low.{letter}'")
        code = "from names import NEW\n" + RENAMING.format(new=f"NEW + '{letter}'")
        trace = trace_of(PROGRAM, patterns=(patterns_file(tmp_path, code),))
        assert trace.shapes[-1].name == f"low.{letter}{letter}"
        assert f"NEW + '{letter}'" in trace.patterns[1].code
    assert str(tmp_path) not in sys.path


def test_a_second_file_extends_the_pass_of_the_first(opt, tmp_path):
    second = tmp_path / "second.py"
    second.write_text(
        "from rewritedbg.api import *\n"
        "better = pattern('toy.a', name='drop', benefit=9)(lambda op, _, r: r.erase(op))\n"
        "more = extend_pass('lower-toy')(lambda lowering: lowering.add(better))\n"
    )
    ran = opt(RENAMING.format(new='"low.b"'), "--patterns", second)
    assert ran.out.split() == ["module", "{", "}"]


@pytest.mark.parametrize("name", list(PASSES))
def test_extending_a_built_in_pass_cannot_change_its_later_runs(name):
    def mutable_parts():
        stages = Invocation(PASSES[name], {}).stages(parse_module("").op)
        runs = [each for each in stages if isinstance(each, Conversion)]
        return {part for run in runs for part in (run.target, *(p.converter for p in run.patterns))}

    assert mutable_parts() & mutable_parts() <= {None}


@pytest.mark.parametrize(
    ("code", "place", "message"),
    [
        ("def broken(:\n  pass", ":2:12:", "invalid syntax"),
        ("x = 1\ny = x + undefined", ":3:9:", "NameError: name 'undefined'"),
        ("import sys\nsys.exit(0)", ":3:1:", "SystemExit"),
        ("T = parse_type('vector<')", ":2:5:", "cannot read 'vector<'"),
        ("@define_pass\ndef f(lowering): pass", ":2:2:", "a pass needs a name"),
        (
            "@define_pass('mine')\ndef f(lowering):\n  lowering.add(f.stages)",
            ":4:3:",
            "not a pattern",
        ),
        ("@define_pass('mine')\ndef f(lowering):\n  lowering.targte", ":4:3:", "AttributeError"),
        ("@define_pass('mine')\ndef f(lowering):\n  return []", ":", "must return nothing"),
        ("@define_pass('convert-to-llvm')\ndef f(_): pass", ":2:14:", "use extend_pass"),
        ("@extend_pass('convert-to-lvm')\ndef f(_): pass", ":2:14:", "mean 'convert-to-llvm'"),
        ("@extend_pass('reconcile-unrealized-casts')\ndef f(_): pass", ":", "runs no conversion"),
        ("x = 1", " ", "defines no pass"),
    ],
)
def test_a_file_that_does_not_load_is_an_error_at_its_line(opt, code, place, message):
    ran = opt(code)
    assert (ran.status, ran.out) == (2, "")
    assert f"mine.py{place}" in ran.err and message in ran.err
    assert "Traceback" not in ran.err


def test_a_missing_file(cli, tmp_path):
    ran = cli("opt", "-", "--patterns", tmp_path / "gone.py")
    assert ran.status == 2 and "cannot read" in ran.err
