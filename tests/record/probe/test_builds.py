"""However a compiler was linked, it is recorded in full, or else left unharmed and told why not."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from rewritedbg.record.probe.symbols import jobs
from rewritedbg.trace import events as ev
from tests.record.probe.runs import events_of, outline, recorded_unchanged, text_at
from tests.record.probe.tiny_opt.builds import program
from tests.tools import SAMPLES, compiler, required

# Debian's MLIR has no sanitizer, so it does not undo what the headers' allocators poison.
ASAN = {**os.environ, "ASAN_OPTIONS": "detect_leaks=1:allow_user_poisoning=0"}


@pytest.fixture
def file(tmp_path):
    (tmp_path / "in.mlir").write_text(program())
    return tmp_path / "in.mlir"


def mangled(function):
    [names] = (job.functions[function] for job in jobs() if function in job.functions)
    return names[0]


def edited(tool, copy, *flags):
    objcopy = required(shutil.which("objcopy") or "objcopy")
    subprocess.run([objcopy, "--wildcard", *flags, tool, copy], check=True)
    return copy


@pytest.mark.parametrize("kind", ["symbolic", "split", "folded", "gcc_asan", "clang_asan"])
def test_it_gives_the_trace_of_a_static_build(builds, file, kind):
    for trouble in ("", "illegal", "decline"):
        file.write_text(program(trouble))
        ran, trace = recorded_unchanged(getattr(builds, kind)(), file, env=ASAN)
        usual_run, usual = recorded_unchanged(builds.static(), file)
        assert (ran.stderr, trace.header.missing) == (usual_run.stderr, {})
        assert outline(trace) == outline(usual)
        for each in (ev.Text, ev.Outcome, ev.Replace, ev.ConvertType, ev.Remap, ev.Unreported):
            assert events_of(trace, each) == events_of(usual, each)


@pytest.mark.parametrize(
    ("function", "capability"),
    [("convertType", "types"), ("remapOperands", "mapping"), ("printArgument", "reasons")],
)
def test_a_dropped_function_costs_one_capability(builds, file, tmp_path, function, capability):
    names = [name for job in jobs() for name in job.functions.get(function, ())]
    tool = edited(builds.static(), tmp_path / "opt", *(f"--strip-symbol={e}" for e in names))
    ran, trace = recorded_unchanged(tool, file)
    assert list(trace.header.missing) == [capability]
    assert function in trace.header.missing[capability] and function.encode() in ran.stderr
    assert outline(trace, "pattern") == ["  pattern old.make applied", "  pattern old.use applied"]
    assert '"new.use"' in text_at(trace, len(trace))


def test_a_stripped_build_with_no_log_says_so(builds, file, tmp_path):
    ran, trace = recorded_unchanged(edited(builds.static(), tmp_path / "opt", "--strip-all"), file)
    assert not len(trace)
    assert b"nothing was recorded" in ran.stderr and b"not stripped" in ran.stderr


def test_a_build_that_fails_the_self_check_falls_back_to_its_log(tmp_path):
    """Its printer seems to say nothing, since the symbol leads to a harmless other function."""
    [real] = (
        Path(compiler("torch-mlir-opt"))
        .parents[1]
        .glob("lib/*/site-packages/torch_mlir/_mlir_libs/torch-mlir-opt")
    )
    printer, other = mangled("printOp"), "_ZN4mlir9Operation16isProperAncestorEPS0_"
    renames = f"--redefine-sym={printer}=hidden", f"--redefine-sym={other}={printer}"
    tool = edited(real, tmp_path / "opt", *renames)
    for _ in ("found out", "remembered"):
        ran, trace = recorded_unchanged(tool, SAMPLES / "at.mlir", "--canonicalize", "--cse")
        assert trace.header.producer == "action-log"
        assert len(outline(trace, "pass")) == 2
        [note] = ran.stderr.splitlines()
        assert b"in an unknown way" in note
