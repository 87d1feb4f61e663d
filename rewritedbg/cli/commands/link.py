"""`rewritedbg link`."""

from pathlib import Path

import click

from rewritedbg.cli.output import result
from rewritedbg.errors import UserError


@click.command("link")
@click.argument("mlir", type=click.Path(exists=True, file_okay=False, path_type=Path))
def command(mlir: Path) -> int:
    """Print what builds the probe into a statically linked compiler.

    MLIR is the folder that MLIR is installed or built in, or CMake's MLIR_DIR inside it. The
    output is an object file and linker flags, one a line. The probe does nothing until the
    compiler is run by `rewritedbg -- TOOL ARG...`.

    \b
    c++ $(rewritedbg link /usr/lib/llvm-22) my-opt.o -lMLIR... -o my-opt

    \b
    In CMake:
    execute_process(COMMAND rewritedbg link ${MLIR_DIR} COMMAND_ERROR_IS_FATAL ANY
                    OUTPUT_VARIABLE probe OUTPUT_STRIP_TRAILING_WHITESPACE)
    string(REPLACE "\\n" ";" probe "${probe}")
    target_link_options(my-opt PRIVATE ${probe})
    """
    from rewritedbg.record.probe.build import linker_arguments
    from rewritedbg.record.probe.installation import Installation, NoProbe

    folder = mlir.resolve()
    installation = Installation.under([folder, *folder.parents[2:3]])
    if not installation:
        raise UserError(f"MLIR's and LLVM's headers are not in {mlir}; name their prefix")
    try:
        result("\n".join(linker_arguments(installation)))
    except NoProbe as error:
        raise UserError(str(error)) from None
    return 0
