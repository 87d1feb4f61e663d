import subprocess

import pytest

from rewritedbg.rerun.scratch import Unconfinable, confined


@pytest.fixture
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    folder.mkdir()
    (tmp_path / "scratch").mkdir()
    (folder / "in.txt").write_text("input")
    (folder / "old.txt").write_text("precious")
    monkeypatch.chdir(folder)
    return folder


@pytest.mark.parametrize(
    "command",
    [
        ["sort", "in.txt", "-o", "old.txt"],
        ["sort", "in.txt", "-o", "new.txt"],
        ["sort", "in.txt", "-o{home}/old.txt"],
        ["sort", "./in.txt", "--output={home}/old.txt"],
        ["sort", "{home}/in.txt", "--output={home}/new.txt"],
        ["sort", "in.txt", "--output", "../home/new.txt"],
        ["sh", "-c", "sort in.txt >{home}/old.txt"],
    ],
)
def test_a_confined_command_writes_only_to_the_scratch_folder(home, command):
    scratch = home.parent / "scratch"
    words = confined([each.format(home=home) for each in command], scratch, {})
    subprocess.run(words, cwd=scratch, check=True)
    assert {each.name: each.read_text() for each in home.iterdir()} == {
        "in.txt": "input",
        "old.txt": "precious",
    }
    assert "input\n" in [each.read_text() for each in scratch.rglob("*.txt")]


def test_a_text_stands_in_for_a_file(home):
    words = confined(["cat", "in.txt"], home.parent / "scratch", {"in.txt": "smaller"})
    assert subprocess.check_output(words) == b"smaller"


@pytest.mark.parametrize("word", ["--dump-dir={home}", "@in.txt"])
def test_what_cannot_be_confined_is_refused(home, word):
    with pytest.raises(Unconfinable):
        confined(["tool", word.format(home=home)], home.parent / "scratch", {})
