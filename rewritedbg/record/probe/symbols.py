"""Reads cpp/mlir/symbols.toml: the functions that the probe needs, and what each is needed for."""

from __future__ import annotations

from collections.abc import Set
from functools import cache
from typing import Literal, NamedTuple

from rewritedbg.record.probe.build import SOURCES
from rewritedbg.trace.events import Capability

HEART = "destructOp"
"""A file that has this function is an MLIR of its own. Others add to the latest that was loaded."""


class Job(NamedTuple):
    functions: dict[str, list[str]]
    """The mangled names of each, the preferred one first."""
    loses: Capability | Literal["all", ""]
    beside: str


@cache
def jobs() -> list[Job]:
    import tomllib

    def job(loses: Capability | Literal["all", ""] = "", beside: str = "", **names: str) -> Job:
        listed = {key: [each] if isinstance(each, str) else each for key, each in names.items()}
        return Job(listed, loses, beside)

    return [
        job(**each) for each in tomllib.loads((SOURCES / "mlir/symbols.toml").read_text())["job"]
    ]


def needed() -> list[str]:
    """The functions without which nothing can be recorded."""
    return [name for job in jobs() if job.loses == "all" for name in job.functions]


def lost(found: Set[str]) -> dict[Capability, str]:
    """What a build with only these functions cannot give, each with a function that it lacks."""
    return {
        job.loses: next(iter(job.functions))
        for job in jobs()
        if job.loses not in ("all", "")
        and found.isdisjoint(job.functions)
        and (not job.beside or job.beside in found)
    }
