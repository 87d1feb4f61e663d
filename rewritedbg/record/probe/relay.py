"""Passes the probe's events on, and takes out the notices among them.

Events stay as they are, since even reading them here would take longer than the tool does.
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Sequence

import msgspec

from rewritedbg.record.mlir_process import MlirProcess
from rewritedbg.record.probe.admission import Visitor
from rewritedbg.record.probe.sites.resolving import RawSite, Sites
from rewritedbg.trace import events as ev
from rewritedbg.trace.file import encode
from rewritedbg.trace.pattern_names import UNNAMED, short_name

_NOTICE_MARK = b"\1"
FAULT = (
    "rewritedbg's probe met IR that it could not read, and left the rest of that pipeline out; the "
    "tool went on unharmed"
)


class Relay:
    """Each kind of notice has a method, which returns the events that take its place."""

    def __init__(self, visitors: Sequence[Visitor], sites: Sites) -> None:
        self._visitors, self.sites = visitors, sites
        self.processes: list[MlirProcess] = []
        """Those that have run a pipeline, in the order of their first."""
        self._numbers: dict[int, int] = {}
        self._latest = 0
        self.names: defaultdict[str, set[str]] = defaultdict(set)
        """Of the patterns, passes and functions that were met."""
        self.builds: dict[tuple[int, str], set[str]] = {}
        """The functions that the probe has got at, for each visitor and MLIR."""
        self.deaths: list[bool] = []
        """For each process that died in its turn, whether the probe's own code was running."""
        self.last_fault: tuple[int, list[int]] | None = None
        """The visitor that last faulted, and its stack."""
        self.has_faulted = self.has_strays = self.has_unread_rules = self.has_looped = False

    def events(self, lines: bytes) -> bytes:
        if _NOTICE_MARK not in lines:
            return lines
        first, *marked = lines.split(_NOTICE_MARK)
        pieces = [first]
        for each in marked:
            notice, _, rest = each.partition(b"\n")
            kind, *fields = msgspec.json.decode(notice)
            pieces += encode(getattr(self, f"_on_{kind}")(*fields) or []), rest
        return b"".join(pieces)

    def begin_turn(self, visitor: int) -> list[ev.Process]:
        process = self._visitors[visitor].process
        if visitor not in self._numbers:
            self.processes.append(process)
            self._numbers[visitor] = len(self.processes)
        self._latest = visitor
        return [ev.Process(self._numbers[visitor], os.path.basename(process.program))]

    _on_turn = begin_turn

    def _on_functions(self, names: str) -> None:
        visitor = self._visitors[self._latest]
        files = visitor.files or [visitor.process.program]
        self.builds[self._latest, " or ".join(map(os.path.basename, files))] = set(names.split())

    def _on_pattern(self, name: str, root: str, benefit: int, site: int) -> list[ev.Event]:
        self.names["pattern"].add(name)
        short = short_name(name) or UNNAMED
        return [ev.Pattern(short, root, benefit, name if name != short else "", site=site)]

    def _on_file(self, path: str, bounds: list[int]) -> None:
        self.sites.add_file(self._latest, path, *bounds)

    def _on_site(self, number: int, kind: str, addresses: list[int]) -> None:
        self.sites.add(self._latest, RawSite(number, kind, addresses))

    def _on_crashed(self, number: int, addresses: list[int]) -> None:
        self._on_site(number, "stack", addresses)
        self.last_fault = self._latest, addresses

    def _on_pass(self, name: str) -> None:
        self.names["pass"].add(name)

    def _on_function(self, name: str) -> None:
        self.names["function"].add(name)

    def _on_lines(self, file: str, lines: list[int]) -> None:
        self._visitors[self._latest].process.lines.setdefault(file, set()).update(lines)

    def _on_repeating(self, rewrites: int) -> list[ev.Event]:
        self.has_looped = True
        return [ev.Repeating(rewrites)]

    def _on_unread(self) -> None:
        self.has_unread_rules = True

    def _on_strays(self) -> None:
        self.has_strays = True

    def _on_fault(self) -> list[ev.Event]:
        self.has_faulted = True
        return [ev.Diagnostic("warning", FAULT)]

    def _on_died(self, was_at_work: bool) -> None:
        self.deaths.append(was_at_work)
