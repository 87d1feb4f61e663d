import inspect
import os
import signal
from typing import NamedTuple

import pytest
from hypothesis import is_hypothesis_test, settings
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants

from rewritedbg.cli import run

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
# Hypothesis also draws constants from whichever of our modules are loaded, and that varies with how
# tests are shared out between processes.
providers.HypothesisProvider._local_constants = Constants()
pytest.register_assert_rewrite("tests.running", "tests.tools")

SLOW = (
    "calls/test_commands.py",
    "record/logs/test_fuzz.py",
    "report/why/test_soundness.py",
    "rerun/test_reduce.py",
    "robustness/",
    "test_install.py",
)
"""How the names of slow tests begin. Any other test may be marked `slow` itself."""


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out slow tests and real tools")


def pytest_configure(config):
    # A background job ignores Ctrl-C, and so would the commands that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if config.option.quick:
        os.environ["REWRITEDBG_QUICK_TESTS"] = "1"


def pytest_collection_modifyitems(config, items):
    for item in items:
        test = getattr(item, "function", None)
        # A test that is async drives the debugger's screens.
        is_slow_kind = inspect.iscoroutinefunction(test) or is_hypothesis_test(test)
        if is_slow_kind or item.nodeid.removeprefix("tests/").startswith(SLOW):
            item.add_marker("slow")
    if config.option.quick:
        config.hook.pytest_deselected(items=[each for each in items if _is_slow(each)])
        items[:] = [each for each in items if not _is_slow(each)]


def _is_slow(item):
    return item.get_closest_marker("slow") is not None


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capfd):
    """Runs a command line in this process."""

    def call(*arguments):
        status = run([str(each) for each in arguments])
        return Ran(status, *capfd.readouterr())

    return call
