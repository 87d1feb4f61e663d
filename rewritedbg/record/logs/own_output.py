"""Parts a tool's own standard error from what we asked it to print there."""

import re
from collections.abc import Sequence

from rewritedbg.record.logs.debug_log import OWN_LINE
from rewritedbg.record.logs.printed_ops import name_of
from rewritedbg.record.logs.recognition import ACTION_NOTICE
from rewritedbg.record.process import to_our_stderr

_KEPT_BYTES = 1 << 17
_TAGGED = re.compile(r"\[(dialect-conversion|pattern-application)\b")


class OwnOutput:
    def __init__(
        self, added_flags: Sequence[str], own_flags: Sequence[str], pass_through: bool
    ) -> None:
        self._drops_dumps = "--mlir-print-ir-before-all" in added_flags
        self._drops_log = any(each.startswith("--debug-only") for each in added_flags)
        self._drops_log &= not any(
            "debug-only" in f and "dialect-conversion" in f for f in own_flags
        )
        self._pass_through = pass_through
        self._unfinished = bytearray()
        self._kept = b""
        self._blanks = b""
        """Blank lines wait until it is known whose they are."""
        self._was_ours = self._in_dump = self._op_may_follow = False

    def take(self, data: bytes) -> None:
        self._unfinished += data
        if b"\n" in data:
            *lines, self._unfinished = self._unfinished.split(b"\n")
            self._keep(b"".join([self._own_part(line) for line in lines]))

    def finish(self) -> str:
        """The last of the tool's own text."""
        self._keep(self._blanks + self._unfinished)
        return self._kept.decode(errors="replace")

    def _own_part(self, line: bytearray) -> bytes:
        text = line.decode(errors="replace").strip()
        if not text:
            self._in_dump = False
            self._blanks += b"" if self._was_ours else line + b"\n"
            return b""
        self._was_ours = self._is_ours(text)
        blanks, self._blanks = self._blanks, b""
        if self._was_ours:
            return blanks[:-1] if text.startswith("//===") else blanks
        return blanks + line + b"\n"

    def _is_ours(self, line: str) -> bool:
        begins_dump = line.startswith("// -----// IR Dump Before ")
        if self._drops_dumps and (begins_dump or (self._was_ours and line == "{-#")):
            self._in_dump = True
        if self._in_dump or line == ACTION_NOTICE:
            return True
        if not self._drops_log:
            return False
        is_op, self._op_may_follow = self._op_may_follow, line.startswith("Legalizing operation")
        return bool(_TAGGED.match(line) or OWN_LINE.match(line) or (is_op and name_of(line)))

    def _keep(self, data: bytes) -> None:
        self._kept = (self._kept + data)[-_KEPT_BYTES:]
        if data and self._pass_through:
            to_our_stderr(data)
