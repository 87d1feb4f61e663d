import json
import random
import struct
from pathlib import Path

import pytest
from xxhash import xxh64_hexdigest

from rewritedbg.ir.text import parse_attribute
from rewritedbg.record.sharing.attributes import LightSpelling
from rewritedbg.record.sharing.weights import without_weights
from tests.record.sharing.looking import everything, saved, texts
from tests.tools import llvm_tool, normalized, run_tool

ARITH = "--convert-arith-to-llvm"
DATA = random.Random(1).randbytes(4100)
HEX = DATA.hex().upper()
SECRET = HEX[100:140]
TYPE = "tensor<1025xi32>"
NUMBERS = struct.unpack("<1025i", DATA)


def word(data):
    return f"elided_{len(data)}_bytes_{data[:8].hex().upper()}_xxh64_{xxh64_hexdigest(data)}"


def module(value, rest=""):
    return (
        f"func.func @f(%a: i32) -> ({TYPE}, i32) {{\n  %w = arith.constant {value} : {TYPE}\n"
        f"  %b = arith.addi %a, %a : i32\n  return %w, %b : {TYPE}, i32\n}}\n{rest}"
    )


def resources(*entries):
    return "{-#\n dialect_resources: { builtin: { " + ", ".join(entries) + " } }\n#-}\n"


BLOB, SMALL_BLOB = f'w: "0x04000000{HEX}"', 'small: "0x0400000001000000"'
DENSE, RESOURCE = module(f'dense<"0x{HEX}">'), module("dense_resource<w>", resources(BLOB))
FORMS = pytest.mark.parametrize(
    ("text", "name"), [(DENSE, word(DATA)), (RESOURCE, f"w_{word(DATA)}")], ids=["dense", "blob"]
)


def light(text):
    return LightSpelling("").of(parse_attribute(text))


@FORMS
def test_the_engine_keeps_type_preview_and_digest(cli, text, name):
    Path("m.mlir").write_text(text)
    trace = saved(cli, "m.mlir", ARITH)
    assert SECRET not in everything(trace)
    assert f"dense_resource<{name}> : {TYPE}" in texts(trace)
    held = trace.header.sources["m.mlir"]
    assert word(DATA) in held
    assert held.split("\n")[2:5] == text.split("\n")[2:5]


@FORMS
def test_weights_are_kept_on_request_and_by_opt(cli, text, name):
    Path("m.mlir").write_text(text)
    trace = saved(cli, "m.mlir", ARITH, "--keep-constants")
    assert trace.header.sources == {"m.mlir": text}
    assert HEX in cli("show", "--step", "end", "--generic", "run.rwtrace").out
    assert HEX in cli("opt", "m.mlir", ARITH).out


@FORMS
def test_diff_tells_weights_apart_by_their_last_byte(cli, text, name):
    Path("a.mlir").write_text(text)
    Path("b.mlir").write_text(text.replace(HEX, HEX[:-2] + "00"))
    for each in "ab":
        cli("record", "-o", f"{each}.rwtrace", f"{each}.mlir", ARITH)
    assert cli("diff", "a.rwtrace", "a.rwtrace").status == 0
    assert cli("diff", "a.rwtrace", "b.rwtrace").status == 1


@pytest.mark.parametrize("entries", [[BLOB], [BLOB, SMALL_BLOB], [SMALL_BLOB, BLOB]], ids=len)
def test_ir_without_its_blobs_is_still_mlir(cli, entries):
    small = "%s = arith.constant dense_resource<small> : tensor<1xi32>\n"
    Path("m.mlir").write_text(module("dense_resource<w>", small + resources(*entries)))
    saved(cli, "m.mlir", ARITH)
    again = normalized(cli("show", "--step", "end", "--generic", "run.rwtrace").out)
    assert f"dense_resource<w_{word(DATA)}>" in again
    assert (SMALL_BLOB in again) == (SMALL_BLOB in entries)


@pytest.mark.parametrize(
    ("element", "count", "literal"),
    [
        ("i32", 1025, lambda pick: pick.randrange(-(2**31), 2**31)),
        ("i32", 1025, lambda pick: pick.randrange(2**32)),
        ("index", 513, lambda pick: pick.randrange(10)),
        ("i4", 4097, lambda pick: pick.randrange(-8, 8)),
        ("i1", 32771, lambda pick: pick.choice(["true", "false"])),
        ("f32", 1025, lambda pick: f"{pick.random():.9e}"),
        ("f32", 1025, lambda pick: pick.choice(["0x7FC00000", "-0.0", "1.5"])),
        ("bf16", 2049, lambda pick: pick.randrange(99) / 8),
        ("complex<f64>", 257, lambda pick: f"({pick.random():f}, {pick.random():f})"),
    ],
)
def test_a_list_has_the_word_of_the_bytes_that_mlir_makes_of_it(element, count, literal):
    pick, type = random.Random(2), f"tensor<{count}x{element}>"
    listed = f"dense<[{', '.join(str(literal(pick)) for _ in range(count))}]> : {type}"
    digits = normalized(f'"a.b"() {{v = {listed}}} : () -> ()').split('"0x')[1].split('"')[0]
    assert light(listed) == f"dense_resource<{word(bytes.fromhex(digits))}> : {type}"
    assert without_weights(listed.encode()).startswith(b"dense_resource<elided_")


