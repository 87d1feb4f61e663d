"""Follows one attempt through the user's code, branch by branch. It runs in gdb's own Python.

So it imports nothing of ours. It reads `orders.json` and writes `answer.json`, both of which
following.py describes. It only reads the tool's state, and calls nothing in it.
"""

from __future__ import annotations

import json
import re
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import gdb

Json = dict[str, Any]

_MOST_CALLS = 200
"""A function that has been followed this often runs by itself from then on."""
_STACK_BYTES = 1 << 23
_INSTRUCTION = re.compile(r"(?:(?:bnd|notrack|rep\w*|data16|addr32|rex\S*) +)*(\S+) *(.*)")
_TARGET = re.compile(r"(0x[0-9a-f]+)(?: <(.*?)(@plt)?>)?$")
_DESTRUCTOR = re.compile(r"(^|::)~|^_ZN.*D[012]Ev$|^_Zd[la]Pv|^free$|^operator delete")
_ENGAGED = ("_M_engaged", "__engaged_")


class Over(Exception):
    """The attempt has ended, or the following of it."""


class Instruction(NamedTuple):
    address: int
    next: int
    name: str
    operands: str

    @property
    def is_turn(self) -> bool:
        """Whether the code alone does not say what comes after it."""
        is_indirect = self.name.startswith("call") and self.operands.startswith("*")
        return is_indirect or self.name.startswith(("j", "ret", "ud2", "int3", "hlt"))


def run(command: str) -> str:
    return gdb.execute(command, to_string=True)


def register(name: str) -> int:
    return int(gdb.newest_frame().read_register(name)) % (1 << 64)


def instructions(address: int) -> Iterator[Instruction]:
    architecture = gdb.selected_inferior().architecture()
    while True:
        (found,) = architecture.disassemble(address)
        words = _INSTRUCTION.match(found["asm"])
        assert words
        yield Instruction(address, address + found["length"], words[1], words[2])
        address += found["length"]


def functions_at(address: int) -> Iterator[gdb.Symbol]:
    """Those that were inlined there, and last the one that was called.

    A lambda's block may lie in that of the function around it, though it was not inlined there.
    """
    called = 0
    with suppress(RuntimeError):
        block = gdb.block_for_pc(address)
        while block and not block.is_static:
            if function := block.function:
                if called and entry_of(function) != called:
                    return
                yield function
                called = entry_of(function) * begins_symbol(entry_of(function))
            block = block.superblock


@cache
def begins_symbol(address: int) -> bool:
    return not re.search(r" [+-] \d+ in section", run(f"info symbol {address}"))


@cache
def function_at(address: int) -> gdb.Symbol | None:
    return next(reversed(list(functions_at(address))), None)


def is_in_destructor(address: int) -> bool:
    return any(_DESTRUCTOR.search(each.print_name) for each in functions_at(address))


def entry_of(function: gdb.Symbol) -> int:
    return int(function.value().address or 0)


def is_optimized(function: gdb.Symbol) -> bool:
    """Without optimization there is a frame pointer, and each parameter stays in one place."""
    first = (each for each, _ in zip(instructions(entry_of(function)), range(3)))  # noqa: B905
    if not any(each.operands == "%rsp,%rbp" for each in first):
        return True
    return bool(re.search("multi-location|optimized out", run(f"info scope *{entry_of(function)}")))


def is_glue(instruction: Instruction) -> bool:
    """What joins statements may bear the line of one that did not run.

    Clang gives its reloads no line, and gdb then takes that of the code before them.
    """
    table = gdb.find_pc_line(instruction.address).symtab
    is_reload = re.match(r"-?\w*\(%r[bs]p\),%", instruction.operands)
    is_clangs = table and "clang" in (table.producer or "")
    return instruction.name.startswith(("jmp", "nop")) or bool(is_reload and is_clangs)


