"""Compares the model with the real llc."""

import re
import subprocess

from rewritedbg.calls.lowering import lower
from rewritedbg.calls.options import parse_extensions
from tests.tools import llvm_tool


def llc(text, *flags):
    command = [llvm_tool("llc"), "-O0", "-mtriple=spirv64-unknown-unknown", *flags, "-o", "-"]
    quiet = {"LLVM_DISABLE_SYMBOLIZATION": "1"}
    return subprocess.run(command, input=text, capture_output=True, text=True, env=quiet)


def lowered(text, *flags):
    return lower("test.ll", text, parse_extensions(flags))


def interfaces(assembly):
    """For each function by name, a line for itself, each parameter and each call, free of ids."""
    rows = [re.findall(r'"(?:\\.|[^"])*"|;.*|\S+', line) for line in assembly.splitlines()]
    rows = [row for each in rows if (row := [word for word in each if word[0] != ";"])]
    definitions = {row[0]: row[2:] for row in rows if row[1:2] == ["="]}
    names = {row[1]: row[2].strip('"') for row in rows if row[0] == "OpName"}
    notes = {}
    for opcode, *words in rows:
        if opcode == "OpDecorate":
            notes.setdefault(words[0], []).append(" ".join(words[1:]))
        elif opcode == "OpEntryPoint":
            notes.setdefault(words[1], []).append(words[0])

    def spelled(word):
        if word not in definitions:
            return word
        opcode, *operands = definitions[word]
        return f"({' '.join([opcode.removeprefix('OpType'), *map(spelled, operands)])})"

    functions = {}
    for id, (opcode, *operands) in definitions.items():
        about = sorted(notes.get(id, []))
        if opcode == "OpFunction":
            lines = functions[names.get(id)] = [(operands[1], spelled(operands[2]), *about)]
        elif opcode == "OpFunctionParameter":
            lines.append((names.get(id), spelled(operands[0]), *about))
        elif opcode in ("OpFunctionCall", "OpFunctionPointerCallINTEL"):
            callee = names.get(operands[1]) if opcode == "OpFunctionCall" else None
            lines.append((opcode, callee, spelled(operands[0]), len(operands) - 2))
    return functions


def assert_lowers_like_llc(text, *flags):
    theirs, ours = llc(text, *flags), lowered(text, *flags)
    assert theirs.returncode == 0, theirs.stderr
    assert not ours.journal.refused
    assert interfaces(theirs.stdout)
    assert interfaces(ours.assembly()) == interfaces(theirs.stdout)
