"""A process in which MLIR ran, as the probe saw it. It stays in memory, and out of the trace."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass
class MlirProcess:
    program: str
    """The executable's real path."""
    arguments: tuple[str, ...]
    """From the name that it was called by."""
    directory: str
    environment: Mapping[str, str] = field(repr=False)
    """Without what rewritedbg added."""
    stdin: str = ""
    """What its standard input was: a path, or as in `pipe:[12]`."""
    stdout: str = ""
    is_host: bool = False
    """Whether it loaded MLIR after it had started, as Python does. Then it does other work too."""
    libraries: tuple[str, ...] = ()
    """The files that hold its MLIR, of which `program` may be one."""
    lines: dict[str, set[int]] = field(default_factory=dict)
    """Where the ops of its recorded inputs say that they come from, by file, in the order met."""
    started_ns: int = 0
    """By the wall clock, or 0. A file that changed later is no longer what it read."""
