"""The folder through which the processes of one run are recorded, and what came of it."""

from __future__ import annotations

import errno
import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from rewritedbg.errors import UserError
from rewritedbg.record.probe.admission import Admission, LogCommand
from rewritedbg.record.probe.relay import FAULT, Relay
from rewritedbg.record.probe.sites.resolving import RawSite, Sites
from rewritedbg.record.probe.spool import EMPTY_BYTES, Counters, Spool
from rewritedbg.record.probe.symbols import lost, needed
from rewritedbg.record.source import Source
from rewritedbg.trace import events as ev
from rewritedbg.trace.file import Sink, decode, encode
from rewritedbg.trace.pattern_names import expression_for

Write = Callable[[bytes], object]

_GATE = "preloaded-gate.so"
_CACHES = {
    "triton": "for Triton, set TRITON_ALWAYS_COMPILE=1",
    "jax": "for JAX, set JAX_ENABLE_COMPILATION_CACHE=false, or call jax.clear_caches()",
}
_LINK_ORDER = "verify_asan_link_order=0"
_LOOPED = "a driver kept rewriting its own results, so the rest of its steps were not stored"
_FULL = (
    "the run reached the limit of 2 GiB of events, so its later steps were not stored; record "
    "part of it with --only-pass or --only-function"
)


def with_gate(environment: Mapping[str, str], folder: Path) -> dict[str, str]:
    """The variables to set, so that programs are recorded into a run's folder."""
    own = without_gate(environment)
    added = {"LD_PRELOAD": str(folder / _GATE), "ASAN_OPTIONS": _LINK_ORDER}
    return {name: ":".join(filter(None, [own.get(name), each])) for name, each in added.items()}


def has_gate(environment: Mapping[str, str]) -> bool:
    return _GATE in environment.get("LD_PRELOAD", "")


def without_gate(environment: Mapping[str, str]) -> dict[str, str]:
    own = {
        name: each
        for name, each in environment.items()
        if not name.startswith("REWRITEDBG_COMMAND")
    }
    for name, ours in (("LD_PRELOAD", f"[^: ]*/{_GATE}"), ("ASAN_OPTIONS", _LINK_ORDER)):
        if rest := re.sub(f":?{ours}", "", own.pop(name, "")).lstrip(":"):
            own[name] = rest
    return own


