"""Finds the command that a command line names, runs it, and reports what went wrong."""

from __future__ import annotations

import importlib
import os
import pkgutil
import re
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from rewritedbg import __version__
from rewritedbg.cli import commands
from rewritedbg.cli.output import tell
from rewritedbg.errors import UserError, did_you_mean
from rewritedbg.runtime import bulk_work

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

_HELP = """A time-travel debugger for MLIR's rewrites.

\b
SOURCE is one of:
  FILE [PASS...]   the built-in engine lowers FILE; passes are spelled as in mlir-opt
  -- TOOL ARG...   your own command runs, and is recorded
  TRACE            a saved .rwtrace
  LOG              output of --debug-only=dialect-conversion or --log-actions-to

With no command, the debugger opens on SOURCE.

\b
Examples:
  rewritedbg
  rewritedbg kernel.mlir --convert-scf-to-cf --convert-to-llvm
  rewritedbg why -- mlir-opt kernel.mlir --convert-gpu-to-spirv
  rewritedbg record -o run.rwtrace kernel.mlir --convert-to-llvm
"""
_DEFAULT_COMMAND = "debug"
_COMPLETION = "_REWRITEDBG_COMPLETE"
_OUT_OF_MEMORY = UserError("out of memory")  # Made while there is still room.


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [each.name for each in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        found: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name}").command
        return found

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        first, known = args[0] if args else "", self.list_commands(ctx)
        if first in (*known, "-h", "--help", "--version") or (ctx.resilient_parsing and not args):
            return super().parse_args(ctx, args)
        is_stray = first.isalpha() and not os.path.exists(first) and not ctx.resilient_parsing
        if is_stray and (hint := did_you_mean(first, known)):
            raise UserError(f"there is no command or file '{first}'{hint}")
        return super().parse_args(ctx, [_DEFAULT_COMMAND, *args])

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        """What is no command is the debugger's SOURCE."""
        own = super().shell_complete(ctx, incomplete)
        return own or click.Path().shell_complete(ctx, click.Argument(["source"]), incomplete)


@click.group(
    cls=_Commands,
    help=_HELP,
    subcommand_metavar="[COMMAND] [SOURCE]",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="%(prog)s %(version)s")
def _rewritedbg() -> None:
    pass


def dispatch(arguments: Sequence[str]) -> int:
    """Returns the exit status. A closed pipe and an interrupt are left to the caller."""
    own, tool = list(arguments), None
    if "--" in own:
        own, tool = own[: own.index("--")], tuple(own[own.index("--") + 1 :])
    own = [each for words in map(_unambiguous, own, ["", *own]) for each in words]
    try:
        with bulk_work():
            status = _invoke(own, tool)
        sys.stdout.flush()
        sys.stderr.flush()
        return status
    except UserError as error:
        problem = error
    except click.ClickException as error:
        problem = UserError(error.format_message())
    except MemoryError:
        problem = _OUT_OF_MEMORY
    except RecursionError:
        problem = UserError("the input nests too deeply")
    except ImportError as error:
        if error.name not in sys.stdlib_module_names:
            raise
        problem = UserError(f"this needs the module {error.name}, which this Python lacks")
    except BrokenPipeError:
        raise
    except OSError as error:
        problem = UserError(f"{error.filename or 'output'}: {error.strerror}")
    tell(problem.render())
    return 2


def _invoke(own: list[str], tool: tuple[str, ...] | None) -> int:
    """Not through click's `main`, which would give a closed pipe the status of a finding."""
    if instruction := os.environ.get(_COMPLETION):
        from click.shell_completion import shell_complete

        return shell_complete(_rewritedbg, {}, "rewritedbg", _COMPLETION, instruction)
    try:
        with _rewritedbg.make_context("rewritedbg", own, obj=tool) as context:
            return int(_rewritedbg.invoke(context) or 0)
    except click.exceptions.Exit as done:
        return done.exit_code


def _unambiguous(word: str, before: str) -> list[str]:
    """mlir-opt takes any option with one dash or two, and its value after `=`.

    click would read `-convert-scf-to-cf` and `-p=…` as clusters of letters, and `-o=x` as `=x`.
    """
    if before in ("-o", "--o"):
        return [word]
    if output := re.fullmatch(r"--?o(?:=(.*))?", word, re.DOTALL):
        return ["-o"] if output[1] is None else ["-o", output[1]]
    if re.match(r"-\w", word) and "." in word and os.path.exists(word):
        return [os.path.join(os.curdir, word)]
    return ["-" + word if re.match(r"-[a-z](=|[a-z0-9-]{2})", word) else word]
