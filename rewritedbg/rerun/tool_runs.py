"""Runs one MLIR process again by itself, without the shell, wrapper or build that started it."""

from __future__ import annotations

import math
import os
import re
import shlex
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from rewritedbg.files import decoded, read_bytes
from rewritedbg.record.confinement import can_confine
from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.mlir_process import MlirProcess
from rewritedbg.record.one_case import only_case
from rewritedbg.record.probe.recording import ProbeRecording
from rewritedbg.record.process import Command
from rewritedbg.record.recording import Progress
from rewritedbg.record.source import Source
from rewritedbg.rerun.pass_list import PassList
from rewritedbg.rerun.runs import Output, Rerun, Unrepeatable, raise_if_interrupted
from rewritedbg.rerun.scratch import OUTPUT_FLAG, Scratch, without_response_files
from rewritedbg.trace import Trace

_MLIR_FILE = re.compile(r".*\.(mlir|mlirbc|fir|hlfir)", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class ToolRerun(Rerun):
    """The source's `tool` is the process's own command line.

    Its `file` is the word that names the input: `-` for standard input, and empty if unknown.
    """

    process: MlirProcess = field(compare=False)
    typed: tuple[str, ...] = ()
    """The user's command, if the process's result is that command's result."""
    in_place: bool = False
    """Whether it starts in its own folder, which only the kernel can keep it from writing to."""

    @staticmethod
    def of(process: MlirProcess, options: Source, typed: tuple[str, ...] = ()) -> ToolRerun:
        """Raises `Unrepeatable`."""
        if is_embedded(process):
            name = os.path.basename(process.program)
            raise Unrepeatable(f"MLIR ran inside {name}, whose other work must not be repeated")
        arguments = without_response_files(process.arguments[1:], process.directory)
        source = replace(
            options,
            file=_input_among(arguments, process),
            tool=(name_of(process), *arguments),
            flags=(),
        )
        return ToolRerun(source, process, typed)

    def has_input(self, unchanged_since: float = math.inf) -> bool:
        """Whether what it read can be read again."""
        source = self.source
        if not source.file or (source.file == "-" and source.data is not None):
            return True
        name = self._stdin if source.file == "-" else source.file
        path = os.path.join(self.process.directory, name)
        return os.path.isfile(path) and os.path.getctime(path) < unchanged_since

    @property
    def _stdin(self) -> str:
        return self.process.stdin if os.path.isabs(self.process.stdin) else ""

    def record(self, progress: Progress) -> Trace:
        with self.prepared() as (source, _):
            return recording_of(source).trace(progress)

    def output(self, on_stderr: Callable[[bytes], object] | None = None) -> Output:
        """The probe is in it only if an option needs that."""
        with self.prepared() as (source, scratch):
            assert source.scratch
            stdout = source.scratch / "stdout"
            command = Command.of(replace(source, stdout=stdout))
            if source.disabled or source.holding or source.only_pass:
                (recording := ProbeRecording(source, command)).count()
                ended = recording.ended
            else:
                ended = command.run({}, lambda: None, False, on_stderr)
            raise_if_interrupted(ended.cancelled)
            return Output(ended, first_written([*scratch.outputs, stdout]))

    @contextmanager
    def prepared(self) -> Iterator[tuple[Source, Scratch]]:
        """Its command, pointed at a scratch folder that lasts for the block."""
        source, process = self._with_case_as_text(), self.process
        with TemporaryDirectory(prefix="rewritedbg-") as folder, hiding_inherited_files():
            scratch = Scratch(Path(folder), process.directory, self.in_place)
            try:
                arguments = scratch.arguments(source.tool[1:], source.file, source.text)
            except OSError as error:
                why = f"the tool's files cannot be copied to {folder}: {error.strerror}"
                raise Unrepeatable(why) from None
            confined = replace(
                source,
                tool=(path_of(source.tool[0], process), *arguments),
                directory=process.directory if self.in_place else folder,
                variables={**process.environment, "TMPDIR": folder},
                scratch=Path(folder),
                file="",
                text=None,
                data=self._standard_input(source),
            )
            yield confined, scratch

    def _with_case_as_text(self) -> Source:
        source = self.source
        if source.case is not None and source.text is None and source.file:
            path = os.path.join(self.process.directory, source.file)
            data = self._standard_input(source) if source.file == "-" else read_bytes(path)
            text = only_case(decoded(data or b"", source.name), source.case, source.name)
            return replace(source, case=None, text=text)
        return source if source.text is None else replace(source, case=None)

    def _standard_input(self, source: Source) -> bytes | None:
        if source.file == "-" and source.text is not None:
            return source.text.encode()
        if source.file in ("-", ""):
            return read_bytes(self._stdin) if os.path.isfile(self._stdin) else source.data
        return None

    def command(self) -> str:
        source, process = self.source, self.process
        typed = self._as_typed()
        command = shlex.join(typed or source.tool)
        if source.disabled or source.case:
            command = f"rewritedbg why {replace(source, tool=typed or source.tool)}"
        if not typed and source.file == "-":
            is_file = os.path.isfile(self._stdin)
            command = f"{command} < {shlex.quote(self._stdin)}" if is_file else f"… | {command}"
        if not typed and os.path.realpath(process.directory) != os.path.realpath(os.curdir):
            command = f"cd {shlex.quote(process.directory)} && {command}"
        return command

    def _as_typed(self) -> tuple[str, ...]:
        """The user's command with our changes, if it spells out all the process's arguments."""
        typed, old, new = self.typed, self.process.arguments[1:], self.source.tool[1:]
        if len(typed) > len(old) > 0 and typed[-len(old) :] == old:
            return (*typed[: -len(old)], *new)
        spelled = re.compile(rf"(?<= ){re.escape(shlex.join(old))}(?= *(?:$|[|&;<>\n]|\d>))")
        if typed[1:2] == ("-c",) and len(typed) == 3 and len(spelled.findall(typed[2])) == 1:
            return (*typed[:2], spelled.sub(lambda _: shlex.join(new), typed[2]))
        return ()


def first_written(outputs: Sequence[Path]) -> bytes:
    return next((each.read_bytes() for each in outputs if each.is_file()), b"")


def with_its_readers(process: MlirProcess, every: Sequence[MlirProcess]) -> MlirProcess:
    """`opt A | opt B` as the one process `opt A B`, since what A leaves may show only after B."""
    readers = {each.stdin: each for each in every if each.program == process.program}
    while process.stdout.startswith("pipe:") and (reader := readers.pop(process.stdout, None)):
        own = list(process.arguments)
        for at in range(len(own) - 1, 0, -1):
            if OUTPUT_FLAG.fullmatch(own[at].partition("=")[0]):
                del own[at : at + 1 + ("=" not in own[at])]
        pairs = pairwise(reader.arguments)
        added = [word for flag, word in pairs if word != "-" or OUTPUT_FLAG.fullmatch(flag)]
        if PassList.of([*own, *added]).around:  # A textual pipeline allows no pass beside it.
            break
        process = replace(process, arguments=(*own, *added), stdout=reader.stdout)
    return process


def what_if(source: Source, processes: Sequence[MlirProcess]) -> ToolRerun:
    """A command's run with other options, which must not write over what the command wrote."""
    with suppress(Unrepeatable):
        if len(processes) == 1 and (run := ToolRerun.of(processes[0], source)).has_input():
            return replace(run, in_place=can_confine())
    raise Unrepeatable(
        "MLIR's part of this command cannot be run by itself, and the whole would write its files "
        f"anew\nnote: to run it all: rewritedbg {source}"
    )


def is_embedded(process: MlirProcess) -> bool:
    """Whether MLIR ran inside a host or a script, which does other work too."""
    with suppress(OSError), open(process.program, "rb") as file:
        return process.is_host or file.read(2) == b"#!"
    return process.is_host


def name_of(process: MlirProcess) -> str:
    """A program may go by the name that it is called, so that is kept if it still leads to it."""
    name = process.arguments[0]
    is_same = os.path.realpath(path_of(name, process)) == os.path.realpath(process.program)
    return name if is_same else process.program


def path_of(name: str, process: MlirProcess) -> str:
    found = name if os.sep in name else shutil.which(name, path=process.environment.get("PATH"))
    return os.path.join(process.directory, found or name)


def _input_among(arguments: tuple[str, ...], process: MlirProcess) -> str:
    """Ops' locations name it, unless the IR brought its own."""
    words = [word for flag, word in pairwise(("", *arguments)) if not OUTPUT_FLAG.fullmatch(flag)]
    values = (word.partition("=")[2] if word.startswith("-") else word for word in words)
    if named := next((each for each in values if each in process.lines), ""):
        return "-" if named == "/dev/stdin" else named
    operands = [each for each in words if not each.startswith("-")]
    files = [each for each in operands if os.path.isfile(os.path.join(process.directory, each))]
    likely = list(filter(_MLIR_FILE.fullmatch, operands)) or files
    if not likely:
        return "-"
    return likely[0] if len(likely) == 1 else ""


@contextmanager
def hiding_inherited_files() -> Iterator[None]:
    """A file that is open already, as after `3>log`, is beyond what the kernel confines."""
    hidden = []
    with suppress(FileNotFoundError):
        for number in map(int, os.listdir("/dev/fd")):
            with suppress(OSError):
                if number > 2 and os.get_inheritable(number):
                    os.set_inheritable(number, False)
                    hidden.append(number)
    try:
        yield
    finally:
        for number in hidden:
            os.set_inheritable(number, True)
