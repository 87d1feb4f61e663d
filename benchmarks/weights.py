"""Models that are mostly weights."""

import random
from collections.abc import Iterator
from pathlib import Path

from benchmarks.inputs import MLIR_OPT, Inputs
from benchmarks.processes import cost, ours

LOWER = "--convert-arith-to-llvm"
LAYER_MEGABYTES = 10
LAYER = f"tensor<{LAYER_MEGABYTES * 250_000}xi32>"


def write_model(path: Path, megabytes: int, as_resources: bool, seed: int) -> None:
    """A layer at a time, since the text is twice as large as the weights."""
    rng, layers = random.Random(seed), range(megabytes // LAYER_MEGABYTES)

    def digits() -> str:
        return rng.randbytes(LAYER_MEGABYTES * 10**6).hex().upper()

    with path.open("w") as file:
        for layer in layers:
            value = f"dense_resource<w{layer}>" if as_resources else f'dense<"0x{digits()}">'
            file.write(f"%w{layer} = arith.constant {value} : {LAYER}\n")
        if as_resources:
            file.write("{-# dialect_resources: { builtin: {\n")
            for layer in layers:
                file.write(f'{"," * bool(layer)} w{layer}: "0x04000000{digits()}"\n')
            file.write("} } #-}\n")


def weights(inputs: Inputs) -> Iterator[tuple[str, ...]]:
    """Models that are mostly weights"""
    yield "Run", "Weights", "Recorded", "Plain", "Ratio", "Trace"
    model, trace = inputs.folder / "model.mlir", inputs.folder / "model.rwtrace"
    tool = (MLIR_OPT, model, LOWER, "-o", "/dev/null")
    runs = [
        ("the engine", (20, 200), (model, LOWER), lambda: ours("opt", model, LOWER)),
        ("`mlir-opt`", (100, 1000), ("--", *tool), lambda: cost(*tool)),
        (
            "`mlir-opt`, keeping them",
            (20, 200),
            ("--keep-constants", "--", *tool),
            lambda: cost(*tool),
        ),
    ]
    ours(
        "record", "-o", trace, "--", MLIR_OPT, inputs.file("plain", 4), LOWER
    )  # Readies the probe.
    for what, sizes, source, plain in runs:
        for form in ("constants", "resources"):
            for size in sizes:
                write_model(model, size, form == "resources", inputs.seed)
                alone, recorded = plain().seconds, ours("record", "-o", trace, *source).seconds
                times = f"{recorded:.2f} s", f"{alone:.2f} s", f"{recorded / alone:.2f}×"
                yield what, f"{size:,} MB of {form}", *times, f"{trace.stat().st_size >> 10:,} KB"
    model.unlink()
