"""The samples that come with rewritedbg."""

from pathlib import Path
from typing import NamedTuple

_PACKAGE = Path(__file__).parent
SAMPLES = _PACKAGE / "samples" if (_PACKAGE / "samples").is_dir() else _PACKAGE.parent / "samples"
"""Inside the package once it is installed; beside it in a checkout."""
_FOR_REAL_TOOLS = ("compilers", "tutorial")


class Sample(NamedTuple):
    """Its passes are on its `// RUN:` line, which is used when a file is opened with none."""

    name: str
    """Its path from the samples folder on, as in `failing/live_cast.mlir`."""
    path: Path
    description: str
    patterns: Path | None
    """The Python file beside it, if it is lowered by patterns of its own."""


def samples() -> list[Sample]:
    """Those that need no other program, the core ones first."""
    paths = [
        each
        for each in SAMPLES.rglob("*")
        if each.suffix in (".mlir", ".fir", ".ll") and each.parent.name not in _FOR_REAL_TOOLS
    ]
    return [_sample(each) for each in sorted(paths, key=lambda each: (len(each.parts), each))]


def _sample(path: Path) -> Sample:
    description = path.read_text("utf-8").partition("\n")[0].lstrip("/; ")
    patterns = path.with_suffix(".py")
    name = path.relative_to(SAMPLES).as_posix()
    return Sample(name, path, description, patterns if patterns.exists() else None)
