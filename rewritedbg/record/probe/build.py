"""Compiles the probe on first use, and keeps it in the user's cache. One build serves all tools."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path
from xxhash import xxh3_64

from rewritedbg.files import replacing
from rewritedbg.record.probe import NoProbe

SOURCES = Path(__file__).with_name("cpp")

_FLAGS = (
    *("-std=c++17", "-O2", "-shared", "-fPIC", "-w", "-fno-rtti", "-fno-strict-aliasing"),
    *("-fvisibility=hidden", "-fvisibility-inlines-hidden", "-fno-plt", "-pthread"),
    *("-Wl,--as-needed", "-Wl,-Bsymbolic", "-Wl,--exclude-libs,ALL"),
)


def built_probe() -> Path:
    """The folder with `gate.so`, `probe-0.so` and the list of `declared` ops.

    Of two runs that start at once, one makes it while the other waits.
    """
    if sys.platform != "linux" or os.uname().machine != "x86_64" or not _c_library():
        raise NoProbe("the probe needs x86-64 Linux; record there, and open the trace here")
    import fcntl

    cache = user_cache_path("rewritedbg") / "probes"
    folder = cache / _version()
    if folder.exists():
        return folder
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with folder.with_suffix(".lock").open("w") as lock:
            if sys.stderr.isatty():
                print("rewritedbg: note: compiling the probe, this once", file=sys.stderr)
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not folder.exists():
                with TemporaryDirectory(dir=cache) as scratch:
                    (made := Path(scratch, "made")).mkdir()
                    _make(made)
                    made.rename(folder)
    except OSError as error:
        raise NoProbe(
            f"the probe cannot be kept in {cache} ({error.strerror}); set XDG_CACHE_HOME"
        ) from None
    return folder


def probe_copy(built: Path, number: int) -> Path:
    """The loader loads a file only once, and each MLIR in a process needs a probe of its own."""
    if not (copy := built / f"probe-{number}.so").exists():
        with replacing(copy) as file:
            file.write((built / "probe-0.so").read_bytes())
    return copy


def _c_library() -> str | None:
    return os.confstr("CS_GNU_LIBC_VERSION") if "CS_GNU_LIBC_VERSION" in os.confstr_names else None


@cache
def _version() -> str:
    """Changes whenever the probe does, or what surveys a file for it."""
    digest = xxh3_64(repr(_c_library()).encode())
    for folder, _, names in sorted(os.walk(SOURCES)):
        for name in sorted(names):
            digest.update(Path(folder, name).read_bytes())
    for name in ("build.py", "elf.py", "survey.py", "x86_64.py"):
        digest.update(SOURCES.with_name(name).read_bytes())
    return digest.hexdigest()


def _make(folder: Path) -> None:
    from rewritedbg.record.probe.declared import declared_ops

    compiler = shlex.split(os.environ.get("CXX") or "c++")
    if not shutil.which(compiler[0]):
        raise NoProbe(f"there is no C++ compiler ({compiler[0]}); install one, or set CXX")

    def run(*arguments: str | Path) -> str:
        """Its first complaint, if it fails."""
        done = subprocess.run(
            [*compiler, *_FLAGS, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
        )
        first = re.search(r"(error: |undefined ).*", done.stderr)
        return "" if not done.returncode else first[0] if first else f"status {done.returncode}"

    code, probe = folder / "probe.o", folder / "probe-0.so"
    # The loader would share what is exported between the copies of the probe in one process.
    (exports := folder / "exports").write_text("{ global: rewritedbg_*; local: *; };")
    link = code, "-o", probe, "-ldl", "-Xlinker", f"--version-script={exports}"
    # A tool may bring an older C++ library than the compiler's, so the probe takes its own along.
    # Some systems have that only as a shared one.
    complaint = (
        run("-fno-exceptions", SOURCES / "gate.cpp", "-o", folder / "gate.so", "-ldl")
        or run("-c", SOURCES / "probe.cpp", "-o", code)
        or (run("-static-libstdc++", *link) and run(*link))
    )
    if complaint:
        raise NoProbe(
            f"the probe does not compile with {compiler[0]} ({complaint}); try another in CXX"
        )
    code.unlink()
    # Loading every dialect takes too long for each run. The list only spares the tool some work.
    (folder / "declared").write_text(declared_ops())
