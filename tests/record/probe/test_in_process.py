"""`with rewritedbg.recording(PATH):` in a Python that has a compiler's bindings."""

import os
import signal
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from rewritedbg.trace import events as ev
from rewritedbg.trace import load
from rewritedbg.trace.steps import steps
from tests.record.probe.runs import PROGRAMS, events_of, run, saved, text_at
from tests.tools import SAMPLES, compiler, llvm_tool

PRELUDE = """
import os, subprocess, sys, threading
from rewritedbg import recording

def lower(name):
    from torch_mlir import ir, passmanager
    with ir.Context():
        module = ir.Module.parse(f"func.func @{name}(%t: tensor<2xf32>) {{ return }}")
        passes = "builtin.module(torch-func-backend-type-conversion)"
        from torch_mlir.dialects import torch
        torch.register_dialect(ir.Context.current)
        passmanager.PassManager.parse(passes).run(module.operation)
"""


@pytest.fixture
def script(tmp_path, monkeypatch):
    [packages] = Path(compiler("python")).parents[1].glob("lib/*/site-packages")
    monkeypatch.setenv("PYTHONPATH", str(packages))
    monkeypatch.chdir(tmp_path)

    def write(body):
        Path("script.py").write_text(PRELUDE + dedent(body))
        return sys.executable, "script.py"

    return write


def succeeds(command):
    done = run(*command, text=True)
    assert done.returncode == 0, done.stderr
    return done


def lowered(trace):
    """The function of each module that a conversion ended on."""
    trace = load(trace) if isinstance(trace, str) else trace
    texts = (text_at(trace, step.number) for step in steps(trace) if step.kind == "commit")
    return [text.partition('sym_name = "')[2].partition('"')[0] or text for text in texts]


def test_each_block_has_what_ran_in_it(script):
    body = """
    with recording("first"):
        lower("imported_inside")
    lower("between")
    environment = dict(os.environ)
    with recording("second"):
        lower("one"), lower("two")
    lower("after")
    assert dict(os.environ) == environment
    """
    assert succeeds(script(body)).stderr == ""
    assert (lowered("first"), lowered("second")) == (["imported_inside"], ["one", "two"])
    assert load("second").end == ev.End("succeeded")


def test_mlir_that_was_loaded_before_and_another_later(script):
    body = f"""
    lower("before")
    with recording("first"):
        lower("inside")
    import jax.numpy
    jax.numpy.ones(3) + 1
    with recording("second"):
        exec(open({str(PROGRAMS / "jax_tanh.py")!r}).read())
        lower("last")
    """
    succeeds(script(body))
    assert lowered("first") == ["inside"]
    trace = load("second")
    assert lowered(trace)[-1] == "last"
    assert any("tanh" in each.name for each in events_of(trace, ev.Shape))


def test_threads_forks_and_programs(script):
    body = f"""
    lower("before")
    with recording("t"):
        threads = [threading.Thread(target=lower, args=[f"thread{{n}}"]) for n in range(2)]
        [each.start() for each in threads], [each.join() for each in threads]
        if not os.fork():
            lower("fork"), os._exit(0)
        os.wait()
        tool = [{llvm_tool("mlir-opt")!r}, "--convert-func-to-llvm"]
        subprocess.run(tool, input=b"func.func private @program()", check=True)
    """
    succeeds(script(body))
    assert sorted(lowered("t")) == ["fork", "program", "thread0", "thread1"]


def test_a_fork_that_leaves_the_block_does_not_end_the_trace(script):
    body = """
    with recording("t"):
        if not os.fork():
            lower("child"), sys.exit()
        os.wait()
        lower("parent")
    """
    succeeds(script(body))
    assert (lowered("t"), load("t").end.status) == (["child", "parent"], "succeeded")


@pytest.mark.parametrize(
    ("ending", "status", "code"),
    [
        ("raise ValueError", "failed", 1),
        ("sys.exit()", "succeeded", 0),
        ("raise KeyboardInterrupt", "cancelled", -signal.SIGINT),
        ("os.abort()", "crashed", -signal.SIGABRT),
    ],
)
def test_however_the_block_ends(script, ending, status, code):
    # The process that writes the trace has the script's standard error, so this waits for it.
    done = run(*script(f'with recording("t"):\n    lower("f")\n    {ending}'))
    assert (done.returncode, lowered("t"), load("t").end.status) == (code, ["f"], status)


def test_in_a_host_like_a_notebooks(script):
    """Its streams are no files, its cells run on a thread, and it has no script."""
    body = """
    import io
    sys.stdin, sys.stdout, sys.stderr, sys.argv = None, io.StringIO(), io.StringIO(), [""]
    cell = 'with recording("t", only_function="g"): lower("f"), lower("g"), os.chdir("/")'
    threading.Thread(target=exec, args=[cell, globals()]).start()
    """
    succeeds(script(body))
    assert lowered("t")[-1] == "g"
    assert '"f"' not in repr(events_of(load("t"), ev.Text))


def test_a_block_with_no_pass_warns(script):
    done = succeeds(script('with recording("t"): pass'))
    assert "script.py" in done.stderr and "the block ran no MLIR pass" in done.stderr


def test_under_another_recording_the_block_runs_and_the_outer_has_it(script):
    body = """
    with recording("inner"):
        lower("f")
    """
    ran, trace = saved(*script(body))
    assert (ran.returncode, lowered(trace)) == (0, ["f"])
    assert b"recorded already" in ran.stderr and not os.path.exists("inner")


def test_only_a_trace_is_replaced(script):
    Path("own.mlir").write_bytes(text := (SAMPLES / "at.mlir").read_bytes())
    done = run(*script('with recording("own.mlir"): lower("f")'), text=True)
    assert "RuntimeError: cannot record" in done.stderr and "is not a trace" in done.stderr
    assert Path("own.mlir").read_bytes() == text
