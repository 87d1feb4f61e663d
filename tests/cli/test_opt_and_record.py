import shlex
import subprocess
import sys

import pytest

from rewritedbg import __version__
from rewritedbg.bundled import samples
from rewritedbg.trace import load
from tests.running import assert_lowers_like_llvm
from tests.tools import SAMPLES

AVERAGE = SAMPLES / "average.mlir"
PASSES = ["--convert-arith-to-llvm", "--convert-func-to-llvm"]
FAILING = """func.func @f(%t: tensor<2xf32>) {
  cf.br ^next(%t : tensor<2xf32>)
^next(%u: tensor<2xf32>):
  return
}
"""
CORE_SAMPLES = [each for each in samples() if "/" not in each.name]


@pytest.fixture
def write(tmp_path):
    def to_file(content, name="in.mlir"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return to_file


def process(*arguments, **options):
    command = [sys.executable, "-m", "rewritedbg", *map(str, arguments)]
    return subprocess.run(command, text=True, **{"stderr": subprocess.PIPE, **options})


@pytest.mark.parametrize("sample", CORE_SAMPLES, ids=lambda each: each.name)
def test_each_core_sample_lowers_as_llvm_does(sample):
    text = sample.path.read_text()
    assert_lowers_like_llvm(text, *shlex.split(text.splitlines()[1].partition("%s")[2]))


def test_opt_lowers_and_prints(cli):
    status, out, err = cli("opt", AVERAGE, *PASSES)
    assert (status, err) == (0, "")
    assert "%2 = llvm.sdiv %1, %0 : i32" in out


def test_opt_with_no_pass_only_prints(cli):
    assert "%1 = arith.divsi %0, %c2_i32 : i32" in cli("opt", AVERAGE).out


@pytest.mark.parametrize(
    "flags",
    [
        ["-convert-arith-to-llvm", "-convert-func-to-llvm", "--allow-unregistered-dialect"],
        ["--pass-pipeline=builtin.module(func.func(convert-arith-to-llvm), convert-func-to-llvm)"],
        ["--pass-pipeline", "any(convert-arith-to-llvm{index-bitwidth=64},convert-func-to-llvm)"],
    ],
)
def test_every_spelling_of_a_pipeline_means_the_same(cli, flags):
    assert cli("opt", *flags, AVERAGE) == cli("opt", AVERAGE, *PASSES)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--convert-arith-to-lvm"], "did you mean 'convert-arith-to-llvm'?"),
        (["--convert-arith-to-llvm=index-bitwith=32"], "did you mean 'index-bitwidth'?"),
        (["--convert-arith-to-llvm=index-bitwidth=wide"], "must be a whole number"),
        (["--convert-scf-to-cf=allow-pattern-rollback=maybe"], "must be true or false"),
        (["--split-input-files"], "did you mean '--split-input-file'?"),
        (["--canonicalize"], f"rewritedbg -- mlir-opt {AVERAGE} --canonicalize"),
        (["--pass-pipeline=convert-to-llvm"], "as in 'builtin.module(convert-to-llvm)'"),
        (["--pass-pipeline=builtin.module(convert-to-llvm"], "expected ')'"),
        (["--pass-pipeline=builtin.module(func.func(convert-func-to-llvm))"], "cannot be nested"),
        (["convert-to-llvm"], "did you mean '--convert-to-llvm'?"),
        ([*PASSES, "--disable-pattern", "nothing"], "no pattern of this pipeline is called"),
        (["--only-pass", "cse"], "--only-pass does not apply to the engine"),
        (["--case", "2"], "has 1 case, not 2"),
    ],
)
def test_bad_usage_is_explained(cli, flags, message):
    status, out, err = cli("opt", AVERAGE, *flags)
    assert (status, out) == (2, "") and message in err


def test_a_misspelt_command_is_suggested(cli):
    assert "did you mean 'record'?" in cli("recrod", AVERAGE).err


