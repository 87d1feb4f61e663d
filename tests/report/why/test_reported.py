"""Failures of the kinds that public bug reports have, each on a small input of our own.

A case's header has the `REPORT` that it is modelled on, its `COMMAND`, its `CAUSE`, the words that
the first summary `MENTIONS`, and a part of the line that the heading must be `AT`. These labels are
model-labelled.
"""

import json
import re
import shlex
from pathlib import Path

import pytest

from tests.tools import COMPILERS_BIN, LLVM_BIN, compiler, llvm_tool

CASES = sorted(each for each in (Path(__file__).parent / "reported").iterdir() if each.is_file())
FIELD = re.compile(r"^(?://|!|#) ([A-Z]+): (.*)$", re.MULTILINE)


@pytest.mark.parametrize("case", CASES, ids=lambda each: each.stem)
def test_the_first_finding_names_the_cause_at_the_users_line(case, cli, tmp_path, monkeypatch):
    header, text = dict(FIELD.findall(case.read_text())), FIELD.sub("", case.read_text())
    path = tmp_path / f"case{case.suffix}"
    path.write_text(text)
    program, *arguments = shlex.split(header["COMMAND"].replace("%s", path.name))
    if program == "sh":
        llvm_tool("mlir-translate")
    else:
        program = (llvm_tool if re.match("mlir|flang|fir", program) else compiler)(program)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{LLVM_BIN}:{COMPILERS_BIN}", prepend=":")
    for variable in ("TRITON_CACHE_DIR", "TMPDIR"):
        monkeypatch.setenv(variable, str(tmp_path))
    answer = cli("why", "--json", "--no-advice", "--", program, *arguments).out
    finding = json.loads(answer)["findings"][0]
    for words in header["MENTIONS"].split(" ; "):
        assert words in finding["summary"]
    file, line, _ = finding["location"].rsplit(":", 2)
    assert Path(file).name == path.name and header["AT"] in text.split("\n")[int(line) - 1]
