import shutil

import platformdirs
import pytest

from rewritedbg.lessons.lesson import BUNDLED


@pytest.fixture(autouse=True)
def learner_home(tmp_path, monkeypatch):
    """Keeps the learner's copies out of the real home. The compiled probe stays where it is."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(platformdirs.user_cache_path()))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home" / "data"))
    return tmp_path / "home"


@pytest.fixture
def own_lesson(tmp_path):
    """A teacher's folder, which starts as a copy of the first lesson."""
    return shutil.copytree(BUNDLED / "1-legality", tmp_path / "mine")
