"""Reads the stack that LLVM prints as a tool dies."""

import re
from typing import NamedTuple

_MAX_FRAMES = 24
# With llvm-symbolizer at hand, and without.
_SYMBOLIZED = re.compile(r" *#\d+ 0x\w+ (?P<call>.*?) ?(?:\((?P<module>[^()]*)\+0x\w+\))?")
_BARE = re.compile(r"\d+ +(?P<module>\S+) +0x[0-9a-f]{8,} ?(?P<call>.*?)(?: \+ \d+)?")
_SOURCE = re.compile(r" (\S+):\d+:\d+$")
_HANDLING = re.compile(r"^llvm::sys::|SignalHandler")
_OURS = re.compile(r"rewritedbg::|^__wrap_|/rewritedbg[^/]*/.*\.so$|^(probe|gate)\.so$")
_LIBRARY_SOURCE = re.compile(
    r"^/usr/(include|lib)|^\./.*\.[chS]$|/include/(mlir|llvm|c\+\+)/|"
    r"/(mlir|llvm)/lib/(IR|Pass|Rewrite|Support|Tools|Transforms/Utils)/"
)
_LIBRARY_NAME = re.compile(r"(\S+ )?(llvm|std|mlir(?!::[a-z_]+::(?<!detail::)))::")
_PLUGIN = re.compile(r"(?!/lib|/usr/lib)(.*/)?(?!lib(MLIR|LLVM|c\b|m\b|std|gcc|pthread))[^/]+\.so")


class Stack(NamedTuple):
    frames: tuple[str, ...]
    """Innermost first."""
    own_frame: int | None
    """The first that is known to lie outside MLIR's core and the system's libraries."""


def last_stack(stderr: str) -> Stack:
    """Of the latest death: the processes of one command share their standard error."""
    is_own: dict[str, bool] = {}
    for line in stderr.rpartition("Stack dump:")[2].splitlines():
        if found := _SYMBOLIZED.fullmatch(line) or _BARE.fullmatch(line):
            call, module = found["call"], found["module"] or ""
            if not (_HANDLING.search(call) or _OURS.search(call) or _OURS.search(module)):
                own = _is_own(call, module)
                if text := call or (f"a function with no name in {module}" if own else ""):
                    is_own.setdefault(text, own)
    # Where no frame is known to be the user's, a dialect's says more than MLIR's core.
    kinds = is_own.values(), map(_is_a_dialects, is_own)
    own_frame = next((at for each in kinds for at, own in enumerate(each) if own), None)
    return Stack(tuple(is_own)[: max(_MAX_FRAMES, (own_frame or 0) + 1)], own_frame)


def _is_own(call: str, module: str) -> bool:
    """A library's templates are compiled into its user, so their names count before the module."""
    if source := _SOURCE.search(call):
        return not _LIBRARY_SOURCE.search(source[1])
    return bool(_PLUGIN.match(module)) and not _LIBRARY_NAME.match(call)


def _is_a_dialects(call: str) -> bool:
    return re.match(r"\w+::\w+::", call) is not None and not _LIBRARY_NAME.match(call)
