"""What the commands share that write a test file."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import click

from rewritedbg.cli.output import result
from rewritedbg.files import replacing

opt_option = click.option(
    "--opt",
    default="",
    metavar="TOOL",
    help="The tool like mlir-opt that has the compiler's passes, if it is not found by itself.",
)


@contextmanager
def text_output(path: str) -> Iterator[Callable[[str], object]]:
    """A path that cannot be written is refused before the work is done, and not after."""
    if path == "-":
        yield partial(result, end="")
        return
    with replacing(path) as file:
        yield lambda text: file.write(text.encode(errors="surrogateescape"))
