"""Parts a tool's own standard error from what we asked it to print there."""

import re
from collections.abc import Callable, Sequence

from rewritedbg.record.logs.recognition import ACTION_NOTICE

_NOTICE = f"{ACTION_NOTICE}\n".encode()
_TAGGED = re.compile(r"\[(dialect-conversion|pattern-application)\b")


class OwnOutput:
    def __init__(
        self, added_flags: Sequence[str], own_flags: Sequence[str], show: Callable[[bytes], object]
    ) -> None:
        self._drops_dumps = "--mlir-print-ir-before-all" in added_flags
        self._drops_log = any(each.startswith("--debug-only") for each in added_flags)
        self._drops_log &= not any(
            "debug-only" in f and "dialect-conversion" in f for f in own_flags
        )
        self._show = show
        self._unfinished = bytearray()
        self._blanks = b""
        """Blank lines wait until it is known whose they are."""
        self._was_ours = self._in_dump = self._op_may_follow = False

    def take(self, data: bytes) -> None:
        self._unfinished += data
        if b"\n" in data:
            *lines, self._unfinished = self._unfinished.replace(_NOTICE, b"").split(b"\n")
            self._show(b"".join([self._own_part(line) for line in lines]))

    def finish(self) -> None:
        self._show(self._blanks + self._unfinished)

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
        if self._in_dump:
            return True
        if not self._drops_log:
            return False
        # Imported late, since each process that is logged waits for this module.
        from rewritedbg.record.logs.debug_log import OWN_LINE
        from rewritedbg.record.logs.printed_ops import name_of

        is_op, self._op_may_follow = self._op_may_follow, line.startswith("Legalizing operation")
        return bool(_TAGGED.match(line) or OWN_LINE.match(line) or (is_op and name_of(line)))
