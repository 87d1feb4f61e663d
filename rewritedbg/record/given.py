"""A command that may read a copy of a file, in the place of the one that the user named."""

import os
from dataclasses import dataclass

import msgspec

from rewritedbg.record.mlir_process import MlirProcess
from rewritedbg.record.process import Command


@dataclass(frozen=True)
class Given:
    """Puts the file's own name back in what the command reports."""

    command: Command
    copy: str = ""
    original: str = ""

    def restored(self, text: str) -> str:
        return text.replace(self.copy, self.original) if self.copy else text

    def restored_bytes(self, data: bytes) -> bytes:
        return os.fsencode(self.restored(os.fsdecode(data)))

    def restored_events(self, lines: bytes) -> bytes:
        if not self.copy:
            return lines
        names = (os.fsencode(each).decode(errors="replace") for each in (self.copy, self.original))
        copy, original = (msgspec.json.encode(each)[1:-1] for each in names)
        return lines.replace(copy, original)

    def restore(self, process: MlirProcess) -> None:
        process.arguments = tuple(map(self.restored, process.arguments))
        process.stdin = self.restored(process.stdin)
        process.lines = {self.restored(name): each for name, each in process.lines.items()}
