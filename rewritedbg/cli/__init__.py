"""The command line. Each command is a module here, loaded only when it is run."""

from __future__ import annotations

import gc
import importlib
import os
import pkgutil
import re
import sys
from collections.abc import Sequence

import click

from rewritedbg import __version__
from rewritedbg.cli import commands
from rewritedbg.cli.output import tell
from rewritedbg.errors import UserError, did_you_mean
from rewritedbg.runtime import bulk_work

_HELP = """A time-travel debugger for MLIR's dialect conversion.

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
        if first in (*known, "-h", "--help", "--version") or ctx.resilient_parsing:
            return super().parse_args(ctx, args)
        if first.isalpha() and not os.path.exists(first) and (hint := did_you_mean(first, known)):
            raise UserError(f"there is no command or file '{first}'{hint}")
        return super().parse_args(ctx, [_DEFAULT_COMMAND, *args])


@click.group(
    cls=_Commands,
    help=_HELP,
    subcommand_metavar="[COMMAND] [SOURCE]",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="%(prog)s %(version)s")
def _rewritedbg() -> None:
    pass


def run(arguments: Sequence[str]) -> int:
    """Run a command line, and return its exit status."""
    own, tool = list(arguments), None
    if "--" in own:
        own, tool = own[: own.index("--")], tuple(own[own.index("--") + 1 :])
    # mlir-opt takes `-convert-scf-to-cf` too; with one dash it would be read as short options.
    own = ["-" + each if re.match(r"-[a-z][a-z0-9-]{2}", each) else each for each in own]
    try:
        with bulk_work():
            status = _rewritedbg.main(own, "rewritedbg", standalone_mode=False, obj=tool)
        sys.stdout.flush()
    except UserError as error:
        tell(error.render())
        return 2
    except click.ClickException as error:
        tell(UserError(error.format_message()).render())
        return 2
    except (click.Abort, KeyboardInterrupt):
        return 130
    except (MemoryError, RecursionError) as error:
        cause = "out of memory" if isinstance(error, MemoryError) else "the input nests too deeply"
        tell(UserError(cause).render())
        return 2
    except OSError as error:
        if isinstance(error, BrokenPipeError):
            return 141
        tell(UserError(f"{error.filename or 'output'}: {error.strerror}").render())
        return 2
    return int(status or 0)


def main() -> None:
    gc.disable()  # For good: one collection as the run ends would walk everything that it made.
    status = run(sys.argv[1:])
    sys.stderr.flush()
    os._exit(status)  # Freeing millions of objects one by one would take as long as making them.
