import pytest

from rewritedbg.bundled import samples
from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.source import Source
from rewritedbg.report.steps import step_list
from rewritedbg.views.lines import Line
from rewritedbg.views.outline import Outline, label
from tests.record.logs.reading import DATA, LOGS

SOURCES = [Source(str(DATA / name)) for name in LOGS] + [
    Source(str(each.path), patterns=(str(each.patterns),) if each.patterns else ())
    for each in samples()
    if each.path.suffix == ".mlir"
]


@pytest.mark.parametrize("source", SOURCES, ids=lambda each: each.file.rpartition("/")[2])
def test_like_steps_share_a_line_and_unlike_ones_do_not(source):
    trace = recording_of(source).trace()
    outline = Outline(trace)
    listed = [line.split(maxsplit=1)[1] for line in step_list(trace, as_json=False)]
    assert listed == [Line(label(outline.summary(n + 1))).text for n in range(len(trace))]
