"""The benchmark's inputs, made afresh from a seed in a scratch folder."""

import random
from functools import cache
from pathlib import Path

from benchmarks.generate import generate
from benchmarks.processes import LLVM_BIN, ours, output
from rewritedbg.bundled import SAMPLES
from rewritedbg.record.fortran import compile_to_fir
from rewritedbg.trace import load

PIPELINE = ("--convert-scf-to-cf", "--convert-to-llvm", "--reconcile-unrealized-casts")
PLAIN = ("--convert-arith-to-llvm", "--convert-func-to-llvm", "--reconcile-unrealized-casts")
APART = (
    *("--convert-scf-to-cf", "--convert-arith-to-llvm", "--finalize-memref-to-llvm"),
    *("--convert-func-to-llvm", "--convert-cf-to-llvm", "--reconcile-unrealized-casts"),
)
"""The work of `PIPELINE`, in more steps and with more casts."""
MLIR_OPT = LLVM_BIN / "mlir-opt"
SIZES = (1_000, 10_000, 100_000)
OPS_PER_LEVEL = 60

_UNLOWERED = """func.func @stays(%x: f32, %t: tensor<4xf32>) -> f32 {
  return %x : f32
}
"""


class Inputs:
    def __init__(self, folder: Path, seed: int) -> None:
        self.folder, self.seed = folder, seed
        self.file = cache(self._file)

    def _file(self, kind: str, size: int, suffix: str = ".mlir") -> Path:
        """`kind` names the method that makes the text."""
        path = self.folder / f"{kind}-{size}{suffix}"
        path.write_text(getattr(self, kind)(size))
        return path

    def trace(self, kind: str, ops: int) -> Path:
        path = self.folder / f"{kind}-{ops}.rwtrace"
        if not path.exists():
            ours("record", "-o", path, self.file(kind, ops), *PIPELINE)
        return path

    def steps_in(self, trace: Path) -> int:
        """This opens the trace, so whatever opens it next finds its index."""
        return len(load(trace))

    def plain(self, ops: int) -> str:
        return generate(ops, self.seed, plain=True)

    def many(self, ops: int) -> str:
        return generate(ops, self.seed)

    def one(self, ops: int) -> str:
        return generate(ops, self.seed, functions=1)

    def generic(self, ops: int) -> str:
        return output(MLIR_OPT, self.file("many", ops), "--mlir-print-op-generic")

    def failing(self, ops: int) -> str:
        return self.many(ops).rstrip().removesuffix("}") + _UNLOWERED + "}\n"

    def deep(self, ops: int) -> str:
        """Loops inside loops, with `OPS_PER_LEVEL` ops in each."""
        rng, levels = random.Random(self.seed), ops // OPS_PER_LEVEL
        lines, latest = ["func.func @deep(%n: index, %m: memref<?xindex>) {"], "%n"
        for level in range(levels):
            lines.append(f"scf.for %i{level} = {latest} to %n step %n {{")
            for number in range(OPS_PER_LEVEL - 3):
                name, op = f"%v{level}_{number}", rng.choice(["addi", "muli"])
                lines.append(f"{name} = arith.{op} {latest}, %i{level} : index")
                latest = name
            lines.append(f"memref.store {latest}, %m[%i{level}] : memref<?xindex>")
        return "\n".join([*lines, *["}"] * levels, "return", "}", ""])

    def spirv(self, copies: int) -> str:
        """The sample kernels, each copy in a module of its own."""
        kernels = (SAMPLES / "spirv" / name for name in ("saxpy.mlir", "norm.mlir"))
        return "".join(output(MLIR_OPT, each) for each in kernels) * copies

    def fortran(self, procedures: int) -> str:
        rng = random.Random(self.seed)
        return "".join(
            f"""subroutine smooth{number}(a, label)
  real, intent(inout) :: a(:, :)
  character(*), intent(in) :: label
  real, allocatable :: row(:)
  integer :: j
  allocate(row(size(a, 1)))
  do j = 2, size(a, 2)
    row = a(:, j - 1) * {rng.random():.3f} + a(:, j) ** {rng.randint(2, 5)}
    if (row(1) > 0) a(:, j) = row
  end do
  print *, label, a(1:{rng.randint(2, 9)}:2, 1)
end
"""
            for number in range(procedures)
        )

    def fir(self, procedures: int) -> str:
        source = self.file("fortran", procedures, ".f90")
        return compile_to_fir(str(source), str(LLVM_BIN / "flang")).fir

    def llvm_ir(self, functions: int) -> str:
        rng = random.Random(self.seed)
        return "".join(
            f"""define spir_func i32 @f{number}(ptr addrspace(1) noalias align 4 %p, i32 %x) {{
  %v = load i32, ptr addrspace(1) %p
  %r = call spir_func i32 @f{rng.randint(0, number)}(ptr addrspace(1) %p, i32 %v)
  ret i32 %r
}}
"""
            for number in range(functions)
        )

    def action_log(self, ops: int) -> str:
        flags = ("--log-actions-to=-", "--mlir-disable-threading", "-o", "/dev/null")
        return output(MLIR_OPT, self.file("many", ops), *PIPELINE, *flags)

    def debug_log(self, copies: int) -> str:
        """Only a build with assertions writes one, so a saved log is repeated."""
        logs = Path(__file__).parent.parent / "tests"
        return next(logs.rglob("generated_op_illegal_rollback.debug.log")).read_text() * copies
