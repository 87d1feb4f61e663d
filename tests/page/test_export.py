"""What `export` writes, read with no browser."""

import json

import pytest

from rewritedbg.trace import Step, load
from tests.plugins.building import plugin
from tests.tools import SAMPLES, compiler, llvm_tool

pytestmark = pytest.mark.slow
DOT = SAMPLES / "dot.mlir"
DECLINED = SAMPLES / "failing/declined.mlir", "--patterns", SAMPLES / "failing/declined.py"
LOWERING = "--convert-arith-to-llvm", "--convert-func-to-llvm"


def function(name, length, last=""):
    sums = "".join(f"  %v{n + 1} = arith.addi %v{n}, %v0 : i32\n" for n in range(length))
    return f"func.func @{name}(%v0: i32) -> i32 {{\n{sums}{last}  return %v{length} : i32\n}}\n"


@pytest.fixture
def long_run(cli, tmp_path):
    (tmp_path / "long.mlir").write_text(function("first", 12) + function("second", 80))
    cli("record", "-o", tmp_path / "long.rwtrace", tmp_path / "long.mlir", *LOWERING)
    return tmp_path / "long.rwtrace"


def test_a_short_run_is_whole_and_shows_what_show_shows(export, cli):
    held = export(DOT)
    count = len(cli("steps", DOT).out.splitlines())
    assert (list(held.frames), held.notice) == (list(range(count + 1)), "")
    for step in (0, 30, 52, count):
        shown = cli("show", "--step", step, DOT).out
        for name in ("pattern", "mapping", "casts"):
            for line in held.text(held.frames[step].panes[name].text).split("\n"):
                assert line.rstrip() in shown, (step, name)


def test_a_failure_opens_at_its_cause_and_holds_its_findings(export, cli):
    held = export(*DECLINED)
    (finding,) = json.loads(cli("why", "--json", "--no-advice", *DECLINED).out)["findings"]
    assert held.run.start == finding["step"]
    assert finding["summary"] in held.text(held.run.dialogs["why"].text)
    assert "6 is not a power of two" in held.path.read_text()  # With scripts off.


def test_idle_steps_are_the_first_to_go(export, long_run):
    held = export(long_run, "--max-steps", 200)
    trace = load(long_run)
    assert set(trace.find("pattern")) < set(held.frames) < set(range(len(trace) + 1))
    assert f"of the run's {len(trace)} steps: those that do something." in held.notice


def test_a_long_run_is_narrowed_to_its_busiest_pass(export, long_run):
    held = export(long_run, "--max-steps", 50)
    assert "in convert-arith-to-llvm, the pass that changes most" in held.notice
    assert 50 <= len(held.frames) < 56


def test_a_long_failure_is_narrowed_to_where_it_fails(export, cli, tmp_path):
    bad = '  %bad = "toy.scale"(%v0) {factor = 6} : (i32) -> i32\n'
    scalings = '  "toy.scale"(%v0) {factor = 8} : (i32) -> i32\n' * 60
    (tmp_path / "a.mlir").write_text(function("good", 1, scalings) + function("bad", 1, bad))
    source = tmp_path / "a.mlir", "--convert-toy-to-arith", *DECLINED[1:]
    held = export(*source, "--max-steps", 40)
    assert "in convert-toy-to-arith on @bad, where it fails" in held.notice
    assert len(held.frames) < 20
    why = held.page.texts[held.run.dialogs["why"].text]
    cited = {held.page.lines[each].link for each in why} - {""}
    assert len(cited) > 3
    assert cited <= {f"step:{each}" for each in held.frames}


def test_a_pass_a_function_or_a_step_may_be_chosen(export, long_run):
    trace = load(long_run)

    def attempts(held):
        return [Step(trace, each) for each in trace.find("pattern") if each in held.frames]

    held = export(long_run, "--pass", "convert-func-to-llvm")
    assert {each.op_name for each in attempts(held)} == {"func.func", "func.return"}
    assert "in convert-func-to-llvm" in held.notice
    held = export(long_run, "--function", "@first")
    assert [each.op_name for each in attempts(held)].count("arith.addi") == 12
    assert "on @first" in held.notice
    held = export(long_run, "--step", 300, "--max-steps", 20)
    assert held.run.start == 300
    assert all(abs(each.number - 300) < 40 for each in attempts(held)[:8])


@pytest.mark.parametrize("most", [1, 7, 200])
def test_every_key_stays_in_the_page(export, long_run, most):
    held = export(long_run, "--max-steps", most)
    places = [place for each in held.run.filters for place in each.places]
    assert {move.step for place in places for move in place.moves} <= set(held.frames)
    assert {column.target for column in held.run.timeline} <= set(held.frames)


def test_a_choice_that_is_too_long_fills_the_page(export, tmp_path):
    """Its first pass has only a few steps on the function."""
    (tmp_path / "a.mlir").write_text(function("f", 40))
    held = export(tmp_path / "a.mlir", *reversed(LOWERING), "--function", "f", "--max-steps", 30)
    assert "holds 30 of" in held.notice


