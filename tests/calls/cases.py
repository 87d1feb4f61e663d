"""The inputs that several tests share."""

import re
from pathlib import Path

import pytest

INPUTS = Path(__file__).parent / "inputs"


def cases(name):
    parts = (INPUTS / name).read_text().removeprefix("; ").split("; ----- ")
    return [pytest.param(f"; {each}", id=each.partition("\n")[0].split(" --")[0]) for each in parts]


def flags_of(text):
    return re.findall(r"--spirv-ext=\S+", text)
