"""Checks that `why` accuses no healthy compiler of misusing the rewriter.

    python -m tests.report.why.misuse.check_healthy FOLDER_OR_FILE...

A file of MLIR or FIR goes through the passes of its `// PASSES:` line or its `.flags` file, or
else through some that suit any IR. Fortran goes through flang. A Python program is run, and
IREE compiles the IR that it prints, if it does.
"""

import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.source import Source
from rewritedbg.report.why.misuse import latent_misuses, with_misuses
from rewritedbg.report.why.pipes import stages
from tests.tools import COMPILERS_BIN, LLVM_BIN

FOR_ANY_IR = "--allow-unregistered-dialect --canonicalize --cse --inline --sccp --convert-to-llvm"
FOR_IREE = (
    "--iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu "
    "--iree-llvmcpu-target-cpu=generic"
)


def commands(file, scratch):
    if file.suffix == ".f90":
        for level in ("-O0", "-O2"):
            yield LLVM_BIN / "flang", level, "-c", file, "-J", scratch, "-o", scratch / "out.o"
    elif file.suffix == ".py":
        program = COMPILERS_BIN / "python", file, "1"
        printed = subprocess.run(program, capture_output=True, check=True).stdout
        yield program
        if printed.startswith((b"module", b"#loc")):
            (model := scratch / "model.mlir").write_bytes(printed)
            yield COMPILERS_BIN / "iree-compile", model, *FOR_IREE.split(), "-o", scratch / "out"
    else:
        named, flags = (
            re.search(r"(?m)^// PASSES:(.*)", file.read_text()),
            file.with_suffix(".flags"),
        )
        passes = named[1] if named else flags.read_text() if flags.exists() else FOR_ANY_IR
        tool = LLVM_BIN / ("fir-opt" if file.suffix == ".fir" else "mlir-opt")
        yield tool, file, "--split-input-file", *shlex.split(passes), "-o", os.devnull


def reviewed(file):
    """How many steps were looked at, the findings, and what is only mentioned."""
    os.chdir(file.parent)
    steps, found, mentioned = 0, [], []
    with TemporaryDirectory() as scratch:
        for command in commands(file, Path(scratch)):
            trace = recording_of(Source(tool=tuple(map(str, command)), data=b"")).trace()
            steps, every = steps + len(trace), stages(trace)
            found += (each.summary for each in with_misuses(every, []))
            mentioned += (each for facts in every for each in latent_misuses(facts))
    return steps, found, mentioned


def main(paths):
    os.environ |= {"TRITON_ALWAYS_COMPILE": "1", "JAX_ENABLE_COMPILATION_CACHE": "false"}
    listed = (file for path in paths for file in sorted(path.glob("*")) or [path])
    files = [each.resolve() for each in listed if each.suffix in (".mlir", ".fir", ".f90", ".py")]
    total = accused = 0
    with ProcessPoolExecutor() as pool:
        for file, (steps, found, mentioned) in zip(files, pool.map(reviewed, files), strict=True):
            total, accused = total + steps, accused + bool(found)
            for kind, sentences in (("misuse", found), ("note", mentioned)):
                for each in dict.fromkeys(sentences):
                    print(f"{file.name}: {kind}: {each}")
    print(f"{len(files) - accused} of {len(files)} files are clean, over {total:,} steps")
    return 1 if accused or not total else 0


if __name__ == "__main__":
    sys.exit(main([Path(each) for each in sys.argv[1:]]))
