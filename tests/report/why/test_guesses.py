"""A finding states only what the trace shows, and goes by what happened and not by names."""

import pytest
from msgspec.structs import replace

from rewritedbg.record.dispatch import recording_of
from rewritedbg.report.explain import explain
from rewritedbg.report.why import all_clear, doubt, findings
from rewritedbg.report.why.text import finding_lines
from rewritedbg.trace import Trace, steps
from rewritedbg.trace import events as ev
from tests.report.why.asking import (
    ARITH,
    FUNC,
    MATH,
    RECONCILE,
    assert_says,
    patterns_file,
    tool_source,
    tool_why,
    why,
)
from tests.running import trace_of

STORE = """
module attributes {{gpu.container_module {outer}}} {{
  gpu.module @dev attributes {{spirv.target_env = {inner}}} {{
    gpu.func @put(%o: memref<8xf32, #spirv.storage_class<StorageBuffer>>, %i: index, %x: f32) {{
      memref.store %x, %o[%i] : memref<8xf32, #spirv.storage_class<StorageBuffer>>
      gpu.return
    }}
  }}
}}"""
ENV = "#spirv.target_env<#spirv.vce<v1.0, [Shader], [{}]>, #spirv.resource_limits<>>"
AMPLE = ENV.format("SPV_KHR_storage_buffer_storage_class")
UNARY = "func.func @f(%a: f32) -> f32 {{\n %0 = {} %a : f32\n return %0 : f32\n}}"
STEP = """
func.func @f(%i: index) -> index {
  %j = "mine.step"(%i) : (index) -> index
  return %j : index
}"""


def test_an_environment_inside_what_the_pass_ran_on_is_not_called_its_own(tmp_path):
    text = STORE.format(outer="", inner=AMPLE)
    (finding,) = tool_why(tmp_path, text, "--convert-memref-to-spirv")
    phrases = ("builtin.module, which has none", "the one on gpu.module @dev lies inside it")
    assert_says(finding, "leftover-op", "memref.store", "spirv.AccessChain", *phrases)
    assert "SPV_KHR" not in finding.summary


def test_of_two_environments_the_one_in_reach_is_shown(tmp_path):
    text = STORE.format(outer=f", spirv.target_env = {ENV.format('')}", inner=AMPLE)
    (finding,) = tool_why(tmp_path, text, "--convert-memref-to-spirv")
    assert f"From builtin.module, the nearest is {ENV.format('')}" in finding.summary


def test_a_remark_is_a_reason(tmp_path):
    text = """
    module attributes {gpu.container_module} {
      gpu.module @dev { gpu.func @idle() kernel { gpu.return } }
    }"""
    (finding,) = tool_why(tmp_path, text, "--convert-gpu-to-spirv")
    assert_says(finding, "declined", "gpu.func", "missing 'spirv.entry_point_abi'")
    assert "silently" not in finding.summary


def mine(tmp_path, patterns, text='"toy.a"() : () -> ()'):
    code = f"""
    @define_pass("mine")
    def run(lowering):
        lowering.target.illegal("toy")
        lowering.add({patterns})
    """
    return trace_of(text, patterns=(patterns_file(tmp_path, code),))


def test_what_is_said_after_an_attempt_is_not_its_reason(tmp_path):
    trace = mine(tmp_path, 'Pattern("toy.a", lambda *_: Declined(""), "mute")')
    events = list(trace.events)
    last = max(at for at, each in enumerate(events) if getattr(each, "outcome", "") == "declined")
    events.insert(last + 1, ev.Diagnostic("error", "the pass gives up"))
    (finding,) = findings(Trace(trace.header, events))
    assert "declined silently" in finding.summary and "gives up" not in finding.summary


def test_patterns_for_any_op_are_not_overlooked(tmp_path):
    general = 'Pattern(None, lambda *_: Declined(""), "general")'
    (finding,) = findings(mine(tmp_path, general))
    assert_says(finding, "no-pattern", "toy.a", "in particular, and general, for any op, declined")
    own = 'Pattern("toy.a", lambda *_: Declined("no"), "own")'
    (finding,) = findings(mine(tmp_path, f"{general}, {own}"))
    assert "the only pattern" not in finding.summary and 'declined: "no"' in finding.summary


def test_a_patterns_own_words_are_not_taken_for_the_drivers(tmp_path):
    trace = mine(
        tmp_path, 'Pattern("toy.a", lambda *_: Declined("pattern was already applied"), "p")'
    )
    (attempt,) = (each for each in steps(trace) if each.pattern)
    assert explain(attempt).text.startswith("p declines toy.a")


@pytest.fixture(params=["engine", "mlir-opt"])
def record(request, tmp_path):
    if request.param == "engine":
        return trace_of
    allow = "--allow-unregistered-dialect"
    return lambda text, *flags: recording_of(tool_source(tmp_path, text, allow, *flags)).trace()


