"""`rewritedbg why`: its output, its exit status, and traces that cannot show a clean run."""

import json

import pytest

from rewritedbg.bundled import samples
from rewritedbg.report.why import doubt, findings
from rewritedbg.trace import Trace, save
from rewritedbg.trace import events as ev
from tests.report.why.asking import ARITH, patterns_file
from tests.running import trace_of

KINDS = {
    "crash": "crash",
    "declined": "declined",
    "forgotten_sqrt": "leftover-op",
    "illegal_result": "illegal-result",
    "index_widths": "leftover-cast",
    "invalid_result": "error",
    "live_cast": "live-cast",
    "missing_pass": "leftover-cast",
    "misuse": "misuse",
    "no_pattern": "no-pattern",
    "silent_rollback": "leftover-op",
    "tensor_branch": "unconvertible-type",
}
FAILING = [each for each in samples() if each.name.startswith("failing/")]
CLEAN = [each for each in samples() if "/" not in each.name]
SUM = "func.func @f(%a: i8) -> i8 {\n %b = arith.addi %a, %a : i8\n return %b : i8\n}"


def arguments(sample):
    return [sample.path, *(["--patterns", sample.patterns] if sample.patterns else [])]


@pytest.mark.parametrize("sample", FAILING, ids=lambda each: each.path.stem)
def test_each_failing_sample_has_one_finding_of_its_kind(cli, sample):
    ran = cli("why", "--json", "--no-advice", *arguments(sample))
    (finding,) = json.loads(ran.out)["findings"]
    assert (ran.status, finding["kind"]) == (1, KINDS[sample.path.stem])
    line = int(finding["location"].split(":")[-2])
    assert finding["excerpt"][0] == sample.path.read_text().split("\n")[line - 1]


@pytest.mark.parametrize("sample", FAILING, ids=lambda each: each.path.stem)
def test_a_saved_trace_gives_the_same_findings(cli, sample, tmp_path):
    cli("record", "-o", tmp_path / "run.rwtrace", *arguments(sample))
    live = cli("why", "--no-advice", *arguments(sample))
    assert cli("why", "--no-advice", tmp_path / "run.rwtrace")[:2] == live[:2]


@pytest.mark.parametrize("sample", FAILING, ids=lambda each: each.path.stem)
def test_a_trace_cut_anywhere_is_never_clean_and_its_steps_exist(sample):
    patterns = (str(sample.patterns),) if sample.patterns else ()
    whole = trace_of(sample.path.read_text(), patterns=patterns)
    for length in range(len(whole.events) + 1):
        trace = Trace(whole.header, whole.events[:length])
        found = findings(trace)
        assert found or doubt(trace)
        steps = [line.step for each in found for _, line in each.lines() if line.step is not None]
        assert all(1 <= step <= len(trace) for step in steps + [each.step for each in found])


@pytest.mark.parametrize("sample", CLEAN, ids=lambda each: each.path.stem)
def test_the_working_samples_are_clean(cli, sample):
    ran = cli("why", *arguments(sample))
    assert ran.status == 0 and ran.out.startswith("No findings")


def saved(folder, events, **header):
    path = folder / "run.rwtrace"
    save(
        Trace(ev.Header(producer="probe", producer_version="", command=[], **header), events), path
    )
    return path


def test_traces_too_poor_to_tell_exit_2(cli, tmp_path):
    clean = trace_of(SUM, ARITH).events
    assert cli("why", saved(tmp_path, clean)).status == 0
    for events, missing, phrase in [
        (clean[:-1], {}, "cut short"),
        ([*clean[:-1], ev.End("cancelled", 130)], {}, "cancelled"),
        ([ev.End("succeeded")], {}, "empty"),
        (clean, {"outcomes": "use the probe"}, "use the probe"),
    ]:
        ran = cli("why", "--json", saved(tmp_path, events, missing=missing))
        answer = json.loads(ran.out)
        assert (ran.status, answer["findings"]) == (2, [])
        assert phrase in answer["doubt"] and phrase in ran.err


@pytest.mark.parametrize(
    ("events", "kind", "phrase"),
    [
        ([ev.End("failed", 3)], "error", "status 3 before any pass"),
        ([ev.Diagnostic("error", "no such dialect"), ev.End("failed", 1)], "error", "no such"),
        ([ev.End("crashed", 139)], "crash", "outside any pass"),
    ],
)
def test_a_failed_run_always_has_a_finding(cli, tmp_path, events, kind, phrase):
    ran = cli("why", "--json", saved(tmp_path, events))
    (finding,) = json.loads(ran.out)["findings"]
    assert (ran.status, finding["kind"]) == (1, kind) and phrase in finding["summary"]


def test_a_reason_cannot_act_on_the_terminal(cli, tmp_path):
    code = r"""
    loud = Pattern("toy.a", lambda *_: Declined("\x1b[2J[bold]\u202e"), "loud")
    run = define_pass("mine")(lambda lowering: lowering.add(loud))
    """
    (tmp_path / "in.mlir").write_text('"toy.a"() : () -> ()')
    source = [tmp_path / "in.mlir", "--patterns", patterns_file(tmp_path, code)]
    text, data = cli("why", *source).out, cli("why", "--json", *source).out
    assert r"\x1b[2J[bold]\u202e" in text and "\x1b" not in text + data
    assert "\x1b[2J" in json.loads(data)["findings"][0]["summary"]