def scalars(type: gdb.Type, name: str = "", offset: int = 0) -> Iterator[tuple[str, int, gdb.Type]]:
    """What an optional holds lies in a union, which is left out."""
    type = type.strip_typedefs()
    if type.code == gdb.TYPE_CODE_STRUCT:
        for field in type.fields():
            if getattr(field, "bitpos", None) is not None and field.type:
                yield from scalars(field.type, field.name or "", offset + (field.bitpos or 0) // 8)
    elif type.code != gdb.TYPE_CODE_UNION:
        yield name, offset, type


def result_of(function: gdb.Symbol, first_argument: int) -> str:
    """At its `ret`: `false`, `failure` for a failure or an empty value, or else nothing."""
    assert function.type
    type = function.type.target().strip_typedefs()
    parts = list(scalars(type))
    if len(parts) != 1:
        return ""
    name, offset, part = parts[0]
    is_flag = part.code in (gdb.TYPE_CODE_BOOL, gdb.TYPE_CODE_PTR)
    if not (is_flag or (type.name or "").endswith("WalkResult")):
        return ""
    # A result in memory lies where the caller asked for it, and that address is returned.
    is_in_memory = 0 <= first_argument - register("rsp") < _STACK_BYTES
    if type.code == gdb.TYPE_CODE_STRUCT and is_in_memory and register("rax") == first_argument:
        data = bytes(gdb.selected_inferior().read_memory(first_argument, type.sizeof))
    else:
        has_double = name in _ENGAGED and re.search(r"<double>$", type.name or "")
        words = ("rdx", "rax") if has_double else ("rax", "rdx")
        data = b"".join(register(each).to_bytes(8, "little") for each in words)
    if offset >= len(data) or any(data[offset : offset + part.sizeof]):
        return ""
    return "false" if type.code == gdb.TYPE_CODE_BOOL else "failure"


class Follower:
    def __init__(self, orders: Json) -> None:
        self._plumbing = re.compile(orders["plumbing"])
        self._deadline = time.monotonic() + orders["seconds"]
        self._end: int = orders["end"]
        self._thread = gdb.selected_thread()
        self._own_files: set[str] = set()
        self._entries: dict[int, gdb.Breakpoint] = {}
        self._watched: set[object] = set()
        self._entered = Counter[int]()
        self._active: list[int] = []
        self._dropped: set[int] = set()
        self._stretches: dict[int, tuple[list[Instruction], dict[int, Json]]] = {}
        self._frames: dict[int, list[Any]] = {}
        self._optimized: dict[int, bool] = {}

    def attempt(self, body: int) -> Json:
        """The pattern's is the last call, since a type conversion may come before it."""
        self._break_at(self._end)
        if table := gdb.find_pc_line(body).symtab:  # It may be one that TableGen wrote.
            self._own_files.add(table.fullname())
        self._watch(body)
        answer: Json = {}
        try:
            while True:
                self._resume("continue")
                if register("rip") in self._entries:
                    answer["call"] = self._follow()
        except Over as why:
            return {**answer, "ending": str(why)}

    # What is the user's

    def _place(self, function: gdb.Symbol | None, at: gdb.Symtab_and_line) -> list[Any] | None:
        if not (function and at.symtab and at.line):
            return None
        file = at.symtab.fullname()
        is_plumbing = self._plumbing.search(file) and file not in self._own_files
        return None if is_plumbing else [function.print_name, file, at.line]

    def _place_of(self, address: int) -> list[Any] | None:
        return self._place(function_at(address), gdb.find_pc_line(address))

    def _inlined(self, frame: gdb.Frame | None) -> list[Any]:
        """The user's places in a frame, and in those that it was inlined into."""
        found = []
        while frame:
            found.append(self._place(frame.function(), frame.find_sal()))
            frame = frame.older() if frame.type() == gdb.INLINE_FRAME else None
        return list(filter(None, found))

    def _watch(self, address: int) -> None:
        """Break in all functions of the user's file at an address: MLIR may call any of them."""
        table = gdb.find_pc_line(address).symtab
        if not table or not self._place_of(address):
            return
        key = table.fullname(), table.static_block().start
        if key in self._watched:
            return
        self._watched.add(key)
        for function in filter(None, (function_at(each.pc) for each in table.linetable())):
            entry = entry_of(function)
            if entry not in self._entries and not _DESTRUCTOR.search(function.print_name):
                self._entries[entry] = self._break_at(entry)

    # Running

    def _break_at(self, address: int) -> gdb.Breakpoint:
        made = gdb.Breakpoint(f"*{address}", internal=True)
        made.silent, made.thread = True, self._thread.global_num
        return made

    def _resume(self, command: str) -> None:
        if time.monotonic() > self._deadline:
            raise Over("slow")
        run(command)
        if not self._thread.is_valid():
            raise Over("died")
        self._thread.switch()
        if register("rip") == self._end:
            raise Over("applied" if register("rdi") & 0xFF else "declined")

    def _follow(self) -> Json:
        """From a function's entry until it has returned."""
        entry, first_argument = register("rip"), register("rdi")
        function = function_at(entry)
        assert function
        self._entered[entry] += 1
        self._active.append(entry)
        if entry not in self._optimized:
            self._optimized[entry] = is_optimized(function)
        moves: list[Json] = []
        while True:
            turn = self._run_stretch(moves)
            if turn.name.startswith("ret"):
                break
            self._take(turn, moves)
        result = result_of(function, first_argument)
        self._active.pop()
        if self._entered[entry] >= _MOST_CALLS and entry not in self._active:
            self._entries[entry].enabled = False
            self._dropped.add(entry)
            result = ""  # A later call, which is not seen, may have decided.
        return {"moves": moves, "result": result, "is_optimized": self._optimized[entry]}

    def _run_stretch(self, moves: list[Json]) -> Instruction:
        """Up to the next turn, following the user's functions that are called meanwhile."""
        code, plain = self._stretch(register("rip"))
        own = {after: dict(move) for after, move in plain.items()}
        moves += own.values()
        if len(code) > 1:
            self._run_to(code[-1].address, own)
        return code[-1]

    def _run_to(self, goal: int, by_return: dict[int, Json]) -> None:
        while True:
            stop = self._break_at(goal)
            self._resume("continue")
            stop.delete()
            if (here := register("rip")) == goal:
                return
            if here in self._entries:
                self._follow_for(by_return)

    def _follow_for(self, by_return: dict[int, Json]) -> None:
        """The call is put down to the move whose return address is on the stack."""
        frame = caller = gdb.newest_frame().older()
        while frame and frame.pc() not in by_return:
            frame = frame.older()
        is_callback = frame is not caller
        move = by_return[frame.pc()] if frame else {}
        move["frames"] = self._inlined(frame)
        move["callee"] = {**self._follow(), "is_callback": is_callback}

    def _take(self, turn: Instruction, moves: list[Json]) -> None:
        is_call = turn.name.startswith("call")
        if not (is_call or turn.name.startswith("jmp")):
            if turn.address not in self._frames:
                is_own = not is_in_destructor(turn.address)
                self._frames[turn.address] = self._inlined(gdb.newest_frame()) if is_own else []
            moves.append({"kind": "branch", "frames": self._frames[turn.address]})
        self._resume("stepi")
        if is_call:
            target = register("rip")
            moves.append(move := self._call(turn, target, ""))
            if target in self._entries and target not in self._dropped:
                self._follow_for({turn.next: move})
            self._run_to(turn.next, {turn.next: move})

    # Reading code

    def _stretch(self, start: int) -> tuple[list[Instruction], dict[int, Json]]:
        """The instructions up to a turn, and their moves by the address that follows each."""
        if start not in self._stretches:
            code, moves, before = [], {}, None
            for each in instructions(start):
                code.append(each)
                place = self._place_of(each.address)
                frames = [place] if place else []
                if each.name.startswith("call") and (target := _TARGET.match(each.operands)):
                    moves[each.next] = self._call(each, _resolved(target), target[2] or "")
                elif re.match("cmp|u?comis", each.name):
                    moves[each.next] = {"kind": "compare", "frames": frames}
                elif "%fs:0x28" in each.operands:
                    moves[each.next] = {"kind": "canary", "frames": frames}
                elif place and place != before and not is_glue(each):
                    moves[each.next] = {"kind": "line", "frames": frames}
                before = place if each.next in moves else before
                if each.is_turn:
                    break
            self._stretches[start] = code, moves
        return self._stretches[start]

    def _call(self, instruction: Instruction, target: int, name: str) -> Json:
        self._watch(target)
        if not name and (function := function_at(target)):
            name = function.print_name
        place = self._place_of(instruction.address)
        kind = "cleanup" if _DESTRUCTOR.search(name) else "call"
        return {"kind": kind, "frames": [place] if place else []}


def _resolved(target: re.Match[str]) -> int:
    """A call through the linker's table may not be bound yet, so it is looked up by name."""
    found = None
    with suppress(gdb.error):
        found = target[3] and re.search(r"0x[0-9a-f]+", run(f"info address {target[2]}"))
    return int(found[0] if found else target[1], 16)


def main() -> None:
    orders = json.loads(Path("orders.json").read_text())
    # As C++, a name would have gdb read every file that mentions it.
    for setting in ("language c", "print asm-demangle off", "breakpoint always-inserted on"):
        run(f"set {setting}")
    with suppress(gdb.error):  # It only saves time, and is new in gdb 12.
        run("set suppress-cli-notifications on")
    threads = gdb.selected_inferior().threads()
    next(each for each in threads if each.ptid[1] == orders["thread"]).switch()
    Path("answer.json").write_text(json.dumps(Follower(orders).attempt(orders["body"])))


if __name__ == "__main__":
    main()
