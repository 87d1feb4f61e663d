"""The examples of the pages on failures and patterns print what the pages say."""

import re
import shlex
import shutil

import pytest

from tests.tools import SAMPLES

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def without_numbers(text):
    """Steps and new values are renumbered by any change to a built-in lowering."""
    return re.sub(r"(step|%) *\d+| +", r"\1 ", text).strip()


@pytest.mark.parametrize("page", ["failures.md", "patterns.md", "misuse.md"])
def test_examples(page, cli, tmp_path, monkeypatch):
    shutil.copytree(SAMPLES / "failing", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    commands = 0
    for language, block in BLOCK.findall((SAMPLES.parent / "docs" / page).read_text()):
        first, _, rest = block.partition("\n")
        if language == "console":
            printed = cli(*shlex.split(first)[2:]).out
            assert rest and without_numbers(printed) == without_numbers(rest), first
            commands += 1
        else:
            (tmp_path / first.split()[1]).write_text(block)
    assert commands
