import os

import pytest

from tests.record.probe.tiny_opt.builds import Builds


@pytest.fixture(scope="session")
def builds(tmp_path_factory):
    base = tmp_path_factory.getbasetemp()
    return Builds((base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base) / "tiny-opt")