class Run:
    def __init__(
        self, folder: Path, spool: Spool, admission: Admission, sites: Sites, write: Write
    ) -> None:
        self.folder, self._spool, self._admission, self._write = folder, spool, admission, write
        self.visitors = admission.visitors
        self.relay = Relay(self.visitors, sites)
        self._ended: list[Counters] = []
        self._remarks = 0

    @staticmethod
    @contextmanager
    def opened(built: Path, source: Source, log_command: LogCommand, write: Write) -> Iterator[Run]:
        # LD_PRELOAD cannot name a folder with a space or a colon.
        place = "/tmp" if re.search(r"[ :]", gettempdir()) else None
        admission = Admission(built, without_gate, log_command)
        with ExitStack() as stack:
            try:
                folder = Path(
                    stack.enter_context(TemporaryDirectory("", "rewritedbg-", place, True))
                )
                (folder / _GATE).symlink_to(built / "gate.so")
                (folder / "options").write_bytes(_options(source, built))
                (folder / "events").write_bytes(bytes(EMPTY_BYTES))
                spool = Spool(stack.enter_context((folder / "events").open("r+b")))
                stack.enter_context(admission.listening(folder))
            except OSError as error:
                raise UserError(
                    f"cannot record in {gettempdir()}: {error.strerror}; set TMPDIR"
                ) from None
            yield Run(folder, spool, admission, Sites(built / "places"), write)
        if admission.failure:
            raise admission.failure

    def writers(self) -> list[int]:
        return list(filter(None, [self._spool.counters().writer]))

    def counters(self) -> Counters:
        """Those of the spool that the processes share."""
        return self._spool.counters()

    def forward(self, has_ended: bool = False) -> int:
        """Passes on what is new, and returns the number of steps so far."""
        # The probe uses the spool's space again only if it finds all taken, and it writes on
        # while a first round is passed on. A second round is short enough to catch up.
        for is_last in (False, has_ended):
            for lines in self._spool.lines(is_last):
                self._write(self.relay.events(lines))
        return self._spool.counters().steps

    def finish(self) -> None:
        """Passes on the rest: first the shared spool's, and then each other's, whole."""
        self.forward(has_ended=True)
        self._write(encode(self.relay.sites.resolved()))
        self._ended = [self._spool.counters()]
        if self._ended[0].error == errno.EFBIG:  # The limit is the whole run's.
            return
        for path in sorted(self.folder.glob("events-*"), key=lambda path: path.stat().st_mtime_ns):
            with path.open("r+b") as file:
                if (
                    path.stat().st_size >= EMPTY_BYTES
                    and (spool := Spool(file)).counters().committed
                ):
                    sink = self.following()
                    for lines in spool.lines(has_ended=True):
                        sink(decode(self.relay.events(lines)))
                    sink(self.relay.sites.resolved())
                    self._ended.append(spool.counters())

    def place(self, crash: ev.Crash) -> None:
        """Once it has finished, gives a crash the site at which a process last faulted."""
        crash.is_ours = self.died_in_probe and not crash.was_killed
        if self.relay.last_fault and not (crash.is_ours or crash.was_killed):
            process, addresses = self.relay.last_fault
            crash.site = sum(each.sites for each in self._ended) + 1
            self.relay.sites.add(process, RawSite(crash.site, "stack", addresses))
            self._write(encode(self.relay.sites.resolved()))

    def following(self) -> Sink:
        """Once it has finished, takes one more run of events that are numbered by themselves."""
        from rewritedbg.record.probe.renumbering import Offsets, Renumbering

        used = {name: sum(getattr(each, name) for each in self._ended) for name in Offsets._fields}
        remark = 0
        if any(each.steps for each in self._ended):  # Only the first input comes before every step.
            self._write(encode([ev.Text("the next input")]))
            self._remarks += 1
            remark = used["texts"] + self._remarks
        used["texts"] += self._remarks
        renumbering = Renumbering(Offsets(**used), remark)
        return lambda events: self._write(encode(list(renumbering.moved(events))))

    @property
    def died_at_work(self) -> bool:
        return bool(self.relay.deaths) or any(each.writer for each in self._ended)

    @property
    def died_in_probe(self) -> bool:
        return any([*self.relay.deaths, *(e.writer and e.is_at_work for e in self._ended)])

    @property
    def has_error(self) -> bool:
        return any(each.errors for each in self._ended)

    @property
    def kept_out(self) -> list[str]:
        """Why each MLIR that left no record did not."""
        return list(
            dict.fromkeys(e.kept_out for e in self.visitors if e.kept_out and not e.is_logged)
        )

    def describe(self, header: ev.Header) -> None:
        """Adds to a header what is known only now."""
        missing = self._missing()
        header.notes += dict.fromkeys(missing.values())
        header.notes += (
            f"{os.path.basename(path)} has debug information, but there is no program to read it; "
            "install llvm-symbolizer or binutils to see its lines"
            for path in sorted(self.relay.sites.unread)
        )
        header.notes += [_LOOPED] * self.relay.has_looped
        if self.relay.processes and self.kept_out:
            header.notes += self.kept_out
            missing["verdicts"] = self.kept_out[0]
        header.missing = missing | header.missing
        header.verifies_diagnostics = any(
            word.lstrip("-").startswith("verify-diagnostics")
            for process in self.relay.processes
            for word in process.arguments
        )

    def why_empty(self, name: str) -> str:
        """What to say of a run in which no pass was seen."""
        if self.kept_out:
            return f"nothing was recorded: {self.kept_out[0]}"
        if not self.visitors:
            return (
                f"{name} ran no MLIR pass: no process of it was seen to load MLIR, though one "
                "that is linked fully statically, runs in a container or clears LD_PRELOAD "
                "would be missed"
            )
        files = {os.path.basename(file) for each in self.visitors for file in each.files}
        text = f"{name} ran no MLIR pass or conversion, so there is nothing to show"
        if not any(each.process.is_host for each in self.visitors):
            return text
        remedies = [how for word, how in _CACHES.items() if any(word in each for each in files)]
        return "; ".join(
            [f"{text}: it loaded MLIR, so it may have found its result in a cache", *remedies]
        )

    def _missing(self) -> dict[ev.Capability, str]:
        missing: dict[ev.Capability, str] = {}
        for (_, file), found in self.relay.builds.items():
            for capability, function in lost(found).items():
                missing[capability] = (
                    f"{file} lacks a function of MLIR that this needs ({function}), which was "
                    "dropped, merged or inlined; build it without LTO or identical code folding"
                )
        if self.relay.has_unread_rules:
            missing["verdicts"] = "this MLIR lays out a target's rules in an unknown way"
        if self.relay.has_strays:
            missing["verdicts"] = (
                "this MLIR ran passes on other threads, so the rest of that pipeline is left out; "
                "turn its threads off, as with --mlir-disable-threading"
            )
        if self.relay.has_faulted:
            missing["verdicts"] = FAULT
        if error := next((each.error for each in self._ended if each.error), 0):
            missing["verdicts"] = f"the probe could not write on ({os.strerror(error)}); set TMPDIR"
            if error == errno.EFBIG:
                missing["verdicts"] = _FULL
        return missing


def _options(source: Source, built: Path) -> bytes:
    """As cpp/options.h reads them."""
    fields = (
        source.only_pass.lstrip("-"),
        source.only_function.removeprefix("@"),
        "keep" * source.keep_constants,
        str(source.holding.most) if source.holding else "",
        source.holding.scope if source.holding else "",
        " ".join(source.holding.spared) if source.holding else "",
        " ".join(needed()),
        "|".join(map(expression_for, source.disabled)),
        source.stop.pattern if source.stop else "",
        str(source.stop.passes) if source.stop else "",
        str(source.stop.attempt) if source.stop else "",
        str(os.getpid()),
        (built / "declared").read_text(),
    )
    return os.fsencode("\0".join(fields))
