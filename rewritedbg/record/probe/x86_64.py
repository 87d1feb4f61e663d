"""Reads machine code: to make room for a jump at a function's start, and to see what it calls."""

from typing import NamedTuple

from iced_x86 import Code, Decoder, Encoder, Instruction, OpKind

_JUMP_BYTES = 5


class Prologue(NamedTuple):
    """cpp/x86_64/patching.h moves it."""

    original: bytes
    moved: bytes
    """The same instructions and a jump back, as if they stood at the function's own address."""
    distances: list[int]
    """Where `moved` has a distance of 32 bits, which changes with its address."""


def prologue(code: bytes, address: int) -> Prologue | None:
    """`None` if the function is too short, or comes back to the middle of what would be moved."""
    instructions = list(Decoder(64, code, ip=address))
    first = [each for each in instructions if each.ip < address + _JUMP_BYTES]
    end = first[-1].next_ip if first else address
    targets = (each.near_branch_target for each in instructions if _branches(each))
    if end < address + _JUMP_BYTES or any(address < target < end for target in targets):
        return None
    encoder, distances, size = Encoder(64), [], 0
    for each in (*first, Instruction.create_branch(Code.JMP_REL32_64, end)):
        each.as_near_branch()
        if each.is_invalid or each.is_loop or each.is_loopcc or each.is_jcx_short:
            return None
        length = encoder.encode(each, address + size)
        offsets = encoder.get_constant_offsets()
        if _branches(each):
            distances.append(size + offsets.immediate_offset)
        elif each.is_ip_rel_memory_operand:
            distances.append(size + offsets.displacement_offset)
        size += length
    return Prologue(code[: end - address], encoder.take_buffer(), distances)


class Calls(NamedTuple):
    instructions: list[int]
    """The address of each."""
    calls: set[int]
    """Where those go that leave the function directly."""


def callees(code: bytes, address: int) -> Calls:
    instructions, own = list(Decoder(64, code, ip=address)), range(address, address + len(code))
    targets = {each.near_branch_target for each in instructions if _branches(each)}
    return Calls([each.ip for each in instructions], {each for each in targets if each not in own})


def slot_of_stub(code: bytes, address: int) -> int | None:
    """Where an entry of the procedure linkage table reads the address that it jumps to."""
    jumps = (each for each in Decoder(64, code, ip=address) if each.is_jmp_near_indirect)
    return next((each.ip_rel_memory_address for each in jumps), None)


def _branches(instruction: Instruction) -> bool:
    return instruction.op0_kind == OpKind.NEAR_BRANCH64
