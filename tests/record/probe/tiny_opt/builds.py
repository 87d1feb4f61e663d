"""Builds tiny-opt from MLIR's static libraries, in the ways that people build their compilers."""

import shutil
import subprocess
from pathlib import Path

from tests.tools import LLVM_BIN, llvm_tool, required

LIB = LLVM_BIN.parent / "lib"
# Each needs only those after it.
PARTS = """
    Parser TransformUtils BytecodeReader AsmParser SubsetOpInterface ValueBoundsOpInterface
    DestinationStyleOpInterface Rewrite RewritePDL PDLToPDLInterp Pass Analysis
    ControlFlowInterfaces LoopLikeInterface DataLayoutInterfaces InferStridedMetadataInterface
    InferIntRangeInterface Presburger ViewLikeInterface PDLInterpDialect FunctionInterfaces
    CallInterfaces PDLDialect SideEffectInterfaces InferTypeOpInterface IR Support
""".split()  # noqa: SIM905
ARCHIVES = [LIB / f"libMLIR{each}.a" for each in PARTS]
LLVM = (f"-L{LIB}", f"-Wl,-rpath,{LIB}", "-lLLVM")


def program(trouble=""):
    return f"""
%a = "old.make"() : () -> i8
%b = "old.use"(%a) {{trouble = "{trouble}"}} : (i8) -> i8
"""


class Builds:
    """Each file is made once, also when several workers run the tests."""

    def __init__(self, folder):
        self._folder = folder
        folder.mkdir(exist_ok=True)

    def _made(self, name, compiler, *arguments):
        import fcntl

        required(ARCHIVES[0])
        required(shutil.which(compiler) or compiler)
        with (self._folder / f"{name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (file := self._folder / name).exists():
                subprocess.run([compiler, *arguments, "-o", file], check=True)
        return file

    def _code(self, name="plain", compiler="g++", *flags):
        source = Path(__file__).with_name("tiny-opt.cpp")
        common = "-std=c++17", "-fPIC", "-w", f"-I{LLVM_BIN.parent / 'include'}"
        return self._made(f"{name}.o", compiler, *common, *flags, "-c", source)

    def static(self, name="tiny-opt", *flags):
        return self._made(name, "g++", self._code(), *flags, *ARCHIVES, *LLVM)

    def folded(self):
        return self.static("folded", "-fuse-ld=gold", "-Wl,--gc-sections", "-Wl,--icf=all")

    def symbolic(self):
        flags = "-shared", "-Wl,-Bsymbolic-functions"
        return self._made("symbolic", "g++", self.static("libtiny.so", *flags))

    def split(self):
        """As with `BUILD_SHARED_LIBS=ON`."""
        whole, rest = "-Wl,--whole-archive", "-Wl,--no-whole-archive"
        parts = [self._made(f"{e.stem}.so", "g++", "-shared", whole, e, rest) for e in ARCHIVES]
        return self._made("split", "g++", self._code(), "-Wl,--no-as-needed", *parts, *LLVM)

    def gcc_asan(self):
        return self._sanitized("gcc-asan", "g++")

    def clang_asan(self):
        return self._sanitized("clang-asan", llvm_tool("clang++"))

    def _sanitized(self, name, compiler):
        code = self._code(name, compiler, "-fsanitize=address")
        return self._made(name, compiler, "-fsanitize=address", code, *ARCHIVES, *LLVM)