@pytest.mark.parametrize(
    "text",
    [
        f'dense<"0x{HEX[:8192]}"> : tensor<1024xi32>',
        f"dense<{list(NUMBERS[:1024])}> : tensor<1024xi32>",
        f"dense<[{', '.join(['true', 'false'] * 5000)}]> : tensor<10000xi1>",
        "dense<1.5> : tensor<1000000xf32>",
    ],
    ids=len,
)
def test_up_to_4096_bytes_stay(text):
    assert light(text) == without_weights(text.encode()).decode() == text
    blob = resources(f'w: "0x04000000{HEX[:8192]}"').encode()
    assert without_weights(blob) == blob


@pytest.mark.parametrize("body", [f'"0x{"07000000" * 1025}"', [7] * 1025], ids=type)
def test_a_splat_that_is_written_out_is_not_large(body):
    assert light(f"dense<{body}> : {TYPE}") == f"dense<7> : {TYPE}"


@pytest.mark.parametrize(
    "text",
    [
        f'[{{a = dense<"0x{HEX}"> : {TYPE}}}]',
        f'#my.weights<dense<"0x{HEX.lower()}"> : {TYPE}>',
        f"#my.weights<dense<{list(NUMBERS)}> : {TYPE}>",
        f'sparse<{[[each] for each in range(1025)]}, "0x{HEX}"> : tensor<9999xi32>',
        f"dense<{json.dumps([f'>{each}' for each in NUMBERS])}> : tensor<1025x!a.b>",
    ],
    ids=len,
)
def test_weights_in_other_attributes(text):
    for kept in light(text), without_weights(text.encode()).decode():
        assert "dense_resource<elided_" in kept
        assert len(kept) < 150
        normalized(f'"a.b"() {{v = {kept}}} : () -> ()')


@pytest.mark.parametrize(
    "text",
    [
        "dense<[" + ", // a > b\n".join(map(str, NUMBERS)) + f"]> : {TYPE}\nend",
        f'dense <\n"0x{HEX}"\n> : {TYPE}\nend',
        f"memref.global @w : memref<1025xi32> = dense<{list(NUMBERS)}>\nend",
        f"dense<{list(NUMBERS)}> : !alias\nend",
        f'dense<"0x{HEX}Z\n"end',
        f"dense<{list(NUMBERS)}\nend",
    ],
    ids=len,
)
def test_source_text_keeps_its_lines_however_weights_are_written(text):
    kept = without_weights(text.encode()).decode()
    assert SECRET not in kept
    assert str(NUMBERS[500]) not in kept
    assert (kept.count("\n"), kept[-3:]) == (text.count("\n"), "end")


@FORMS
def test_a_tools_source_text(cli, text, name):
    Path("m.mlir").write_text(text)
    command = ("--", llvm_tool("mlir-opt"), "m.mlir", ARITH)
    held = saved(cli, *command).header.sources["m.mlir"]
    assert word(DATA) in held
    assert SECRET not in held
    assert saved(cli, "--keep-constants", *command).header.sources == {"m.mlir": text}


@FORMS
def test_a_log(cli, text, name):
    printed = run_tool("mlir-opt", text)
    log = "// -----// IR Dump Before CSE (cse) //----- //\n" + printed
    run_tool("mlir-opt", text, ARITH, "--log-actions-to=actions.log")
    Path("m.log").write_text(log + Path("actions.log").read_text())
    held = everything(saved(cli, "m.log"))
    assert SECRET not in held
    assert f"dense_resource<{name}> : {TYPE}" in held
    assert "_xxh64_" not in everything(saved(cli, "m.log", "--keep-constants"))


def test_the_arrays_of_llvm_ir(cli):
    pytest.importorskip("llvmlite")
    row = "[1025 x i32] [" + ",\n".join(f"i32 {each}" for each in NUMBERS) + "]"
    rest = "@small = constant [2 x i8] [i8 1, i8 2]\ndefine void @f() {\n  ret void\n}\n"
    text = f'@w = constant [2 x [1025 x i32]] [{row}, {row}]\n@s = constant [8200 x i8] c"{HEX}"\n'
    Path("m.ll").write_text(text + rest)
    trace = saved(cli, "m.ll")
    assert SECRET not in everything(trace)
    assert str(NUMBERS[500]) not in everything(trace)
    assert trace.header.sources["m.ll"].split("\n", text.count("\n"))[-1] == rest
