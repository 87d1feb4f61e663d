"""Whatever was done to a log, it opens as a sound trace that every report can read."""

import os

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from rewritedbg.record.logs.recognition import recognise
from tests.record.logs.reading import LOGS, log, look_everywhere, opened

TEXTS = [log(name).splitlines() for name in LOGS]
TEXTS.append([*log("folds.22.log").splitlines()[:20], *log(LOGS[3]).splitlines()])
STRAYS = [line for lines in TEXTS for line in lines] + ["}", "x.y {", "^bb1:", "Stack dump:"] * 20
EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "100"))


@st.composite
def damaged_logs(draw):
    lines, chance = list(draw(st.sampled_from(TEXTS))), draw(st.randoms(use_true_random=True))
    for _ in range(draw(st.integers(1, 12))):
        at, length = chance.randrange(len(lines)), chance.choice([1, 1, 2, 8, 60])
        line, column = lines[at], chance.randrange(len(lines[at]) + 1)
        lines[at : at + length] = chance.choice(
            [
                [""],
                lines[at : at + length] * 2,
                chance.sample(lines, min(length, len(lines))),
                chance.choices(STRAYS, k=length),
                [line[:column]],
                [line[column:]],
                [line[:column] + chance.choice("\"'(){}<>%^,:= \x1b\x00é") + line[column + 1 :]],
            ]
        )
    return "\n".join(lines).encode()


@settings(max_examples=EXAMPLES)
@given(damaged_logs())
def test_a_damaged_log_opens(tmp_path_factory, data):
    assume(recognise(data))
    trace = opened(data)
    found = look_everywhere(trace, tmp_path_factory.getbasetemp(), stride=len(trace) // 6 + 1)
    assert all(0 <= each.step <= len(trace) for each in found)
