import subprocess

import pytest

from rewritedbg.rerun.runs import Unrepeatable
from rewritedbg.rerun.scratch import Scratch, without_response_files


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
    program, *words = (each.format(home=home) for each in command)
    subprocess.run(
        [program, *Scratch(scratch, str(home), False).arguments(words)], cwd=scratch, check=True
    )
    assert {each.name: each.read_text() for each in home.iterdir()} == {
        "in.txt": "input",
        "old.txt": "precious",
    }
    assert "input\n" in [each.read_text() for each in scratch.rglob("*.txt")]


def test_a_text_stands_in_for_a_file(home):
    scratch = Scratch(home.parent / "scratch", str(home), False)
    words = scratch.arguments(["in.txt"], "in.txt", "smaller")
    assert subprocess.check_output(["cat", *words]) == b"smaller"


def test_without_the_kernels_help_a_folder_is_refused_and_the_input_is_copied(home, monkeypatch):
    monkeypatch.setattr("rewritedbg.rerun.scratch.can_confine", lambda: False)
    scratch = Scratch(home.parent / "scratch", str(home), False)
    assert scratch.arguments(["in.txt"], "in.txt") == [str(home.parent / "scratch/0/in.txt")]
    with pytest.raises(Unrepeatable, match="writing into"):
        scratch.arguments([f"--dump-dir={home}"])


def test_response_files_are_spelled_out(home):
    (home / "a").write_text("-o 'my out'\n@b")
    (home / "b").write_text("--cse @symbol")
    (home / "loop").write_text("@loop")
    assert without_response_files(["@a"], str(home)) == ("-o", "my out", "--cse", "@symbol")
    with pytest.raises(Unrepeatable):
        without_response_files(["@loop"], str(home))
