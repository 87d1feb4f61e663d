"""Loads the passes of `--patterns` files. Each load reads the files afresh."""

from __future__ import annotations

import importlib
import linecache
import sys
import traceback
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from pathlib import Path
from types import ModuleType

from rewritedbg.api import Extension
from rewritedbg.errors import SourceError, UserError, did_you_mean
from rewritedbg.files import read_text
from rewritedbg.ir import Op
from rewritedbg.lowerings.passes import PASSES, Options, Pass, Stage

_MODULE_NAME = "rewritedbg_patterns"
_neighbours: set[str] = set()
"""The modules that earlier loads imported from beside a patterns file."""


class UserPasses:
    """Raises `UserError` for a file that cannot be loaded, at the user's line if there is one."""

    def __init__(self, paths: Sequence[str]) -> None:
        self._own: dict[str, Pass] = {}
        self.table: Mapping[str, Pass] = ChainMap(self._own, PASSES)  # type: ignore[arg-type]
        """The built-in passes and the user's, by name."""
        _forget_neighbours()
        for path in paths:
            self._load(_File(path))

    @property
    def flags(self) -> tuple[str, ...]:
        """The passes that the files define or extend, in their order."""
        return tuple(f"--{name}" for name in self._own)

    def _load(self, file: _File) -> None:
        found = [each for each in file.run().values() if isinstance(each, Pass | Extension)]
        if not found:
            raise UserError(
                f"{file.path} defines no pass; put @define_pass(NAME) or @extend_pass(NAME), from "
                "rewritedbg.api, above a function at its top level"
            )
        for each in {id(each): each for each in found}.values():
            exists = each.name in list(self.table)
            if isinstance(each, Extension):
                if not exists:
                    hint = did_you_mean(each.name, self.table)
                    raise file.error_at(each.name, f"there is no pass '{each.name}'{hint}")
                each = each.applied_to(self.table[each.name])
            elif exists:
                message = f"there already is a pass '{each.name}'; rename this, or use extend_pass"
                raise file.error_at(each.name, message)
            self._own[each.name] = file.guarded(each)


class _File:
    def __init__(self, path: str) -> None:
        self.path, self.text = path, read_text(path)
        self._folder = Path(path).resolve().parent

    def run(self) -> dict[str, object]:
        """The names that the file defines."""
        # With no time stamp, the entry stays the text that ran even if the file changes later.
        lines = [line + "\n" for line in self.text.split("\n")]
        linecache.cache[self.path] = (len(self.text), None, lines, self.path)
        module = sys.modules[_MODULE_NAME] = ModuleType(_MODULE_NAME)  # Dataclasses look there.
        module.__file__ = self.path
        with self._reporting(), _importing_from(self._folder):
            exec(compile(self.text, self.path, "exec", dont_inherit=True), vars(module))
        return vars(module)

    def guarded(self, original: Pass) -> Pass:
        """Setting up a pass is part of loading it, though that waits until the pass is run."""

        def stages(op: Op, options: Options) -> Sequence[Stage]:
            with self._reporting():
                return original.stages(op, options)

        return replace(original, stages=stages)

    def error_at(self, word: str, message: str) -> UserError:
        """An error at the last place where the file quotes a word."""
        offset = max(self.text.rfind(f"{quote}{word}{quote}") for quote in "\"'")
        if offset < 0:
            return UserError(f"{self.path}: {message}")
        line, column = self.text.count("\n", 0, offset), self.text.rfind("\n", 0, offset)
        return SourceError(message, self.path, line + 1, offset - column, self.text)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Keep what the user's code prints out of our results, and place what it raises."""
        try:
            with redirect_stdout(sys.stderr):
                yield
        except UserError:
            raise
        except SyntaxError as error:
            file = error.filename or self.path
            raise _placed(error.msg, file, error.lineno or 1, error.offset or 1) from None
        except (Exception, SystemExit) as error:
            message = f"{type(error).__name__}: {error}"
            frames = traceback.extract_tb(error.__traceback__)
            own = [each for each in frames if self._is_own(each.filename)]
            if not own:
                raise UserError(f"{self.path}: {message}") from None
            last = own[-1]
            raise _placed(message, last.filename, last.lineno or 1, (last.colno or 0) + 1) from None

    def _is_own(self, file: str) -> bool:
        return file == self.path or Path(file).parent == self._folder


def _placed(message: str, file: str, line: int, column: int) -> SourceError:
    return SourceError(message, file, line, column, "".join(linecache.getlines(file)))


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Let a file import its neighbours, as a script can."""
    known, skipped_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.path.append(str(folder))
    sys.dont_write_bytecode = True  # Cached bytecode would hide an edit made in the same second.
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = skipped_bytecode
        for name in set(sys.modules) - known:
            file = getattr(sys.modules[name], "__file__", None) or ""
            top = folder / name.partition(".")[0]
            is_neighbour = Path(file) == top.with_suffix(".py") or top in Path(file).parents
            if is_neighbour and top.name not in known:
                _neighbours.add(name)


def _forget_neighbours() -> None:
    while _neighbours:
        sys.modules.pop(_neighbours.pop(), None)
    linecache.checkcache()