@pytest.mark.parametrize("flags", [["--convert-to-llvm"], [MATH, FUNC], [FUNC, MATH]])
@pytest.mark.parametrize("op", ["math.erf", "math.cbrt"])
def test_an_op_that_its_dialects_pass_left_needs_no_reconciling_to_be_found(record, op, flags):
    (finding,) = findings(record(UNARY.format(op), *flags))
    assert_says(finding, "leftover-op", op, f"no pattern for {op}", "mlir-translate")


def test_what_the_closing_pass_leaves_is_found(record):
    text = """
    func.func @f(%c: i1, %a: f32) -> f32 {
      %r = scf.if %c -> f32 { scf.yield %a : f32 } else {
        %n = arith.negf %a : f32
        scf.yield %n : f32
      }
      return %r : f32
    }"""
    (finding,) = findings(record(text, "--convert-to-llvm"))
    assert_says(finding, "leftover-op", "scf.if", "for the scf dialect")


def test_a_module_that_is_half_way_is_not_called_clean(record):
    trace = record(UNARY.format("math.erf"), FUNC)
    assert findings(trace) == [] and doubt(trace) is None
    assert all_clear(trace).endswith("half way, with 1 op to lower (math.erf).")
    assert findings(record(UNARY.format("math.erf"), MATH)) == []


def renamed(trace, old, new):
    texts = (ev.Text(new) if each == ev.Text(old) else each for each in trace.events)
    return Trace(trace.header, list(texts))


def test_a_pass_reconciles_whatever_it_is_called(record):
    trace = record(STEP, FUNC, RECONCILE)
    (finding,) = findings(renamed(trace, RECONCILE[2:], "tidy-up"))
    assert_says(finding, "leftover-cast", "mine.step", "so tidy-up cannot cancel it")
    assert RECONCILE[2:] not in "".join(finding_lines(finding))


def test_a_conversion_does_not_reconcile_whatever_it_is_called(record):
    assert findings(renamed(record(STEP, FUNC), FUNC[2:], RECONCILE[2:])) == []


def test_a_pass_whose_patterns_are_not_recorded_is_not_said_to_have_tried_none(cli, tmp_path):
    command = tool_source(tmp_path, UNARY.format("math.erf"), "--canonicalize").tool
    assert "No attempt was recorded" in cli("stats", "--", *command).out
    assert "other rewrites are checked only for loops" in cli("why", "--", *command).out


def test_a_cast_of_a_pattern_is_not_called_the_drivers():
    trace = trace_of(STEP, FUNC, RECONCILE)
    untold = [each for each in trace.events if not isinstance(each, ev.Cast)]
    told, (finding,) = findings(trace)[0], findings(Trace(trace.header, untold))
    assert "as a source cast" in "".join(finding_lines(told))
    assert "source cast" not in "".join(finding_lines(finding))


def died_in_a_pattern(**crash):
    trace = trace_of(UNARY.format("arith.negf"), ARITH)
    at = next(at for at, each in enumerate(trace.events) if getattr(each, "kind", "") == "pattern")
    ending = [ev.Crash("it died", **crash), ev.End("crashed", 139)]
    (finding,) = findings(Trace(trace.header, trace.events[: at + 1] + ending))
    return finding


def test_our_own_fault_blames_no_pattern():
    assert died_in_a_pattern().op == "arith.negf"
    finding = died_in_a_pattern(is_ours=True)
    assert_says(finding, "crash", "", "This fault is rewritedbg's", "it died")
    assert "negf" not in "".join(finding_lines(finding)).lower() and not finding.passes


def test_a_kill_is_no_crash_of_the_pattern_in_hand():
    summary = died_in_a_pattern(was_killed=True).summary
    assert "was killed from outside" in summary and "crashed" not in summary


def test_the_users_frame_is_shown_however_deep_and_long_it_is():
    own = f"Mine::rewrite({'mlir::Value, ' * 40}int) /src/Mine.cpp:12:3"
    finding = died_in_a_pattern(frames=(*(f"mlir::f{n}()" for n in range(20)), own), own_frame=20)
    assert_says(finding, "crash", "arith.negf", "points to Mine::rewrite(", "/src/Mine.cpp:12:3")
    assert finding.evidence[-1].children[-1].text.endswith("/src/Mine.cpp:12:3")


@pytest.mark.parametrize("told", [None, ["BranchOpLowering"]])
def test_disabled_patterns_are_known_from_the_field_or_else_the_command(told):
    text = "func.func @f() {\n cf.br ^b\n^b:\n return\n}"
    trace = trace_of(text, "--convert-cf-to-llvm", FUNC, disabled=("BranchOpLowering",))
    header = replace(trace.header, disabled=told, command=[] if told else trace.header.command)
    assert "without BranchOpLowering" in findings(Trace(header, trace.events))[0].summary


def test_a_type_that_the_driver_needed_is_the_reason():
    text = """
    func.func @f(%t: tensor<2xi1>) {
      cf.br ^b(%t : tensor<2xi1>)
    ^b(%u: tensor<2xi1>):
      return
    }"""
    (finding,) = why(text, "--convert-cf-to-llvm")
    assert "So pattern BranchOpLowering declined" in finding.summary
