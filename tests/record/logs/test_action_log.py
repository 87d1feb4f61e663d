import pytest

from rewritedbg.report.why import findings
from rewritedbg.trace.steps import steps
from tests.record.logs.reading import DATA, attempts, log, opened

LOG = log("no_pattern_for_op.actions.log")
ERROR = (
    "x.mlir:12:10: error: failed to legalize operation '{}' that was explicitly marked illegal\n"
)


def begins(what, thread="main"):
    return f"[thread {thread}] begins (no breakpoint) Action {what}`\n"


def attempt(pattern, op, thread="main"):
    return begins(f"`apply-pattern pattern: {pattern} ({op})", thread)


def running(name, thread="main"):
    return begins(f"`pass-execution` running `{name}` on Operation `func.func` (func.func)", thread)


def completed(tag="apply-pattern", thread="main"):
    return f"[thread {thread}] completed `{tag}`\n"


def tree(text):
    return [(each.depth, each.detail) for each in steps(opened(text))]


def test_it_gives_passes_and_patterns_but_no_outcomes():
    assert [(depth, name.partition("<")[0]) for depth, name in tree(LOG)] == [
        (0, "ConvertSPIRVToLLVMPass"),
        (1, "ModuleConversionPattern"),
        (1, "FuncConversionPattern"),
        (1, "DirectConversionPattern"),
    ]
    names = ["spirv.module", "spirv.func", "spirv.FMul"]
    assert attempts(opened(LOG)) == [(each, "unknown") for each in names]


@pytest.mark.parametrize("path", sorted(DATA.glob("*.actions.log")), ids=lambda path: path.name)
def test_why_cannot_tell_without_an_error(cli, path):
    ran = cli("why", path)
    assert (ran.status, "does not say which patterns applied" in ran.err) == (2, True)


@pytest.mark.parametrize(
    ("op", "kind"), [("spirv.GL.FMix", "no-pattern"), ("spirv.FMul", "declined")]
)
def test_an_error_may_come_before_the_buffered_log(op, kind):
    for text in (LOG + ERROR.format(op), ERROR.format(op) + LOG):
        assert [(each.kind, each.op) for each in findings(opened(text))] == [(kind, op)]


def test_threads_are_untangled():
    text = (
        running("One", "a")
        + running("Two", "b")
        + attempt("P", "x.p", "a")
        + attempt("Q", "x.q", "b")
        + attempt("Inner", "x.r", "a")
    )
    assert tree(text) == [(0, "One"), (1, "P"), (2, "Inner"), (0, "Two"), (1, "Q")]


def test_threads_that_share_a_line_get_a_note():
    trace = opened(attempt("P", "x.p", "a")[:-6] + attempt("Q", "x.q", "b"))
    assert "--mlir-disable-threading" in trace.header.notes[0]


def test_a_name_may_hold_parentheses():
    trace = opened(attempt("L<A, (anonymous namespace)::B>", '%0 = "x.y"(%1) : (i1) -> i1'))
    assert (trace.patterns[1].name, trace.patterns[1].root) == ("L<A, B>", "x.y")


def test_the_greedy_driver_shows_only_where_it_crashes():
    start = running("Canonicalizer") + begins("GreedyPatternRewriteIteration(1) (Region #0)")
    start += attempt("Fine", "x.p") + completed() + attempt("Fatal", "x.q")
    end = completed() + completed("GreedyPatternRewriteIteration") + completed("pass-execution")
    assert tree(start + end) == [(0, "Canonicalizer")]
    assert "pattern Fatal was rewriting x.q" in findings(opened(start + "Stack dump:"))[0].summary


@pytest.mark.parametrize("last", [completed(), attempt("Torn", "x.q")[:-3] + "\n"])
def test_a_crash_is_not_blamed_on_a_pattern_that_may_have_ended(last):
    [finding] = findings(opened(running("Lower") + attempt("P", "x.p") + last + "Stack dump:"))
    assert (finding.kind, finding.op) == ("crash", "")


def test_patterns_that_share_a_name_are_one_ops_turn():
    op = '%2 = "toy.box"() : () -> i8'
    tries = "".join(attempt(name, op) + completed() for name in ["Add", "Any", "Any", "Any"])
    text = running("Lower") + tries + completed("pass-execution") + ERROR.format("toy.box")
    (finding,) = findings(opened(text))
    assert "4 patterns were tried on toy.box" in finding.summary


def test_one_attempt_in_a_log_is_not_called_the_only_pattern():
    tried = attempt("Add", '%2 = "toy.box"() : () -> i8') + completed()
    text = running("Lower") + tried + completed("pass-execution") + ERROR.format("toy.box")
    assert "pattern Add, tried on toy.box, did not succeed" in findings(opened(text))[0].summary


def test_a_pass_that_others_follow_survived_its_error():
    def failing(name):
        return (
            running(name) + f"x.mlir:1:1: error: {name} is unhappy\n" + completed("pass-execution")
        )

    trace = opened(failing("Count") + failing("Lower"))
    assert [each.outcome for each in steps(trace)] == ["succeeded", "failed"]
    assert [each.summary for each in findings(trace)] == ['Lower failed: "Lower is unhappy".']


def test_a_live_cast_in_a_log_is_not_put_down_to_an_unconverted_op():
    error = (
        "x.mlir:2:8: error: failed to legalize unresolved materialization from ('i8') to ('i9') "
        "that remained live after conversion\n"
    )
    (finding,) = findings(opened(running("Lower") + completed("pass-execution") + error))
    assert finding.kind == "live-cast" and "not converted" not in finding.summary
