"""How a command's status and standard error become the end of its trace."""

import pytest

from rewritedbg.record.ending import Ended
from rewritedbg.trace import events as ev

LIB = "/usr/lib/llvm-22/lib/libMLIR.so.22.1"
OWN = "(anonymous namespace)::Mine::matchAndRewrite(mlir::Operation*) const"
SYMBOLIZED = f"""Stack dump:
0.\tProgram arguments: mlir-opt in.mlir
 #0 0x00007f7d9c2b8786 llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) ({LIB}+0x4eb8786)
 #1 0x00007f7d9725a050 (/lib/x86_64-linux-gnu/libc.so.6+0x3c050)
 #2 0x00007f7d9725a051 __memcpy_avx ./string/../sysdeps/x86_64/memmove.S:765:0
 #3 0x00007f7da64db7a7 mlir::ShapedType::getElementType() const ({LIB}+0x60db7a7)
 #4 0x00007f7da64db7a8 mlir::OpBuilder::create<int>() /opt/llvm/include/mlir/IR/Builders.h:51:7
 #5 0x00007f7d935b0e7d {{}}
#10 0x00007f7da6800781 mlir::OperationConverter::convert(mlir::Operation*, bool) ({LIB}+0x64)
"""
BARE = f"""Stack dump:
Stack dump without symbol names (ensure you have llvm-symbolizer in your PATH):
0  libLLVM.so.22.1 0x00007f7d9c2b8786 llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) + 70
1  libc.so.6       0x00007f7d9725a050
2  libMLIR.so.22.1 0x00007f7da64db7a7 mlir::ShapedType::getElementType() const + 23
3  mine.so         0x00007f7d935b0e7d {OWN} + 9
"""


@pytest.mark.parametrize(
    ("stderr", "own"),
    [
        (SYMBOLIZED.format(f"{OWN} /src/Mine.cpp:123:40"), f"{OWN} /src/Mine.cpp:123:40"),
        (SYMBOLIZED.format(f"{OWN} (/src/mine.so+0x1e7d)"), OWN),
        (SYMBOLIZED.format("mlir::toy::f() (./toy.so+0x1e7d)"), "mlir::toy::f()"),
        (SYMBOLIZED.format("(/src/mine.so+0x1e7d)"), "a function with no name in /src/mine.so"),
        (SYMBOLIZED.format("earlier() /a.cpp:1:1") + SYMBOLIZED.format(f"{OWN} ({LIB}+0x1)"), None),
        (BARE, OWN),
    ],
)
def test_the_users_own_frame_is_kept_and_marked(stderr, own):
    crash, end = Ended(-11, None, stderr).events()
    assert (
        end == ev.End("crashed", 139) and "mlir::ShapedType::getElementType() const" in crash.frames
    )
    assert crash.frames[crash.own_frame] == own if own else crash.own_frame is None
    assert own or OWN in crash.frames
    assert not any("PrintStackTrace" in each or "earlier" in each for each in crash.frames)


@pytest.mark.parametrize(
    ("code", "stderr", "status"),
    [
        (-13, "", 141),
        (141, "", 141),
        (1, "LLVM ERROR: IO failure on output stream: Broken pipe\n", 1),
    ],
)
def test_a_closed_output_is_no_crash(code, stderr, status):
    events = Ended(code, None, stderr).events(died_at_work=True, has_error=False)
    assert events == [ev.End("failed", status, output_closed=True)]


@pytest.mark.parametrize(
    ("code", "was_killed"),
    [
        (-9, True),
        (143, True),
        (247, True),
        (-11, False),
        (245, False),
        (254, False),
        (255, False),
        (3, False),
    ],
)
def test_a_signal_from_outside_is_told_apart(code, was_killed):
    assert Ended(code, None, "").events(died_at_work=True)[0].was_killed == was_killed


@pytest.mark.parametrize("status", [139, 245])
def test_a_signal_is_named_when_a_shell_or_a_script_passes_it_on(status):
    crash, _ = Ended(status, None, "Stack dump:\n").events()
    assert f"status, {status}, stands for signal 11" in crash.message


def test_no_error_is_made_up():
    assert Ended(1, None, "").events(has_error=False) == [ev.End("failed", 1)]
    said, _ = Ended(1, None, "make: stop\n").events(has_error=False)
    assert said == ev.Diagnostic("error", "make: stop", origin="stderr")


def test_a_traceback_does_not_hide_the_error_before_it():
    stderr = "kernel.py:18:12: error: 'toy.op' op needs a newer GPU\n" + "  a frame\n" * 20
    assert Ended(1, None, stderr).failure().startswith("kernel.py:18:12: error: 'toy.op' op needs")
    assert Ended(1, None, stderr[:70]).failure().count("error") == 1


def test_without_a_frame_of_the_users_a_dialects_is_marked():
    stack = SYMBOLIZED.format(f"fir::ResultOp::verify() ({LIB}+0x2d99e54)")
    crash = next(e for e in Ended(-11, None, stack).events() if isinstance(e, ev.Crash))
    assert crash.frames[crash.own_frame] == "fir::ResultOp::verify()"