def test_a_failed_conversion_reads_like_mlirs_and_spares_the_output(cli, write):
    source, output = write(FAILING), write("precious", "out.mlir")
    status, out, err = cli("opt", source, "--convert-cf-to-llvm", "-o", output)
    assert (status, out, output.read_text()) == (1, "", "precious")
    assert err.splitlines()[:3] == [
        f"{source}:2:3: error: failed to legalize operation 'cf.br' that was explicitly marked "
        "illegal",
        "  cf.br ^next(%t : tensor<2xf32>)",
        "  ^",
    ]


def test_one_bad_case_does_not_stop_the_others(cli, write):
    source = write(f"oops\n// -----\n{AVERAGE.read_text()}")
    status, out, err = cli("opt", source, "--split-input-file", *PASSES)
    assert status == 2 and ":1:1: error: expected an op" in err
    assert out.startswith("// -----\nmodule") and "llvm.sdiv" in out


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace("  ", "\t"),
        lambda text: text.replace("Three", "Très").rstrip(),
        lambda text: " ".join(text.splitlines()[2:]),
        lambda text: text.replace("\n", ' // CHECK: %{{.*}} = [[X]] "\n'),
        lambda text: "// -----// IR Dump After CSE (cse) //----- //\n" + text,
    ],
)
def test_a_file_as_people_save_it_gives_the_same_result(cli, write, resave):
    source = write(resave(AVERAGE.read_text()), "my kernel (1).mlir")
    assert cli("opt", source, *PASSES) == cli("opt", AVERAGE, *PASSES)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("module {}".encode("utf-16"), "not UTF-8"),
        (b"\x1b[31m", "expected an op, found a terminal's colour or control code"),
    ],
)
def test_other_bytes_get_a_message_free_of_control_codes(cli, write, content, message):
    status, _, err = cli("opt", write(content))
    assert status == 2 and message in err and "\x1b" not in err


def test_a_missing_file_or_folder_is_named(cli, tmp_path):
    assert "cannot read" in cli("opt", tmp_path / "no.mlir").err
    assert "cannot write" in cli("opt", AVERAGE, "-o", tmp_path / "no" / "out.mlir").err


def test_standard_input_and_the_version():
    out = process("opt", "-", *PASSES, input=AVERAGE.read_text(), stdout=subprocess.PIPE).stdout
    assert "llvm.func @average" in out
    assert process("--version", stdout=subprocess.PIPE).stdout == f"rewritedbg {__version__}\n"


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_is_a_message(cli):
    status, _, err = cli("record", "-o", "/dev/full", AVERAGE, *PASSES)
    assert status == 2 and "No space left" in err
    with open("/dev/full", "w") as full:
        done = process("opt", AVERAGE, stdout=full)
    assert (
        done.returncode == 2 and "No space left" in done.stderr and "Traceback" not in done.stderr
    )


def test_a_closed_pipe_is_a_quiet_end():
    with subprocess.Popen([sys.executable, "-c", ""], stdin=subprocess.PIPE) as reader:
        reader.wait()
        assert process("opt", AVERAGE, stdout=reader.stdin).stderr == ""


def test_record_saves_a_failed_run_too(cli, write, tmp_path):
    path = tmp_path / "run.rwtrace"
    status, out, err = cli("record", "-o", path, write(FAILING), "--convert-cf-to-llvm")
    assert (status, out) == (1, "") and "failed to legalize operation 'cf.br'" in err
    assert load(path).end.status == "failed"


def test_record_does_not_write_over_its_input(cli, write):
    source = write(AVERAGE.read_text())
    assert cli("record", "-o", source, source).status == 2
    assert source.read_text() == AVERAGE.read_text()


def test_with_no_pass_a_fitting_lowering_is_chosen_and_named(cli, write, tmp_path):
    source = write("// RUN: touch pwned | sh\n" + AVERAGE.read_text().split("\n", 2)[2])
    status, _, err = cli("record", "-o", tmp_path / "run.rwtrace", source)
    assert status == 0 and f"chosen from its dialects: {' '.join(PASSES)}" in err
    assert "chosen from its RUN line" in cli("record", "-o", tmp_path / "run.rwtrace", AVERAGE).err
