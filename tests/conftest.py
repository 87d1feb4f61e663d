from typing import NamedTuple

import pytest
from hypothesis import settings

from rewritedbg.cli import run

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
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
