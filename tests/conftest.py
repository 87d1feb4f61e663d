from typing import NamedTuple

import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants

from rewritedbg.cli import run

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
# Hypothesis also draws constants from whichever of our modules are loaded, and that varies with how
# tests are shared out between processes.
providers.HypothesisProvider._local_constants = Constants()
pytest.register_assert_rewrite("tests.running", "tests.tools")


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