def test_a_long_function_is_held_around_the_op(export, tmp_path):
    (tmp_path / "a.mlir").write_text(function("f", 600))
    held = export(tmp_path / "a.mlir", LOWERING[0], "--step", 1200, "--max-steps", 4)
    shown = held.frames[1200].panes["tree"]
    rows = held.text(shown.text).split("\n")
    assert rows[shown.focus].startswith("▶")
    assert len(rows) < 500
    assert "holds no more" in rows[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([DOT, "--pass", "convert-to-lvm"], "no pass 'convert-to-lvm'; did you mean"),
        ([DOT, "--function", "dott"], "no function @dott"),
        ([DOT, "--step", "9999"], "there is no step 9999"),
        ([DOT, "--break", "op:no.such"], "cannot break on"),
        ([DOT, "--lesson", "1"], "export takes a SOURCE, or else --lesson"),
        ([], "export takes a SOURCE, or else --lesson"),
        (["--lesson", "rolback"], "there is no lesson"),
        (["missing.mlir"], "cannot read missing.mlir"),
    ],
)
def test_a_refusal_leaves_the_old_page(cli, tmp_path, arguments, message):
    (page := tmp_path / "run.html").write_text("old")
    ran = cli("export", "-o", page, *arguments)
    assert (ran.status, page.read_text()) == (2, "old")
    assert message in ran.err


def test_it_replaces_no_other_kind_of_file(cli, tmp_path):
    (input_ := tmp_path / "dot.mlir").write_text(DOT.read_text())
    assert "is not an .html file" in cli("export", "-o", input_, input_).err
    assert input_.read_text() == DOT.read_text()
    assert "a folder that exists" in cli("export", "-o", tmp_path / "no/run.html", DOT).err


def test_a_run_gives_the_same_page_each_time(cli, long_run):
    first, second = (cli("export", "-o", "-", long_run).out for _ in range(2))
    assert first.startswith("<!doctype html>")
    assert first == second


def test_a_run_with_no_steps(export, tmp_path):
    (tmp_path / "empty.mlir").write_text("")
    held = export("--", llvm_tool("mlir-opt"), tmp_path / "empty.mlir", "-o", tmp_path / "out")
    assert list(held.frames) == [0]


def test_it_leaves_out_what_a_trace_leaves_out(export, tmp_path):
    weights = ", ".join(map(str, range(70001, 72001)))
    constant = f"  %w = arith.constant dense<[{weights}]> : tensor<2000xi32>\n"
    (tmp_path / "a.mlir").write_text(function("f", 2, constant) + function("private_one", 2))
    tool = "env", "TOKEN=hunter2hunter2", llvm_tool("mlir-opt"), tmp_path / "a.mlir"
    held = export("--only-function", "f", "--", *tool, *LOWERING, "-o", tmp_path / "out")
    assert "elided_8000_bytes" in held.everything
    for secret in ("70002", "private_one", "hunter2"):
        assert secret not in held.everything


def test_it_keeps_the_places_of_cpp_and_none_of_its_text(export, cli, tmp_path):
    cpp, trace = SAMPLES / "tutorial/ExpandMath.cpp", tmp_path / "run.rwtrace"
    tool = llvm_tool("mlir-opt"), f"--load-pass-plugin={plugin(cpp, flags=('-g',))}"
    pipeline = "--pass-pipeline=builtin.module(expand-math)"
    cli("record", "-o", trace, "--", *tool, cpp.with_name("activate.mlir"), pipeline)
    held = export(trace)
    statements = [each.strip() for each in cpp.read_text().split("\n") if each.endswith(";")]
    in_the_terminal = cli("show", "--step", held.run.start, trace).out
    assert any(each in in_the_terminal for each in statements)
    assert "ExpandMath.cpp:" in held.text(held.frames[held.run.start].panes["pattern"].text)
    everything = held.everything
    assert [each for each in statements if len(each) > 10 and each in everything] == []


def test_triton_is_small(export, tmp_path, monkeypatch):
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path / "cache"))
    script = SAMPLES.parent / "tests/record/probe/programs/triton_add.py"
    held = export("--", compiler("python"), script)
    assert "convert-triton-gpu-to-llvm" in held.text(held.run.dialogs["passes"].text)
    assert "tl.store" in held.everything
    assert "import GPUTarget" not in held.everything  # No op points to that line.
    assert any(each.meaning.startswith("#blocked = #ttg.blocked<") for each in held.page.spans)
    assert held.path.stat().st_size < 400_000


@pytest.mark.parametrize(
    "options",
    [
        ["--step", 0],
        ["--step", "end"],
        ["--step", 3, "--pass", "convert-func-to-llvm"],
        ["--step", 300, "--function", "first"],
        ["--pass", "convert-arith-to-llvm", "--function", "second"],
        ["--break", "op:func.return"],
    ],
)
def test_any_choices_go_together(export, long_run, options):
    held = export(long_run, *options, "--max-steps", 3)
    assert held.run.start in held.frames
    assert "of the run's" in held.notice
    assert 3 <= len(held.frames) <= 10
