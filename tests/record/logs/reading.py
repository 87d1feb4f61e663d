"""Real logs of our own inputs, and ways to look at them.

NAME.debug.log and NAME.actions.log are MLIR 22's. folds.22.log has dumps and pattern names too;
folds.21.log is in the older format, mixed with the greedy driver's output.
"""

from pathlib import Path

from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.source import Source
from rewritedbg.report.show import Shown
from rewritedbg.report.steps import step_list
from rewritedbg.report.why import findings
from rewritedbg.trace import load
from rewritedbg.trace.file import save
from rewritedbg.trace.steps import steps

DATA = Path(__file__).with_name("data")
LOGS = sorted(each.name for each in DATA.glob("*.log"))


def log(name):
    return (DATA / name).read_text()


def opened(text):
    data = text if isinstance(text, bytes) else text.encode()
    return recording_of(Source("pasted.txt", data=data)).trace()


def outline(trace):
    return [(s.depth, s.kind, s.op_name, s.outcome, s.reason) for s in steps(trace)]


def attempts(trace):
    return [(s.op_name, s.outcome) for s in steps(trace) if s.kind == "pattern"]


def look_everywhere(trace, folder, stride=1):
    """Loading checks that the trace refers only to what it defines."""
    save(trace, folder / "run.rwtrace")
    trace = load(folder / "run.rwtrace")
    assert len(list(step_list(trace, as_json=False))) == len(trace)
    for number in range(len(trace), -1, -stride):
        assert Shown(trace, number).text().startswith(f"step {number}/")
    return findings(trace)
